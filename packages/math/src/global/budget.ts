// What the searches that need only values have in common.
import { refuse } from '@kolmo/kernel/errors';
import { pauser } from '@kolmo/kernel/pause';

export interface BoxProblem {
  /** Finite. Equal bounds fix a coordinate. */
  readonly lower: ArrayLike<number>;
  readonly upper: ArrayLike<number>;
  /** The first point tried. By default the middle of the box. */
  readonly start?: ArrayLike<number> | undefined;
  /** `x` is always inside the bounds. NaN counts as infinity. */
  evaluate(x: Float64Array): number | Promise<number>;
}

export interface BoxOptions {
  /** Never exceeded. By default 1,000 for each coordinate. */
  readonly maxEvaluations?: number | undefined;
  /** Converged once the points that a search keeps differ by this share of the box. Default 1e-8. */
  readonly tolerance?: number | undefined;
  readonly seed?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface BoxMinimum {
  /** The best point seen. */
  readonly x: Float64Array;
  readonly value: number;
  readonly evaluations: number;
  readonly converged: boolean;
}

/** A point of the unit cube, which stands for the box. */
export interface Trial {
  readonly point: Float64Array;
  readonly value: number;
}

/** Evaluates a problem on the unit cube, counts, and remembers the best point. */
export class Budget {
  readonly size: number;
  readonly total: number;
  readonly start: Float64Array;
  spent = 0;
  best!: Trial;
  readonly #problem: BoxProblem;
  readonly #tolerance: number;
  readonly #pause: () => Promise<void>;

  constructor(problem: BoxProblem, { maxEvaluations, tolerance = 1e-8, signal }: BoxOptions) {
    const { lower, upper, start } = problem;
    this.size = lower.length;
    this.total = maxEvaluations ?? 1000 * Math.max(this.size, 1);
    if (!Number.isInteger(this.total) || this.total < 1)
      refuse('maxEvaluations', `must be a positive whole number, got ${maxEvaluations}`);
    for (const [field, { length }] of Object.entries({ upper, start: start ?? lower }))
      if (length !== this.size) refuse(field, `must have ${this.size} entries, as lower has, got ${length}`);
    this.start = Float64Array.from(lower, (low, j) => {
      if (!(low <= upper[j] && Number.isFinite(upper[j] - low)))
        refuse('lower', `and upper must be finite and in order, got ${low} and ${upper[j]} at ${j}`);
      if (start && !Number.isFinite(start[j])) refuse('start', `must be finite, got ${start[j]} at ${j}`);
      return start && low < upper[j] ? (start[j] - low) / (upper[j] - low) : 0.5;
    });
    this.#problem = problem;
    this.#tolerance = tolerance;
    this.#pause = pauser(signal);
  }

  get isSpent(): boolean {
    return this.spent >= this.total;
  }

  /** Evaluates the nearest point of the cube. Once the budget is spent, every value is infinity. */
  async visit(wanted: Float64Array): Promise<Trial> {
    const point = wanted.map((u) => Math.min(Math.max(u, 0), 1));
    if (this.isSpent) return { point, value: Infinity };
    await this.#pause();
    const value = await this.#problem.evaluate(this.#inBox(point));
    const trial = { point, value: Number.isNaN(value) ? Infinity : value };
    if (this.spent++ === 0 || trial.value < this.best.value) this.best = trial;
    return trial;
  }

  haveMet(trials: readonly Trial[]): boolean {
    const { lower, upper } = this.#problem;
    const isNear = (u: number, j: number): boolean =>
      Math.abs(u - trials[0].point[j]) <= this.#tolerance || lower[j] === upper[j];
    return trials.every(({ point }) => point.every(isNear));
  }

  result(converged: boolean): BoxMinimum {
    const { point, value } = this.best;
    return {
      x: this.#inBox(point),
      value,
      evaluations: this.spent,
      converged: converged && value < Infinity,
    };
  }

  #inBox(point: Float64Array): Float64Array {
    const { lower, upper } = this.#problem;
    return point.map((u, j) => Math.min(lower[j] + u * (upper[j] - lower[j]), upper[j]));
  }
}
