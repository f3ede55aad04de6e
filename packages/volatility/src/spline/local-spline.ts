// Local volatility as slices in time. Each is the exponential of a cubic spline in asinh(log-moneyness / scale),
// flat beyond its ends, and the variance is linear in time between slices.
import { bracket } from '../method.js';

export interface Layout {
  readonly times: Float64Array;
  /** For each slice, about one standard deviation of the log-price. */
  readonly scales: Float64Array;
  /** The first knot, and the distance between knots. */
  readonly from: number;
  readonly spacing: number;
  /** Coefficients in a slice. */
  readonly size: number;
}

/** Where some strikes fall in one slice: the first of four coefficients, and their four weights. */
export interface Placement {
  readonly starts: Int32Array;
  readonly weights: Float64Array;
}

export const coordinateOf = (x: number, scale: number): number => Math.asinh(Math.log(x) / scale);

export function place(
  { scales, from, spacing, size }: Layout,
  slice: number,
  strikes: ArrayLike<number>,
): Placement {
  const starts = new Int32Array(strikes.length);
  const weights = new Float64Array(4 * strikes.length);
  for (let j = 0; j < strikes.length; j++) {
    const position = Math.min(
      Math.max((coordinateOf(strikes[j], scales[slice]) - from) / spacing, 0),
      size - 3,
    );
    const interval = Math.min(Math.floor(position), size - 4);
    const u = position - interval;
    const v = 1 - u;
    starts[j] = slice * size + interval;
    weights[4 * j] = (v * v * v) / 6;
    weights[4 * j + 1] = 2 / 3 - u * u * (1 - u / 2);
    weights[4 * j + 2] = 2 / 3 - v * v * (1 - v / 2);
    weights[4 * j + 3] = (u * u * u) / 6;
  }
  return { starts, weights };
}

export function variancesAt({ starts, weights }: Placement, coefficients: Float64Array): Float64Array {
  const variances = new Float64Array(starts.length);
  for (let j = 0; j < starts.length; j++) {
    let logarithm = 0;
    for (let m = 0; m < 4; m++) logarithm += weights[4 * j + m] * coefficients[starts[j] + m];
    variances[j] = Math.exp(2 * logarithm);
  }
  return variances;
}

export function localVolatility(layout: Layout, coefficients: Float64Array, x: number, time: number): number {
  const [early, late, share] = bracket(layout.times, time);
  const variance = (slice: number): number => variancesAt(place(layout, slice, [x]), coefficients)[0];
  return Math.sqrt((1 - share) * variance(early) + share * variance(late));
}
