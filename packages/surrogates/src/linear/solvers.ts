import { InputError } from '@kolmo/kernel/errors';
import {
  addMultiple,
  cholesky,
  NotPositiveDefiniteError,
  solveCholesky,
  type DenseOptions,
} from '@kolmo/math';
import { times, type Centred } from './moments.js';

export interface Solution {
  readonly coefficients: Float64Array;
  readonly converged: boolean;
  /** Basis functions that, on these rows, are combinations of earlier ones. */
  readonly dependent: number;
}

export interface SolveOptions extends DenseOptions {
  /** The solution at the previous, larger penalty. */
  readonly start?: Float64Array | undefined;
  /** Whether the solution is only to be scored, and so may be rough. */
  readonly isTrial?: boolean;
}

export type Solver = (problem: Centred, penalty: number, options: SolveOptions) => Promise<Solution>;

/** A symmetric matrix with no negative eigenvalue. */
export interface System {
  readonly diagonal: Float64Array;
  times(vector: Float64Array): Float64Array;
  /** Of the matrix with `jitter` added to its diagonal, unless rounding leaves that indefinite. */
  factor(jitter: Float64Array): Promise<Factor | undefined>;
}

export interface Factor {
  /** The diagonal of Cholesky's triangle. */
  readonly pivots: Float64Array;
  solve(right: Float64Array): Promise<Float64Array>;
}

const [JITTER, MOST_JITTER] = [1e-12, 1e-6];
const REFINEMENTS = 2;

/** A trace of ridge picks the smallest solution where the basis is collinear, and refinement removes its bias elsewhere. */
export async function solveSteadily(
  system: System,
  target: Float64Array,
  isTrial = false,
): Promise<Solution> {
  for (let share = JITTER; share < 10 * MOST_JITTER; share *= 100) {
    const jitter = system.diagonal.map((entry) => share * (1 + entry));
    const factor = await system.factor(jitter);
    if (!factor) continue;
    const coefficients = await factor.solve(target);
    for (let pass = 0; pass < REFINEMENTS && !isTrial; pass++) {
      const residual = system.times(coefficients).map((value, i) => target[i] - value);
      addMultiple(coefficients, 1, await factor.solve(residual));
    }
    const weak = factor.pivots.filter((pivot, i) => pivot ** 2 < 1000 * jitter[i]);
    return { coefficients, converged: true, dependent: weak.length };
  }
  throw new InputError('Least squares has no solution on these rows. Look for huge inputs or labels.', {
    field: 'inputs',
  });
}

/** Minimises the mean squared error plus `penalty` times the sum of b². */
export const ridgeSolver: Solver = (
  { size, covariance, target },
  penalty,
  { start: _, isTrial, ...dense },
) => {
  const diagonalOf = (matrix: Float64Array): Float64Array => target.map((__, i) => matrix[i * (size + 1)]);
  const system: System = {
    diagonal: diagonalOf(covariance).map((entry) => entry + penalty),
    times: (vector) => times(covariance, vector).map((value, i) => value + penalty * vector[i]),
    async factor(jitter) {
      const values = covariance.slice();
      for (let i = 0; i < size; i++) values[i * (size + 1)] += penalty + jitter[i];
      const lower = await cholesky({ values, rows: size, columns: size }, dense).catch((error: unknown) => {
        if (error instanceof NotPositiveDefiniteError) return undefined;
        throw error;
      });
      return (
        lower && {
          pivots: diagonalOf(lower.values),
          solve: async (right) =>
            (await solveCholesky(lower, { values: right, rows: size, columns: 1 }, dense)).values,
        }
      );
    },
  };
  return solveSteadily(system, target, isTrial);
};

/**
 * Minimises half the mean squared error plus `penalty` times the sum of |b|, by coordinate descent on the
 * covariances (Friedman, Hastie and Tibshirani 2010, section 2.2).
 */
export const lassoSolver: Solver = async ({ size, covariance, target }, penalty, { start, isTrial }) => {
  const coefficients = start?.slice() ?? new Float64Array(size);
  const slopes = times(covariance, coefficients).map((value, i) => target[i] - value);
  const [tolerance, sweeps] = isTrial ? [1e-2, 50] : [1e-8, Math.min(1e5, Math.ceil(1e9 / size ** 2))];
  let largest = Infinity;
  for (let sweep = 0; sweep < sweeps && largest > tolerance * penalty; sweep++) {
    largest = 0;
    for (let i = 0; i < size; i++) {
      const variance = covariance[i * (size + 1)];
      if (variance < JITTER) continue;
      const pull = slopes[i] + variance * coefficients[i];
      const next = Math.abs(pull) > penalty ? (pull - Math.sign(pull) * penalty) / variance : 0;
      const step = next - coefficients[i];
      if (step === 0) continue;
      coefficients[i] = next;
      for (let j = 0; j < size; j++) slopes[j] -= step * covariance[i * size + j];
      largest = Math.max(largest, Math.abs(step) * variance);
    }
  }
  return { coefficients, converged: largest <= 1e-2 * penalty, dependent: 0 };
};
