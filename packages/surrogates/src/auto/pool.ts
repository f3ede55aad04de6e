import { pickSpread } from '../acquisition.js';
import type { Columns } from '../domain.js';
import { joinSamples, pickSample, type Sample } from '../labels.js';
import { designPoints } from '../space-filling.js';
import { indices } from '../statistics.js';
import type { Surrogate } from '../surrogate.js';
import type { Labeller } from './labeller.js';

/** Picking points one by one takes time in proportion to their square. */
const MOST_PICKED = 3000;
/** These are labelled even if the time is up, so that there is some fit to return. */
const FEWEST_ROWS = 12;

/** The labelled points that all the table learners share. It grows only when one of them asks. */
export class Pool {
  #sample: Sample | undefined;
  /** Two fits to compare. Half of the new points go where they disagree, which is where kinks and jumps are. */
  rivals: readonly Surrogate[] = [];

  constructor(
    private readonly labeller: Labeller,
    private readonly seed: number,
  ) {}

  get size(): number {
    return this.#sample?.values.length ?? 0;
  }

  /** The first `count` rows, or as many as the budget allows. */
  async rows(count: number): Promise<Sample | undefined> {
    const wanted = Math.min(count - this.size, Math.max(this.labeller.left, FEWEST_ROWS - this.size));
    // A few more rows would not be worth another fit.
    if (wanted > this.size / 4) await this.#grow(wanted);
    return this.#sample && pickSample(this.#sample, indices(Math.min(count, this.size)));
  }

  async #grow(count: number): Promise<void> {
    const { domain, axes } = this.labeller;
    const draw = (points: number, density: 'even' | 'edges'): Promise<Columns> =>
      designPoints(domain, { count: points, density, seed: this.seed + this.size });
    const add = async (points: Columns): Promise<void> => {
      const fresh = await this.labeller.label(points);
      this.#sample = this.#sample ? joinSamples(this.#sample, fresh) : fresh;
    };
    const picked = this.rivals.length === 2 && this.#sample && count <= 2 * MOST_PICKED ? count >> 1 : 0;
    const even = (count - picked) >> 1;
    // Errors are largest at the edges, where an even design has few points.
    await add(await draw(count - picked - even, 'edges'));
    if (even > 0) await add(await draw(even, 'even'));
    if (picked === 0) return;
    const candidates = await draw(4 * picked, 'edges');
    const [first, second] = this.rivals.map((fit) => fit.predictBatch(candidates).values);
    const gaps = first.map((value, row) => Math.abs(value - second[row]));
    await add(pickSpread(axes, candidates, gaps, picked, this.#sample!.inputs));
  }
}
