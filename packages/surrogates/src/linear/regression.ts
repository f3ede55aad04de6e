import { InputError } from '@kolmo/kernel/errors';
import type { DenseOptions } from '@kolmo/math';
import type { FitOptions } from '../learner.js';
import { foldsOf, type Folds } from '../split.js';
import { spreadOf } from '../statistics.js';
import type { TableTraining } from '../table-fit.js';
import { pooled, type Moments } from './moments.js';
import type { Solution, SolveOptions } from './solvers.js';

export interface Fit extends Solution {
  readonly intercept: number;
}

/** Penalised least squares on some rows. */
export interface Problem {
  /** The mean product of the label with each function. */
  readonly target: Float64Array;
  solve(penalty: number, options: SolveOptions): Promise<Fit>;
}

/** The functions to combine, with their penalty. All that it needs to know of some rows is their moments. */
export interface Family {
  momentsOf(training: TableTraining, rows: Uint32Array, options: DenseOptions): Promise<Moments>;
  problemOf(moments: Moments): Problem;
  squaredError(moments: Moments, fit: Fit): number;
}

/** The penalties to choose from, largest first. */
export type Penalties = (whole: Problem) => readonly number[];

export interface Candidate {
  readonly penalty: number;
  /** Root mean squared, by cross-validation. NaN if there are too few rows for it. */
  readonly error: number;
  fit(): Promise<Fit>;
}

/** Errors from sums of squares are rounding below this share of the labels' spread. */
const RESOLUTION = 1e-7;
/** The error changes slowly with the penalty, so a search tries every fourth, and then closes in on the best. */
const FIRST_STRIDE = 4;

/** Penalised least squares on one table, for any number of families, all scored on the same folds. */
export class Regression {
  readonly #training: TableTraining;
  readonly #dense: DenseOptions;
  readonly #folds: Folds;
  readonly #mean: number;
  readonly #spread: number;

  constructor(training: TableTraining, { device, threads, executor, signal }: FitOptions) {
    const { mean, deviation } = spreadOf(training.values);
    if (!Number.isFinite(deviation))
      throw new InputError('The labels are too large to square.', { field: 'values' });
    this.#training = { ...training, values: training.values.map((value) => value - mean) };
    this.#dense = { device, threads, executor, signal };
    this.#folds = foldsOf(training);
    this.#mean = mean;
    this.#spread = deviation;
  }

  /** Whether an error is enough below another to justify a more flexible fit. */
  improves(error: number, on: number): boolean {
    return error < 0.999 * on - RESOLUTION * this.#spread;
  }

  /** The family at its best penalty. */
  async choose(family: Family, penalties: Penalties): Promise<Candidate> {
    const parts: Moments[] = [];
    for (const rows of this.#folds.rows)
      parts.push(await family.momentsOf(this.#training, rows, this.#dense));
    const whole = family.problemOf(pooled(parts));
    const path = penalties(whole);
    // By place in the path, with holes where a penalty was not tried.
    const errors: number[] = [];
    let best = 0;
    let places = [...path.keys()].filter((k) => k % FIRST_STRIDE === 0);
    for (let stride = FIRST_STRIDE; stride >= 1; stride /= 2) {
      const found = await this.#crossValidate(
        family,
        parts,
        places.map((k) => path[k]),
      );
      places.forEach((k, at) => (errors[k] = found[at]));
      best = errors.reduce((kept, error, k) => (this.improves(error, errors[kept]) ? k : kept), 0);
      places = [best - stride / 2, best + stride / 2].filter((k) => k in path && !(k in errors));
    }
    return {
      penalty: path[best],
      error: errors[best],
      fit: async () => {
        const fit = await whole.solve(path[best], this.#dense);
        return { ...fit, intercept: this.#mean + fit.intercept };
      },
    };
  }

  async #crossValidate(
    family: Family,
    parts: readonly Moments[],
    path: readonly number[],
  ): Promise<number[]> {
    if (path.length === 0) return [];
    const sums = path.map(() => 0);
    let tested = 0;
    for (const { train, test } of this.#folds.trials) {
      const problem = family.problemOf(pooled(train.map((fold) => parts[fold])));
      let fit: Fit | undefined;
      for (const [k, penalty] of path.entries()) {
        fit = await problem.solve(penalty, { ...this.#dense, start: fit?.coefficients, isTrial: true });
        sums[k] += family.squaredError(parts[test], fit);
        await this.#training.pause();
      }
      tested += this.#folds.rows[test].length;
    }
    return sums.map((sum) => Math.sqrt(Math.max(sum, 0) / tested));
  }
}

/** `count` numbers falling from `largest`, `perDecade` to each factor of ten. */
export function falling(largest: number, count: number, perDecade: number): number[] {
  return Array.from({ length: count }, (_, k) => largest * 10 ** (-k / perDecade));
}
