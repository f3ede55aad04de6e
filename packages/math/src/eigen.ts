import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { symmetricSize } from './checks.js';

export interface SymmetricEigen {
  /** Ascending. */
  readonly values: Float64Array;
  /** `vectors[k]` is the unit eigenvector of `values[k]`. */
  readonly vectors: readonly Float64Array[];
}

/** Eigenvalues and eigenvectors of a small symmetric matrix, given flat. */
export function symmetricEigen(matrix: ArrayLike<number>): SymmetricEigen {
  const size = symmetricSize('matrix', matrix);
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(
    Matrix.from1DArray(size, size, matrix),
    { assumeSymmetric: true },
  );
  return {
    values: Float64Array.from(realEigenvalues),
    vectors: realEigenvalues.map((_, k) => Float64Array.from(eigenvectorMatrix.getColumn(k))),
  };
}
