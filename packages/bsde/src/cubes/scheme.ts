// The backward recursion that all methods on cubes share.
import {
  add,
  eq,
  intParameter,
  iota,
  lookup,
  mul,
  select,
  type Call,
  type Expr,
  type RunOptions,
} from '@kolmo/kernel';
import { run, seedParameters, type Kernel, type RunResult, type Runtime } from '@kolmo/kernel';
import type { Task } from '../solver.js';
import { geometryValues, type Reading, type Site } from './geometry.js';
import { cubesOf, type Layout } from './grid.js';

/** One date's work. Its kernels get the grid, `date` and `steps` among their parameters. */
export interface DateWork {
  readonly date: number;
  readonly steps: number;
  readonly count: number;
  /** The numbers of all dates, and where each date's begin. */
  readonly tables: Float64Array;
  readonly starts: readonly number[];
  /** This date's part of `tables`, to fill. */
  readonly table: Float64Array;
  /** The next date's part, or one cube of zeros on the last step. */
  readonly later: Float64Array;
  run<Output extends string, Sum extends string>(
    kernel: Kernel<Output, Sum>,
    call: Call,
  ): Promise<RunResult<Output, Sum>>;
}

export interface Scheme {
  /** Numbers kept for each cube and date. */
  readonly width: number;
  /** Y and Z at a site in or near the cube at `centre`, before reflection. */
  read(date: Expr, site: Site, centre: readonly Expr[], numbers: Expr): Reading;
  /** Fills a date's table, and says how many of its fits were truncated. */
  stepBack(work: DateWork): Promise<number>;
}

export const DATE = intParameter('date');

export const cubeCentre = (rank: Expr, dimension: number): Expr[] =>
  Array.from({ length: dimension }, (_, i) => lookup('grid.cubes', add(mul(rank, dimension), i)));

export const numbersAt = (table: string, rank: Expr, width: number): Expr =>
  lookup(table, add(mul(rank, width), iota(width)));

/** `terminal` on the last step, and `otherwise` before it. */
export const onLastStep = (terminal: Expr, otherwise: Expr): Expr =>
  select(eq(add(DATE, 1), intParameter('steps')), terminal, otherwise);

/** Where each date's numbers begin, and last their total. */
export const startsOf = (counts: readonly number[], width: number): number[] => {
  const starts = [0];
  for (const count of counts) starts.push(starts.at(-1)! + count * width);
  return starts;
};

function isFinite(numbers: Float64Array, from: number, to: number): boolean {
  for (let at = from; at < to; at++) if (!Number.isFinite(numbers[at])) return false;
  return true;
}

export interface Sweep {
  readonly tables: Float64Array;
  readonly cubes: { readonly total: number; readonly truncated: number };
  readonly runtime: Runtime;
}

/** Undefined as soon as a number is not finite. */
export async function sweepBack(
  task: Task,
  scheme: Scheme,
  layout: Layout,
  options: RunOptions,
): Promise<Sweep | undefined> {
  const { steps } = layout;
  const { centres, counts, ranks, half } = cubesOf(layout);
  const starts = startsOf(counts, scheme.width);
  const tables = new Float64Array(starts[steps]);
  const shared = {
    ...geometryValues(task.equation.forward, layout),
    ...seedParameters(task.seed),
    'grid.cubes': centres,
    'grid.ranks': ranks,
    'grid.half': half,
    'grid.radii': Float64Array.from(layout.radii),
    steps,
  };
  let truncated = 0;
  let runtime: Runtime | undefined;
  for (let date = steps - 1; date >= 0; date--) {
    truncated += await scheme.stepBack({
      date,
      steps,
      count: counts[date],
      tables,
      starts,
      table: tables.subarray(starts[date], starts[date + 1]),
      later:
        date + 1 < steps
          ? tables.subarray(starts[date + 1], starts[date + 2])
          : new Float64Array(scheme.width),
      async run(kernel, call) {
        const parameters = { ...shared, date, ...call.parameters };
        const result = await run(kernel, { ...call, parameters }, { ...options, onProgress: undefined });
        runtime ??= result.runtime;
        return result;
      },
    });
    if (!isFinite(tables, starts[date], starts[date + 1])) return undefined;
    options.onProgress?.(1 - starts[date] / tables.length);
  }
  return { tables, cubes: { total: tables.length / scheme.width, truncated }, runtime: runtime! };
}
