// One step of the forward equation's tangent, on a vector of the nodes' time values followed by some coefficients.
import type { Placement } from './local-spline.js';
import type { Penalty } from './prior.js';

export interface TangentStep {
  /** The latest slice that acts in it. */
  readonly slice: number;
  /** The factors of a tridiagonal system, for each node. */
  readonly diffusion: Readonly<Record<'inverses' | 'falls' | 'ratios', Float64Array>>;
  /** What the coefficients of one or two slices then add to each node. */
  readonly sources: readonly Placement[];
  /** The change of volatility at each probe of a smile that expires here. Negative places count back from the end of the nodes. */
  readonly expiry: { readonly smile: number; readonly rows: readonly Penalty[] } | undefined;
}

/** Coefficient `c` is at `offset + c`. */
export function advance({ diffusion, sources }: TangentStep, vector: Float64Array, offset: number): void {
  const { inverses, falls, ratios } = diffusion;
  const count = inverses.length;
  for (let at = 0, below = 0; at < count; at++)
    vector[at] = below = inverses[at] * (vector[at] + falls[at] * below);
  for (let at = count - 2; at >= 0; at--) vector[at] += ratios[at] * vector[at + 1];
  for (const { starts, weights } of sources) {
    for (let at = 0; at < count; at++)
      for (let m = 0; m < 4; m++) vector[at] += weights[4 * at + m] * vector[offset + starts[at] + m];
  }
}

/**
 * The transpose of `advance`, on each column of a matrix. The coefficients' rows are left as they are before the
 * column `from`.
 */
export function retreat(
  { diffusion, sources }: TangentStep,
  matrix: Float64Array,
  offset: number,
  width: number,
  from: number = 0,
): void {
  const { inverses, falls, ratios } = diffusion;
  const last = inverses.length - 1;
  for (const source of sources) addToCoefficients(source, matrix, offset, width, from);
  for (let at = 1; at <= last; at++) combine(matrix, at * width, (at - 1) * width, width, 1, ratios[at - 1]);
  combine(matrix, last * width, last * width, width, inverses[last], 0);
  for (let at = last - 1; at >= 0; at--)
    combine(matrix, at * width, (at + 1) * width, width, inverses[at], inverses[at] * falls[at + 1]);
}

function addToCoefficients(
  { starts, weights }: Placement,
  matrix: Float64Array,
  offset: number,
  width: number,
  from: number,
): void {
  for (let at = 0; at < starts.length; at++) {
    const [a, b, c, d] = [weights[4 * at], weights[4 * at + 1], weights[4 * at + 2], weights[4 * at + 3]];
    if (b === 0) continue;
    let to = (offset + starts[at]) * width + from;
    for (let k = at * width + from; k < (at + 1) * width; k++, to++) {
      const value = matrix[k];
      matrix[to] += a * value;
      matrix[to + width] += b * value;
      matrix[to + 2 * width] += c * value;
      matrix[to + 3 * width] += d * value;
    }
  }
}

/** Replaces the run at `to` with `own` times itself plus `other` times the run at `from`. */
export function combine(
  data: Float64Array,
  to: number,
  from: number,
  count: number,
  own: number,
  other: number,
): void {
  for (let c = 0; c < count; c++) data[to + c] = own * data[to + c] + other * data[from + c];
}
