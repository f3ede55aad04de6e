// One pass over the paths: a kernel that only adds up, so that memory does not grow with their number.
import { abs, add, chooseDevice, defineKernel, estimateWork, lt, mul } from '@kolmo/kernel';
import { reverseDerivatives, run, select, square, sum } from '@kolmo/kernel';
import type { Expr, Kernel, RunOptions, Runtime } from '@kolmo/kernel';
import { capacityFor, structureCache, type Capacity } from '@kolmo/sde/engine';
import { controlValues } from './controls.js';
import { pathValue } from './path-value.js';
import { during, keyOf, notFinite, type Plan, valuesOf } from './plan.js';
import { crossFitted, type Estimate, estimateOf, type Moments } from './statistics.js';

export interface Sampling {
  readonly paths: number;
  readonly firstPath?: number;
  readonly controlVariates: boolean;
  /** Kernel parameters to differentiate each path by. */
  readonly inputs?: readonly Expr[];
}

export interface Sample {
  /** One for each of the plan's scales, or else one. */
  readonly prices: readonly Estimate[];
  /** By the name of the input, one for each of its elements. */
  readonly derivatives: ReadonlyMap<string, readonly Estimate[]>;
  readonly runtime: Runtime;
}

/** Fewer paths than this cannot fit the slopes well enough to gain from them. */
const FEWEST_PATHS_FOR_CONTROLS = 200;

const kernels = /* @__PURE__ */ structureCache<{ kernel: Kernel<never, string>; variables: number }>();

const isFault = (x: Expr): Expr => select(lt(sum(abs(x)), Infinity), 0, 1);

function samplingKernel(
  plan: Plan,
  useControls: boolean,
  inputs: readonly Expr[],
  capacity: Capacity | undefined,
): { kernel: Kernel<never, string>; variables: number } {
  const path = pathValue(plan, { capacity });
  const states = Object.values(path.last.variables).map((x) => sum(abs(x)));
  const built = { columns: [path.value, ...(useControls ? path.controls : [])], size: add(0, ...states) };
  const weights = { columns: built.columns.map((_, k) => Number(k === 0)), size: 0 };
  const { value, gradient: slopes } =
    inputs.length > 0 ? reverseDerivatives(built, weights, inputs) : { value: built, gradient: [] };

  const sums: Record<string, Expr> = { model: isFault(value.size), product: isFault(value.columns[0]) };
  value.columns.forEach((column, i) => {
    sums[`${i}`] = column;
    for (let j = 0; j <= i; j++) sums[`${i}*${j}`] = mul(column, value.columns[j]);
  });
  inputs.forEach(({ name }, k) => {
    sums[`by ${name}`] = slopes[k];
    sums[`by ${name}, squared`] = square(slopes[k]);
  });
  return { kernel: defineKernel({ sums }), variables: built.columns.length };
}

type Sums = Readonly<Record<string, Float64Array>>;

function momentsOf(sums: Sums, count: number, variables: number, scale: number): Moments {
  const entry = (name: string): number => sums[name][Math.min(scale, sums[name].length - 1)];
  const all = Array.from({ length: variables }, (_, i) => i);
  return {
    count,
    sums: all.map((i) => entry(`${i}`)),
    products: all.map((i) => all.map((j) => entry(`${Math.max(i, j)}*${Math.min(i, j)}`))),
  };
}

export async function sample(plan: Plan, sampling: Sampling, options: RunOptions): Promise<Sample> {
  const { paths, firstPath = 0, inputs = [] } = sampling;
  const useControls = sampling.controlVariates && paths >= FEWEST_PATHS_FOR_CONTROLS;
  const capacity = inputs.length > 0 ? capacityFor(plan.grid) : undefined;
  const key = [
    keyOf(plan),
    useControls && plan.contract.resembles.on,
    inputs.map(({ name }) => name),
    capacity,
  ];
  const { kernel, variables } = kernels(JSON.stringify(key), () =>
    samplingKernel(plan, useControls, inputs, capacity),
  );
  const parameters = { ...valuesOf(plan), ...controlValues(plan) };
  const device = chooseDevice(options, estimateWork(kernel, { rows: paths, parameters }));

  const counts = variables > 1 ? [Math.ceil(paths / 2), Math.floor(paths / 2)] : [paths];
  const parts: { sums: Sums; runtime: Runtime }[] = [];
  for (const [k, rows] of counts.entries()) {
    const call = { rows, firstRow: firstPath + k * counts[0], parameters };
    const part = await run(
      kernel,
      call,
      during({ ...options, device }, k / counts.length, (k + 1) / counts.length),
    );
    for (const field of ['model', 'product'] as const) {
      if (part.sums[field][0] > 0) throw notFinite(field, part.sums[field][0], rows);
    }
    parts.push(part);
  }

  const { runtime } = parts[0];
  const plain = (name: string, squares: string): Estimate[] =>
    Array.from(parts[0].sums[name], (_, k) => {
      const total = (of: string): number => parts.reduce((all, { sums }) => all + sums[of][k], 0);
      return estimateOf(total(name), total(squares), paths);
    });
  const prices = plain('0', '0*0').map((estimate, scale) => {
    if (variables === 1) return estimate;
    const [first, second] = parts.map(({ sums }, k) => momentsOf(sums, counts[k], variables, scale));
    const controlled = crossFitted([first, second], runtime.precision);
    // A control can overflow or be undefined, as for a negative price, where the payoff is not.
    return Number.isFinite(controlled.standardError) ? controlled : estimate;
  });
  const derivatives = inputs.map(({ name }) => [name!, plain(`by ${name}`, `by ${name}, squared`)] as const);
  return { prices, derivatives: new Map(derivatives), runtime };
}
