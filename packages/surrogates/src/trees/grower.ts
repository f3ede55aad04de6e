import { largestSize } from '../statistics.js';
import { SLOTS, type BinnedRows } from './bins.js';
import type { Tree } from './ensemble.js';
import { HistogramBuilder, lower, RESOLUTION, type Histogram } from './histogram.js';
import { GainQueue } from './queue.js';
import { RowSets, type RowSet } from './row-sets.js';
import type { RowSample, Uniform } from './sampling.js';
import { searchHistogram, searchRows, type Search } from './splits.js';

export interface GrowthSettings {
  readonly leaves: number;
  readonly minLeafRows: number;
  readonly inputShare: number;
}

export interface GrownTree extends Tree {
  /** The fall in the sum of squared errors due to each input. */
  readonly gains: Float64Array;
}

interface Leaf extends Search {
  readonly node: number;
  readonly rows: RowSet;
  histogram: Histogram | undefined;
}

/** A smaller leaf keeps no histogram, which also holds all of them to 32 bytes a table cell. */
const HISTOGRAM_ROWS = 128;

/** Grows least-squares trees on one table, always splitting the leaf that gains most. */
export class Grower {
  readonly #sets: RowSets;
  readonly #builder: HistogramBuilder;
  readonly #list: Int32Array;
  readonly #inputOrder: Int32Array;
  readonly #spare: Histogram[] = [];
  /** Those of the latest tree, by node. A node that was split leaves a hole. */
  #leaves: (Leaf | undefined)[] = [];
  /** What `deduct` has yet to take off every target. */
  #owed = 0;

  /** `targets` may change between trees. */
  constructor(
    private readonly rows: BinnedRows,
    private readonly targets: Float64Array,
    private readonly settings: GrowthSettings,
    private readonly uniform: Uniform,
  ) {
    this.#sets = new RowSets(rows);
    this.#builder = new HistogramBuilder(rows, this.#sets.pairs, targets);
    this.#list = new Int32Array(rows.count);
    this.#inputOrder = new Int32Array(rows.inputs).map((_, input) => input);
  }

  /** The histogram to start a tree from. */
  measure(sample: RowSample): Histogram {
    const rows = this.#sets.root(sample.bits);
    if (this.#owed !== 0) this.#sets.lower(rows, this.targets, this.#owed);
    this.#owed = 0;
    this.#builder.bound = largestSize(this.targets);
    return this.#histogramOf(rows);
  }

  /** A tree whose leaves hold `shrinkage` times their mean target. */
  grow(sample: RowSample, root: Histogram, shrinkage: number): GrownTree {
    for (const leaf of this.#leaves) if (leaf) this.#release(leaf);
    const size = 2 * mostLeaves(this.settings, sample.count) - 1;
    const [tests, children] = [new Int32Array(size), new Int32Array(size)];
    const gains = new Float64Array(this.rows.inputs);
    const queue = new GainQueue<Leaf>();
    const leaves: (Leaf | undefined)[] = (this.#leaves = []);
    const admit = (leaf: Leaf): void => {
      leaves.push(leaf);
      this.#search(leaf);
      if (leaf.test >= 0) queue.push(leaf);
    };

    let sum = 0;
    for (let bin = 0; bin < SLOTS; bin++) sum += root[2 * bin];
    const whole = this.#leaf(0, this.#sets.root(sample.bits), sample.count, sum);
    (whole.histogram = this.#blank()).set(root);
    admit(whole);
    for (let parent; leaves.length < size && (parent = queue.pop());) {
      tests[parent.node] = parent.test;
      children[parent.node] = leaves.length;
      gains[parent.test >> 8] += parent.gain;
      leaves[parent.node] = undefined;
      this.#split(parent, leaves.length).forEach(admit);
    }
    const values = new Float64Array(leaves.length);
    for (const leaf of leaves) if (leaf) values[leaf.node] = shrinkage * (leaf.sum / leaf.count - this.#owed);
    return {
      tests: tests.slice(0, values.length),
      children: children.slice(0, values.length),
      values,
      gains,
    };
  }

  /**
   * Takes the latest tree off the targets of its own rows, and off their histogram `root` without reading them.
   * No split depends on a constant, so one equal to the largest leaf's value is left owing, and that leaf is skipped.
   */
  deduct({ values }: Tree, root?: Histogram): void {
    const leaves = this.#leaves.filter((leaf) => leaf !== undefined);
    const owed = root ? values[leaves.reduce((a, b) => (b.count > a.count ? b : a)).node] : 0;
    let largest = 0;
    for (const leaf of leaves) {
      const step = values[leaf.node] - owed;
      if (step === 0) continue;
      if (root) lower(root, (leaf.histogram ??= this.#histogramOf(leaf.rows)), step);
      this.#sets.lower(leaf.rows, this.targets, step);
      largest = Math.max(largest, Math.abs(step));
    }
    this.#owed += owed;
    this.#builder.bound += largest;
  }

  #split(parent: Leaf, node: number): Leaf[] {
    const { count, sum, leftCount, leftSum, histogram } = parent;
    const [leftRows, rightRows] = this.#sets.split(parent.rows, parent.test, leftCount);
    const left = this.#leaf(node, leftRows, leftCount, leftSum);
    const right = this.#leaf(node + 1, rightRows, count - leftCount, sum - leftSum);
    const smaller = left.count < right.count ? left : right;
    const larger = smaller === left ? right : left;
    if (histogram && larger.count >= HISTOGRAM_ROWS) {
      smaller.histogram = this.#histogramOf(smaller.rows, histogram);
      larger.histogram = histogram;
    } else this.#release(parent);
    return [left, right];
  }

  #leaf(node: number, rows: RowSet, count: number, sum: number): Leaf {
    // A smaller gain could be rounding.
    const gain = count * (RESOLUTION * this.#builder.bound) ** 2;
    return { node, rows, count, sum, gain, test: -1, leftCount: 0, leftSum: 0, histogram: undefined };
  }

  #search(leaf: Leaf): void {
    const { rows, targets } = this;
    const { minLeafRows, inputShare } = this.settings;
    const list = this.#list;
    if (leaf.count < HISTOGRAM_ROWS) {
      this.#release(leaf);
      this.#sets.list(leaf.rows, list);
      let sum = 0;
      for (let i = 0; i < leaf.count; i++) sum += targets[list[i]];
      leaf.sum = sum;
    }
    if (leaf.count < 2 * minLeafRows) return;
    const order = this.#inputOrder;
    const wanted = Math.max(1, Math.round(inputShare * order.length));
    // The draw goes on past its share while no input gives a split.
    for (let i = 0; i < order.length && (i < wanted || leaf.test < 0); i++) {
      const drawn = wanted < order.length ? i + Math.floor(this.uniform() * (order.length - i)) : i;
      const input = order[drawn];
      order[drawn] = order[i];
      order[i] = input;
      if (leaf.histogram) searchHistogram(leaf, input, leaf.histogram, minLeafRows);
      else searchRows(leaf, input, rows, list, targets, minLeafRows);
    }
  }

  #histogramOf(set: RowSet, parent?: Histogram): Histogram {
    const histogram = this.#blank();
    this.#builder.add(set, histogram, parent);
    return histogram;
  }

  #blank(): Histogram {
    return this.#spare.pop()?.fill(0) ?? new Float64Array(2 * SLOTS * this.rows.inputs);
  }

  #release(leaf: Leaf): void {
    if (leaf.histogram) this.#spare.push(leaf.histogram);
    leaf.histogram = undefined;
  }
}

export function mostLeaves({ leaves, minLeafRows }: GrowthSettings, rows: number): number {
  return Math.max(1, Math.min(leaves, Math.floor(rows / minLeafRows)));
}
