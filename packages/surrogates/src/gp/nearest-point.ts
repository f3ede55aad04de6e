import { addMultiple, dot } from '@kolmo/math';

/** The points with `normal . x >= bound`. The normal has length 1. */
export interface HalfSpace {
  readonly normal: Float64Array;
  readonly bound: number;
}

/** The point nearest to a start within half-spaces that arrive one by one: Goldfarb and Idnani's dual method. */
export class NearestPoint {
  readonly x: Float64Array;
  /** The active normals are `basis` times the triangle whose columns these are. */
  readonly #basis: Float64Array[] = [];
  readonly #columns: number[][] = [];
  readonly #multipliers: number[] = [];

  constructor(start: Float64Array) {
    this.x = start.slice();
  }

  /** Moves onto a half-space's edge from outside it. Returns false if it contradicts those already held. */
  enter({ normal, bound }: HalfSpace): boolean {
    const multipliers = this.#multipliers;
    for (let own = 0; ;) {
      const { along, across } = this.#split(normal);
      const rates = [...along];
      for (let j = rates.length - 1; j >= 0; j--) {
        rates[j] /= this.#columns[j][j];
        for (let i = 0; i < j; i++) rates[i] -= rates[j] * this.#columns[j][i];
      }
      const size = dot(across, across);
      const full = size > 1e-20 ? (bound - dot(normal, this.x)) / size : Infinity;
      const releases = rates.map((rate, j) => (rate > 0 ? multipliers[j] / rate : Infinity));
      const step = Math.min(full, ...releases);
      if (!Number.isFinite(step)) return false;
      if (full < Infinity) addMultiple(this.x, step, across);
      rates.forEach((rate, j) => (multipliers[j] -= step * rate));
      own += step;
      if (step === full) {
        this.#basis.push(across.map((entry) => entry / Math.sqrt(size)));
        this.#columns.push([...along, Math.sqrt(size)]);
        multipliers.push(own);
        return true;
      }
      this.#release(releases.indexOf(step));
    }
  }

  /** Gram-Schmidt twice, as neighbouring constraints are nearly parallel. */
  #split(normal: Float64Array): { along: number[]; across: Float64Array } {
    const [along, across] = [this.#basis.map(() => 0), normal.slice()];
    for (let pass = 0; pass < 2; pass++) {
      this.#basis.forEach((axis, j) => {
        const share = dot(axis, across);
        along[j] += share;
        addMultiple(across, -share, axis);
      });
    }
    return { along, across };
  }

  /** Drops a column, and restores the triangle by rotations. */
  #release(position: number): void {
    const [basis, columns] = [this.#basis, this.#columns];
    columns.splice(position, 1);
    this.#multipliers.splice(position, 1);
    for (let j = position; j < columns.length; j++) {
      const length = Math.hypot(columns[j][j], columns[j][j + 1]);
      const [cos, sin] = [columns[j][j] / length, columns[j][j + 1] / length];
      for (const column of columns.slice(j))
        [column[j], column[j + 1]] = [
          cos * column[j] + sin * column[j + 1],
          cos * column[j + 1] - sin * column[j],
        ];
      columns[j].pop();
      const [a, b] = [basis[j], basis[j + 1]];
      for (let i = 0; i < a.length; i++) {
        const first = a[i];
        a[i] = cos * first + sin * b[i];
        b[i] = cos * b[i] - sin * first;
      }
    }
    basis.pop();
  }
}
