// One pass over the rows: a kernel that only adds up, so that memory does not grow with their number.
import { abs, chooseDevice, defineKernel, estimateWork, lt, mul } from '@kolmo/kernel';
import { reverseDerivatives, run, select, square, sum } from '@kolmo/kernel';
import type { Expr, Kernel, RunOptions, Runtime } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { capacityFor, mapValues, structureCache } from '@kolmo/sde/engine';
import { during, notFinite, type Plan } from './plan.js';
import { rowKey, rowParameters, rowsBetween, rowValue } from './row-value.js';
import {
  crossFitted,
  type Estimate,
  estimateOf,
  kurtosisOf,
  type Moments,
  type Tally,
} from './statistics.js';

export interface Sampling {
  /** As `roundRows` gives them. */
  readonly rows: number;
  readonly controlVariates: boolean;
  /** Kernel parameters to differentiate each row by. */
  readonly inputs?: readonly Expr[];
}

/** The sums over one half of the rows, or over one scrambling. */
interface Group {
  readonly count: number;
  readonly sums: Readonly<Record<string, Float64Array>>;
}

export interface Sample {
  /** One for each of the plan's scales, or else one. */
  readonly prices: readonly Estimate[];
  /** The same without control variates, with the standard deviation of one row. */
  readonly plainPrices: readonly (Estimate & { readonly deviation: number })[];
  /** By the name of the input, one for each of its elements. */
  readonly derivatives: ReadonlyMap<string, readonly Estimate[]>;
  readonly groups: readonly Group[];
  readonly runtime: Runtime;
}

/** Fewer rows than this cannot fit the slopes well enough to gain from them. */
const FEWEST_ROWS_FOR_CONTROLS = 200;

interface SamplingKernel {
  readonly kernel: Kernel<never, string>;
  /** The payoff and its controls. */
  readonly variables: number;
}

const kernels = /* @__PURE__ */ structureCache<SamplingKernel>();

const isFault = (x: Expr): Expr => select(lt(sum(abs(x)), Infinity), 0, 1);

function samplingKernel(plan: Plan, useControls: boolean, inputs: readonly Expr[]): SamplingKernel {
  const { columns, size } = rowValue(plan, inputs);
  const built = { columns: useControls ? columns : columns.slice(0, 1), size };
  const weights = { columns: built.columns.map((_, k) => Number(k === 0)), size: 0 };
  const { value, gradient: slopes } =
    inputs.length > 0 ? reverseDerivatives(built, weights, inputs) : { value: built, gradient: [] };

  const sums: Record<string, Expr> = { model: isFault(value.size), product: isFault(value.columns[0]) };
  value.columns.forEach((column, i) => {
    sums[`${i}`] = column;
    for (let j = 0; j <= i; j++) sums[`${i}*${j}`] = mul(column, value.columns[j]);
  });
  const addTail = (name: string, x: Expr): void => {
    if (plan.sobol)
      Object.assign(sums, { [`${name}^3`]: mul(x, square(x)), [`${name}^4`]: square(square(x)) });
  };
  addTail('0', value.columns[0]);
  inputs.forEach(({ name }, k) => {
    sums[`by ${name}`] = slopes[k];
    sums[`by ${name}, squared`] = square(slopes[k]);
    addTail(`by ${name}`, slopes[k]);
  });
  return { kernel: defineKernel({ sums }), variables: built.columns.length };
}

function split(sums: Group['sums'], rows: number, groupRows = rows): Group[] {
  const groups = rows / groupRows;
  return Array.from({ length: groups }, (_, k) => ({
    count: groupRows,
    sums: mapValues(sums, (all) => all.subarray((k * all.length) / groups, ((k + 1) * all.length) / groups)),
  }));
}

const together = (a: Group, b: Group): Group => ({
  count: a.count + b.count,
  sums: mapValues(a.sums, (values, name) => values.map((x, k) => x + b.sums[name][k])),
});

function momentsOf({ sums, count }: Group, variables: number, scale: number): Moments {
  const entry = (name: string): number => sums[name][Math.min(scale, sums[name].length - 1)];
  const all = Array.from({ length: variables }, (_, i) => i);
  return {
    count,
    sums: all.map((i) => entry(`${i}`)),
    products: all.map((i) => all.map((j) => entry(`${Math.max(i, j)}*${Math.min(i, j)}`))),
  };
}

/** The estimates from the first `sampling.rows` rows. Those that `earlier` has summed are not run again. */
export async function sample(
  plan: Plan,
  sampling: Sampling,
  options: RunOptions,
  earlier: readonly Group[] = [],
): Promise<Sample> {
  const { inputs = [] } = sampling;
  const useControls = sampling.controlVariates && sampling.rows >= FEWEST_ROWS_FOR_CONTROLS;
  const key = [
    rowKey(plan),
    useControls && plan.contract.resembles.on,
    inputs.map(({ name }) => name),
    inputs.length > 0 && capacityFor(plan.grid),
  ];
  const { kernel, variables } = kernels(JSON.stringify(key), () => samplingKernel(plan, useControls, inputs));
  const done = earlier.reduce((total, { count }) => total + count, 0);
  const batch = rowsBetween(plan, done, sampling.rows);
  const parameters = await rowParameters(plan, batch);
  const device = chooseDevice(options, estimateWork(kernel, { rows: batch.rows, parameters }), kernel);

  const groupRows = batch.scramblings?.points;
  const counts =
    variables > 1 && !groupRows ? [Math.ceil(batch.rows / 2), Math.floor(batch.rows / 2)] : [batch.rows];
  const added: Group[] = [];
  let runtime!: Runtime;
  for (const [k, rows] of counts.entries()) {
    const call = { rows, firstRow: batch.firstRow + k * counts[0], groupRows, parameters };
    const part = await run(
      kernel,
      call,
      during({ ...options, device }, k / counts.length, (k + 1) / counts.length),
    );
    for (const field of ['model', 'product'] as const) {
      const faults = part.sums[field].reduce((a, b) => a + b);
      if (faults > 0) throw notFinite(field, faults, rows);
    }
    if (!part.sums['0*0'].every(Number.isFinite))
      refuse('product', 'pays amounts whose squares overflow. Check the sizes of its terms and of the spot');
    added.push(...split(part.sums, rows, groupRows));
    runtime = part.runtime;
  }
  const groups = added.map((group, k) => (done > 0 ? together(earlier[k], group) : group));

  const scrambled = groupRows !== undefined;
  const tallies = (name: string, squares: string, k: number): Tally[] =>
    groups.map(({ count, sums }) => ({
      count,
      sum: sums[name][k],
      squares: sums[squares][k],
      cubes: sums[`${name}^3`]?.[k],
      fourths: sums[`${name}^4`]?.[k],
    }));
  const plain = (name: string, squares: string): Sample['plainPrices'] =>
    Array.from(groups[0].sums[name], (_, k) => estimateOf(tallies(name, squares, k), scrambled));
  const plainPrices = plain('0', '0*0');
  const prices = plainPrices.map((estimate, scale) => {
    if (variables === 1) return estimate;
    const moments = groups.map((group) => momentsOf(group, variables, scale));
    // What the controls leave is taken to be as rare as the payoff.
    const kurtosis = kurtosisOf(tallies('0', '0*0', scale));
    const controlled = estimateOf(crossFitted(moments, runtime.precision), scrambled, kurtosis);
    // A control can overflow or be undefined, as for a negative price, where the payoff is not.
    return Number.isFinite(controlled.standardError) ? controlled : estimate;
  });
  const derivatives = inputs.map(({ name }) => [name!, plain(`by ${name}`, `by ${name}, squared`)] as const);
  return { prices, plainPrices, derivatives: new Map(derivatives), groups, runtime };
}
