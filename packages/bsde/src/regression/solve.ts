// Least-squares Monte Carlo with any learner: one fit on each date, then the mean over fresh paths.
import { refuse } from '@kolmo/kernel/errors';
import { deviationOf, extentOf, mean } from '@kolmo/math';
import type { Learner, LearnerChoice } from '@kolmo/surrogates';
import * as z from 'zod';
import { distance, type Estimate, type Outcome, scaleOf, type Task } from '../solver.js';
import { timeJumpError } from '../time-jumps.js';
import { type Columns, type Slice, sweep, type Swept } from './sweep.js';

const MOST_NUMBERS = 2 ** 26;

export const regressionSchema = z.strictObject({
  type: z.literal('regression'),
  learner: z.custom<LearnerChoice>().optional(),
  steps: z.int().min(2).max(1000).optional(),
  trainingPaths: z.int().min(16).max(MOST_NUMBERS).optional(),
  paths: z.int().min(16).max(MOST_NUMBERS).optional(),
  tolerance: z.number().positive().optional(),
});
type RegressionMethod = z.infer<typeof regressionSchema>;

const RELATIVE_TOLERANCE = 0.05;

function rangeOf(column: Float64Array): [number, number] {
  const [low, high] = extentOf(column);
  // A coordinate without noise is the same on every path, and a domain needs a width.
  return low < high ? [low, high] : [low - 1 - Math.abs(low), high + 1 + Math.abs(high)];
}

async function fitSlice(
  learner: Learner,
  inputs: Columns,
  values: Float64Array,
  { seed, options }: Task,
): Promise<Slice> {
  const { device, threads, executor, signal } = options;
  const domain = Object.fromEntries(Object.entries(inputs).map(([name, column]) => [name, rangeOf(column)]));
  const fit = await learner.fit(
    { domain, inputs, values },
    { seed, heldOutShare: 0, isOneOfMany: true, device, threads, executor, signal },
  );
  return {
    domain,
    values(points) {
      const { values: found, failures } = fit.predictBatch(points);
      return failures.length > 0 ? refuse('method.learner', `gives no value. ${failures[0].reason}`) : found;
    },
  };
}

function checkServes({ equation, points }: Task, size: number): void {
  if (equation.obstacle) refuse('obstacle', 'is beyond the method "regression". Take "quadrature" or "dbdp"');
  if (equation.usesHessian)
    refuse('driver', 'has second derivatives, which are beyond the method "regression". Take "quadrature"');
  if (points.length > 1)
    refuse('evaluateAt', 'is beyond the method "regression", which gives the value at x0 alone');
  if (size * equation.forward.dimension > MOST_NUMBERS)
    refuse(
      'method.paths',
      `and trainingPaths, times the steps and the dimension, must be at most ${MOST_NUMBERS}`,
    );
}

export async function solveByRegression(
  given: Task,
  method: RegressionMethod,
): Promise<Outcome<RegressionMethod>> {
  const { learner: choice = 'least-squares', steps = 16, trainingPaths = 4000, paths = 16_000 } = method;
  checkServes(given, steps * Math.max(paths, trainingPaths));
  // The other methods need no learner, and start sooner without them.
  const learner = (await import('@kolmo/surrogates')).learnerOf(choice, 'method.learner');
  const { onProgress, ...options } = given.options;
  const task = { ...given, options };
  const { equation } = task;

  const ladder = [Math.floor(steps / 2), steps];
  const grids: (Swept & { value: number; spread: number })[] = [];
  let fitted = 0;
  for (const count of ladder) {
    const slices: Slice[] = [];
    await sweep(
      task,
      { steps: count, rows: trainingPaths, stream: 2 * count },
      async (date, states, values) => {
        onProgress?.(fitted++ / (ladder[0] + steps));
        return (slices[date] = await fitSlice(learner, states, values, task));
      },
    );
    const fresh = await sweep(
      task,
      { steps: count, rows: paths, stream: 2 * count + 1 },
      (date) => slices[date],
    );
    grids.push({ ...fresh, value: mean(fresh.values), spread: deviationOf(fresh.values) });
  }
  onProgress?.(1);

  // The steps leave a bias of first order, which two grids take out.
  const [coarse, fine] = grids;
  const onward = ladder[0] / (steps - ladder[0]);
  const change = fine.value - coarse.value;
  const found = { value: fine.value + onward * change, z: fine.z };
  const standardError = Math.hypot((1 + onward) * fine.spread, onward * coarse.spread) / Math.sqrt(paths);
  // Under the true Z all paths would have one value. Their spread measures what the learner's error does to the driver.
  const unseen = fine.spread + timeJumpError(equation, task.points[0], found, steps);
  const { horizon } = equation.forward;
  const estimate: Estimate = {
    ...found,
    standardError,
    error: 2 * standardError + Math.abs(change) + unseen,
    zError: distance(fine.z, coarse.z) + fine.spread / Math.sqrt(horizon),
  };
  return {
    estimates: [estimate],
    method: {
      ...method,
      learner: typeof choice === 'object' && 'fit' in choice ? learner.kind.name : choice,
      steps,
      trainingPaths,
      paths,
    },
    tolerance: method.tolerance ?? RELATIVE_TOLERANCE * scaleOf(found, horizon, 0),
    convergence: [
      { level: ladder[0], value: coarse.value, error: Infinity, size: trainingPaths },
      { level: steps, value: found.value, error: estimate.error, size: trainingPaths },
    ],
    warnings: [],
    runtime: fine.runtime,
  };
}
