import { gram, type DenseOptions } from '@kolmo/math';
import type { TableTraining } from '../table-fit.js';

/** Functions of the inputs to combine linearly. The constant is implied. */
export interface Basis {
  readonly size: number;
  /** Writes the `size` values at `x` into `out`, from `offset` on. */
  fill(x: Float64Array, out: Float64Array, offset: number): void;
}

/** Sums of products over some rows. Those of separate rows add up. */
export type Moments = Float64Array;

/** Least squares with the constant eliminated: minimise b' `covariance` b - 2 b' `target`. */
export interface Centred {
  readonly size: number;
  readonly covariance: Float64Array;
  readonly target: Float64Array;
  /** The constant that goes with coefficients `b`. */
  intercept(b: Float64Array): number;
}

const CHUNK_ROWS = 2048;

/** The Gram matrix of [1, basis..., label], from a chunk of the rows at a time, so that memory does not grow with them. */
export async function momentsOf(
  basis: Basis,
  { columns, values, weights, pause }: Pick<TableTraining, 'columns' | 'values' | 'weights' | 'pause'>,
  rows: ArrayLike<number>,
  options: DenseOptions,
): Promise<Moments> {
  const width = basis.size + 2;
  const total = new Float64Array(width * width);
  const chunk = new Float64Array(Math.min(CHUNK_ROWS, rows.length) * width);
  const x = new Float64Array(columns.length);
  for (let first = 0; first < rows.length; first += CHUNK_ROWS) {
    const count = Math.min(CHUNK_ROWS, rows.length - first);
    for (let k = 0; k < count; k++) {
      const row = rows[first + k];
      for (let i = 0; i < x.length; i++) x[i] = columns[i][row];
      chunk[k * width] = 1;
      basis.fill(x, chunk, k * width + 1);
      chunk[(k + 1) * width - 1] = values[row];
      if (!weights) continue;
      const root = Math.sqrt(weights[row]);
      for (let at = k * width; at < (k + 1) * width; at++) chunk[at] *= root;
    }
    const part = await gram(
      { values: chunk.subarray(0, count * width), rows: count, columns: width },
      options,
    );
    for (let i = 0; i < total.length; i++) total[i] += part.values[i];
    await pause();
  }
  return total;
}

export function pooled(parts: readonly Moments[]): Moments {
  const total = new Float64Array(parts[0].length);
  for (const part of parts) for (let i = 0; i < total.length; i++) total[i] += part[i];
  return total;
}

export function centred(moments: Moments): Centred {
  const width = Math.sqrt(moments.length);
  const size = width - 2;
  const rows = moments[0];
  const means = moments.slice(1, width).map((sum) => sum / rows);
  const at = (i: number, j: number): number => moments[(i + 1) * width + j + 1] / rows - means[i] * means[j];
  const covariance = new Float64Array(size * size);
  for (let i = 0; i < size; i++) for (let j = 0; j < size; j++) covariance[i * size + j] = at(i, j);
  return {
    size,
    covariance,
    target: new Float64Array(size).map((_, i) => at(i, size)),
    intercept: (b) => b.reduce((rest, weight, i) => rest - weight * means[i], means[size]),
  };
}

/** The sum of squared residuals over the rows behind `moments`. */
export function squaredError(moments: Moments, intercept: number, b: Float64Array): number {
  const weights = Float64Array.of(intercept, ...b, -1);
  const product = times(moments, weights);
  return weights.reduce((sum, weight, i) => sum + weight * product[i], 0);
}

export function times(matrix: Float64Array, vector: Float64Array): Float64Array {
  const size = vector.length;
  const product = new Float64Array(size);
  for (let i = 0; i < size; i++) {
    let sum = 0;
    for (let j = 0; j < size; j++) sum += matrix[i * size + j] * vector[j];
    product[i] = sum;
  }
  return product;
}
