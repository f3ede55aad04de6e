// Solves on finer and finer grids. The change from one to the next is the error estimate.
import { chooseDevice, InputError } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import {
  distance,
  ladderTo,
  NOT_FINITE,
  scaleOf,
  type Estimate,
  type Outcome,
  type Stage,
  type Task,
} from '../solver.js';
import { timeJumpError } from '../time-jumps.js';
import { frameOf } from './frame.js';
import { layoutOf, sizeOf, type Layout } from './grid.js';
import { MOST_STEPS, planOf, type CubeMethod, type Plan } from './methods.js';
import { sweepBack } from './scheme.js';
import { CubeSolution } from './solution.js';

/** The solution of all dates stays in memory, and must fit a model file. */
export const MOST_BYTES = 1e9;
/** Operations on the finest grid when the user sets neither steps nor tolerance, and when they set a tolerance. */
const [USUAL_WORK, MOST_WORK] = [1.1e12, 2e13];
const relativeTolerance = (dimension: number): number => (dimension > 3 ? 5e-4 : 1e-4);

export function bytesOf(layout: Layout, { width }: Pick<Plan, 'width'>): number {
  const { cubes, box } = sizeOf(layout);
  return 8 * (cubes * (width + layout.centres[0].length) + box);
}

/** Whether the last three changes point one way, each under a third of the one before. */
function fallsSteadily(values: readonly number[]): boolean {
  const changes = values
    .slice(1)
    .map((value, k) => value - values[k])
    .slice(-3);
  return changes.length === 3 && changes.slice(1).every((change, k) => changes[k] / change > 3);
}

/** The error that the last change implies, unless the change before it shows that one to be luck. */
function errorOf(
  change: (level: number) => number,
  ladder: readonly number[],
  last: number,
  order: number,
): number {
  const size = (k: number): number => ladder[k] ** -order;
  const implied = (k: number): number => (change(k) * size(last)) / (size(k - 1) - size(k));
  if (last === 0 || !Number.isFinite(implied(last))) return Infinity;
  return Math.max(implied(last), (last > 1 && implied(last - 1)) || 0);
}

export async function solveOnCubes(task: Task, method: CubeMethod): Promise<Outcome<CubeMethod>> {
  const { equation, points, seed, options } = task;
  const { forward } = equation;
  if (method.edge !== undefined && method.steps === undefined)
    refuse('method.edge', 'needs method.steps, to which it belongs');
  const plan = planOf(equation, method);
  const frame = await frameOf(task);
  const layoutAt = (steps: number): Layout => layoutOf(frame, forward, steps, plan.settings(steps).edge);
  const bytesAt = (steps: number): number => bytesOf(layoutAt(steps), plan);
  const workAt = (steps: number): number => sizeOf(layoutAt(steps)).cubes * plan.work(steps);

  let finest = method.steps ?? MOST_STEPS;
  const budget = method.tolerance === undefined ? USUAL_WORK : MOST_WORK;
  const room = method.tolerance === undefined ? MOST_BYTES / 5 : MOST_BYTES;
  while (!method.steps && finest > 2 && (bytesAt(finest) > room || workAt(finest) > budget))
    finest = finest > 32 ? finest / 2 : finest - (finest > 8 ? 2 : 1);
  if (bytesAt(finest) > MOST_BYTES) {
    const size = `${sizeOf(layoutAt(finest)).cubes.toPrecision(2)} cubes and ${(bytesAt(finest) / 1e9).toPrecision(2)} GB`;
    const advice = 'Take fewer steps, a longer edge, points nearer x0, or the method "dbdp"';
    refuse(
      'method',
      `needs about ${size} for ${finest} steps in ${forward.dimension} dimensions, and the limit is ${MOST_BYTES / 1e9} GB. ${advice}`,
    );
  }

  const ladder = ladderTo(finest, method.steps ? 3 : Infinity);
  const history = points.map((): number[] => []);
  const slopes = points.map((): number[][] => []);
  const convergence: Stage[] = [];
  for (let level = 0; ; level++) {
    const steps = ladder[level];
    const [settings, layout] = [plan.settings(steps), layoutAt(steps)];
    // A grid makes many short calls, so the device is chosen for all of them together.
    const device = chooseDevice(options, workAt(steps));
    const onProgress = (fraction: number): void => options.onProgress?.((level + fraction) / ladder.length);
    const sweep = await sweepBack(task, plan.scheme(), layout, { ...options, device, onProgress });
    if (!sweep) {
      // A stiff equation may overflow on coarse grids alone.
      if (level === ladder.length - 1) throw new InputError(NOT_FINITE);
      for (const values of history) values.push(NaN);
      for (const zs of slopes) zs.push(equation.x0.map(() => NaN));
      continue;
    }
    const { tables, cubes, runtime } = sweep;
    const solution = new CubeSolution(equation, { method: settings, layout, tables, seed, convergence });
    const estimates = points.map(({ t, x }, k): Estimate => {
      const found = solution.at(t, x);
      history[k].push(found.value);
      slopes[k].push(found.z);
      const [values, zs] = [history[k], slopes[k]];
      const order = fallsSteadily(values) ? plan.orders.smooth : plan.orders.least;
      return {
        ...found,
        error:
          errorOf((at) => Math.abs(values[at] - values[at - 1]), ladder, level, order) +
          timeJumpError(equation, { t, x }, found, steps),
        zError: errorOf((at) => distance(zs[at], zs[at - 1]), ladder, level, plan.orders.least),
      };
    });
    const [{ value, error }] = estimates;
    convergence.push({ level: steps, value, error, size: cubes.total });

    const tolerance =
      method.tolerance ??
      relativeTolerance(forward.dimension) * scaleOf(estimates[0], forward.horizon, frame.terminalSize);
    const isSettled =
      !method.steps && level > 1 && estimates.every((estimate) => estimate.error <= tolerance);
    if (!isSettled && level < ladder.length - 1) continue;
    if (!estimates.every((estimate) => Number.isFinite(estimate.value))) throw new InputError(NOT_FINITE);
    const warnings = cubes.truncated
      ? [
          `${cubes.truncated} of ${cubes.total} cubes had their fit truncated to zero, which biases the result. Take more samples.`,
        ]
      : [];
    return { estimates, method: settings, tolerance, convergence, cubes, warnings, solution, runtime };
  }
}
