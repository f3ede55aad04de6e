import { dotRuns } from '@kolmo/math';
import type { Factor, System } from './solvers.js';

/** A symmetric matrix with nothing more than `reach` places from its diagonal. It stores each row up to the diagonal. */
export class Banded implements System {
  constructor(
    readonly size: number,
    readonly reach: number,
    readonly values: Float64Array = new Float64Array(size * (reach + 1)),
  ) {}

  /** Where the entry of a row and a column lies, less the column. */
  origin(row: number): number {
    return (row + 1) * this.reach;
  }

  get diagonal(): Float64Array {
    return new Float64Array(this.size).map((_, i) => this.values[this.origin(i) + i]);
  }

  times(vector: Float64Array): Float64Array {
    const { size, reach, values } = this;
    const product = new Float64Array(size);
    for (let i = 0; i < size; i++) {
      const origin = this.origin(i);
      let sum = values[origin + i] * vector[i];
      for (let j = Math.max(i - reach, 0); j < i; j++) {
        sum += values[origin + j] * vector[j];
        product[j] += values[origin + j] * vector[i];
      }
      product[i] = sum;
    }
    return product;
  }

  /** Cholesky's factor has the same band, so it takes size × reach² steps in place of size³. */
  async factor(jitter: Float64Array): Promise<Factor | undefined> {
    const lower = new Banded(this.size, this.reach, this.values.slice());
    return lower.#factorInPlace(jitter)
      ? { pivots: lower.diagonal, solve: async (right) => lower.#substitute(right) }
      : undefined;
  }

  #factorInPlace(jitter: Float64Array): boolean {
    const { size, reach, values } = this;
    for (let i = 0; i < size; i++) {
      const first = Math.max(i - reach, 0);
      const own = this.origin(i);
      for (let j = first; j < i; j++) {
        const other = this.origin(j);
        const known = dotRuns(values, own + first, other + first, j - first);
        values[own + j] = (values[own + j] - known) / values[other + j];
      }
      const pivot = values[own + i] + jitter[i] - dotRuns(values, own + first, own + first, i - first);
      if (!(pivot > 0)) return false;
      values[own + i] = Math.sqrt(pivot);
    }
    return true;
  }

  #substitute(right: Float64Array): Float64Array {
    const { size, reach, values } = this;
    const x = right.slice();
    for (let i = 0; i < size; i++) {
      const origin = this.origin(i);
      let rest = x[i];
      for (let j = Math.max(i - reach, 0); j < i; j++) rest -= values[origin + j] * x[j];
      x[i] = rest / values[origin + i];
    }
    for (let i = size - 1; i >= 0; i--) {
      const origin = this.origin(i);
      const known = (x[i] /= values[origin + i]);
      for (let j = Math.max(i - reach, 0); j < i; j++) x[j] -= values[origin + j] * known;
    }
    return x;
  }
}
