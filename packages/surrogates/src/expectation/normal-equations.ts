import { choleskySync, NotPositiveDefiniteError, solveCholeskySync, type Matrix } from '@kolmo/math';
import type { Exponents } from './powers.js';

/** Least squares on monomials. Their Gram matrix repeats few distinct sums, so a sample adds to those alone. */
export interface NormalEquations {
  /** The monomials whose sums make up the Gram matrix. The constant comes first. */
  readonly powers: readonly Exponents[];
  /** `sums` holds those of `powers`, then of each term times each target. Undefined if the fit is truncated. */
  solve(sums: ArrayLike<number>): Float64Array | undefined;
}

/** The mean of a monomial under the uniform law on [-1, 1] in each variable. */
const uniformMean = (exponents: Exponents): number =>
  exponents.reduce((mean, power) => (power % 2 === 0 ? mean / (power + 1) : 0), 1);

function factorOf(values: Float64Array, size: number): Matrix | undefined {
  try {
    return choleskySync({ values, rows: size, columns: size });
  } catch (error) {
    if (error instanceof NotPositiveDefiniteError) return undefined;
    throw error;
  }
}

/**
 * Bender and Schweizer keep a fit if s_min²(A) ≥ L τ, for the matrix A of orthonormal Legendre polynomials on L
 * samples. That holds just when H / L − τ M is positive, where H is the Gram matrix of the monomials on the samples
 * and M under the uniform law. So one Cholesky factorisation decides it, with no singular values.
 */
export function normalEquations(terms: readonly Exponents[], threshold: number): NormalEquations {
  const size = terms.length;
  const powers: Exponents[] = [];
  const known = new Map<string, number>();
  const positions = Int32Array.from({ length: size * size }, (_, at) => {
    const product = terms[at % size].map((power, i) => power + terms[Math.floor(at / size)][i]);
    const key = product.join();
    if (!known.has(key)) known.set(key, powers.push(product) - 1);
    return known.get(key)!;
  });
  const floors = powers.map((power) => threshold * uniformMean(power));
  const [gram, excess] = [new Float64Array(size * size), new Float64Array(size * size)];

  return {
    powers,
    solve(sums) {
      for (let at = 0; at < gram.length; at++) {
        gram[at] = sums[positions[at]];
        excess[at] = gram[at] - sums[0] * floors[positions[at]];
      }
      const factor = factorOf(excess, size) && factorOf(gram, size);
      if (!factor) return undefined;
      const targets = (sums.length - powers.length) / size;
      const values = new Float64Array(targets * size).map((_, at) => sums[powers.length + at]);
      const solved = solveCholeskySync(factor, {
        values,
        rows: targets,
        columns: size,
        transposed: true,
      }).values;
      return values.map((_, at) => solved[(at % size) * targets + Math.floor(at / size)]);
    },
  };
}
