// Trains on finer and finer time grids. On each, a simulation measures the networks and corrects their values.
import { chooseDevice, estimateWork, InputError, seedParameters } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { structureCache } from '@kolmo/sde/engine';
import { NotFiniteError } from '@kolmo/nn';
import type { Equation } from '../equation.js';
import { distance, ladderTo, NOT_FINITE, scaleOf } from '../solver.js';
import type { Estimate, Outcome, Stage, Task } from '../solver.js';
import { timeJumpError } from '../time-jumps.js';
import { checkKernel, ROUGHNESS, type CheckKernel } from './check.js';
import { dbdp } from './dbdp.js';
import { deepBsde } from './deep-bsde.js';
import { scalingValues, type Scaling } from './inputs.js';
import { stackedParts, stackedValues } from './learner.js';
import { correctedAt, rmseOf, type Corrected } from './measure.js';
import { startValues } from './paths.js';
import { scalingOf } from './pilot.js';
import { settingsOf, type DeepMethod } from './settings.js';
import { NetworkSolution } from './solution.js';

const LEARNERS = { 'deep-bsde': deepBsde, dbdp };
const RELATIVE_TOLERANCE = 2e-3;
const COARSEST = 8;
/** How many times the usual paths a tolerance of the user's may take. */
const MOST_EFFORT = 8;

const kernels = structureCache<CheckKernel>(16);

/** Float32 would blur a state or a value that is far from zero beside its spread. */
function precisionFor({ first, last, widths, level, size }: Scaling): 'float32' | 'float64' {
  const offsets = widths.map((width, i) => Math.max(Math.abs(first[i]), Math.abs(last[i])) / width);
  const isTame = size > 1e-9 && size < 1e9 && Math.max(Math.abs(level) / size, ...offsets) < 500;
  return isTame ? 'float32' : 'float64';
}

/** What one grid found at a point. */
interface Found extends Corrected {
  readonly steps: number;
  readonly z: readonly number[];
  readonly rmse: number;
  /** The obstacle. */
  readonly floor: number;
}

/** Exercise on dates and Euler's scheme leave a bias of first order in the step. */
const isFirstOrder = ({ obstacle, forward }: Equation): boolean => obstacle !== undefined || !forward.isExact;

/** The last grid's value and noise, with a bias of first order taken out. That about doubles the noise. */
function bestOf(grids: readonly Found[], equation: Equation): { value: number; standardError: number } {
  const [last, earlier] = [grids.at(-1)!, grids.at(-2)];
  if (!earlier || !isFirstOrder(equation)) return last;
  const onward = earlier.steps / (last.steps - earlier.steps);
  return {
    value: Math.max(last.value + onward * (last.value - earlier.value), last.floor),
    standardError: Math.hypot((1 + onward) * last.standardError, onward * earlier.standardError),
  };
}

function estimateOf(grids: readonly Found[], equation: Equation): Estimate {
  const { z, rmse, remainder } = grids.at(-1)!;
  const { value, standardError } = bestOf(grids, equation);
  if (grids.length < 2) return { value, z, standardError, error: Infinity, zError: Infinity };
  const change = Math.abs(value - bestOf(grids.slice(0, -1), equation).value);
  const zError = distance(z, grids.at(-2)!.z) + (ROUGHNESS * rmse) / Math.sqrt(equation.forward.horizon);
  return { value, z, standardError, error: 2 * standardError + change + remainder, zError };
}

/** Training says in its own words that a loss is not finite. */
function inEquationTerms(cause: unknown): never {
  throw cause instanceof NotFiniteError ? new InputError(NOT_FINITE, {}, { cause }) : cause;
}

export async function solveByNetworks(task: Task, method: DeepMethod): Promise<Outcome<DeepMethod>> {
  const { equation, points, seed } = task;
  const { forward } = equation;
  if (equation.usesHessian)
    refuse(
      'driver',
      `has second derivatives, which are beyond the method "${method.type}". Take "quadrature", which works in up to 6 dimensions`,
    );
  if (equation.obstacle && method.type === 'deep-bsde')
    refuse('obstacle', 'is beyond the method "deep-bsde", which has no early exercise. Take "dbdp"');
  const settings = settingsOf(method);
  const ladder = method.steps
    ? ladderTo(method.steps, 3)
    : ladderTo(settings.steps, Infinity).filter((steps) => steps >= COARSEST);
  const learner = LEARNERS[method.type](equation, settings);
  const parts = stackedParts(forward.dimension, settings);
  const kernel = kernels(equation.key + JSON.stringify(parts), () => checkKernel(equation, parts));

  const drawing = { ...forward.values, ...seedParameters(seed), ...startValues(task) };
  const scaling = await scalingOf(task, drawing);
  const shared = { ...drawing, ...scalingValues(scaling) };
  const rows = learner.rowsAt(ladder.at(-1)!);
  const work = estimateWork(learner.kernel, {
    rows,
    parameters: { ...shared, 'deep.steps': ladder.at(-1)! },
  });
  const { onProgress, ...given } = task.options;
  const options = {
    ...given,
    device: chooseDevice(given, work, learner.kernel),
    precision: precisionFor(scaling),
  };
  const effort = method.tolerance === undefined ? 1 : MOST_EFFORT;

  const convergence: Stage[] = [];
  const history = points.map((): Found[] => []);
  for (let level = 0; ; level++) {
    const steps = ladder[level];
    const parameters = { ...shared, 'deep.steps': steps };
    const { networks, runtime } = await learner
      .fit(steps, { ...options, seed, parameters }, (fraction) =>
        onProgress?.((level + fraction) / ladder.length),
      )
      .catch(inEquationTerms);
    const check = {
      task,
      kernel,
      options,
      effort,
      values: { ...parameters, ...stackedValues(parts, networks) },
    };
    const rmse = await rmseOf(check, steps);
    const used = { ...settings, steps };
    const solution = new NetworkSolution(equation, {
      method: used,
      scaling,
      networks,
      seed,
      convergence,
      rmse,
    });
    const tolerance =
      method.tolerance ??
      RELATIVE_TOLERANCE * scaleOf(solution.at(0, equation.x0), forward.horizon, scaling.spread);

    for (const [k, point] of points.entries()) {
      const { z, floor } = solution.at(point.t, point.x);
      const { value, ...errors } = await correctedAt(
        check,
        point,
        rmse,
        tolerance / (isFirstOrder(equation) ? 16 : 8),
      );
      if (!Number.isFinite(value + rmse)) throw new InputError(NOT_FINITE);
      const remainder = errors.remainder + timeJumpError(equation, point, { value, z }, steps);
      history[k].push({ ...errors, remainder, value: Math.max(value, floor), z, floor, steps, rmse });
    }
    const estimates = history.map((grids) => estimateOf(grids, equation));
    const [{ value, error }] = estimates;
    convergence.push({ level: steps, value, error, size: learner.rowsAt(steps) });
    const isSettled = !method.steps && estimates.every((estimate) => estimate.error <= tolerance);
    if (isSettled || level === ladder.length - 1)
      return { estimates, method: used, tolerance, convergence, warnings: [], solution, runtime };
  }
}
