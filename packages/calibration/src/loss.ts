// Turns a model's values into residuals: in implied volatility, price or relative price.
import { column, defineKernel, div, exp, formula, ge, lt, max, min, mul, normalPdf } from '@kolmo/kernel';
import { run, select, sqrt } from '@kolmo/kernel';
import type { Expr, Kernel, RunOptions } from '@kolmo/kernel';
import { blackDeviation, blackFormula, type ForwardTerms } from '@kolmo/pricing';
import type { ModelValues, Smiles } from './model.js';
import type { UsedQuote } from './selection.js';

export const LOSSES = ['volatility', 'price', 'relative-price'] as const;
export type Loss = (typeof LOSSES)[number];

/** A model value that underflows counts as this, which keeps its volatility continuous. */
const LEAST_VALUE = 1e-300;
/** Parameters at which a value's error is above this share of it, and above rounding, are turned down. */
const WORST_ERROR = 1e-4;
const ROUNDING = 1e-13;

function outOfTheMoney(): ForwardTerms & { readonly k: Expr; readonly root: Expr } {
  const k = column('logStrike');
  return { sign: select(ge(k, 0), 1, -1), forward: 1, strike: exp(k), k, root: sqrt(column('expiry')) };
}

function volatilityKernel(): Kernel<'volatility' | 'perValue', never> {
  const terms = outOfTheMoney();
  const value = max(column('value'), LEAST_VALUE);
  const isValid = lt(value, min(terms.strike, 1));
  const s = select(isValid, blackDeviation(terms, value, isValid), NaN);
  const vega = mul(terms.root, normalPdf(formula('s / 2 - k / s', { s, k: terms.k })));
  const perValue = select(lt(column('value'), LEAST_VALUE), 0, div(1, vega));
  return defineKernel({ outputs: { volatility: div(s, terms.root), perValue } });
}

function valueKernel(): Kernel<'value', never> {
  const terms = outOfTheMoney();
  const value = blackFormula({ ...terms, deviation: mul(column('volatility'), terms.root) });
  return defineKernel({ outputs: { value: max(value, LEAST_VALUE) } });
}

let toVolatility: ReturnType<typeof volatilityKernel> | undefined;
let toValue: ReturnType<typeof valueKernel> | undefined;

/** The Black volatility of each model value, and its derivative in that value. */
export async function modelVolatilities(
  { expiry, logStrike }: Smiles,
  values: Float64Array,
  options: RunOptions,
): Promise<Record<'volatility' | 'perValue', Float64Array>> {
  const call = { rows: values.length, columns: { expiry, logStrike, value: values } };
  return (await run((toVolatility ??= volatilityKernel()), call, options)).outputs;
}

export type FillResiduals = (
  model: ModelValues,
  residuals: Float64Array,
  jacobian: Float64Array,
  /** Multiplies each parameter's part of the Jacobian. */
  stretch: Float64Array,
) => Promise<void>;

export async function residualsFor(
  loss: Loss,
  quotes: readonly UsedQuote[],
  smiles: Smiles,
  options: RunOptions,
): Promise<FillResiduals> {
  const factors = new Float64Array(quotes.map(({ weight }) => Math.sqrt(weight)));
  if (loss === 'volatility') {
    return async (model, residuals, jacobian, stretch) => {
      const { volatility, perValue } = await modelVolatilities(smiles, model.values, options);
      fillResiduals(model, volatility, smiles.volatility, factors, residuals);
      const chained = perValue.map((slope, i) => slope * factors[i]);
      fillJacobian(model.slopes, chained, jacobian, stretch);
    };
  }
  const call = { rows: quotes.length, columns: { ...smiles } };
  const market = (await run((toValue ??= valueKernel()), call, options)).outputs.value;
  quotes.forEach(({ forward, discountFactor }, i) => {
    factors[i] *= loss === 'price' ? forward * discountFactor : 1 / market[i];
  });
  return async (model, residuals, jacobian, stretch) => {
    fillResiduals(model, model.values, market, factors, residuals);
    fillJacobian(model.slopes, factors, jacobian, stretch);
  };
}

function fillResiduals(
  { values, errors }: ModelValues,
  fitted: Float64Array,
  market: Float64Array,
  factors: Float64Array,
  residuals: Float64Array,
): void {
  for (let i = 0; i < residuals.length; i++) {
    const isSound = errors[i] <= WORST_ERROR * values[i] + ROUNDING;
    residuals[i] = isSound ? factors[i] * (fitted[i] - market[i]) : NaN;
  }
}

export function fillJacobian(
  slopes: Float64Array,
  factors: Float64Array,
  jacobian: Float64Array,
  stretch?: Float64Array,
): void {
  for (let j = 0, at = 0; at < jacobian.length; j++) {
    const common = stretch?.[j] ?? 1;
    for (let i = 0; i < factors.length; i++, at++) jacobian[at] = slopes[at] * factors[i] * common;
  }
}
