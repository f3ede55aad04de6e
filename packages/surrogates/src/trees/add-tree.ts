// One tree on many rows, with no branch that depends on the data.
//
// The first 31 splits have at most 32 exits, one bit each from left to right. A split that sends a row right rules
// out the exits on its left, and the row takes the first exit that no split rules out (Lucchese et al., "QuickScorer",
// 2015). Tabulating that by bin leaves one lookup for each input, however deep the exit is.
import { binAt, GROUP, SLOTS, type BinnedRows } from './bins.js';
import type { Tree } from './ensemble.js';

export const EXITS = 32;
const TOP_NODES = 2 * EXITS - 1;

/** Trees that share one pass over the rows, and with it the unpacking of bins and the bounds checks. */
export const TOGETHER = 8;

// Scratch for one synchronous call. V8 reads an array that has its own constant name much faster than any other.
const opens = /* @__PURE__ */ Array.from({ length: TOGETHER }, () => new Int32Array(GROUP * SLOTS));
const [open0, open1, open2, open3, open4, open5, open6, open7] = opens;
const exitValues = /* @__PURE__ */ new Float64Array(TOGETHER * EXITS + 1);

/** Whether all its leaves are exits. */
export const isShallow = ({ children }: Tree): boolean => children.length <= TOP_NODES;

interface Top {
  /** The node at each exit. */
  readonly exits: number[];
  /** In order of test, with the exits that stay open to a row that goes right. */
  readonly splits: { readonly test: number; readonly kept: number }[];
}

export class TreeAdder {
  readonly #rows: BinnedRows;
  /** Each row's open exits, and later its node. */
  readonly #places: Int32Array;
  readonly #walking: Int32Array;

  constructor(rows: BinnedRows) {
    this.#rows = rows;
    this.#places = new Int32Array(rows.count);
    this.#walking = new Int32Array(rows.count);
  }

  /** Adds the values of each row's leaves to its total, in the order of the trees. */
  addAll(trees: readonly Tree[], totals: Float64Array): void {
    const { groups, inputs } = this.#rows;
    for (let first = 0; first < trees.length; first += TOGETHER) {
      const some = trees.slice(first, first + TOGETHER);
      if (some.length < TOGETHER || inputs > GROUP || !some.every(isShallow)) {
        for (const tree of some) this.add(tree, totals);
        continue;
      }
      some.forEach((tree, i) => {
        const { exits, splits } = topOf(tree);
        exits.forEach((node, exit) => (exitValues[i * EXITS + exit] = tree.values[node]));
        tabulate(opens[i], splits, 0);
      });
      addTogether(groups[0], totals);
    }
  }

  /** Adds the value of each row's leaf, times `sign`, to its total. */
  add(tree: Tree, totals: Float64Array, sign: 1 | -1 = 1): void {
    const { exits, splits } = topOf(tree);
    const places = this.#places.fill(-1);
    this.#rows.groups.forEach((words, group) => {
      tabulate(open0, splits, group * GROUP);
      narrow(words, places);
    });
    if (!isShallow(tree)) return this.#walk(tree, Int32Array.from(exits), totals, sign);
    exits.forEach((node, exit) => (exitValues[exit] = sign * tree.values[node]));
    for (let row = 0; row < places.length; row++) totals[row] += exitValues[Math.clz32(places[row])];
  }

  /** Moves all rows down a level at a time, so that one row's wait for memory overlaps the next one's. */
  #walk({ tests, children, values }: Tree, exits: Int32Array, totals: Float64Array, sign: number): void {
    const rows = this.#rows;
    const places = this.#places;
    const walking = this.#walking;
    let count = 0;
    for (let row = 0; row < rows.count; row++) {
      const node = exits[Math.clz32(places[row])];
      places[row] = node;
      walking[count] = row;
      count += -children[node] >>> 31;
    }
    while (count > 0) {
      let kept = 0;
      for (let i = 0; i < count; i++) {
        const row = walking[i];
        const test = tests[places[row]];
        const node = children[places[row]] + (((test & 255) - binAt(rows, row, test >> 8)) >>> 31);
        places[row] = node;
        walking[kept] = row;
        kept += -children[node] >>> 31;
      }
      count = kept;
    }
    for (let row = 0; row < rows.count; row++) totals[row] += sign * values[places[row]];
  }
}

export function topOf({ tests, children }: Tree): Top {
  const top: Top = { exits: [], splits: [] };
  const visit = (node: number): void => {
    const left = children[node];
    if (left === 0 || left >= TOP_NODES) return void top.exits.push(node);
    const first = top.exits.length;
    visit(left);
    top.splits.push({ test: tests[node], kept: ~((-1 >>> first) ^ (-1 >>> top.exits.length)) });
    visit(left + 1);
  };
  visit(0);
  top.splits.sort((a, b) => a.test - b.test);
  return top;
}

/** Fills `open` with the exits that each bin of each input from `firstInput` on leaves open. */
export function tabulate(open: Int32Array, splits: Top['splits'], firstInput: number): void {
  open.fill(-1);
  let exits = -1;
  splits.forEach(({ test, kept }, i) => {
    const slot = test - firstInput * SLOTS;
    if (slot < 0 || slot >= open.length) return;
    const next = splits[i + 1]?.test ?? -1;
    const isLast = next >> 8 !== test >> 8;
    open.fill(exits & kept, slot + 1, 1 + (isLast ? slot | 255 : slot + next - test));
    exits = isLast ? -1 : exits & kept;
  });
}

function narrow(words: Int32Array, places: Int32Array): void {
  for (let row = 0; row < places.length; row++) {
    const low = words[row << 1];
    const high = words[(row << 1) | 1];
    places[row] &= openInWord(low, 0) & openInWord(high, 1024);
  }
}

function openInWord(word: number, first: number): number {
  return (
    open0[first + (word & 255)] &
    open0[first + 256 + ((word >> 8) & 255)] &
    open0[first + 512 + ((word >> 16) & 255)] &
    open0[first + 768 + (word >>> 24)]
  );
}

function addTogether(words: Int32Array, totals: Float64Array): void {
  const count = totals.length | 0;
  for (let row = 0; row < count; row++) {
    const low = words[row << 1];
    const high = words[(row << 1) | 1];
    const a = low & 255;
    const b = 256 + ((low >> 8) & 255);
    const c = 512 + ((low >> 16) & 255);
    const d = 768 + (low >>> 24);
    const e = 1024 + (high & 255);
    const f = 1280 + ((high >> 8) & 255);
    const g = 1536 + ((high >> 16) & 255);
    const h = 1792 + (high >>> 24);
    totals[row] =
      totals[row] +
      exitValues[exitOf(open0, a, b, c, d, e, f, g, h)] +
      exitValues[32 + exitOf(open1, a, b, c, d, e, f, g, h)] +
      exitValues[64 + exitOf(open2, a, b, c, d, e, f, g, h)] +
      exitValues[96 + exitOf(open3, a, b, c, d, e, f, g, h)] +
      exitValues[128 + exitOf(open4, a, b, c, d, e, f, g, h)] +
      exitValues[160 + exitOf(open5, a, b, c, d, e, f, g, h)] +
      exitValues[192 + exitOf(open6, a, b, c, d, e, f, g, h)] +
      exitValues[224 + exitOf(open7, a, b, c, d, e, f, g, h)];
  }
}

// oxfmt-ignore
function exitOf(
  open: Int32Array, a: number, b: number, c: number, d: number, e: number, f: number, g: number, h: number,
): number {
  return Math.clz32(open[a] & open[b] & open[c] & open[d] & open[e] & open[f] & open[g] & open[h]);
}
