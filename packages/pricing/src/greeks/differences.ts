// Finite differences on shared random numbers, taken path by path so that they have standard errors.
import { chooseDevice, defineKernel, estimateWork, run, type Kernel, type RunOptions } from '@kolmo/kernel';
import { addMultiple } from '@kolmo/math';
import { structureCache } from '@kolmo/sde/engine';
import { pathValue } from '../monte-carlo/path-value.js';
import { keyOf, notFinite, type Plan, valuesOf } from '../monte-carlo/plan.js';
import { isPlain, rowKey, rowParameters, rowsBetween, rowValue } from '../monte-carlo/row-value.js';
import { type Estimate, estimateOf, type Tally } from '../monte-carlo/statistics.js';

/** A weighted sum of a path's values under several plans. */
export type Stencil = readonly { readonly plan: Plan; readonly weight: number }[];

const NUMBERS_PER_BATCH = 2 ** 19;

const kernels = /* @__PURE__ */ structureCache<Kernel<string>>();

/** One path's value and final states. */
function pathKernel(plan: Plan): Kernel<string> {
  return kernels(keyOf(plan), () => {
    const { value, last } = pathValue(plan);
    return defineKernel({ outputs: { 'path value': value, ...last.variables } });
  });
}

function kernelOf(plan: Plan): Kernel<string> {
  if (isPlain(plan)) return pathKernel(plan);
  return kernels(rowKey(plan), () => defineKernel({ outputs: { 'path value': rowValue(plan).columns[0] } }));
}

/** The model's states at expiry: one list for each state and asset. */
export async function finalStates(
  plan: Plan,
  paths: number,
  options: RunOptions,
): Promise<{ name: string; values: Float64Array }[]> {
  const call = { rows: paths, parameters: valuesOf(plan) };
  const { outputs } = await run(pathKernel(plan), call, { ...options, onProgress: undefined });
  return Object.keys(plan.process.equations.state).flatMap((name) => {
    const width = outputs[name].length / paths;
    return Array.from({ length: width }, (_, k) => ({
      name,
      values: Float64Array.from({ length: paths }, (_, path) => outputs[name][path * width + k]),
    }));
  });
}

type Sums = Record<keyof Tally, number>;

/** Adds the values of the rows from `firstRow` to the tallies of their groups. */
function addMoments(tallies: Sums[], groupRows: number, firstRow: number, values: Float64Array): void {
  for (let start = 0, end = 0; start < values.length; start = end) {
    const group = Math.floor((firstRow + start) / groupRows);
    end = Math.min((group + 1) * groupRows - firstRow, values.length);
    let [sum, squares, cubes, fourths] = [0, 0, 0, 0];
    for (let row = start; row < end; row++) {
      const squared = values[row] * values[row];
      sum += values[row];
      squares += squared;
      cubes += squared * values[row];
      fourths += squared * squared;
    }
    if (!Number.isFinite(sum)) {
      throw notFinite('product', values.filter((value) => !Number.isFinite(value)).length, values.length);
    }
    const tally = (tallies[group] ??= { count: 0, sum: 0, squares: 0, cubes: 0, fourths: 0 });
    tally.count += end - start;
    tally.sum += sum;
    tally.squares += squares;
    tally.cubes += cubes;
    tally.fourths += fourths;
  }
}

/** The mean of each stencil. The value of `base` on a row is computed once for all that use it. */
export async function meansOf(
  stencils: readonly Stencil[],
  base: Plan,
  count: number,
  options: RunOptions,
): Promise<Estimate[]> {
  if (stencils.length === 0) return [];
  const all = rowsBetween(base, 0, count);
  const work = estimateWork(kernelOf(base), { rows: count, parameters: await rowParameters(base, all) });
  const quiet = {
    ...options,
    onProgress: undefined,
    device: chooseDevice(options, 2 * stencils.length * work, kernelOf(base)),
  };
  const batch = Math.max(Math.floor(NUMBERS_PER_BATCH / (base.process.width + 1)), 1024);
  const tallies = stencils.map((): Sums[] => []);

  for (let firstRow = 0; firstRow < count; firstRow += batch) {
    const rows = Math.min(batch, count - firstRow);
    const valuesUnder = async (plan: Plan): Promise<Float64Array> => {
      const call = { rows, firstRow, parameters: await rowParameters(plan, all) };
      return (await run(kernelOf(plan), call, quiet)).outputs['path value'];
    };
    let baseValues: Float64Array | undefined;
    for (const [k, stencil] of stencils.entries()) {
      const totals = new Float64Array(rows);
      for (const { plan, weight } of stencil) {
        addMultiple(
          totals,
          weight,
          plan === base ? (baseValues ??= await valuesUnder(base)) : await valuesUnder(plan),
        );
      }
      addMoments(tallies[k], all.scramblings?.points ?? count, firstRow, totals);
      options.onProgress?.((firstRow + (rows * (k + 1)) / stencils.length) / count);
    }
  }
  return tallies.map((groups) => estimateOf(groups, !!base.sobol));
}
