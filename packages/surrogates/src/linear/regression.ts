import { InputError } from '@kolmo/kernel/errors';
import type { DenseOptions } from '@kolmo/math';
import type { FitOptions } from '../learner.js';
import { foldsOf, type Folds } from '../split.js';
import { spreadOf } from '../statistics.js';
import type { TableTraining } from '../table-fit.js';
import { centred, momentsOf, pooled, squaredError, type Basis, type Centred } from './moments.js';
import type { Solution, Solver } from './solvers.js';

export interface Method {
  readonly solve: Solver;
  /** The penalties to try, largest first. */
  penalties(problem: Centred): readonly number[];
}

export interface Candidate {
  readonly penalty: number;
  /** Root mean squared, by cross-validation. NaN if there are too few rows for it. */
  readonly error: number;
  fit(): Promise<Solution & { readonly intercept: number }>;
}

/** Errors from sums of squares are rounding below this share of the labels' spread. */
const RESOLUTION = 1e-7;

/** Penalised least squares on one table, for any number of bases, all scored on the same folds. */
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

  /** The method's best penalty on this basis. */
  async choose(basis: Basis, { solve, penalties }: Method): Promise<Candidate> {
    const parts = [];
    for (const rows of this.#folds.rows)
      parts.push(await momentsOf(basis, this.#training, rows, this.#dense));
    const whole = centred(pooled(parts));
    const path = penalties(whole);
    const sums = path.map(() => 0);
    let tested = 0;
    for (const { train, test } of this.#folds.trials) {
      const problem = centred(pooled(parts.filter((_, fold) => train.includes(fold))));
      let start: Float64Array | undefined;
      for (const [k, penalty] of path.entries()) {
        start = (await solve(problem, penalty, { ...this.#dense, start, isTrial: true })).coefficients;
        sums[k] += squaredError(parts[test], problem.intercept(start), start);
        await this.#training.pause();
      }
      tested += this.#folds.rows[test].length;
    }
    const errors = sums.map((sum) => Math.sqrt(Math.max(sum, 0) / tested));
    const best = errors.reduce((kept, error, k) => (this.improves(error, errors[kept]) ? k : kept), 0);
    return {
      penalty: path[best],
      error: errors[best],
      fit: async () => {
        const solution = await solve(whole, path[best], this.#dense);
        return { ...solution, intercept: this.#mean + whole.intercept(solution.coefficients) };
      },
    };
  }
}

/** `count` numbers falling from `largest`, `perDecade` to each factor of ten. */
export function falling(largest: number, count: number, perDecade: number): number[] {
  return Array.from({ length: count }, (_, k) => largest * 10 ** (-k / perDecade));
}
