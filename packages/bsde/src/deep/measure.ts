// Runs the check: from many sites for the networks' error as a function, and from a point to correct its value.
import { run, type RunOptions } from '@kolmo/kernel';
import { mean, rootMeanSquare } from '@kolmo/math';
import { stateAt } from '../forward.js';
import type { Point, Task } from '../solver.js';
import type { CheckKernel } from './check.js';
import type { Values } from './paths.js';
import { drawStates } from './pilot.js';

/** The networks' error is measured at this many sites, by this many paths from each. */
const [SITES, REPEATS] = [512, 32];
/** Paths from one point: at first, and at most. */
const [FIRST_PATHS, MOST_PATHS] = [4096, 2 ** 18];

export interface Check {
  readonly task: Task;
  readonly kernel: CheckKernel;
  readonly values: Values;
  readonly options: RunOptions;
  /** Multiplies the most paths that a point may take. */
  readonly effort: number;
}

/** The root mean square error of Y on the paths. The misses from one site share that error and nothing else. */
export async function rmseOf({ task, kernel, values, options }: Check, steps: number): Promise<number> {
  const { dimension, horizon } = task.equation.forward;
  // Just after a date, so that rounding cannot put a site before it.
  const times = new Float64Array(SITES).map((_, k) => horizon * ((k % steps) / steps + 1e-6));
  const states = await drawStates(task, values, times);
  const sites = [...times].flatMap((t, k) => [t, ...states.subarray(k * dimension, (k + 1) * dimension)]);
  const site = new Float64Array(SITES * REPEATS).map((_, row) => Math.floor(row / REPEATS));
  const parameters = { ...values, 'deep.sites': Float64Array.from(sites), 'deep.doubt': 0 };
  const { miss } = (await run(kernel, { rows: site.length, parameters, columns: { site } }, options)).outputs;
  const squares = times.map((_, k) => {
    const own = miss.subarray(k * REPEATS, (k + 1) * REPEATS);
    return (REPEATS * mean(own) ** 2 - rootMeanSquare(own) ** 2) / (REPEATS - 1);
  });
  // An error below the noise of this estimate cannot be told from it.
  return Math.sqrt(Math.max(mean(squares), rootMeanSquare(squares) / Math.sqrt(SITES)));
}

export interface Corrected {
  readonly value: number;
  readonly standardError: number;
  /** What the correction may have left, being of first order. */
  readonly remainder: number;
}

/** The value of going on from a point, with a standard error of `target` if the paths allow. */
export async function correctedAt(
  { task, kernel, values, options, effort }: Check,
  { t, x }: Point,
  rmse: number,
  target: number,
): Promise<Corrected> {
  const parameters = {
    ...values,
    'deep.sites': [t, ...stateAt(task.equation.forward, x)],
    'deep.doubt': rmse,
  };
  const simulate = async (rows: number): Promise<Corrected> => {
    const { outputs, sums } = await run(
      kernel,
      { rows, firstRow: SITES * REPEATS, parameters, columns: { site: 0 } },
      options,
    );
    const value = mean(outputs.value);
    const standardError = rootMeanSquare(outputs.value.map((sample) => sample - value)) / Math.sqrt(rows);
    return { value, standardError, remainder: sums.remainder[0] / rows };
  };
  // Many points share the work.
  const most = Math.ceil((effort * MOST_PATHS) / Math.sqrt(task.points.length));
  const rows = Math.min(FIRST_PATHS, most >> 2);
  const first = await simulate(rows);
  const needed = Math.min(Math.ceil(rows * (first.standardError / target) ** 2), most);
  return needed > 1.5 * rows ? simulate(needed) : first;
}
