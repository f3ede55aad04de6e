import { InputError } from '@kolmo/kernel/errors';
import { symmetricSize } from './checks.js';
import { Block } from './dense/block.js';
import { runSteps } from './dense/steps.js';
import { clearUpper, factorLower, factorPlainly } from './dense/triangular.js';
import { dotRuns } from './dot.js';

export interface CorrelationFactor {
  readonly size: number;
  /** Row-major, `size` by `size`: `factor` times its transpose is the matrix. */
  readonly factor: Float64Array;
  /** Columns from `rank` on are zero, so `rank` independent normals are enough. */
  readonly rank: number;
  /** True for the plain lower Cholesky factor. A singular or nearly singular matrix needs pivoting. */
  readonly triangular: boolean;
}

const SAFE_PIVOT = 1e-8;
const ZERO_PIVOT = 1e-13;
const ROUNDING = 1e-10;
/** A correlation matrix is factored once, and up to this size that is quicker than compiling kernels. */
const PLAIN_SIZE = 512;

/** Factors a positive semi-definite correlation matrix, flat or in rows. Errors name it as `field`. */
export function correlationFactor(
  matrix: Float64Array | readonly ArrayLike<number>[],
  field: string = 'correlation',
): CorrelationFactor {
  const entries = matrix instanceof Float64Array ? matrix : flatten(field, matrix);
  const size = symmetricSize(field, entries);
  checkEntries(field, entries, size);

  const lower = new Block(Float64Array.from(entries), size, size);
  const failed =
    size <= PLAIN_SIZE
      ? factorPlainly(lower, SAFE_PIVOT)
      : runSteps(factorLower(lower, SAFE_PIVOT), size ** 3 / 3, {});
  if (!failed) {
    clearUpper(lower);
    return { size, factor: lower.data, rank: size, triangular: true };
  }

  const { factor, rank, order } = pivotedFactor(entries, size);
  for (let a = rank; a < size; a++) {
    for (let b = rank; b <= a; b++) {
      const [i, j] = [order[a], order[b]];
      if (Math.abs(entries[i * size + j] - dotRuns(factor, i * size, j * size, rank)) <= ROUNDING) continue;
      throw new InputError(
        `${field} is not positive semi-definite: no set of variables has these correlations. ` +
          `Look at row ${failed.index} (counting from 0) and later rows; those above it agree with each other. ` +
          'Check for a wrong sign, or shrink the off-diagonal entries towards 0 if they were rounded ' +
          'or estimated pair by pair.',
        { field },
      );
    }
  }
  return { size, factor, rank, triangular: false };
}

function flatten(field: string, rows: readonly ArrayLike<number>[]): Float64Array {
  const size = rows.length;
  const entries = new Float64Array(size * size);
  rows.forEach((row, i) => {
    if (row.length !== size) {
      throw new InputError(`${field} has ${size} rows, but row ${i} has ${row.length} entries.`, { field });
    }
    entries.set(row, i * size);
  });
  return entries;
}

function checkEntries(field: string, entries: Float64Array, size: number): void {
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      const value = entries[i * size + j];
      if ((i === j ? Math.abs(value - 1) : Math.abs(value) - 1) <= ROUNDING) continue;
      const rule = i === j ? 'be 1' : 'lie in [-1, 1]';
      const fix =
        Math.abs(value) > 1
          ? 'If this is a percentage, divide by 100.'
          : 'If this is a covariance matrix, divide by the standard deviations.';
      throw new InputError(`${field}[${i}][${j}] must ${rule}, got ${value}. ${fix}`, { field });
    }
  }
}

/** Takes the largest pivot each time, which reveals the rank. Rows stay in place; `order` lists them as they were eliminated. */
function pivotedFactor(
  entries: Float64Array,
  size: number,
): { factor: Float64Array; rank: number; order: Int32Array } {
  const factor = new Float64Array(size * size);
  const unexplained = new Float64Array(size).fill(1);
  const order = Int32Array.from(unexplained, (_, i) => i);
  let rank = 0;
  for (; rank < size; rank++) {
    for (let a = rank + 1; a < size; a++) {
      if (unexplained[order[a]] > unexplained[order[rank]]) [order[rank], order[a]] = [order[a], order[rank]];
    }
    const pivot = order[rank];
    if (unexplained[pivot] <= ZERO_PIVOT) break;
    const root = Math.sqrt(unexplained[pivot]);
    factor[pivot * size + rank] = root;
    for (let a = rank + 1; a < size; a++) {
      const row = order[a];
      const loading = (entries[pivot * size + row] - dotRuns(factor, row * size, pivot * size, rank)) / root;
      factor[row * size + rank] = loading;
      unexplained[row] -= loading * loading;
    }
  }
  return { factor, rank, order };
}
