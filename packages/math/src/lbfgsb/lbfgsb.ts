import { InputError } from '@kolmo/kernel/errors';
import { pauser } from '@kolmo/kernel/pause';
import { dot } from '../dot.js';
import { Curvature, type History } from './curvature.js';
import { longestStep, searchDirection } from './direction.js';
import { lineSearch } from './line-search.js';

export interface MinimumProblem {
  /** Moved inside the bounds if it is outside. */
  readonly start: ArrayLike<number>;
  /** Equal bounds fix a coordinate. */
  readonly lower?: ArrayLike<number>;
  readonly upper?: ArrayLike<number>;
  /** Returns the objective and fills `gradient`. A NaN or an infinity makes the search step back. */
  evaluate(x: Float64Array, gradient: Float64Array): number | Promise<number>;
}

export interface MinimumOptions {
  /** Stops when a step lowers the objective by less than this share of its size, or of 1. Default 1e-10. */
  readonly tolerance?: number;
  /** Stops when no slope that the bounds leave open is steeper than this. Default 1e-6. */
  readonly gradientTolerance?: number;
  /** Default 1,000. */
  readonly maxIterations?: number;
  /** Steps remembered. Default 10. */
  readonly memory?: number;
  /** That of a search of a similar objective, to start with what it learned of the curvature. */
  readonly history?: History;
  readonly signal?: AbortSignal;
}

export interface Minimum {
  readonly x: Float64Array;
  readonly value: number;
  readonly gradient: Float64Array;
  readonly converged: boolean;
  /** `stalled`: no lower point was found, from rounding in the objective or a wrong gradient. */
  readonly reason: 'gradient' | 'value' | 'stalled' | 'iterations';
  readonly iterations: number;
  readonly evaluations: number;
  readonly history: History;
}

function refuse(field: string, problem: string): never {
  throw new InputError(`lbfgsb: ${field} ${problem}.`, { field });
}

function boundsOf(problem: MinimumProblem): Float64Array[] {
  const size = problem.start.length;
  const [lower, upper] = (['lower', 'upper'] as const).map((side) => {
    const given = problem[side] ?? new Float64Array(size).fill(side === 'lower' ? -Infinity : Infinity);
    if (given.length !== size) refuse(side, `must have ${size} entries, as start has, got ${given.length}`);
    return Float64Array.from(given);
  });
  for (let i = 0; i < size; i++) {
    if (!Number.isFinite(problem.start[i]))
      refuse('start', `must be finite, got ${problem.start[i]} at ${i}`);
    if (!(lower[i] <= upper[i]))
      refuse('lower', `must not exceed upper, got ${lower[i]} and ${upper[i]} at ${i}`);
  }
  return [lower, upper];
}

/** A local minimum of a smooth function within bounds, by limited-memory BFGS. It never evaluates outside them. */
export async function lbfgsb(problem: MinimumProblem, options: MinimumOptions = {}): Promise<Minimum> {
  const { tolerance = 1e-10, gradientTolerance = 1e-6, maxIterations = 1000, memory = 10, signal } = options;
  if (!Number.isInteger(memory) || memory < 1)
    refuse('memory', `must be a positive whole number, got ${memory}`);
  const [lower, upper] = boundsOf(problem);
  const pause = signal && pauser(signal);
  let evaluations = 0;
  const visit = async (wanted: Float64Array): Promise<Pick<Minimum, 'x' | 'value' | 'gradient'>> => {
    if (pause) await pause();
    evaluations++;
    const x = wanted.map((entry, i) => Math.min(Math.max(entry, lower[i]), upper[i]));
    const gradient = new Float64Array(x.length);
    return { x, gradient, value: await problem.evaluate(x, gradient) };
  };

  let here = await visit(Float64Array.from(problem.start));
  if (![here.value, ...here.gradient].every(Number.isFinite))
    refuse('start', 'must have a finite objective and gradient');
  let curvature = new Curvature(memory);
  for (const [step, change] of options.history ?? []) {
    if (step.length !== lower.length) refuse('history', `must be of a search in ${lower.length} coordinates`);
    curvature.learn(step, change);
  }
  let iterations = 0;
  const stop = (reason: Minimum['reason']): Minimum => {
    const { x, value, gradient } = here;
    const converged = reason === 'gradient' || reason === 'value';
    return { x, value, gradient, converged, reason, iterations, evaluations, history: curvature.history };
  };

  for (; iterations < maxIterations;) {
    const { x, value, gradient } = here;
    const room = { lower: lower.map((end, i) => end - x[i]), upper: upper.map((end, i) => end - x[i]) };
    const open = (slope: number, i: number): number =>
      Math.min(Math.abs(slope), slope > 0 ? -room.lower[i] : room.upper[i]);
    if (gradient.every((slope, i) => open(slope, i) <= gradientTolerance)) return stop('gradient');

    const direction = searchDirection(gradient, room, curvature);
    const isBlind = curvature.parts.length === 0;
    const origin = { length: 0, value, slope: dot(gradient, direction) };
    const first = isBlind ? Math.min(1, 1 / Math.sqrt(dot(direction, direction))) : 1;
    const probe = async (length: number): Promise<typeof here & typeof origin> => {
      const point = await visit(x.map((entry, i) => entry + length * direction[i]));
      return { ...point, length, slope: dot(point.gradient, direction) };
    };
    const resolution = tolerance * Math.max(Math.abs(value), 1);
    const next =
      origin.slope < 0 && (await lineSearch(origin, first, longestStep(room, direction), resolution, probe));
    if (!next) {
      if (isBlind) return stop('stalled');
      curvature = new Curvature(memory);
      continue;
    }
    iterations++;
    here = next;
    if (value - next.value <= resolution) return stop('value');
    curvature.learn(
      next.x.map((entry, i) => entry - x[i]),
      next.gradient.map((slope, i) => slope - gradient[i]),
    );
  }
  return stop('iterations');
}
