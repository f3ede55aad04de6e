import { axesOf, type Axis, type Columns, type Domain } from '../domain.js';
import { collect, mapColumns, type LabelSource, type Sample } from '../labels.js';
import type { Progress, RunOptions } from '../pricer.js';

/** Ends a fit that asks for more labels than are left. */
export class OutOfLabels extends Error {}

/** Replicates move this share of the way to the centre, so that a pricer seeded by its point gives new noise. */
const NUDGE = 1e-9;

/** A search's only way to the pricer. It counts and times the calls. */
export class Labeller {
  readonly axes: readonly Axis[];
  used = 0;
  /** What the pricer threw. It ends the search, whichever learner was asking. */
  failure: { error: unknown } | undefined;
  /** Whether to keep standard errors. Noise that all the labels share is not something a fit can average out. */
  keepsErrors = true;
  /** Labels kept back for the validation. */
  reserved = 0;
  #millisecondsEach = Infinity;

  constructor(
    readonly domain: Domain,
    private readonly source: LabelSource,
    private readonly options: RunOptions,
    public most: number,
    private readonly deadline: number,
  ) {
    this.axes = axesOf(domain);
  }

  /** Calls that there is time for, at the best rate so far: the first ones often pay for compiling. */
  get affordable(): number {
    if (this.deadline === Infinity) return Infinity;
    return (
      Math.floor(Math.max(this.deadline - performance.now(), 0) / this.#millisecondsEach) - this.reserved
    );
  }

  get left(): number {
    return Math.min(this.most - this.used - this.reserved, this.affordable);
  }

  async label(points: Columns, stage: Progress['stage'] = 'training'): Promise<Sample> {
    const start = performance.now();
    try {
      const sample = await collect(this.axes, this.source, () => points, stage, this.options);
      const count = sample.values.length;
      this.used += count;
      this.#millisecondsEach = Math.min(this.#millisecondsEach, (performance.now() - start + 1e-3) / count);
      return this.keepsErrors ? sample : { ...sample, standardErrors: undefined };
    } catch (error) {
      this.failure ??= { error };
      throw error;
    }
  }

  /** For a learner that calls the pricer itself. */
  readonly withinBudget = async (points: Columns): Promise<Sample> => {
    if (points[this.axes[0].name].length > this.left) throw new OutOfLabels();
    return this.label(points);
  };

  /** The points moved towards the domain's centre by a share of the way. */
  nudged(points: Columns, share: number): Columns {
    return mapColumns(points, (column, name) => {
      const [min, max] = this.domain[name];
      return column.map((x) => x + share * ((min + max) / 2 - x));
    });
  }

  /** The mean of several calls at each point, with its standard error from their scatter. */
  async averaged(points: Columns, replicates: number, stage?: Progress['stage']): Promise<Sample> {
    const first = await this.label(points, stage);
    if (replicates === 1) return first;
    const values = first.values.slice();
    const squares = new Float64Array(values.length);
    for (let k = 1; k < replicates; k++) {
      // In separate calls, because a batch may share its paths.
      const next = await this.label(this.nudged(points, k * NUDGE), stage);
      next.values.forEach((value, row) => {
        const gap = value - values[row];
        values[row] += gap / (k + 1);
        squares[row] += gap * (value - values[row]);
      });
    }
    const standardErrors = squares.map((sum) => Math.sqrt(sum / (replicates - 1) / replicates));
    return { inputs: points, values, standardErrors };
  }
}
