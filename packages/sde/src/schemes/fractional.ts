// Fractional Brownian motion on any dates, with its exact covariance: each value is a weighted sum of all the
// normals so far, and the weights come from the Cholesky factor of the increments' correlation matrix.
import { add, bits, gather, InputError, iota, lookup, loop, max, min, mul, scatter } from '@kolmo/kernel';
import { sub, unset, type Expr } from '@kolmo/kernel';
import { choleskySync, NotPositiveDefiniteError } from '@kolmo/math';
import { structureCache } from '../cache.js';
import type { Dynamics } from '../dynamics.js';
import type { TimeGrid } from '../grid.js';
import { LIMITS } from '../limits.js';
import { modelParameters, tabulatedFor } from './transitions.js';

function incrementCorrelation(dates: readonly number[], hurst: number, deviations: number[]): Float64Array {
  const n = dates.length;
  const ends = [0, ...dates];
  const powersTo = (i: number): number[] =>
    ends.slice(0, i + 1).map((time) => (ends[i] - time) ** (2 * hurst));
  const values = new Float64Array(n * n);
  for (let i = 0, before = powersTo(0); i < n; i++) {
    const after = powersTo(i + 1);
    for (let j = 0; j < i; j++) {
      const covariance = (after[j] - after[j + 1] - (before[j] - before[j + 1])) / 2;
      values[i * n + j] = values[j * n + i] = deviations[j] && covariance / (deviations[i] * deviations[j]);
    }
    values[i * n + i] = 1;
    before = after;
  }
  return values;
}

/** The lower triangle, row after row. */
function weightsFor(dates: readonly number[], hurst: number): Float64Array {
  const n = dates.length;
  const deviations = dates.map((date, i) => (date - (dates[i - 1] ?? 0)) ** hurst);
  const correlation = { values: incrementCorrelation(dates, hurst, deviations), rows: n, columns: n };
  // With an index of 1 the path is a straight line, so the first draw serves all increments.
  const factor =
    hurst < 1 ? choleskySync(correlation).values : correlation.values.map((_, at) => Number(at % n === 0));
  const weights = new Float64Array((n * (n + 1)) / 2);
  for (let i = 0, at = 0; i < n; i++) {
    for (let j = 0; j <= i; j++, at++) {
      weights[at] = (j < i ? weights[at - i] : 0) + deviations[i] * factor[i * n + j];
    }
  }
  return weights;
}

/** Blocks of paths and Greeks ask for the same few again. */
const recent = /* @__PURE__ */ structureCache<Float64Array>(5);

/** The dates that a kernel has room for. A shorter history keeps more paths in the cache. */
export const fractionalCapacity = (dates = Infinity): number =>
  [256, 512, 1024].find((size) => size >= dates) ?? LIMITS.fractionalDates;

export function fractionalValues(
  hurst: number,
  { dates }: TimeGrid,
  capacity: number,
): Record<string, number | Float64Array> {
  if (dates.length > capacity) {
    const message = `The fractional-brownian model takes at most ${capacity} dates, got ${dates.length}.`;
    throw new InputError(message, { field: 'times' });
  }
  try {
    const weights = recent(`${hurst} ${dates.join()}`, () => weightsFor(dates, hurst));
    return { 'fractional.weights': weights, 'table.hurst': hurst };
  } catch (error) {
    if (!(error instanceof NotPositiveDefiniteError)) throw error;
    const message = `With model.hurst ${hurst}, the dates up to ${dates[error.pivot]} are too close to tell apart. Use fewer.`;
    throw new InputError(message, { field: 'times' });
  }
}

/** Terms summed in one pass over the paths. The history begins with as many zeros, which pad the oldest group. */
const GROUP = 8;

export function fractionalBrownian(
  start: Expr,
  capacity: number,
): Dynamics<{ history: Expr; motion: number }> {
  const scale = mul(modelParameters('volatility')[0], tabulatedFor('hurst'));
  return {
    factors: 1,
    dateFactors: 0,
    exact: true,
    scalesWithSpot: false,
    asset: 'S',
    initial: { history: scatter(unset(capacity + GROUP), iota(GROUP), 0), motion: 0 },
    step(state, { number }, normals) {
      const history = scatter(state.history, add(number, GROUP), gather(normals, 0));
      const row = bits.shiftRight(mul(number, add(number, 1)), 1);
      const term = (j: Expr): Expr =>
        mul(lookup('fractional.weights', add(row, j)), gather(history, add(j, GROUP)));
      const motion = loop({
        count: min(max(add(bits.shiftRight(number, Math.log2(GROUP)), 1), 0), capacity / GROUP),
        state: 0,
        step(total, group) {
          const newest = sub(number, mul(group, GROUP));
          return add(total, ...Array.from({ length: GROUP }, (_, back) => term(sub(newest, back))));
        },
      });
      return { history, motion };
    },
    observe({ motion }) {
      const price = add(start, mul(scale, motion));
      return { variables: { S: price }, price, expectedPrice: start };
    },
  };
}
