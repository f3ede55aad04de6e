import { mean, rootMeanSquare } from '@kolmo/math/mean';
import type { Polynomials } from './polynomial-model.js';

/**
 * The products of total degree up to `degree`, or nothing if there are more than `most`. Each input's polynomials are
 * orthonormal on its own column, which keeps the normal equations well conditioned however skewed the column is.
 */
export function orthonormalPolynomials(
  columns: readonly Float64Array[],
  degree: number,
  most: number,
): Polynomials | undefined {
  const recurrence = new Float64Array(columns.length * degree * 2).map((_, at) => at % 2);
  const terms: number[] = [];
  const degrees = [0];
  for (const [input, column] of columns.entries()) {
    const reached = stieltjes(column, recurrence.subarray(2 * input * degree, 2 * (input + 1) * degree));
    for (let parent = 0, earlier = degrees.length; parent < earlier; parent++) {
      for (let k = 1; k <= Math.min(reached, degree - degrees[parent]); k++) {
        terms.push(parent, input, k);
        if (degrees.push(degrees[parent] + k) > most) return undefined;
      }
    }
  }
  return { inputs: columns.length, degree, recurrence, terms: Int32Array.from(terms) };
}

/** Fills in the recurrence, and returns the degree reached: a column with m distinct values has none beyond m - 1. */
export function stieltjes(column: Float64Array, recurrence: Float64Array): number {
  const levels = new Set<number>();
  column.some((x) => levels.add(x).size > recurrence.length / 2);
  const centre = mean(column);
  const current = new Float64Array(column.length).fill(1);
  const before = new Float64Array(column.length);
  const next = new Float64Array(column.length);
  for (let k = 0; k < levels.size - 1; k++) {
    let moment = 0;
    for (let row = 0; row < column.length; row++) moment += (column[row] - centre) * current[row] ** 2;
    const shift = centre + moment / column.length;
    for (let row = 0; row < column.length; row++)
      next[row] = (column[row] - shift) * current[row] - before[row];
    const norm = rootMeanSquare(next);
    // Values that differ only in their last bits are one value.
    if (!(norm > 1e-14 * Math.abs(centre) && norm < Infinity)) return k;
    recurrence.set([shift, norm], 2 * k);
    for (let row = 0; row < column.length; row++) {
      before[row] = norm * current[row];
      current[row] = next[row] / norm;
    }
  }
  return levels.size - 1;
}
