// With several assets, one direction of the noise moves their mean far more than any other. A reflection
// turns the first normal into that direction, at a cost linear in the number of factors.
import { broadcast, defineKernel, dot, eq, iota, mean, mul, parameter, row, run } from '@kolmo/kernel';
import { seedParameters, select, sub, type Expr, type Kernel, type RunOptions } from '@kolmo/kernel';
import { structureCache } from '../cache.js';
import { gridIn } from '../dividends.js';
import type { NoiseSource } from '../noise.js';
import type { KernelValues, Process } from '../process.js';
import { walk } from '../walk.js';

const REFLECTION = 'noise.reflection';
const NUDGE = 0.01;

const kernels = /* @__PURE__ */ structureCache<Kernel<'level'>>();

/** Run it with `reflectionValues`. */
export function reflected(normals: Expr): Expr {
  const axis = parameter(REFLECTION, normals.length);
  return sub(normals, mul(dot(axis, normals), axis));
}

/** Row k has a nudge to normal k in every step, and no other noise. */
const nudged: NoiseSource = (count, use) => ({
  initial: {},
  draw: (state) => ({
    normals: use === 'steps' ? select(eq(iota(count), row()), NUDGE, 0) : broadcast(0, count),
    state,
  }),
});

export async function reflectionValues(
  process: Process,
  horizon: number,
  options: RunOptions,
): Promise<KernelValues> {
  const { factors } = process.dynamics;
  const kernel = kernels(process.key, () => {
    const { last } = walk(process, { start: () => ({}), observe: () => ({}) }, { noise: nudged });
    return defineKernel({ outputs: { level: mean(last.price) } });
  });
  const grid = gridIn(process.market, [horizon], process.exact ? 1 : process.coarsestSteps(horizon));
  const call = { rows: factors + 1, parameters: { ...process.values(grid), ...seedParameters(0) } };
  const { level } = (await run(kernel, call, { ...options, precision: 'float64', onProgress: undefined }))
    .outputs;

  const axis = level.subarray(0, factors).map((moved) => moved - level[factors]);
  // Of the two axes that serve, this one suffers no cancellation.
  axis[0] += (axis[0] < 0 ? -1 : 1) * Math.hypot(...axis);
  const scale = Math.SQRT2 / Math.hypot(...axis);
  return { [REFLECTION]: Number.isFinite(scale) && scale > 0 ? axis.map((x) => x * scale) : axis.fill(0) };
}
