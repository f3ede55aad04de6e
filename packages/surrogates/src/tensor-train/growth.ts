// Completion with fixed warps: ranks and degrees grow while the error on rows set aside falls.
import { dot } from '@kolmo/math';
import { added, emptyCore, passAllLeft, passRight, resized } from './cores.js';
import { energiesOf, residuals, sweep, type Rows } from './sweeps.js';
import type { TableBasis } from './table-basis.js';
import type { Core } from './train.js';

/** Rows with their inputs in the domain's order. */
export interface Part extends Pick<Rows, 'weights' | 'labels'> {
  readonly columns: readonly Float64Array[];
}

const FIRST_COUNT = 3;
const SWEEPS_PER_ROUND = 3;
/** A singular value counts if its square is this share of what noise alone would give it. */
const SIGNIFICANT = 0.1;

export class Growth {
  cores: Core[];
  /** The mean square of the weighted errors on the rows set aside. */
  variance: number;
  readonly #rows = new Map<Part, Rows>();

  constructor(
    readonly bases: readonly TableBasis[],
    private readonly fitted: Part,
    private readonly aside: Part,
    private readonly draw: (bound: number) => number,
    private readonly pause: () => Promise<void>,
  ) {
    this.cores = bases.map(({ most }) => emptyCore(1, Math.min(FIRST_COUNT, most), 1));
    for (const { data } of this.cores) data[0] = 1;
    this.cores[0].data[0] = dot(fitted.labels, fitted.weights) / dot(fitted.weights, fitted.weights);
    this.variance = this.#measure();
  }

  /** Adds the product of polynomials that best explains what is left, refits, and drops ranks that fit only noise. */
  async grow(mostRank: number): Promise<void> {
    const rows = this.#rowsOf(this.fitted);
    const { length } = rows.labels;
    const term = this.cores.map(({ count }) => {
      const core = emptyCore(1, count, 1);
      const size = Math.min(1, 2 / Math.sqrt(this.cores.length));
      core.data.set(
        core.data.map((_, k) => (k === 0 ? 1 : (size * (this.draw(2001) - 1000)) / 1000 / k ** 2)),
      );
      return core;
    });
    term[0].data.set(term[0].data.map((value) => value * 1e-3 * Math.sqrt(this.variance)));
    const rest = { ...rows, labels: residuals(this.cores, rows) };
    for (let turn = 0; turn < 2; turn++) await sweep(term, rest, 0, this.pause);
    this.cores = added(this.cores, term);

    for (let turn = 0; turn < SWEEPS_PER_ROUND; turn++) {
      const noise = this.variance / length;
      await sweep(this.cores, this.#rowsOf(this.fitted), this.variance, this.pause, (core, place) => {
        const lastTwo = energiesOf(core)[1]
          .slice(-2)
          .reduce((a, b) => a + b);
        const isUsed = lastTwo > noise * (6 + 2 * core.left * core.right);
        return isUsed && core.count < this.bases[place].most
          ? resized(core, { count: core.count + 1 })
          : core;
      });
      this.variance = this.#measure();
    }
    const { cores } = this;
    passAllLeft(cores);
    for (let place = 0; place < cores.length - 1; place++) {
      const [core, next] = [cores[place], cores[place + 1]];
      const freedom = core.left * core.count + next.count * next.right;
      passRight(cores, place, Math.sqrt((SIGNIFICANT * freedom * this.variance) / length), mostRank);
    }
    this.variance = this.#measure();
  }

  /** The train after more sweeps on `all` the rows. */
  async polished(cores: readonly Core[], all: Part, variance: number): Promise<Core[]> {
    this.cores = [...cores];
    for (let turn = 0; turn < SWEEPS_PER_ROUND; turn++)
      await sweep(this.cores, this.#rowsOf(all), variance, this.pause);
    return this.cores;
  }

  #measure(): number {
    const errors = residuals(this.cores, this.#rowsOf(this.aside));
    return dot(errors, errors) / errors.length;
  }

  /** With room for each core to gain a degree. */
  #rowsOf(part: Part): Rows {
    const known = this.#rows.get(part);
    const bases = this.bases.map((basis, place) => {
      const needed = Math.min(this.cores[place].count + 1, basis.most);
      const kept = known?.bases[place];
      return kept && kept.stride >= needed ? kept : basis.at(part.columns, Math.min(needed + 1, basis.most));
    });
    return this.#rows.set(part, { ...part, bases }).get(part)!;
  }
}
