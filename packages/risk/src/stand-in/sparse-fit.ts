// A polynomial that interpolates a function on a sparse grid, and grows along the axes that still matter
// (Gerstner and Griebel, 2003), in Newton's form on nested nodes (Chkifa, Cohen and Schwab, 2014).
import { deviationOf, rootMeanSquare } from '@kolmo/math';
import { lejaNodes, NewtonBasis } from './nodes.js';

export interface Term {
  /** By axis. */
  readonly degrees: readonly number[];
  readonly coefficient: number;
}

/** The nodes up to each level. Prices along the first axis, the spot, can share their paths, so it goes by eights. */
const FIRST_SIZES = [8, 16, 24, 32, 48, 64, 96, 128];
const OTHER_SIZES = [1, 2, 3, 5, 7, 9, 13, 17, 25, 33, 49, 65];
/** How much more an axis may matter in a mixed term than its own slope suggests. */
const CAUTION = 8;

const sizesOf = (axis: number): readonly number[] => (axis === 0 ? FIRST_SIZES : OTHER_SIZES);

/** A level for each axis. It stands for the terms that are new at those levels. */
export type Block = readonly number[];

interface Fitted {
  readonly block: Block;
  /** How much its terms move the values at the probes. */
  readonly size: number;
  /** The same for its highest terms along each axis, which tell what the next level would add. */
  readonly edges: readonly number[];
}

export const product = <Item>(choices: readonly (readonly Item[])[]): Item[][] =>
  choices.reduce<Item[][]>((all, items) => items.flatMap((item) => all.map((head) => [...head, item])), [[]]);

/** Each comes after all that have no higher degree on any axis. */
export const degreesIn = (block: Block): number[][] =>
  product(
    block.map((level, axis) => {
      const [from, to] = [sizesOf(axis)[level - 1] ?? 0, sizesOf(axis)[level]];
      return Array.from({ length: to - from }, (_, k) => from + k);
    }),
  );

export class SparseFit {
  readonly terms: Term[] = [];
  /** At the probes. */
  readonly values: Float64Array;
  readonly #blocks = new Map<string, Fitted>();
  readonly #refused = new Set<string>();
  readonly #atNodes = new NewtonBasis(lejaNodes());
  readonly #atProbes: readonly NewtonBasis[];
  readonly #weights: Float64Array;
  readonly #origin: Block;

  /** `probes` has a column in [-2, 2] for each axis. Accuracy at each counts by its weight. */
  constructor(probes: readonly Float64Array[], weights: Float64Array) {
    this.#atProbes = probes.map((column) => new NewtonBasis(column));
    this.#weights = weights;
    this.#origin = probes.map(() => 0);
    this.values = weights.map(() => 0);
  }

  /** A line along the first axis, and that line at both ends of each other axis. */
  get start(): Block[] {
    return this.#closed(this.#origin.map((_, axis) => this.#origin.with(axis, axis && 2)));
  }

  /** `labels` are at the nodes of `degreesIn(block)`. The blocks below it must be in already. */
  add(block: Block, labels: Float64Array): void {
    const [whole, ...edges] = [block, ...block].map(() => this.#weights.map(() => 0));
    degreesIn(block).forEach((degrees, k) => {
      const basisAt = (of: readonly number[]): number =>
        of.reduce((value, degree, axis) => value && value * this.#atNodes.at(degree)[degrees[axis]], 1);
      const known = this.terms.reduce((sum, term) => sum + term.coefficient * basisAt(term.degrees), 0);
      const coefficient = (labels[k] - known) / basisAt(degrees);
      this.terms.push({ degrees, coefficient });

      const columns = degrees.map((degree, axis) => this.#atProbes[axis].at(degree));
      const isConstant = degrees.every((degree) => degree === 0);
      const onEdges = edges.filter((_, axis) => degrees[axis] >= sizesOf(axis)[block[axis]] - 2);
      for (let i = 0; i < whole.length; i++) {
        let change = coefficient;
        for (const column of columns) change *= column[i];
        this.values[i] += change;
        if (isConstant) continue;
        whole[i] += change * this.#weights[i];
        for (const edge of onEdges) edge[i] += change * this.#weights[i];
      }
    });
    this.#blocks.set(block.join(), { block, size: rootMeanSquare(whole), edges: edges.map(rootMeanSquare) });
  }

  /** Leaves out a block that has no labels, and so all above it. */
  refuse(block: Block): void {
    this.#refused.add(block.join());
  }

  isReady(block: Block): boolean {
    return this.#below(block).every((lower) => this.#blocks.has(lower.join()));
  }

  /** How much the function varies over the probes. */
  get scale(): number {
    return deviationOf(this.values);
  }

  /** The blocks that may move the values by more than `tolerance`, the likeliest first. */
  wanted(tolerance: number): Block[] {
    const sizeOf = (block: Block): number => this.#blocks.get(block.join())?.size ?? 0;
    const share = (axis: number): number =>
      Math.min((CAUTION * sizeOf(this.#origin.with(axis, 1))) / sizeOf(this.#origin), 1);
    const promises = [...this.#blocks.values()].flatMap(({ block, size, edges }) =>
      block.map((level, axis) => ({
        next: block.with(axis, level + 1),
        gain: axis > 0 && level === 0 ? size * share(axis) : edges[axis],
      })),
    );
    const worthy = promises.filter(({ gain }) => gain > tolerance).sort((a, b) => b.gain - a.gain);
    return this.#closed(worthy.map(({ next }) => next));
  }

  /** The next level along each axis, for an error that the terms so far do not show. */
  get further(): Block[] {
    const blocks = [...this.#blocks.values()].map(({ block }) => block);
    const highest = (axis: number): number => Math.max(...blocks.map((block) => block[axis]));
    return this.#closed(this.#origin.map((_, axis) => this.#origin.with(axis, highest(axis) + 1)));
  }

  #below(block: Block): Block[] {
    return block.flatMap((level, axis) => (level > 0 ? [block.with(axis, level - 1)] : []));
  }

  /** Those of `blocks` that can still be added, each after the missing ones below it. */
  #closed(blocks: readonly Block[]): Block[] {
    const found = new Map<string, Block>();
    const reach = (block: Block): boolean => {
      const key = block.join();
      if (this.#blocks.has(key) || found.has(key)) return true;
      if (this.#refused.has(key) || block.some((level, axis) => level >= sizesOf(axis).length)) return false;
      return this.#below(block).every(reach) && !!found.set(key, block);
    };
    blocks.forEach(reach);
    return [...found.values()];
  }
}
