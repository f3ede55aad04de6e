// Greedy cross approximation (Savostyanov 2014): the train interpolates the function on lines through a few pivots,
// so it needs about inputs x nodes x rank^2 values.
import { Bond, type Key, type Lookup } from './bond.js';
import { rebased } from './cores.js';
import { cardinalPolynomials, chebyshevSum, MOST_NODES } from './nodes.js';
import type { Core } from './train.js';

const FIRST_NODES = 3;
/** The next coefficient is smaller than the last two by about this much. */
const TAIL_SLACK = 4;

export class Cross {
  readonly #bonds: Bond[];
  readonly #counts: number[];
  readonly #cardinals = new Map<number, Float64Array[]>();

  constructor(
    inputs: number,
    private readonly grid: Float64Array,
    private readonly lookup: Lookup,
    private readonly draw: (bound: number) => number,
    private readonly mostRank: number,
  ) {
    this.#bonds = Array.from({ length: inputs - 1 }, () => new Bond(lookup));
    this.#counts = Array.from({ length: inputs }, () => FIRST_NODES);
  }

  /** The first pivot of every bond. The function must not be 0 there. */
  async start(point: Key): Promise<void> {
    for (const [place, bond] of this.#bonds.entries())
      await bond.grow([point.slice(0, place + 1)], [point.slice(place + 1)], [[0, 0]], 0);
  }

  /**
   * Adds nodes and pivots until it finds no error above `threshold`. A bond sees only its own two inputs vary, so
   * `hints`, points where the train is wrong, show it what distant inputs do together.
   */
  async refine(threshold: number, hints: readonly Key[]): Promise<void> {
    const addNodes = async (): Promise<void> => {
      for (const place of this.#counts.keys()) await this.#addNodes(place, threshold, hints);
    };
    await addNodes();
    for (let open = [...this.#bonds.keys()]; open.length > 0; open.reverse()) {
      const grown: number[] = [];
      for (const place of open) if (await this.#addPivot(place, threshold, hints)) grown.push(place);
      open = grown;
    }
    await addNodes();
  }

  /** In Chebyshev polynomials. */
  async cores(): Promise<Core[]> {
    const cores: Core[] = [];
    for (const [place, count] of this.#counts.entries()) {
      const [rows, bond] = [this.#rows(place), this.#bonds.at(place)];
      const data = await (bond ? bond.combinations(rows) : this.lookup(rows));
      const core = { left: rows.length / count, count, right: bond?.rank ?? 1, data };
      cores.push(rebased(core, this.#cardinal(count)));
    }
    return cores;
  }

  async #addPivot(place: number, threshold: number, hints: readonly Key[]): Promise<boolean> {
    const bond = this.#bonds[place];
    if (bond.rank >= this.mostRank) return false;
    const [heads, tails] = [
      hints.map((key) => key.slice(0, place + 1)),
      hints.map((key) => key.slice(place + 1)),
    ];
    const rows = [...new Set([...heads, ...this.#rows(place)])];
    const columns = [...new Set([...tails, ...this.#columns(place + 1)])];
    const starts = hints.map((_, at): [number, number] => [
      rows.indexOf(heads[at]),
      columns.indexOf(tails[at]),
    ]);
    for (let left = (rows.length + columns.length) / 8 + 4; left > 0; left--)
      starts.push([this.draw(rows.length), this.draw(columns.length)]);
    return bond.grow(rows, columns, starts, threshold);
  }

  async #addNodes(place: number, threshold: number, hints: readonly Key[]): Promise<void> {
    for (let count = this.#counts[place]; count < MOST_NODES; count = this.#counts[place]) {
      if ((await this.#followsHints(place, threshold, hints)) && (await this.#hasSmallTail(place, threshold)))
        return;
      this.#counts[place] = Math.min(count + Math.ceil(count / 12), MOST_NODES);
    }
  }

  /** Whether the last two coefficients are small on every line through the pivots. */
  async #hasSmallTail(place: number, threshold: number): Promise<boolean> {
    const [rows, count] = [this.#rows(place), this.#counts[place]];
    const tails = this.#bonds.at(place)?.columns ?? [''];
    const data = await this.lookup(rows.flatMap((row) => tails.map((tail) => row + tail)));
    const lastTwo = this.#cardinal(count).map((polynomial) => polynomial.subarray(-2));
    const highest = rebased({ left: rows.length / count, count, right: tails.length, data }, lastTwo);
    return highest.data.every((value) => Math.abs(value) <= TAIL_SLACK * threshold);
  }

  /** Whether interpolating along this input alone gives each hint's value. Coefficients can miss a narrow bend. */
  async #followsHints(place: number, threshold: number, hints: readonly Key[]): Promise<boolean> {
    const [nodes, count] = [this.#nodes(place), this.#counts[place]];
    const between = hints.filter((hint) => hint.charCodeAt(place) >= count);
    const values = await this.lookup(
      between.flatMap((hint) =>
        [...nodes, hint[place]].map((node) => hint.slice(0, place) + node + hint.slice(place + 1)),
      ),
    );
    return between.every((hint, at) => {
      const data = values.subarray(at * (count + 1), (at + 1) * (count + 1));
      const series = rebased({ left: 1, count, right: 1, data }, this.#cardinal(count)).data;
      return Math.abs(chebyshevSum(series, this.grid[hint.charCodeAt(place)]) - data[count]) <= threshold / 2;
    });
  }

  /** The pivots before an input, each with every node of that input. */
  #rows(place: number): Key[] {
    const nodes = this.#nodes(place);
    return (this.#bonds[place - 1]?.rows ?? ['']).flatMap((head) => nodes.map((node) => head + node));
  }

  #columns(place: number): Key[] {
    const nodes = this.#nodes(place);
    return (this.#bonds[place]?.columns ?? ['']).flatMap((tail) => nodes.map((node) => node + tail));
  }

  #nodes(place: number): Key[] {
    return Array.from({ length: this.#counts[place] }, (_, node) => String.fromCharCode(node));
  }

  #cardinal(count: number): Float64Array[] {
    const known = this.#cardinals;
    return (
      known.get(count) ?? known.set(count, cardinalPolynomials(this.grid.subarray(0, count))).get(count)!
    );
  }
}
