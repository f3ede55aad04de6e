// A surrogate's answer at one point, with its derivatives named as Greeks.
import type { Named, Predictor } from '@kolmo/surrogates/predict';
import { count, significant, toError } from './format.js';
import { productOf, warningsOf } from '../model-details.js';
import { describeProduct } from './product.js';
import { type Facts, type Section, warningSection } from './section.js';
import { UNITS } from './units.js';

/** Theta is by the passing of time, which shortens the expiry. */
const GREEKS = new Map<string, readonly [label: string, greek: string, sign: number]>([
  ['spot', ['Delta', 'delta', 1]],
  ['volatility', ['Vega', 'vega', 1]],
  ['expiry', ['Theta', 'theta', -1]],
  ['maturity', ['Theta', 'theta', -1]],
  ['rate', ['Rho', 'rho', 1]],
]);

/** In others the fixings move with the expiry, so its derivative is not theta. */
const HAVE_THETA = ['european', 'american', 'digital', 'asset-digital'];

function greekOf(input: string, type: string | undefined): ReturnType<typeof GREEKS.get> {
  const found = type === undefined ? undefined : GREEKS.get(input.replace(/^\w+\./, ''));
  return found?.[1] === 'theta' && !HAVE_THETA.includes(type!) ? undefined : found;
}

/** The value, then each derivative that the model has. Only those of a product's price are called Greeks. */
export function pointFacts(model: Predictor, point: Named<string>): Facts['facts'] {
  const type = productOf(model)?.type;
  const error = model.validation?.maxError;
  const facts: Facts['facts'][number][] = [
    [
      type === undefined ? 'Value' : 'Price',
      toError(model.predict(point), error),
      error === undefined ? 'error not measured' : `largest error seen ${significant(error, 2)}`,
    ],
  ];
  for (const [input, slope] of Object.entries(model.derivativeOrder > 0 ? model.gradient(point) : {})) {
    const [label, greek, sign = 1] = greekOf(input, type) ?? [`By ${input}`];
    facts.push([label, significant(sign * slope, 5), greek ? UNITS[greek][0] : `per 1.00 of ${input}`]);
    if (greek === 'delta' && model.derivativeOrder > 1)
      facts.push(['Gamma', significant(model.hessian(point)[input][input], 4), UNITS.gamma[0]]);
  }
  return facts;
}

function modelFacts(model: Predictor): Facts {
  const { validation, domain, kind } = model;
  const saved = productOf(model);
  // `learn` saves the expiry of its product, although it varies.
  const product = saved && 'maturity' in domain ? { ...saved, expiry: undefined } : saved;
  const errors: Facts['facts'] = validation
    ? [
        [
          'Largest error',
          significant(validation.maxError, 3),
          `on ${count(validation.points)} held-out points`,
        ],
        ['RMSE', significant(validation.rmse, 3), 'of the value; derivatives are less accurate'],
      ]
    : [['Largest error', 'not measured']];
  const ranges = Object.entries(domain).map(
    ([name, range]) => [`Domain of ${name}`, range.map((end) => significant(end)).join(' to ')] as const,
  );
  return {
    title: product ? `Surrogate: ${describeProduct(product)}` : 'Surrogate',
    facts: [['Kind', kind], ...errors, ...ranges],
  };
}

/** What a saved model is, where it answers and how well. */
export const describeModel = (model: Predictor): Section[] => [
  ...warningSection(warningsOf(model)),
  modelFacts(model),
];
