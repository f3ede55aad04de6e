// The local searches, from one start or from several.
import { InputError } from '@kolmo/kernel';
import { dot, lbfgsb, levenbergMarquardt } from '@kolmo/math';
import type { Objective } from './objective.js';

export interface Found {
  readonly x: Float64Array;
  readonly sumOfSquares: number;
  readonly converged: boolean;
}

export interface SearchSettings {
  readonly maxEvaluations: number;
  readonly damping: number;
  readonly tolerance: number;
  readonly signal: AbortSignal | undefined;
}

export type LocalSearch = (
  objective: Objective,
  start: Float64Array,
  settings: SearchSettings,
) => Promise<Found>;

export const byLevenbergMarquardt: LocalSearch = async (
  objective,
  start,
  { maxEvaluations, damping, tolerance, signal },
) => {
  const { space } = objective.parts;
  const problem = {
    start: space.pointOf(start),
    lower: space.box.lower,
    upper: space.box.upper,
    residualCount: objective.residualCount,
    evaluate(point: Float64Array, residuals: Float64Array, jacobian: Float64Array): Promise<void> {
      const x = space.parametersAt(point);
      return objective.fill(x, residuals, jacobian, space.stretch(x));
    },
  };
  // The tolerances are as fine as the prices warrant.
  const options = {
    costTolerance: tolerance,
    stepTolerance: 1e-7,
    initialDamping: damping,
    maxEvaluations,
    signal,
  };
  const { x, sumOfSquares, converged } = await levenbergMarquardt(problem, options);
  return { x: space.parametersAt(x), sumOfSquares, converged: converged || isExact(sumOfSquares, objective) };
};

/** It minimises the logarithm of the cost, so that its tolerances are relative. */
export const byLbfgsb: LocalSearch = async (objective, start, { maxEvaluations, signal }) => {
  const { residualCount: rows, parts } = objective;
  const { space } = parts;
  const floor = EXACT * parts.misses.size;
  const [residuals, jacobian] = [new Float64Array(rows), new Float64Array(rows * start.length)];
  // Steps of equal length should matter about equally, which they do not for a small linear parameter.
  const units = space.stretch(start).map((stretch, j) => (Math.abs(start[j]) + space.scale[j]) / stretch);
  const scaled = (point: Float64Array): Float64Array => point.map((y, j) => y / units[j]);
  const at = (point: Float64Array): Float64Array => space.parametersAt(point.map((y, j) => y * units[j]));
  const problem = {
    start: scaled(space.pointOf(start)),
    lower: scaled(space.box.lower),
    upper: scaled(space.box.upper),
    async evaluate(point: Float64Array, gradient: Float64Array): Promise<number> {
      const x = at(point);
      await objective.fill(x, residuals, jacobian, space.stretch(x));
      const cost = dot(residuals, residuals) + floor;
      for (const j of space.free)
        gradient[j] = (2 * units[j] * dot(residuals, jacobian.subarray(j * rows, (j + 1) * rows))) / cost;
      return Math.log(cost);
    },
  };
  const { x, value, converged } = await lbfgsb(problem, { maxIterations: maxEvaluations, signal });
  const sumOfSquares = Math.max(Math.exp(value) - floor, 0);
  return { x: at(x), sumOfSquares, converged: converged || sumOfSquares <= floor };
};

/** A cost below this share of the quotes' own squares is a perfect fit, which no other start can improve. */
const EXACT = 1e-12;
const isExact = (cost: number, { parts }: Objective): boolean => cost <= EXACT * parts.misses.size;

/** Two searches that end this close have found the same minimum. */
const SAME_COST = 1e-7;

function isBetter(found: Found, best: Found | undefined): boolean {
  if (!best) return true;
  const isTie = Math.abs(found.sumOfSquares - best.sumOfSquares) <= SAME_COST * best.sumOfSquares;
  return isTie ? found.converged && !best.converged : found.sumOfSquares < best.sumOfSquares;
}

/** The best of the searches from each start. Unless it `triesAll`, it stops once one has converged. */
export async function searchFrom(
  starts: readonly Float64Array[],
  triesAll: boolean,
  local: (start: Float64Array) => Promise<Found>,
  objective: Objective,
): Promise<Found> {
  let best: Found | undefined;
  for (const start of starts) {
    if (best?.converged && (!triesAll || isExact(best.sumOfSquares, objective))) break;
    try {
      const found = await local(start);
      if (isBetter(found, best)) best = found;
    } catch (error) {
      // The model cannot be priced at this start, but it may be at the next.
      if (!(error instanceof InputError && error.place.field === 'start')) throw error;
    }
  }
  if (best) return best;
  const values = Object.entries(objective.parts.space.named(starts[0])).map((entry) => entry.join(' '));
  throw new InputError(`The model cannot price these quotes at ${values.join(', ')}. Give another start.`, {
    field: 'start',
  });
}
