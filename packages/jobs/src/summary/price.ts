import { type Greeks, isRateProduct } from '@kolmo/pricing';
import type { PriceJobResult } from '../price.js';
import { count, counted, significant, toError } from './format.js';
import { describeProduct } from './product.js';
import { type Facts, grid, type Grid, notesSection, type Section } from './section.js';

const UNITS: Readonly<Record<string, string>> = {
  delta: 'per 1 of spot',
  gamma: 'delta per 1 of spot',
  vega: 'per 1.00 of volatility (100 points)',
  theta: 'per year',
  rho: 'per 1.00 of rate (10,000 basis points)',
  dividendYield: 'per 1.00 of dividend yield',
};

const RATE_UNITS: typeof UNITS = { ...UNITS, gamma: 'rho per 1.00 of rate' };

/** Each number of a Greek, which may be a list or a matrix, under a name such as `delta[1]`. */
function entriesOf(name: string, value: unknown): [name: string, value: number][] {
  if (typeof value === 'number') return [[name, value]];
  const parts = Object.entries(value ?? {});
  return parts.flatMap(([key, part]) =>
    entriesOf(Array.isArray(value) ? `${name}[${key}]` : `${name}.${key}`, part),
  );
}

function greekGrid({ greeks = {}, greekErrors = {}, job }: PriceJobResult): Grid[] {
  const units = isRateProduct(job.product) ? RATE_UNITS : UNITS;
  const rows = Object.entries(greeks).flatMap(([greek, values]) => {
    const errors = new Map(entriesOf(greek, greekErrors[greek as keyof Greeks]));
    return entriesOf(greek, values).map(([name, value]) => {
      const error = errors.get(name);
      const unit = units[greek] ?? `per 1.00 of ${name.replace('parameters.', '')}`;
      return [
        name,
        error ? toError(value, error) : significant(value, 7),
        error === undefined ? '' : significant(error, 2),
        unit,
      ];
    });
  });
  const header = ['Greek', 'Value', 'Standard error', 'Unit'];
  return rows.length > 0 ? [grid({ title: 'Greeks', header, textColumns: [0, 3], rows })] : [];
}

function rateFacts(result: PriceJobResult): Facts['facts'] {
  const { price, standardError, parRate, annuity = 0, accruedInterest } = result;
  if (accruedInterest !== undefined) {
    return [
      ['Accrued interest', significant(accruedInterest, 7)],
      ['Clean price', toError(price - accruedInterest, standardError)],
    ];
  }
  if (parRate === undefined) return [];
  return [
    ['Par rate', significant(parRate, 7), 'a decimal'],
    ['Annuity', significant(annuity, 7), 'per 1 of notional'],
  ];
}

function priceFacts(result: PriceJobResult): Facts {
  const { job, price, standardError, error, method, paths, steps = 0, scheme, seed, runtime } = result;
  const simulation =
    paths && `${count(paths)} paths, ${counted(steps, 'step')}, ${scheme} scheme, seed ${seed}`;
  const accuracy: Facts['facts'] = simulation
    ? [['Standard error', significant(standardError, 2)]]
    : error === undefined
      ? []
      : [['Numerical error', significant(error, 1), 'estimated']];
  return {
    title: describeProduct(job.product),
    facts: [
      [
        'Price',
        toError(price, standardError),
        `in the currency of the ${isRateProduct(job.product) ? 'notional' : 'spot'}`,
      ],
      ...accuracy,
      ...rateFacts(result),
      ['Model', job.model?.type ?? 'none'],
      ['Method', method, simulation || ''],
      ['Device', runtime.device],
    ],
  };
}

export const describePrice = (result: PriceJobResult): Section[] => [
  priceFacts(result),
  ...greekGrid(result),
  ...notesSection(result.notes),
];
