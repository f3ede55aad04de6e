// Trains on finer and finer time grids. On each, a simulation measures the networks and corrects their values.
import { chooseDevice, estimateWork, InputError, run, seedParameters, type RunOptions } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { mean, rootMeanSquare } from '@kolmo/math';
import { structureCache } from '@kolmo/sde/engine';
import { stateAt } from '../forward.js';
import { distance, ladderTo, NOT_FINITE, scaleOf } from '../solver.js';
import type { Estimate, Outcome, Point, Stage, Task } from '../solver.js';
import { checkKernel, ROUGHNESS, type CheckKernel } from './check.js';
import { dbdp } from './dbdp.js';
import { deepBsde } from './deep-bsde.js';
import { scalingValues, type Scaling } from './inputs.js';
import { stackedParts, stackedValues } from './learner.js';
import { startValues, type Values } from './paths.js';
import { drawStates, scalingOf } from './pilot.js';
import { settingsOf, type DeepMethod } from './settings.js';
import { NetworkSolution } from './solution.js';

const LEARNERS = { 'deep-bsde': deepBsde, dbdp };
const RELATIVE_TOLERANCE = 2e-3;
const COARSEST = 8;
/** The networks' error is measured at this many sites, by this many paths from each. */
const [SITES, REPEATS] = [512, 32];
/** Paths from one point: at first, and at most. */
const [FIRST_PATHS, MOST_PATHS] = [4096, 2 ** 18];

const kernels = structureCache<CheckKernel>(16);

interface Check {
  readonly task: Task;
  readonly kernel: CheckKernel;
  readonly values: Values;
  readonly options: RunOptions;
}

/** The root mean square error of Y on the paths. The misses from one site share that error and nothing else. */
async function rmseOf({ task, kernel, values, options }: Check, steps: number): Promise<number> {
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

interface Corrected {
  readonly value: number;
  readonly standardError: number;
  /** What the correction may have left, being of first order. */
  readonly remainder: number;
}

async function correctedAt({ task, kernel, values, options }: Check, { t, x }: Point, rmse: number, target: number): Promise<Corrected> {
  const parameters = { ...values, 'deep.sites': [t, ...stateAt(task.equation.forward, x)], 'deep.doubt': rmse };
  const simulate = async (rows: number): Promise<Corrected> => {
    const { outputs, sums } = await run(kernel, { rows, firstRow: SITES * REPEATS, parameters, columns: { site: 0 } }, options);
    const value = mean(outputs.value);
    const standardError = rootMeanSquare(outputs.value.map((sample) => sample - value)) / Math.sqrt(rows);
    return { value, standardError, remainder: sums.remainder[0] / rows };
  };
  // Many points share the work.
  const most = Math.ceil(MOST_PATHS / Math.sqrt(task.points.length));
  const rows = Math.min(FIRST_PATHS, most >> 2);
  const first = await simulate(rows);
  const needed = Math.min(Math.ceil(rows * (first.standardError / target) ** 2), most);
  return needed > 1.5 * rows ? simulate(needed) : first;
}

/** Float32 would blur a state or a value that is far from zero beside its spread. */
function precisionFor({ first, last, widths, level, size }: Scaling): 'float32' | 'float64' {
  const offsets = widths.map((width, i) => Math.max(Math.abs(first[i]), Math.abs(last[i])) / width);
  const isTame = size > 1e-9 && size < 1e9 && Math.max(Math.abs(level) / size, ...offsets) < 500;
  return isTame ? 'float32' : 'float64';
}

export async function solveByNetworks(task: Task, method: DeepMethod): Promise<Outcome<DeepMethod>> {
  const { equation, points, seed } = task;
  const { forward } = equation;
  if (equation.usesHessian)
    refuse('driver', `has second derivatives, which are beyond the method "${method.type}". Take "quadrature", which works in up to 6 dimensions`);
  if (equation.obstacle && method.type === 'deep-bsde')
    refuse('obstacle', 'is beyond the method "deep-bsde", which has no early exercise. Take "dbdp"');
  const settings = settingsOf(method);
  const ladder = method.steps ? ladderTo(method.steps, 3) : ladderTo(settings.steps, Infinity).filter((steps) => steps >= COARSEST);
  const learner = LEARNERS[method.type](equation, settings);
  const parts = stackedParts(forward.dimension, settings);
  const kernel = kernels(equation.key + JSON.stringify(parts), () => checkKernel(equation, parts));

  const drawing = { ...forward.values, ...seedParameters(seed), ...startValues(task) };
  const scaling = await scalingOf(task, drawing);
  const shared = { ...drawing, ...scalingValues(scaling) };
  const rows = learner.rowsAt(ladder.at(-1)!);
  const work = estimateWork(learner.kernel, { rows, parameters: { ...shared, 'deep.steps': ladder.at(-1)! } });
  const { onProgress, ...given } = task.options;
  const options = { ...given, device: chooseDevice(given, work, learner.kernel), precision: precisionFor(scaling) };
  // Exercise on dates and Euler's scheme are of first order in the step, and the rest is of second.
  const isFirstOrder = equation.obstacle !== undefined || !forward.isExact;

  const convergence: Stage[] = [];
  let before: (Corrected & { z: number[]; floor: number })[] | undefined;
  let reported: readonly Estimate[] = [];
  for (let level = 0; ; level++) {
    const steps = ladder[level];
    const parameters = { ...shared, 'deep.steps': steps };
    const { networks, runtime } = await learner
      .fit(steps, { ...options, seed, parameters }, (fraction) => onProgress?.((level + fraction) / ladder.length))
      .catch((cause: unknown) => {
        throw cause instanceof RangeError && !(cause instanceof InputError) ? new InputError(NOT_FINITE, {}, { cause }) : cause;
      });
    const check = { task, kernel, options, values: { ...parameters, ...stackedValues(parts, networks) } };
    const rmse = await rmseOf(check, steps);
    const used = { ...settings, steps };
    const solution = new NetworkSolution(equation, { method: used, scaling, networks, seed, convergence, rmse });
    const tolerance = method.tolerance ?? RELATIVE_TOLERANCE * scaleOf(solution.at(0, equation.x0), forward.horizon, scaling.size);

    const found: NonNullable<typeof before> = [];
    for (const point of points)
      found.push({ ...solution.at(point.t, point.x), ...(await correctedAt(check, point, rmse, tolerance / 8)) });
    if (!found.every(({ value }) => Number.isFinite(value + rmse))) throw new InputError(NOT_FINITE);
    const estimates = found.map(({ value, z, floor, standardError, remainder }, k): Estimate => {
      const earlier = before?.[k];
      if (!earlier) return { value: Math.max(value, floor), z, standardError, error: Infinity, zError: Infinity };
            const onward = isFirstOrder ? ladder[level - 1] / (steps - ladder[level - 1]) : 0;
      const best = Math.max(value + onward * (value - earlier.value), floor);
      const noise = Math.hypot((1 + onward) * standardError, onward * earlier.standardError);
      return {
        value: best,
        z,
        standardError: noise,
        error: 2 * noise + Math.abs(best - reported[k].value) + remainder,
        zError: distance(z, earlier.z) + (ROUGHNESS * rmse) / Math.sqrt(forward.horizon),
      };
    });
    convergence.push({ level: steps, value: estimates[0].value, error: estimates[0].error, size: learner.rowsAt(steps) });
    (globalThis as any).DEBUG?.(steps, rmse, found[0], solution.y(0, equation.x0), estimates[0]);
    [before, reported] = [found, estimates];
    const isSettled = !method.steps && estimates.every(({ error }) => error <= tolerance);
    if (isSettled || level === ladder.length - 1)
      return { estimates, method: used, tolerance, convergence, warnings: [], solution, runtime };
  }
}
