import { gramSync, mean, symmetricEigen } from '@kolmo/math';
import type { Mixing } from './model.js';

export interface Compression {
  /** Fits this many principal components in place of the outputs, which should then share a unit. */
  readonly components?: number;
  /** Fits the fewest principal components that give every training label to within this. */
  readonly componentTolerance?: number;
}

/** `columns` has the labels of each output. */
export function principalComponents(
  columns: readonly Float64Array[],
  { components = columns.length, componentTolerance = -1 }: Compression,
): Mixing {
  const [outputs, rows] = [columns.length, columns[0].length];
  const offsets = Float64Array.from(columns, mean);
  const rest = new Float64Array(rows * outputs).map(
    (_, at) => columns[at % outputs][Math.floor(at / outputs)] - offsets[at % outputs],
  );
  const { vectors } = symmetricEigen(gramSync({ values: rest, rows, columns: outputs }).values);
  const kept: Float64Array[] = [];
  do {
    // Eigenvalues ascend.
    const direction = vectors[outputs - 1 - kept.length];
    kept.push(direction);
    for (let first = 0; first < rest.length; first += outputs) {
      let score = 0;
      for (let j = 0; j < outputs; j++) score += direction[j] * rest[first + j];
      for (let j = 0; j < outputs; j++) rest[first + j] -= score * direction[j];
    }
  } while (
    kept.length < Math.min(components, outputs) &&
    rest.some((left) => Math.abs(left) > componentTolerance)
  );
  const loadings = new Float64Array(outputs * kept.length).map(
    (_, at) => kept[at % kept.length][Math.floor(at / kept.length)],
  );
  return { offsets, loadings };
}

/** Each row's score on component `k`. */
export function scoresOf(
  columns: readonly Float64Array[],
  { offsets, loadings }: Mixing,
  k: number,
): Float64Array {
  const scores = new Float64Array(columns[0].length);
  columns.forEach((column, j) => {
    const loading = loadings[(j * loadings.length) / offsets.length + k];
    for (let row = 0; row < scores.length; row++) scores[row] += loading * (column[row] - offsets[j]);
  });
  return scores;
}
