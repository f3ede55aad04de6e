// Rounding drops ranks, degrees and single coefficients by one rule. With every core in the singular vectors of its
// two bonds, a coefficient times its column's singular value is the error that dropping it makes.
import { largestSize } from '../statistics.js';
import { passAllLeft, passRight, resized } from './cores.js';
import { BAND } from './evaluator.js';
import type { Core } from './train.js';

const BISECTIONS = 7;
/** The least threshold to try, as a share of the error allowed. */
const LEAST_THRESHOLD = 1e-5;

/** Of a train's norm: a smaller singular value is rounding error. */
const LEAST_SIZE = 1e-15;

/** A train whose columns are in falling order of size at every bond. */
export interface Graded {
  readonly cores: readonly Core[];
  readonly sizes: readonly Float64Array[];
}

export function graded(given: readonly Core[]): Graded {
  const cores = [...given];
  passAllLeft(cores);
  const floor = LEAST_SIZE * largestSize(cores[0].data);
  const sizes = cores.map((_, place) =>
    place < cores.length - 1 ? passRight(cores, place, floor) : Float64Array.of(1),
  );
  return { cores, sizes };
}

/** The smallest train found that `accepts` takes, or else the one given. `error` is roughly what it allows. */
export async function rounded(
  given: readonly Core[],
  error: number,
  accepts: (cores: readonly Core[]) => Promise<boolean>,
): Promise<readonly Core[]> {
  const train = graded(given);
  let best = given;
  let [low, high] = [LEAST_THRESHOLD, 1];
  for (let step = 0; step < BISECTIONS; step++) {
    const threshold = Math.sqrt(low * high);
    const candidate = pruned(train, threshold * error);
    if (await accepts(candidate)) [best, low] = [candidate, threshold];
    else high = threshold;
  }
  return best;
}

/** Cuts each term where its remaining coefficients are on average below `threshold`, in whole bands. */
export function pruned({ cores, sizes }: Graded, threshold: number): Core[] {
  const result: Core[] = [];
  let right = 1;
  for (let place = cores.length - 1; place >= 0; place--) {
    const core = resized(cores[place], { right });
    let [left, count] = [1, 1];
    for (let term = 0; term < core.left * core.count; term++) {
      const row = core.data.subarray(term * right, (term + 1) * right);
      let [kept, gain, bestGain] = [0, 0, 0];
      for (let b = 0; b < right; b++) {
        gain += (row[b] * sizes[place][b]) ** 2 - threshold ** 2;
        if (gain > bestGain && ((b + 1) % BAND === 0 || b === right - 1)) [kept, bestGain] = [b + 1, gain];
      }
      row.fill(0, kept);
      if (kept === 0) continue;
      left = Math.floor(term / core.count) + 1;
      count = Math.max(count, (term % core.count) + 1);
    }
    result.unshift(resized(core, { left, count }));
    right = left;
  }
  return result;
}
