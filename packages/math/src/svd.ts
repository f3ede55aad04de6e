import { Matrix as Grid, SingularValueDecomposition } from 'ml-matrix';
import { blockOf, type Matrix } from './dense/matrix.js';

/** `left * diag(values) * transpose(right)`. Both have orthonormal columns, one for each value. */
export interface SingularValues {
  readonly left: Matrix;
  /** Descending. */
  readonly values: Float64Array;
  readonly right: Matrix;
}

/** The thin singular value decomposition of a matrix whose shorter side is a few hundred at most. */
export function singularValues(matrix: Matrix): SingularValues {
  blockOf('matrix', matrix);
  const stored = Grid.from1DArray(matrix.rows, matrix.columns, matrix.values);
  const found = new SingularValueDecomposition(stored, { autoTranspose: true });
  const count = Math.min(matrix.rows, matrix.columns);
  const [left, right] = [found.leftSingularVectors, found.rightSingularVectors].map((vectors) => ({
    values: Float64Array.from(vectors.to1DArray()),
    rows: vectors.rows,
    columns: count,
  }));
  const values = Float64Array.from(found.diagonal.slice(0, count));
  return matrix.transposed ? { left: right, values, right: left } : { left, values, right };
}
