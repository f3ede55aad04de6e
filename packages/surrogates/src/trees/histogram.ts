import { GROUP, SLOTS, type BinnedRows } from './bins.js';
import { lowestBit, type RowSet } from './row-sets.js';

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
  let at = from;
  for (let count = 0; at < to && count <= CHUNK - 32; at += 2) {
    const first = pairs[at] << 5;
    for (let bits = pairs[at + 1]; bits !== 0; bits &= (bits - 1) | 0, count = (count + 1) | 0) {
      const row = first | lowestBit(bits);
      const value = targets[row] + unit;
      const low = words[row << 1];
      const high = words[(row << 1) | 1];
      packed[low & 255] += value;
      if (width === 1) continue;
      packed[256 + ((low >> 8) & 255)] += value;
      if (width === 2) continue;
      packed[512 + ((low >> 16) & 255)] += value;
      if (width === 3) continue;
      packed[768 + (low >>> 24)] += value;
      if (width === 4) continue;
      packed[1024 + (high & 255)] += value;
      if (width === 5) continue;
      packed[1280 + ((high >> 8) & 255)] += value;
      if (width === 6) continue;
      packed[1536 + ((high >> 16) & 255)] += value;
      if (width === 7) continue;
      packed[1792 + (high >>> 24)] += value;
    }
  }
  return at;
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
