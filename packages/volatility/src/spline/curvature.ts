import { choleskySync, gramSync, type Matrix } from '@kolmo/math';
import type { FitOptions } from '../method.js';
import type { Penalty } from './prior.js';
import type { Rows } from './sensitivities.js';

/** Early expiries depend on few coefficients, so rows are multiplied out in batches of about this many. */
const BATCH_ROWS = 200;

/** The Gauss-Newton matrix of the cost. */
export class Curvature {
  /** Only the lower triangle is kept. */
  private readonly matrix: Float64Array;
  private batch: Float64Array[] = [];

  constructor(
    private readonly size: number,
    private readonly options: Pick<FitOptions, 'device'>,
  ) {
    this.matrix = new Float64Array(size * size);
  }

  addPenalty({ places, factors }: Penalty): void {
    for (let a = 0; a < places.length; a++) {
      for (let b = 0; b < places.length; b++)
        this.matrix[places[a] * this.size + places[b]] += factors[a] * factors[b];
    }
  }

  /** Later calls must have at least as many columns. */
  addRows({ columns, values }: Rows, weights: Float64Array): void {
    weights.forEach((weight, at) => {
      if (weight === 0) return;
      const row = values.slice(at * columns, (at + 1) * columns);
      const root = Math.sqrt(weight);
      for (let c = 0; c < columns; c++) row[c] *= root;
      this.batch.push(row);
    });
    if (this.batch.length >= BATCH_ROWS) this.flush();
  }

  private flush(): void {
    const { batch, matrix, size } = this;
    if (batch.length === 0) return;
    const columns = batch.at(-1)!.length;
    const values = new Float64Array(batch.length * columns);
    batch.forEach((row, at) => values.set(row, at * columns));
    const products = gramSync({ values, rows: batch.length, columns }, this.options).values;
    for (let a = 0; a < columns; a++)
      for (let b = 0; b <= a; b++) matrix[a * size + b] += products[a * columns + b];
    this.batch = [];
  }

  /** The lower Cholesky factor, with `damping` on the diagonal. */
  factor(damping: number): Matrix {
    this.flush();
    const { matrix, size } = this;
    for (let a = 0; a < size; a++) matrix[a * size + a] = matrix[a * size + a] * (1 + 1e-10) + damping;
    return choleskySync({ values: matrix, rows: size, columns: size }, this.options);
  }
}
