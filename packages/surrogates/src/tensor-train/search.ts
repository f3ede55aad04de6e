// One cross approximation, with fixed warps and order, grown round by round and measured on random points.
import { rootMeanSquare } from '@kolmo/math/mean';
import { largestSize } from '../statistics.js';
import type { Key } from './bond.js';
import { climbed, randomPoints, worstOf } from './checks.js';
import { emptyCore } from './cores.js';
import { Cross } from './cross.js';
import { ResidentTrain } from './resident.js';
import { GridFunction, type Labeller } from './labeller.js';
import { linked, type Layout } from './layout.js';
import { lejaGrid } from './nodes.js';
import type { Core } from './train.js';
import { distances, valuesOf } from './values.js';

/** Each round looks for errors this many times smaller. */
const STEP = 2;
/** Of the largest label: a smaller pivot is rounding error. */
export const LEAST_PIVOT = 1e-14;
/** Rounds without a better train after which to stop. */
const PATIENCE = 4;
/** The shares of the labels that go on random checks, and in each round on climbing from the worst of them. */
const [CHECK_SHARE, CLIMB_SHARE] = [0.08, 0.05];
const MOST_CHECKS = 8000;
const [PEAKS, MOST_CLIMB_STEPS] = [12, 6];

export class Search {
  /** The best train so far, with its largest and typical errors at `checks`. */
  best: { cores: readonly Core[]; error: number; rmse: number } | undefined;
  readonly checks: Map<Key, number> = new Map();
  /** The points that the last train fitted worst. */
  hints: Key[] = [];
  /** Why more rounds would not help, as a sentence. */
  stop: string | undefined;
  readonly f: GridFunction;
  readonly #cross: Cross;
  #drawn = 0;
  #threshold = 0;
  #idle = 0;

  constructor(
    readonly layout: Layout,
    private readonly labeller: Labeller,
    private readonly draw: (bound: number) => number,
    private readonly maxRank: number,
  ) {
    const grid = lejaGrid();
    this.f = new GridFunction(labeller, grid, layout);
    this.#cross = new Cross(layout.order.length, grid, this.f.lookup, draw, maxRank);
  }

  get labels(): Float64Array {
    return Float64Array.from(this.checks.values());
  }

  async round(): Promise<void> {
    const { checks, layout, labeller } = this;
    const isFirst = checks.size === 0;
    if (isFirst) await this.#drawChecks();
    const size = largestSize(this.labels);
    if (size === 0) {
      this.best = { cores: layout.order.map(() => emptyCore(1, 1, 1)), error: 0, rmse: 0 };
      return;
    }
    if (isFirst) await this.#cross.start([...checks.keys()][this.labels.map(Math.abs).indexOf(size)]);
    const threshold = (this.#threshold = isFirst ? size / 10 : this.#threshold / STEP);
    await this.#cross.refine(threshold, this.hints);
    const cores = await this.#cross.cores();
    await this.#drawChecks();

    const errorsAt = this.#measurer(cores);
    const errors = await errorsAt([...checks.keys()]);
    const steps = Math.min(
      Math.floor((CLIMB_SHARE * labeller.used) / (2 * PEAKS * cores.length)),
      MOST_CLIMB_STEPS,
    );
    const peaks = await climbed(worstOf([...checks.keys()], errors, PEAKS), steps, errorsAt, this.draw);
    this.hints = [...new Set(peaks.map(({ point }) => point))];
    await this.#addChecks(this.hints);

    const [{ error }, { best }] = [peaks[0], this];
    // The earlier figure came from fewer points.
    if (best && error > best.error)
      best.error = largestSize(await this.#measurer(best.cores)([...checks.keys()]));
    this.#idle = best && error > 0.9 * best.error && threshold < best.error / 10 ? this.#idle + 1 : 0;
    if (!best || error < best.error) this.best = { cores, error, rmse: rootMeanSquare(errors) };

    const isFull = cores.slice(1).some(({ left }) => left >= this.maxRank);
    if (isFull && this.#idle > 0) this.stop = `It reached maxRank (${this.maxRank}).`;
    else if (threshold < LEAST_PIVOT * size) this.stop = 'What is left is rounding error.';
    else if (this.#idle >= PATIENCE)
      this.stop = 'More labels stopped helping, as they do at a kink or a jump.';
  }

  async #drawChecks(): Promise<void> {
    const inputs = this.layout.order.length;
    const wanted = Math.max(
      64 + 16 * inputs,
      Math.min(Math.floor(CHECK_SHARE * this.labeller.used), MOST_CHECKS),
    );
    await this.#addChecks(randomPoints(wanted - this.#drawn, inputs, this.draw));
    this.#drawn = wanted;
  }

  async #addChecks(points: readonly Key[]): Promise<void> {
    (await this.f.lookup(points)).forEach((label, at) => this.checks.set(points[at], label));
  }

  #measurer(cores: readonly Core[]): (points: readonly Key[]) => Promise<Float64Array> {
    const train = new ResidentTrain(linked(this.layout, cores));
    return async (points) => distances(valuesOf(train, this.f.columns(points)), await this.f.lookup(points));
  }
}
