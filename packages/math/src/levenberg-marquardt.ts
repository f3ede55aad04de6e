import { InputError } from '@kolmo/kernel/errors';
import { pauser } from '@kolmo/kernel/pause';
import { BoundedStep, type Box, type LocalModel } from './bounded-step.js';
import { dot } from './dot.js';

export interface LeastSquaresProblem {
  readonly residualCount: number;
  readonly start: ArrayLike<number>;
  readonly lower?: ArrayLike<number>;
  readonly upper?: ArrayLike<number>;
  /** Parameters that keep their starting value. Their part of the Jacobian need not be filled. */
  readonly fixed?: ArrayLike<boolean>;
  /**
   * Fills `residuals[i]` and its derivative in `x[j]`, `jacobian[j * residualCount + i]`. `x` is always inside
   * the bounds. Writing NaN or an infinity rejects the point, and a shorter step is tried.
   */
  evaluate(x: Float64Array, residuals: Float64Array, jacobian: Float64Array): void | Promise<void>;
}

export interface LeastSquaresProgress {
  readonly evaluations: number;
  readonly sumOfSquares: number;
}

export interface LeastSquaresOptions {
  /** Stop when the sum of squares can fall by no more than this share of itself. Default 1e-10. */
  readonly costTolerance?: number;
  /** Stop when the Gauss-Newton step moves no parameter by more than this share of itself. Default 1e-9. */
  readonly stepTolerance?: number;
  /** Default 500. */
  readonly maxEvaluations?: number;
  /** First damping, relative to the diagonal of J'J. Lower it for a good start. Default 1e-3. */
  readonly initialDamping?: number;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: LeastSquaresProgress) => void;
}

/**
 * The first three mean convergence. `stalled`: the slope is not zero yet no step helps, because the
 * Jacobian is wrong or the residuals are rough or undefined just beyond the point.
 */
export type StopReason = 'cost' | 'step' | 'gradient' | 'stalled' | 'evaluations';

export interface LeastSquaresFit extends LeastSquaresProgress {
  readonly x: Float64Array;
  readonly residuals: Float64Array;
  /** J'J at `x`, row-major, zero for fixed parameters. Its small eigenvalues show what is not identified. */
  readonly normalMatrix: Float64Array;
  /** Where each parameter that is not fixed ended on a bound. */
  readonly atBound: readonly ('lower' | 'upper' | undefined)[];
  readonly converged: boolean;
  readonly reason: StopReason;
}

/** Enough to keep a singular J'J factorable, too little to shorten a step that the data determine. */
const LEAST_DAMPING = 1e-14;
/** The cosine between the residuals and a Jacobian column that counts as zero once no step helps. */
const FLAT_COSINE = 1e-4;
/** A column norm remembered from a wild start would otherwise damp every later step to nothing. */
const LARGEST_SCALE_RATIO = 1e3;

/** A point with its residuals, Jacobian and normal equations. */
class Iterate implements LocalModel {
  readonly x: Float64Array;
  readonly residuals: Float64Array;
  readonly jacobian: Float64Array;
  readonly normal: Float64Array;
  readonly gradient: Float64Array;
  cost: number = Infinity;
  private readonly columns: Float64Array[] = [];

  constructor(size: number, rows: number) {
    this.x = new Float64Array(size);
    const both = new Float64Array((size + 1) * rows);
    this.jacobian = both.subarray(0, size * rows);
    this.residuals = both.subarray(size * rows);
    for (let j = 0; j < size; j++) this.columns.push(both.subarray(j * rows, (j + 1) * rows));
    this.normal = new Float64Array(size * size);
    this.gradient = new Float64Array(size);
  }

  /** Sets `cost`, to infinity if anything is not finite, and the normal equations if it is below `ceiling`. */
  assemble({ lower, upper }: Box, ceiling: number): void {
    const { columns, residuals, normal } = this;
    const size = this.x.length;
    this.cost = dot(residuals, residuals);
    let total = this.cost;
    for (let j = 0; j < size && this.cost < ceiling; j++) {
      if (lower[j] === upper[j]) continue;
      this.gradient[j] = dot(columns[j], residuals);
      for (let k = 0; k <= j; k++) {
        if (lower[k] === upper[k]) continue;
        normal[j * size + k] = normal[k * size + j] = dot(columns[j], columns[k]);
      }
      total += normal[j * size + j];
    }
    if (!Number.isFinite(total)) this.cost = Infinity;
  }
}

/**
 * Minimises a sum of squares within bounds. Each parameter is scaled by the largest norm its Jacobian column
 * has had, so the units of parameters and residuals do not change the path.
 */
export async function levenbergMarquardt(
  problem: LeastSquaresProblem,
  options: LeastSquaresOptions = {},
): Promise<LeastSquaresFit> {
  const { costTolerance = 1e-10, stepTolerance = 1e-9, maxEvaluations = 500, signal, onProgress } = options;
  const box = checkedBox(problem);
  const size = problem.start.length;
  const scale = new Float64Array(size);
  const reach = new Float64Array(size);
  const step = new BoundedStep(box, scale);
  const pause = signal && pauser(signal);
  let best = new Iterate(size, problem.residualCount);
  let trial = new Iterate(size, problem.residualCount);
  let damping = Math.max(options.initialDamping ?? 1e-3, LEAST_DAMPING);
  let growth = 2;
  let predictedFall = 0;
  let evaluations = 0;
  let reason: StopReason | undefined;

  /** In what way the latest step, which gains `fall`, is too short to matter. */
  const shortness = (fall: number): StopReason | undefined => {
    if (fall <= costTolerance * best.cost) return 'cost';
    return isSettled(best, box, step.target, reach, stepTolerance) ? 'step' : undefined;
  };

  trial.x.set(problem.start);
  while (reason === undefined) {
    if (pause) await pause();
    const pending = problem.evaluate(trial.x, trial.residuals, trial.jacobian);
    if (pending) await pending;
    evaluations++;
    trial.assemble(box, best.cost);

    const isBetter = trial.cost < best.cost;
    if (isBetter) {
      if (evaluations > 1) {
        // Nielsen's update, with a faster fall while the model predicts well.
        const gain = (best.cost - trial.cost) / predictedFall;
        damping = Math.max(damping * Math.max(0.1, 1 - (2 * gain - 1) ** 3), LEAST_DAMPING);
      }
      growth = 2;
      [best, trial] = [trial, best];
      for (let j = 0; j < size; j++) {
        const norm = Math.sqrt(best.normal[j * size + j]);
        scale[j] = Math.min(Math.max(scale[j], norm), LARGEST_SCALE_RATIO * norm);
        reach[j] = Math.max(reach[j], Math.min(Math.abs(best.x[j]), 1));
      }
    } else if (evaluations === 1) {
      throw new InputError(
        `The residuals or their derivatives are not finite at the start [${trial.x.join(', ')}]. Try another start.`,
        { field: 'start' },
      );
    } else {
      damping *= growth;
      growth *= 2;
    }
    onProgress?.({ evaluations, sumOfSquares: best.cost });

    predictedFall = step.solve(best, damping);
    trial.x.set(step.target);
    // A step that is short because it is damped proves nothing, so the undamped one must be short too.
    if (isBetter && shortness(predictedFall)) reason = shortness(step.solve(best, LEAST_DAMPING));
    if (reason) break;

    const exhausted =
      !(predictedFall > Number.EPSILON * best.cost) || trial.x.every((value, j) => value === best.x[j]);
    if (exhausted || predictedFall <= costTolerance * best.cost) {
      if (isFlat(best, box)) reason = 'gradient';
      else if (exhausted) reason = 'stalled';
    }
    if (evaluations >= maxEvaluations) reason ??= 'evaluations';
  }

  return {
    x: best.x,
    residuals: best.residuals.slice(),
    sumOfSquares: best.cost,
    normalMatrix: best.normal,
    atBound: Array.from(best.x, (value, j) => {
      if (box.lower[j] === box.upper[j]) return undefined;
      return value === box.lower[j] ? 'lower' : value === box.upper[j] ? 'upper' : undefined;
    }),
    converged: reason !== 'stalled' && reason !== 'evaluations',
    reason,
    evaluations,
  };
}

/**
 * A parameter heading for zero has no size of its own to compare its step with. It is settled when the step
 * is small beside its `reach` (its largest size so far, up to 1), or is lost in the residuals' rounding.
 */
function isSettled(
  { x, normal }: Iterate,
  { lower, upper }: Box,
  target: Float64Array,
  reach: Float64Array,
  tolerance: number,
): boolean {
  let rounding = 0;
  // A parameter on a bound is exact, and a steep slope there says nothing of the others.
  for (let j = 0; j < x.length; j++)
    if (x[j] !== lower[j] && x[j] !== upper[j])
      rounding += 16 * Number.EPSILON * Math.abs(x[j]) * Math.sqrt(normal[j * x.length + j]);
  for (let j = 0; j < x.length; j++) {
    const change = Math.abs(target[j] - x[j]);
    const isSmall = change <= tolerance * Math.max(Math.abs(x[j]), reach[j]);
    if (!(isSmall || change * Math.sqrt(normal[j * x.length + j]) <= rounding)) return false;
  }
  return true;
}

function isFlat({ x, gradient, normal, cost }: Iterate, { lower, upper }: Box): boolean {
  return gradient.every(
    (slope, j) =>
      x[j] === (slope > 0 ? lower[j] : upper[j]) ||
      Math.abs(slope) <= FLAT_COSINE * Math.sqrt(cost * normal[j * x.length + j]),
  );
}

/** A fixed parameter is one whose bounds meet. */
function checkedBox(problem: LeastSquaresProblem): Box {
  const { start, residualCount } = problem;
  if (!Number.isInteger(residualCount) || residualCount < 1) {
    throw new InputError(`residualCount must be a positive whole number, got ${residualCount}.`, {
      field: 'residualCount',
    });
  }
  for (const field of ['lower', 'upper', 'fixed'] as const) {
    const length = problem[field]?.length ?? start.length;
    if (length !== start.length) {
      throw new InputError(`${field} has ${length} entries, but start has ${start.length}.`, { field });
    }
  }
  const [lower, upper] = [new Float64Array(start.length), new Float64Array(start.length)];
  for (let j = 0; j < start.length; j++) {
    lower[j] = problem.fixed?.[j] ? start[j] : (problem.lower?.[j] ?? -Infinity);
    upper[j] = problem.fixed?.[j] ? start[j] : (problem.upper?.[j] ?? Infinity);
    if (!(Number.isFinite(start[j]) && lower[j] <= start[j] && start[j] <= upper[j])) {
      throw new InputError(`start[${j}] must lie in [${lower[j]}, ${upper[j]}], got ${start[j]}.`, {
        field: 'start',
      });
    }
  }
  return { lower, upper };
}
