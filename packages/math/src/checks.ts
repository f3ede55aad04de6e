import { InputError } from '@kolmo/kernel/errors';

export function checkCount(caller: string, count: number, most: number): void {
  if (!Number.isInteger(count) || count < 1 || count > most) {
    throw new InputError(`${caller}: count must be a whole number from 1 to ${most}, got ${count}.`, {
      field: 'count',
    });
  }
}

/** The side of a flat, finite, symmetric matrix. Asymmetry at the level of rounding is allowed. */
export function symmetricSize(field: string, matrix: ArrayLike<number>): number {
  const size = Math.sqrt(matrix.length);
  if (!Number.isInteger(size) || size === 0) {
    throw new InputError(`${field} must be a square matrix, got ${matrix.length} entries.`, { field });
  }
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      const below = matrix[i * size + j];
      const above = matrix[j * size + i];
      if (!Number.isFinite(below) || !Number.isFinite(above)) {
        const [row, column, value] = Number.isFinite(below) ? [j, i, above] : [i, j, below];
        throw new InputError(`${field}[${row}][${column}] must be a finite number, got ${value}.`, { field });
      }
      const scale = Math.sqrt(Math.abs(matrix[i * size + i] * matrix[j * size + j])) + Math.abs(below);
      if (Math.abs(below - above) > 1e-10 * scale) {
        throw new InputError(
          `${field} must be symmetric, but [${i}][${j}] is ${below} and [${j}][${i}] is ${above}.`,
          { field },
        );
      }
    }
  }
  return size;
}
