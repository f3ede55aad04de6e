import { mean, rootMeanSquare } from '@kolmo/math/mean';
import type { Axis, Named } from './domain.js';
import { rowOf, type Sample } from './labels.js';
import { groupRows, spreadOf } from './statistics.js';

/**
 * Prediction minus label on held-out points, in the units of the labels. The domain's corners count towards
 * `maxError` and `worst` only: they are not typical points, and an interpolant is exact there.
 */
export interface Validation<Name extends string = string> {
  readonly points: number;
  readonly maxError: number;
  readonly rmse: number;
  readonly mae: number;
  /** The mean of |error / label| as a share, over the labels that are not 0. Absent if all are. */
  readonly mape?: number;
  /** 1 - rmse^2 / the labels' variance. Absent if they do not vary. */
  readonly r2?: number;
  /** The mean signed error. */
  readonly bias: number;
  /** Of the absolute error. */
  readonly quantiles: {
    readonly p50: number;
    readonly p90: number;
    readonly p99: number;
    readonly p999: number;
  };
  readonly worst: {
    readonly point: Readonly<Named<Name>>;
    readonly predicted: number;
    readonly label: number;
    readonly standardError?: number;
  };
  /** Present when the held-out labels have standard errors or replicates. The figures above include this noise. */
  readonly labelNoise?: {
    readonly rms: number;
    readonly max: number;
    /** What is left of `rmse` without the noise: sqrt(rmse^2 - rms^2), or 0 if noise explains it all. */
    readonly surrogateRmse: number;
  };
}

export function summarise(
  axes: readonly Axis[],
  sample: Sample,
  predicted: Float64Array,
  { countsCorners }: { countsCorners: boolean },
): Validation {
  const { inputs, values } = sample;
  const standardErrors = sample.standardErrors ?? replicateErrors(sample);
  const errors = predicted.map((value, row) => value - values[row]);
  const worst = errors.reduce(
    (best, error, row) => (Math.abs(error) > Math.abs(errors[best]) ? row : best),
    0,
  );
  const isTypical = (_: number, row: number): boolean =>
    countsCorners ||
    axes.some(({ name, min, max }) => inputs[name][row] !== min && inputs[name][row] !== max);
  const typical = (column: Float64Array): Float64Array =>
    column.some(isTypical) ? column.filter(isTypical) : column;

  const signed = typical(errors);
  const sizes = signed.map(Math.abs).sort();
  const quantile = (share: number): number => sizes[Math.ceil(share * sizes.length) - 1];
  const rmse = rootMeanSquare(sizes);
  const labels = typical(values);
  const shares = signed.map((error, row) => Math.abs(error / labels[row])).filter(Number.isFinite);
  const { deviation } = spreadOf(labels);
  const noise = standardErrors ? rootMeanSquare(typical(standardErrors)) : 0;
  return {
    points: errors.length,
    maxError: Math.abs(errors[worst]),
    rmse,
    mae: mean(sizes),
    mape: shares.length > 0 ? mean(shares) : undefined,
    r2: deviation > 0 ? 1 - (rmse / deviation) ** 2 : undefined,
    bias: mean(signed),
    quantiles: { p50: quantile(0.5), p90: quantile(0.9), p99: quantile(0.99), p999: quantile(0.999) },
    worst: {
      point: rowOf(inputs, worst),
      predicted: predicted[worst],
      label: values[worst],
      standardError: standardErrors?.[worst],
    },
    labelNoise: standardErrors && {
      rms: noise,
      max: standardErrors.reduce((a, b) => Math.max(a, b)),
      surrogateRmse: Math.sqrt(Math.max(0, rmse ** 2 - noise ** 2)),
    },
  };
}

/** Each label's standard error from the scatter of the labels at its point, if every point is repeated. */
function replicateErrors({ inputs, values }: Sample): Float64Array | undefined {
  const groups = groupRows(Object.values(inputs));
  if (groups.some((rows) => rows.length === 1)) return undefined;
  const errors = new Float64Array(values.length);
  for (const rows of groups) {
    const { deviation } = spreadOf(Float64Array.from(rows, (row) => values[row]));
    for (const row of rows) errors[row] = deviation * Math.sqrt(rows.length / (rows.length - 1));
  }
  return errors;
}
