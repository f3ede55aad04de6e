import { binAt, SLOTS, type BinnedRows } from './bins.js';
import type { Histogram } from './histogram.js';
import { lowestBit } from './row-sets.js';

/** A node's totals, and the best way found so far to split it. */
export interface Search {
  readonly count: number;
  sum: number;
  /** The fall in the sum of squared errors. A split must beat the value that this starts with. */
  gain: number;
  /** -1 until a split is found. */
  test: number;
  leftCount: number;
  leftSum: number;
}

// Scratch for `searchRows`: a histogram of one input, its bins in use, and those bins alone.
const cells = /* @__PURE__ */ new Float64Array(2 * SLOTS);
const occupied = /* @__PURE__ */ new Int32Array(SLOTS / 32);
const compactCells = /* @__PURE__ */ new Float64Array(2 * SLOTS);
const compactBins = /* @__PURE__ */ new Int32Array(SLOTS);

export function searchHistogram(search: Search, input: number, histogram: Histogram, minRows: number): void {
  const last = scan(search, histogram, input * SLOTS, (input + 1) * SLOTS, minRows);
  if (last < 0) return;
  let next = last + 1;
  while (histogram[2 * next + 1] === 0) next++;
  search.test = across(last, next);
}

/** The same search for a node with so few rows that most bins are empty. */
export function searchRows(
  search: Search,
  input: number,
  rows: BinnedRows,
  list: Int32Array,
  targets: Float64Array,
  minRows: number,
): void {
  for (let i = 0; i < search.count; i++) {
    const bin = binAt(rows, list[i], input);
    cells[2 * bin] += targets[list[i]];
    cells[2 * bin + 1]++;
    occupied[bin >> 5] |= 1 << bin;
  }
  let used = 0;
  for (let word = 0; word < occupied.length; word++) {
    for (let bits = occupied[word]; bits !== 0; bits &= (bits - 1) | 0) {
      const bin = 32 * word + lowestBit(bits);
      compactCells[2 * used] = cells[2 * bin];
      compactCells[2 * used + 1] = cells[2 * bin + 1];
      compactBins[used++] = bin;
      cells[2 * bin] = cells[2 * bin + 1] = 0;
    }
    occupied[word] = 0;
  }
  const last = scan(search, compactCells, 0, used, minRows);
  if (last >= 0) search.test = input * SLOTS + across(compactBins[last], compactBins[last + 1]);
}

/** Any edge between two occupied bins splits the rows alike. The middle one is the best guess for new rows. */
const across = (last: number, next: number): number => (last + next - 1) >> 1;

/** Returns the last cell on the left of a split that improves the search, or -1. */
function scan(search: Search, histogram: Histogram, from: number, to: number, minRows: number): number {
  const { count } = search;
  const mean = search.sum / count;
  const most = count - minRows;
  let best = search.gain / count;
  let last = -1;
  let bestCount = 0;
  let bestSum = 0;
  let leftCount = 0;
  let leftSum = 0;
  for (let cell = from; cell < to; cell++) {
    const rows = histogram[(cell << 1) | 1];
    if (rows === 0) continue;
    leftCount += rows;
    leftSum += histogram[cell << 1];
    if (leftCount > most) break;
    // The gain is count * excess^2 / (leftCount * rightCount).
    const excess = leftSum - mean * leftCount;
    const weight = leftCount * (count - leftCount);
    if (excess * excess > best * weight && leftCount >= minRows) {
      best = (excess * excess) / weight;
      last = cell;
      bestCount = leftCount;
      bestSum = leftSum;
    }
  }
  if (last < 0) return last;
  search.gain = best * count;
  search.leftCount = bestCount | 0;
  search.leftSum = bestSum;
  return last;
}
