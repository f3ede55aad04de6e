// Keeps the worst scenarios of a stream, and a thinned sample of all its losses.
import { rowsAt, joined } from '@kolmo/math';
import { indices } from '../revalue/revaluation.js';

/** Plain arrays, as a checkpoint holds them. `codes` has a row for each scenario. */
export type Kept = Readonly<Record<'losses' | 'numbers' | 'codes' | 'sample', Float64Array>>;

const SAMPLE = 4096;

/** From the worst loss down. Equal losses keep their order. */
export const ranking = (losses: Float64Array): number[] =>
  indices(losses.length).sort((a, b) => losses[b] - losses[a]);

export class Worst {
  #parts: Kept[];
  #waiting = 0;
  #bar = -Infinity;

  constructor(
    private readonly most: number,
    private readonly width: number,
    private readonly count: number,
    earlier?: Kept,
  ) {
    this.#parts = earlier ? [earlier] : [];
  }

  add(first: number, losses: Float64Array, codes: Float64Array): void {
    const rows = indices(losses.length).filter((row) => losses[row] > this.#bar);
    const stride = Math.ceil(this.count / SAMPLE);
    this.#parts.push({
      losses: rowsAt(losses, 1, rows),
      numbers: Float64Array.from(rows, (row) => first + row),
      codes: rowsAt(codes, this.width, rows),
      sample: losses.filter((_, row) => (first + row) % stride === 0),
    });
    if ((this.#waiting += rows.length) > this.most) this.kept();
  }

  /** The worst so far, ranked. */
  kept(): Kept {
    const all = (name: keyof Kept): Float64Array => joined(this.#parts.map((part) => part[name]));
    const losses = all('losses');
    const rows = ranking(losses).slice(0, this.most);
    const kept = {
      losses: rowsAt(losses, 1, rows),
      numbers: rowsAt(all('numbers'), 1, rows),
      codes: rowsAt(all('codes'), this.width, rows),
      sample: all('sample'),
    };
    [this.#parts, this.#waiting, this.#bar] = [[kept], 0, kept.losses[this.most - 1] ?? -Infinity];
    return kept;
  }
}
