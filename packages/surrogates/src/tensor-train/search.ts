// One cross approximation, with fixed warps and order, grown round by round and measured on random points.
import { indices, rootMeanSquare } from '../statistics.js';
import type { Key } from './bond.js';
import { emptyCore } from './cores.js';
import { Cross } from './cross.js';
import { GridFunction, type Labeller } from './labeller.js';
import { linked, type Layout } from './layout.js';
import { lejaGrid } from './nodes.js';
import { errorsOf, largestOf, randomPoints } from './probe.js';
import type { Core } from './train.js';

/** Each round looks for errors this many times smaller. */
const STEP = 2;
/** Of the largest label: a smaller pivot is rounding error. */
export const LEAST_PIVOT = 1e-14;
/** Rounds without a better train after which to stop. */
const PATIENCE = 4;
/** The share of the labels that goes on checking. */
const CHECK_SHARE = 0.1;
const HINTS = 8;

export class Search {
  /** The best train so far, with its largest and typical errors at `checks`. */
  best: { cores: readonly Core[]; error: number; rmse: number } | undefined;
  checks: { columns: Float64Array[]; labels: Float64Array } = { columns: [], labels: new Float64Array() };
  /** Why more rounds would not help, as a sentence. */
  stop: string | undefined;
  readonly #grid = lejaGrid();
  readonly #f: GridFunction;
  readonly #cross: Cross;
  #points: Key[] = [];
  #hints: Key[] = [];
  #threshold = 0;
  #idle = 0;

  constructor(
    readonly layout: Layout,
    private readonly labeller: Labeller,
    private readonly draw: (bound: number) => number,
    private readonly maxRank: number,
  ) {
    this.#f = new GridFunction(labeller, this.#grid, layout);
    this.#cross = new Cross(layout.order.length, this.#grid, this.#f.lookup, draw, maxRank);
  }

  /** The points that it fitted worst, as columns. */
  get hardest(): Float64Array[] {
    return this.#f.columns(this.#hints);
  }

  randomColumns(count: number): Float64Array[] {
    return this.#f.columns(this.#random(count));
  }

  async round(): Promise<void> {
    const isFirst = this.#points.length === 0;
    if (isFirst) await this.#check();
    const size = largestOf(this.checks.labels);
    if (size === 0) {
      this.best = { cores: this.layout.order.map(() => emptyCore(1, 1, 1)), error: 0, rmse: 0 };
      return;
    }
    if (isFirst) await this.#cross.start(this.#points[this.checks.labels.map(Math.abs).indexOf(size)]);
    const threshold = (this.#threshold = isFirst ? size / 10 : this.#threshold / STEP);
    await this.#cross.refine(threshold, this.#hints);
    const cores = await this.#cross.cores();
    await this.#check();

    const errors = this.#errorsOf(cores);
    const [error, { best }] = [largestOf(errors), this];
    // The earlier figure came from fewer points.
    if (best && error > best.error) best.error = largestOf(this.#errorsOf(best.cores));
    this.#idle = best && error > 0.9 * best.error && threshold < best.error / 10 ? this.#idle + 1 : 0;
    if (!best || error < best.error) this.best = { cores, error, rmse: rootMeanSquare(errors) };
    const worst = indices(errors.length).sort((a, b) => errors[b] - errors[a]);
    this.#hints = Array.from(worst.subarray(0, HINTS), (row) => this.#points[row]);

    const isFull = cores.some(({ right }, place) => place < cores.length - 1 && right >= this.maxRank);
    if (isFull && this.#idle > 0) this.stop = `It reached maxRank (${this.maxRank}).`;
    else if (threshold < LEAST_PIVOT * size) this.stop = 'What is left is rounding error.';
    else if (this.#idle >= PATIENCE)
      this.stop = 'More labels stopped helping, as they do at a kink or a jump.';
  }

  async #check(): Promise<void> {
    const wanted = Math.max(64 + 16 * this.layout.order.length, Math.floor(CHECK_SHARE * this.labeller.used));
    const points = this.#points.concat(this.#random(wanted - this.#points.length));
    this.checks = { labels: await this.#f.lookup(points), columns: this.#f.columns(points) };
    this.#points = points;
  }

  #errorsOf(cores: readonly Core[]): Float64Array {
    return errorsOf(linked(this.layout, cores), this.checks.columns, this.checks.labels);
  }

  #random(count: number): Key[] {
    return randomPoints(count, this.layout.order.length, this.#grid.length, this.draw);
  }
}
