// Turns a model's values into residuals: in implied volatility, price or relative price.
import type { ModelValues } from './model.js';
import type { Unit } from './quotes/converter.js';
import type { QuoteSet } from './quotes/quote-set.js';

export const LOSSES = ['volatility', 'price', 'relative-price'] as const;
export type Loss = (typeof LOSSES)[number];

export const ROBUST_LOSSES = ['huber', 'soft-l1', 'cauchy'] as const;

/** Misses beyond `scale`, in the unit of the loss and before weights, count for less than their squares. */
export interface Robust {
  readonly type: (typeof ROBUST_LOSSES)[number];
  readonly scale: number;
}

/** Each gives the cost of a squared miss in units of the scale, and its derivative. */
const SHAPES: Record<Robust['type'], (square: number) => readonly [cost: number, slope: number]> = {
  huber: (s) => (s <= 1 ? [s, 1] : [2 * Math.sqrt(s) - 1, 1 / Math.sqrt(s)]),
  'soft-l1': (s) => [(2 * s) / (Math.sqrt(1 + s) + 1), 1 / Math.sqrt(1 + s)],
  cauchy: (s) => [Math.log1p(s), 1 / (1 + s)],
};

/** Parameters at which a value's error is above this share of it, and above rounding, are turned down. */
const WORST_ERROR = 1e-4;
const ROUNDING = 1e-13;

/** Compares a model's values with the market's. */
export class Misses {
  /** The sum of squares of a model that misses every quote by all of its size. */
  readonly size: number;
  readonly #quotes: QuoteSet;
  readonly #unit: Unit;
  readonly #market: Float64Array;
  /** Of the weights. */
  readonly #roots: Float64Array;
  /** From a difference in `#unit` to a residual. */
  readonly #scales: Float64Array;
  readonly #robust: Robust | undefined;

  private constructor(quotes: QuoteSet, loss: Loss, market: Float64Array, robust: Robust | undefined) {
    this.#quotes = quotes;
    this.#unit = loss === 'volatility' ? 'volatility' : 'value';
    this.#market = market;
    const factors =
      loss === 'price' ? quotes.priceUnit : market.map((value) => (loss === 'volatility' ? 1 : 1 / value));
    this.#roots = quotes.weight.map(Math.sqrt);
    this.#scales = this.#roots.map((root, i) => root * factors[i]);
    this.size = this.#scales.reduce((total, scale, i) => total + (scale * market[i]) ** 2, 0);
    this.#robust = robust;
  }

  static async of(quotes: QuoteSet, loss: Loss, robust: Robust | undefined): Promise<Misses> {
    const { volatility, converter } = quotes;
    const market = loss === 'volatility' ? volatility : (await converter('value', volatility)).outputs.result;
    return new Misses(quotes, loss, market, robust);
  }

  /** Fills a residual for each quote, and gives its derivative in the model's value, in an array to leave as it is. */
  async fill({ values, errors }: ModelValues, unit: Unit, residuals: Float64Array): Promise<Float64Array> {
    const converted = unit === this.#unit ? undefined : await this.#quotes.converter(this.#unit, values);
    const fitted = converted?.outputs.result ?? values;
    const [market, scales] = [this.#market, this.#scales];
    for (let i = 0; i < market.length; i++) residuals[i] = scales[i] * (fitted[i] - market[i]);
    const slope = converted?.outputs.slope;
    if (slope) for (let i = 0; i < slope.length; i++) slope[i] *= scales[i];
    const chain = slope ?? (this.#robust ? scales.slice() : scales);
    if (this.#robust) this.#soften(this.#robust, residuals, chain);
    if (errors) rejectUnsound(values, errors, residuals);
    return chain;
  }

  /** Each residual becomes the root of the robust cost, so that least squares minimises that cost. */
  #soften(robust: Robust, residuals: Float64Array, chain: Float64Array): void {
    for (let i = 0; i < chain.length; i++) {
      const miss = residuals[i] / this.#roots[i];
      if (miss === 0) continue;
      const square = (miss / robust.scale) ** 2;
      const [cost, slope] = SHAPES[robust.type](square);
      const shrinkage = Math.sqrt(cost / square);
      residuals[i] *= shrinkage;
      chain[i] *= slope / shrinkage;
    }
  }
}

function rejectUnsound(values: Float64Array, errors: Float64Array, residuals: Float64Array): void {
  for (let i = 0; i < values.length; i++)
    if (!(errors[i] <= WORST_ERROR * values[i] + ROUNDING)) residuals[i] = NaN;
}

/** Multiplies run j of `slopes` by `chain` and `stretch[j]`, into runs that are `rows` apart. */
export function fillJacobian(
  slopes: Float64Array,
  chain: Float64Array,
  jacobian: Float64Array,
  rows: number,
  stretch?: Float64Array,
): void {
  for (let j = 0; j * chain.length < slopes.length; j++)
    scaleRun(slopes, j * chain.length, chain, stretch ? stretch[j] : 1, jacobian, j * rows);
}

function scaleRun(
  source: Float64Array,
  from: number,
  factors: Float64Array,
  common: number,
  target: Float64Array,
  to: number,
): void {
  for (let i = 0; i < factors.length; i++) target[to + i] = source[from + i] * factors[i] * common;
}
