import { binAt, type BinnedRows } from './bins.js';

/** The rows of a node: a run of (word, bits) pairs, which stand for the rows 32 * word + bit. */
export interface RowSet {
  readonly from: number;
  readonly to: number;
}

/** For each input, 17 bit sets of "the bin's high half is below k", then 16 of "its low half is at most k". */
const PLANES = 33;
const LOW_PLANES = 17;

// Here and in the loops below, `| 0` and `0 - bits` keep the engine to 32-bit integers with no overflow checks.
export const lowestBit = (bits: number): number => 31 ^ Math.clz32(bits & (0 - bits));
/** 1 or 0, without a branch. */
export const isNonzero = (bits: number): number => (bits | (0 - bits)) >>> 31;

/** Holds the rows of every leaf of one tree, and splits them 32 at a time. */
export class RowSets {
  readonly #planes: Int32Array[];
  readonly #words: number;
  /** A set has room for a pair for each of its rows, so its children fit in its place. Scratch follows. */
  readonly pairs: Int32Array;
  readonly #scratch: number;

  constructor(rows: BinnedRows) {
    this.#words = Math.ceil(rows.count / 32);
    this.#planes = Array.from({ length: rows.inputs }, (_, input) => planesOf(rows, input, this.#words));
    this.#scratch = 2 * rows.count;
    this.pairs = new Int32Array(this.#scratch + 2 * this.#words);
  }

  /** Forgets all earlier sets. */
  root(bits: Int32Array): RowSet {
    let to = 0;
    for (let word = 0; word < bits.length; word++) {
      if (bits[word] === 0) continue;
      this.pairs[to++] = word;
      this.pairs[to++] = bits[word];
    }
    return { from: 0, to };
  }

  /** Replaces a set by its `leftCount` rows that pass the test, and the rest. */
  split({ from, to }: RowSet, test: number, leftCount: number): [left: RowSet, right: RowSet] {
    const pairs = this.pairs;
    const planes = this.#planes[test >> 8];
    const words = this.#words;
    const below = (((test >> 4) & 15) * words) | 0;
    const within = (below + words) | 0;
    const low = ((LOW_PLANES + (test & 15)) * words) | 0;
    let left = from | 0;
    let right = this.#scratch | 0;
    for (let at = left; at < to; at = (at + 2) | 0) {
      const word = pairs[at];
      const bits = pairs[at | 1];
      const leftBits =
        bits & (planes[(below + word) | 0] | (planes[(within + word) | 0] & planes[(low + word) | 0]));
      const rightBits = bits ^ leftBits;
      // Both are written, and an empty one is then overwritten.
      pairs[left] = word;
      pairs[left | 1] = leftBits;
      left = (left + 2 * isNonzero(leftBits)) | 0;
      pairs[right] = word;
      pairs[right | 1] = rightBits;
      right = (right + 2 * isNonzero(rightBits)) | 0;
    }
    const middle = from + 2 * leftCount;
    pairs.copyWithin(middle, this.#scratch, right);
    return [
      { from, to: left },
      { from: middle, to: middle + right - this.#scratch },
    ];
  }

  /** Takes `step` off the targets of a set's rows. */
  lower({ from, to }: RowSet, targets: Float64Array, step: number): void {
    const { pairs } = this;
    for (let at = from; at < to; at += 2) {
      const first = pairs[at] << 5;
      let bits = pairs[at + 1];
      if (bits !== -1) {
        for (; bits !== 0; bits &= (bits - 1) | 0) targets[first | lowestBit(bits)] -= step;
        continue;
      }
      for (let row = first; row < first + 32; row += 4) {
        targets[row] -= step;
        targets[row | 1] -= step;
        targets[row | 2] -= step;
        targets[row | 3] -= step;
      }
    }
  }

  /** Writes a set's rows to `out`, and returns how many they are. */
  list({ from, to }: RowSet, out: Int32Array): number {
    const pairs = this.pairs;
    let count = 0;
    for (let at = from; at < to; at += 2) {
      const first = pairs[at] << 5;
      for (let bits = pairs[at + 1]; bits !== 0; bits &= (bits - 1) | 0)
        out[count++] = first | lowestBit(bits);
    }
    return count;
  }
}

function planesOf(rows: BinnedRows, input: number, words: number): Int32Array {
  const planes = new Int32Array(PLANES * words);
  for (let row = 0; row < rows.count; row++) {
    const bin = binAt(rows, row, input);
    planes[((bin >> 4) + 1) * words + (row >> 5)] |= 1 << row;
    planes[(LOW_PLANES + (bin & 15)) * words + (row >> 5)] |= 1 << row;
  }
  for (let plane = 1; plane < PLANES; plane++) {
    if (plane === LOW_PLANES) continue;
    for (let at = plane * words; at < (plane + 1) * words; at++) planes[at] |= planes[at - words];
  }
  return planes;
}
