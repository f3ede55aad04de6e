// What dates do to the values on the mesh. A kink between two nodes would make the error depend on where it
// falls and spoil the extrapolation, so each is smoothed.
import type { Payoff } from './problem.js';

const GAUSS_POINTS = [0.5 - Math.sqrt(3) / 6, 0.5 + Math.sqrt(3) / 6];

/** The number of nodes at or below `spot`. */
function nodesUpTo(spots: Float64Array, spot: number): number {
  const above = spots.findIndex((node) => node > spot);
  return above < 0 ? spots.length : above;
}

/** The payoff at the nodes. Those next to one of `breaks` get its mean under their hat function. */
export function smoothedPayoff(
  at: Payoff['at'],
  breaks: readonly number[],
  spots: Float64Array,
): Float64Array {
  const values = at(spots);
  const neighbours = breaks.map((point) => nodesUpTo(spots, point)).flatMap((above) => [above - 1, above]);
  for (const node of new Set(neighbours)) {
    if (node < 1 || node >= spots.length - 1) continue;
    const [low, spot, high] = spots.subarray(node - 1, node + 2);
    const cuts = [low, spot, high, ...breaks.filter((x) => x > low && x < high)].toSorted((a, b) => a - b);
    const points = cuts.slice(1).flatMap((end, k) => GAUSS_POINTS.map((x) => cuts[k] + x * (end - cuts[k])));
    values[node] = at(Float64Array.from(points)).reduce((mean, value, k) => {
      const hat = points[k] < spot ? (points[k] - low) / (spot - low) : (high - points[k]) / (high - spot);
      return mean + (value * hat * (cuts[(k >> 1) + 1] - cuts[k >> 1])) / (high - low);
    }, 0);
  }
  return values;
}

/**
 * Takes the larger of each value and what exercise pays. If `smooth`, the two nodes around each crossing
 * also get the Euler-Maclaurin term by which a sum over nodes misses the integral of a kink.
 */
export function exercise(values: Float64Array, pays: Float64Array, smooth: boolean): void {
  let before = 0;
  for (let i = 0; i < values.length; i++) {
    const gain = pays[i] - values[i];
    if (gain > 0) values[i] = pays[i];
    if (smooth && gain * before < 0) {
      const place = before / (before - gain);
      const missed = (Math.abs(gain - before) * (place * (place - 1) + 1 / 6)) / 2;
      values[i - 1] += (1 - place) * missed;
      values[i] += place * missed;
    }
    before = gain;
  }
}

/**
 * The values at `from` just before a dividend, given those at `to` just after it. Cubics interpolate,
 * and lines go on beyond the ends.
 */
export function beforeDividend(
  values: Float64Array,
  to: Float64Array,
  from: Float64Array,
  amount: number,
): Float64Array {
  const last = to.length - 1;
  const result = new Float64Array(from.length);
  for (let i = 0, cell = 0; i <= last; i++) {
    const spot = Math.max(from[i] - amount, 0);
    while (cell < last - 1 && to[cell + 1] < spot) cell++;
    const isInner = cell > 0 && cell < last - 1;
    const [first, end] = isInner ? [cell - 1, cell + 2] : [cell, cell + 1];
    for (let j = first; j <= end; j++) {
      let [above, below] = [values[j], 1];
      for (let k = first; k <= end; k++) {
        if (k === j) continue;
        above *= spot - to[k];
        below *= to[j] - to[k];
      }
      result[i] += above / below;
    }
  }
  return result;
}
