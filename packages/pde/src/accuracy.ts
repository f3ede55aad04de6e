// Errors against a check that may itself be noisy.
import { mean, rootMeanSquare } from '@kolmo/math';

/** Values that were found without the training data. */
export interface Reference {
  readonly values: Float64Array;
  readonly standardErrors: Float64Array;
}

export interface Accuracy {
  /** The mean, root mean square and largest of |error| / |u|. No |u| counts as less than a tenth of their mean. */
  readonly relativeL1: number;
  readonly relativeL2: number;
  readonly relativeMax: number;
  readonly rmse: number;
  readonly maxError: number;
  /** The `relativeL2` that the check's own noise would give a perfect solution. */
  readonly noise: number;
  /** `relativeL2` with that noise taken out. */
  readonly netL2: number;
}

export interface Validation extends Accuracy {
  /** The largest relative error at the middle of the box and at six corners of x. */
  readonly atLandmarks: number;
  /** `simulation`: new paths. `residual`: the equation's residual, added up along new paths. */
  readonly against: 'exact' | 'simulation' | 'residual';
  readonly points: number;
  /** From each point. */
  readonly paths: number;
}

const LEAST_SHARE = 0.1;

export const partOf = ({ values, standardErrors }: Reference, [from, to]: readonly number[]): Reference => ({
  values: values.subarray(from, to),
  standardErrors: standardErrors.subarray(from, to),
});

/** What each point's error is divided by. */
export function sizesOf(values: Float64Array): Float64Array {
  const least = LEAST_SHARE * mean(values.map(Math.abs)) || 1;
  return values.map((value) => Math.max(Math.abs(value), least));
}

export function accuracyOf(found: Float64Array, { values, standardErrors }: Reference): Accuracy {
  const sizes = sizesOf(values);
  const errors = values.map((value, k) => Math.abs(found[k] - value));
  const relative = errors.map((error, k) => error / sizes[k]);
  const relativeL2 = rootMeanSquare(relative);
  const noise = rootMeanSquare(standardErrors.map((error, k) => error / sizes[k]));
  return {
    relativeL1: mean(relative),
    relativeL2,
    relativeMax: Math.max(...relative),
    rmse: rootMeanSquare(errors),
    maxError: Math.max(...errors),
    noise,
    netL2: Math.sqrt(Math.max(relativeL2 ** 2 - noise ** 2, 0)),
  };
}

/** A check that is much noisier than the tolerance confirms nothing. */
export const isWithin = ({ netL2, noise }: Accuracy, tolerance: number): boolean =>
  netL2 <= tolerance && noise <= 2 * tolerance;
