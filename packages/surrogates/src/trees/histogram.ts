import { GROUP, SLOTS, type BinnedRows } from './bins.js';
import { isNonzero, lowestBit, type RowSet } from './row-sets.js';

/** For each input and bin, the sum of the targets and then the count of rows. */
export type Histogram = Float64Array;

/**
 * Adding a large `unit` to each target makes one addition keep both the count and the sum. Taking them apart
 * after this many rows keeps a bin's mean good to `RESOLUTION` times the largest target.
 */
const CHUNK = 8192;
export const RESOLUTION = 1e-7;

// Scratch, all zeros between calls. V8 reads an array that has its own constant name much faster than any other.
const packed = /* @__PURE__ */ new Float64Array(GROUP * SLOTS);

/** Builds the histograms of sets of one table's rows. */
export class HistogramBuilder {
  /** No target may exceed this in size. */
  bound = 0;

  constructor(
    private readonly rows: BinnedRows,
    private readonly pairs: Int32Array,
    private readonly targets: Float64Array,
  ) {}

  /** Adds a set's rows to `histogram`, and takes them out of `whole`. */
  add({ from, to }: RowSet, histogram: Histogram, whole?: Histogram): void {
    const { groups, inputs } = this.rows;
    const unit = 2 ** Math.ceil(Math.log2(2.01 * Math.min(16 * (to - from), CHUNK) * (this.bound || 1)));
    for (let next = from; next < to;) {
      const start = next;
      for (let group = 0; group < groups.length; group++) {
        const width = Math.min(GROUP, inputs - group * GROUP);
        next = pack(groups[group], width, this.pairs, start, to, this.targets, unit);
        unpack(histogram, whole, 2 * SLOTS * GROUP * group, width, unit);
      }
    }
  }
}

/** Adds up to `CHUNK` rows to the scratch, and returns the pair that it stopped at. */
function pack(
  words: Int32Array,
  width: number,
  pairs: Int32Array,
  from: number,
  to: number,
  targets: Float64Array,
  unit: number,
): number {
  const lanes = width | 0;
  let at = from | 0;
  for (let count = 0; at < to && count <= CHUNK - 32; at += 2) {
    const first = pairs[at] << 5;
    // Two rows a step share the engine's checks, which cost more than the additions. An odd row pairs with a zero.
    for (let bits = pairs[at + 1]; bits !== 0; count = (count + 2) | 0) {
      const rest = bits & (bits - 1);
      const a = first | lowestBit(bits);
      const b = first | (31 ^ Math.clz32((rest & (0 - rest)) | (bits ^ rest)));
      const valueA = targets[a] + unit;
      const valueB = (targets[b] + unit) * isNonzero(rest);
      bits = rest & (rest - 1);
      let wordA = words[a << 1];
      let wordB = words[b << 1];
      addPair(0, wordA, valueA, wordB, valueB);
      if (lanes === 1) continue;
      addPair(256, wordA >> 8, valueA, wordB >> 8, valueB);
      if (lanes === 2) continue;
      addPair(512, wordA >> 16, valueA, wordB >> 16, valueB);
      if (lanes === 3) continue;
      addPair(768, wordA >> 24, valueA, wordB >> 24, valueB);
      if (lanes === 4) continue;
      wordA = words[(a << 1) | 1];
      wordB = words[(b << 1) | 1];
      addPair(1024, wordA, valueA, wordB, valueB);
      if (lanes === 5) continue;
      addPair(1280, wordA >> 8, valueA, wordB >> 8, valueB);
      if (lanes === 6) continue;
      addPair(1536, wordA >> 16, valueA, wordB >> 16, valueB);
      if (lanes === 7) continue;
      addPair(1792, wordA >> 24, valueA, wordB >> 24, valueB);
    }
  }
  return at;
}

function addPair(lane: number, binA: number, valueA: number, binB: number, valueB: number): void {
  packed[lane + (binA & 255)] += valueA;
  packed[lane + (binB & 255)] += valueB;
}

function unpack(
  histogram: Histogram,
  whole: Histogram | undefined,
  start: number,
  width: number,
  unit: number,
): void {
  const perUnit = 1 / unit;
  const slots = (width * SLOTS) | 0;
  for (let slot = 0; slot < slots; slot++) {
    const both = packed[slot];
    if (both === 0) continue;
    packed[slot] = 0;
    const count = Math.floor(both * perUnit + 0.5);
    const sum = both - count * unit;
    const at = (start + (slot << 1)) | 0;
    histogram[at] += sum;
    histogram[at | 1] += count;
    if (whole === undefined) continue;
    whole[at] -= sum;
    whole[at | 1] -= count;
  }
}

/** Brings `whole` up to date after the targets of the rows in `part` have all fallen by `step`. */
export function lower(whole: Histogram, part: Histogram, step: number): void {
  const length = whole.length | 0;
  for (let at = 0; at < length; at += 8) {
    whole[at] -= step * part[at | 1];
    whole[at | 2] -= step * part[at | 3];
    whole[at | 4] -= step * part[at | 5];
    whole[at | 6] -= step * part[at | 7];
  }
}
