// The points that compare the fits, and the fresh ones that measure the winner.
import { heldOutDesign } from '../designs.js';
import type { Columns } from '../domain.js';
import { joinSamples, mapColumns, type Sample } from '../labels.js';
import type { Surrogate } from '../surrogate.js';
import { summarise, type Validation } from '../validation.js';
import type { Labeller } from './labeller.js';

/** Exactly `count` points in the manner of `heldOutDesign`, with the corners if there is room for them. */
export function checkPoints({ domain, axes }: Labeller, count: number, seed: number): Columns {
  const corners = 2 ** Math.min(axes.length, 6);
  const points = heldOutDesign(domain, { count: count > 2 * corners ? count - corners : count, seed });
  return mapColumns(points, (column) => column.slice(-count));
}

export class Judge {
  #sample: Sample | undefined;
  #scores = new WeakMap<Surrogate, Validation | undefined>();
  #draws = 0;
  /** Calls behind each label. */
  replicates = 0;

  constructor(
    private readonly labeller: Labeller,
    private readonly seed: number,
  ) {}

  get size(): number {
    return this.#sample?.values.length ?? 0;
  }

  /** Labels more points, or new ones in place of the old if they are to have more replicates. */
  async draw(count: number, replicates: number): Promise<void> {
    const points = checkPoints(this.labeller, count, this.seed + ++this.#draws);
    const fresh = await this.labeller.averaged(points, replicates);
    this.#sample = replicates === this.replicates ? joinSamples(this.#sample!, fresh) : fresh;
    this.replicates = replicates;
    this.#scores = new WeakMap();
  }

  /** `undefined` if the fit does not answer everywhere. */
  score(fit: Surrogate): Validation | undefined {
    if (!this.#scores.has(fit)) {
      const { values, failures } = fit.predictBatch(this.#sample!.inputs);
      const score = summarise(this.labeller.axes, this.#sample!, values, { countsCorners: false });
      this.#scores.set(fit, failures.length > 0 ? undefined : score);
    }
    return this.#scores.get(fit);
  }
}
