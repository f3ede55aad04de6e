import { cholesky, NotPositiveDefiniteError, solveCholesky, type DenseOptions } from '@kolmo/math';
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

const JITTER = 1e-12;

/**
 * Minimises the mean squared error plus `penalty` b' `roughness` b, by default with the identity. A trace of ridge
 * picks the smallest solution where the basis is collinear, and refinement then removes its bias everywhere else.
 */
export function quadraticSolver(roughness?: Float64Array): Solver {
  return async ({ size, covariance, target }, penalty, { start: _, isTrial, ...dense }) => {
    const matrix = covariance.slice();
    if (roughness) for (let i = 0; i < matrix.length; i++) matrix[i] += penalty * roughness[i];
    else for (let i = 0; i < size; i++) matrix[i * (size + 1)] += penalty;
    const floor = (i: number): number => 1 + matrix[i * (size + 1)];

    for (let jitter = JITTER; ; jitter *= 100) {
      const values = matrix.slice();
      for (let i = 0; i < size; i++) values[i * (size + 1)] += jitter * floor(i);
      const factor = await cholesky({ values, rows: size, columns: size }, dense).catch((error: unknown) => {
        if (error instanceof NotPositiveDefiniteError && jitter < 1e-6) return undefined;
        throw error;
      });
      if (!factor) continue;
      const coefficients = new Float64Array(size);
      for (let pass = 0; pass < (isTrial ? 1 : 3); pass++) {
        const residual = times(matrix, coefficients).map((value, i) => target[i] - value);
        const step = await solveCholesky(factor, { values: residual, rows: size, columns: 1 }, dense);
        for (let i = 0; i < size; i++) coefficients[i] += step.values[i];
      }
      const weak = target.filter((__, i) => factor.values[i * (size + 1)] ** 2 < 1000 * jitter * floor(i));
      return { coefficients, converged: true, dependent: weak.length };
    }
  };
}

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
