// What a fitted Gaussian process saves. Inputs are scaled to the unit cube, and labels to mean 0 and variance 1.
import { floatTensor } from '@kolmo/io/model-file';
import { InputError } from '@kolmo/kernel/errors';
import type { Axis } from '../domain.js';
import { type FittedModel } from '../model.js';
import { FAMILIES, type Term } from './families.js';
import { monomialsOf, TREND_DEGREES, type Trend } from './trend.js';

/** Bounds on the derivative by the inputs at the positions `by`. */
export interface Limit {
  readonly by: readonly number[];
  readonly min?: number;
  readonly max?: number;
}

export interface Prior {
  readonly terms: readonly Term[];
  readonly trend: Trend;
}

export interface Settings extends Prior {
  /** A label is `offset + scale * process`. */
  readonly offset: number;
  readonly scale: number;
  /** The variance that every label has, and the mean of what standard errors or replicates added to it. */
  readonly noise: number;
  readonly typicalNoise: number;
  readonly isSparse: boolean;
  /** The least variance on the diagonal, as a share of the prior variance. */
  readonly jitter: number;
  readonly limits: readonly Limit[];
}

/** The posterior mean: a covariance to each centre times its weight, plus the trend. */
export interface Mean {
  /** Row by row. */
  readonly centres: Float64Array;
  /** One for each centre, then one for each monomial of the trend. */
  readonly weights: Float64Array;
}

export const toUnit = ({ min, max }: Axis, x: number): number => (x - min) / (max - min);

/** What turns a derivative on the unit cube into one in the user's units. */
export const unitOf = (axes: readonly Axis[], scale: number, by: readonly number[]): number =>
  by.reduce((unit, i) => unit / (axes[i].max - axes[i].min), scale);

const isList = <Item>(list: readonly Item[], holds: (item: Item) => boolean): boolean =>
  Array.isArray(list) && list.every(holds);
const isSize = (x: number): boolean => Number.isFinite(x) && x >= 0;

export function processOf(model: FittedModel): Settings & Mean {
  const settings = (model.scaling ?? {}) as Settings;
  const { terms, trend, offset, scale, noise, typicalNoise, jitter, limits } = settings;
  const size = model.domain.length;
  const isTerm = (term: Term): boolean =>
    isSize(term?.variance) &&
    isList(
      term.factors,
      (factor) =>
        Object.hasOwn(FAMILIES, factor?.family) &&
        isList(factor.rates, isSize) &&
        factor.rates.length === size,
    );
  const isLimit = (limit: Limit): boolean =>
    isList(limit?.by, (i) => i in model.domain) && limit.by.length <= 2;
  const isSound =
    isList(terms, isTerm) &&
    isList(limits, isLimit) &&
    Object.hasOwn(TREND_DEGREES, trend) &&
    [Math.abs(offset), scale, noise, typicalNoise, jitter].every(isSize);
  if (!isSound) throw new InputError('its covariance or trend is not one that this version knows.');
  const centres = floatTensor(model, 'centres', [-1, size]);
  const weights = floatTensor(model, 'weights', [centres.length / size + monomialsOf(trend, size).length]);
  return { ...settings, centres, weights };
}
