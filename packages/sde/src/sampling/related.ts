// Paths made from the noise of another path. Their normals are independent and standard too, so each has the
// right distribution under any scheme.
import { add, broadcast, lookup, loop, mul, neg, toInt } from '@kolmo/kernel';
import type { TimeGrid } from '../grid.js';
import type { NoiseSource } from '../noise.js';
import type { KernelValues, Process } from '../process.js';
import { drawShares, drawSizes, drawTimes } from './draws.js';

/** The antithetic path. */
export const mirrored =
  (source: NoiseSource): NoiseSource =>
  (count, use) => {
    const noise = source(count, use);
    return {
      initial: noise.initial,
      draw(state, index) {
        const drawn = noise.draw(state, index);
        return { ...drawn, normals: neg(drawn.normals) };
      },
    };
  };

/** The same Brownian motion on a coarser grid: each draw adds up several. Run it with `coarsenedValues`. */
export const coarsened =
  (source: NoiseSource): NoiseSource =>
  (count, use) => {
    const noise = source(count, use);
    return {
      initial: noise.initial,
      draw: (state, index) =>
        loop({
          count: toInt(lookup(`noise.${use}.merged`, index)),
          state: { state, normals: broadcast(0, count) },
          step(before, within) {
            const fine = add(toInt(lookup(`noise.${use}.firstMerged`, index)), within);
            const drawn = noise.draw(before.state, fine);
            const part = mul(lookup(`noise.${use}.mergeWeight`, fine), drawn.normals);
            return { state: drawn.state, normals: add(before.normals, part) };
          },
        }),
    };
  };

/** Gives each draw of `fine` to the draw of `coarse` that holds its middle. */
export function coarsenedValues(process: Process, fine: TimeGrid, coarse: TimeGrid): KernelValues {
  const values: KernelValues = {};
  for (const [use] of drawSizes(process)) {
    const [times, ends] = [fine, coarse].map((grid) => drawTimes(process, grid, use));
    const shares = drawShares(times);
    const [firsts, counts, weights]: number[][] = [[], [], []];
    for (const [k, end] of ends.entries()) {
      const first = weights.length;
      const most = times.length - (ends.length - 1 - k);
      let next = first + 1;
      while (next < most && times[next - 1] + times[next] <= 2 * end) next++;
      const merged = shares.slice(first, next);
      const total = merged.reduce((a, b) => a + b);
      firsts.push(first);
      counts.push(merged.length);
      for (const share of merged) weights.push(Math.sqrt(share / total));
    }
    values[`noise.${use}.firstMerged`] = firsts;
    values[`noise.${use}.merged`] = counts;
    values[`noise.${use}.mergeWeight`] = weights;
  }
  return values;
}
