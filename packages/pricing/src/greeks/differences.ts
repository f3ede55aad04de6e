// Finite differences on shared random numbers, taken path by path so that they have standard errors.
import { chooseDevice, defineKernel, estimateWork, run, type Kernel, type RunOptions } from '@kolmo/kernel';
import { structureCache } from '@kolmo/sde/engine';
import { pathValue } from '../monte-carlo/path-value.js';
import { keyOf, notFinite, type Plan, valuesOf } from '../monte-carlo/plan.js';
import { type Estimate, estimateOf } from '../monte-carlo/statistics.js';

/** A weighted sum of a path's values under several plans. */
export type Stencil = readonly { readonly plan: Plan; readonly weight: number }[];

const NUMBERS_PER_BATCH = 2 ** 19;

const kernels = /* @__PURE__ */ structureCache<Kernel<string>>();

function kernelOf(plan: Plan): Kernel<string> {
  return kernels(keyOf(plan), () => {
    const { value, last } = pathValue(plan);
    return defineKernel({ outputs: { 'path value': value, ...last.variables } });
  });
}

/** The model's states at expiry: one list for each state and asset. */
export async function finalStates(
  plan: Plan,
  paths: number,
  options: RunOptions,
): Promise<{ name: string; values: Float64Array }[]> {
  const call = { rows: paths, parameters: valuesOf(plan) };
  const { outputs } = await run(kernelOf(plan), call, { ...options, onProgress: undefined });
  return Object.keys(plan.process.equations.state).flatMap((name) => {
    const width = outputs[name].length / paths;
    return Array.from({ length: width }, (_, k) => ({
      name,
      values: Float64Array.from({ length: paths }, (_, path) => outputs[name][path * width + k]),
    }));
  });
}

function addWeighted(totals: Float64Array, weight: number, values: Float64Array): void {
  for (let path = 0; path < totals.length; path++) totals[path] += weight * values[path];
}

function addMoments(moments: [sum: number, squares: number], values: Float64Array): void {
  let [sum, squares] = [0, 0];
  for (let path = 0; path < values.length; path++) {
    sum += values[path];
    squares += values[path] * values[path];
  }
  if (!Number.isFinite(sum)) {
    throw notFinite('product', values.filter((value) => !Number.isFinite(value)).length, values.length);
  }
  moments[0] += sum;
  moments[1] += squares;
}

/** The mean of each stencil. The value of `base` on a path is computed once for all that use it. */
export async function meansOf(
  stencils: readonly Stencil[],
  base: Plan,
  paths: number,
  options: RunOptions,
): Promise<Estimate[]> {
  if (stencils.length === 0) return [];
  const work = estimateWork(kernelOf(base), { rows: paths, parameters: valuesOf(base) });
  const quiet = {
    ...options,
    onProgress: undefined,
    device: chooseDevice(options, 2 * stencils.length * work),
  };
  const batch = Math.max(Math.floor(NUMBERS_PER_BATCH / (base.process.width + 1)), 1024);
  const moments = stencils.map((): [number, number] => [0, 0]);

  for (let firstRow = 0; firstRow < paths; firstRow += batch) {
    const rows = Math.min(batch, paths - firstRow);
    const valuesUnder = async (plan: Plan): Promise<Float64Array> =>
      (await run(kernelOf(plan), { rows, firstRow, parameters: valuesOf(plan) }, quiet)).outputs[
        'path value'
      ];
    let baseValues: Float64Array | undefined;
    for (const [k, stencil] of stencils.entries()) {
      const totals = new Float64Array(rows);
      for (const { plan, weight } of stencil) {
        addWeighted(
          totals,
          weight,
          plan === base ? (baseValues ??= await valuesUnder(base)) : await valuesUnder(plan),
        );
      }
      addMoments(moments[k], totals);
      options.onProgress?.((firstRow + (rows * (k + 1)) / stencils.length) / paths);
    }
  }
  return moments.map(([sum, squares]) => estimateOf(sum, squares, paths));
}
