// Chooses and runs the searches of one fit.
import { anneal, differentialEvolution, nelderMead, sobolPoints } from '@kolmo/math';
import type { Objective } from './objective.js';
import { byLbfgsb, byLevenbergMarquardt, searchFrom, type Found, type SearchSettings } from './search.js';

export const OPTIMISERS = [
  'auto',
  'levenberg-marquardt',
  'l-bfgs-b',
  'multistart',
  'differential-evolution',
  'annealing',
  'nelder-mead',
] as const;

/** A fit's cost on the unit cube, which has an axis for the usual range of each free parameter. */
export interface UnitProblem {
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly start: Float64Array;
  /** Infinity where the model cannot be priced. */
  evaluate(point: Float64Array): Promise<number>;
}

/** A search that needs only the cost. It gives its best point. */
export type ValueSearch = (
  problem: UnitProblem,
  options: {
    readonly maxEvaluations: number;
    readonly seed: number;
    readonly signal?: AbortSignal | undefined;
  },
) => Promise<{ readonly x: ArrayLike<number>; readonly converged?: boolean }>;

export type Optimiser = (typeof OPTIMISERS)[number] | ValueSearch;

export interface Plan extends Omit<SearchSettings, 'maxEvaluations'> {
  readonly optimiser: Optimiser;
  readonly starts: readonly Float64Array[];
  readonly hasLocalMinima: boolean;
  readonly maxEvaluations: number | undefined;
  readonly polish: boolean;
  readonly seed: number;
}

export const LOCAL_EVALUATIONS = 500;
const EVALUATIONS_PER_PARAMETER = 400;
const STARTS_PER_PARAMETER = 4;

export function unitProblem(objective: Objective, start: Float64Array): UnitProblem {
  const { space } = objective.parts;
  const lower = new Float64Array(space.free.length);
  return {
    lower,
    upper: lower.map(() => 1),
    start: space.toUnit(start).map((u) => Math.min(Math.max(u, 0), 1)),
    evaluate: (point) => objective.cost(space.fromUnit(point)),
  };
}

export async function optimise(objective: Objective, plan: Plan): Promise<Found> {
  const { optimiser, starts, signal, seed } = plan;
  const { space } = objective.parts;
  const dimension = space.free.length;
  const local = (
    start: Float64Array,
    maxEvaluations = plan.maxEvaluations ?? LOCAL_EVALUATIONS,
  ): Promise<Found> =>
    (optimiser === 'l-bfgs-b' ? byLbfgsb : byLevenbergMarquardt)(objective, start, {
      ...plan,
      maxEvaluations,
    });

  if (optimiser === 'auto') return searchFrom(starts, plan.hasLocalMinima, local, objective);
  if (optimiser === 'levenberg-marquardt' || optimiser === 'l-bfgs-b' || dimension === 0)
    return searchFrom(starts.slice(0, 1), false, local, objective);
  if (optimiser === 'multistart') {
    const count = STARTS_PER_PARAMETER * dimension;
    const points = await sobolPoints({ count, dimension, seed });
    const spread = Array.from({ length: count }, (_, k) => space.fromUnit(points.subarray(k * dimension)));
    return searchFrom([...starts, ...spread], true, local, objective);
  }

  const search: ValueSearch =
    typeof optimiser === 'function'
      ? optimiser
      : { 'differential-evolution': differentialEvolution, annealing: anneal, 'nelder-mead': nelderMead }[
          optimiser
        ];
  const maxEvaluations = plan.maxEvaluations ?? EVALUATIONS_PER_PARAMETER * dimension;
  const best = await search(unitProblem(objective, starts[0]), { maxEvaluations, seed, signal });
  const x = space.fromUnit(best.x);
  if (plan.polish) return searchFrom([x], false, (start) => local(start, LOCAL_EVALUATIONS), objective);
  return { x, sumOfSquares: await objective.cost(x), converged: best.converged ?? false };
}
