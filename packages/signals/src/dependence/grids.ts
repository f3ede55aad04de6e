// The best grid of each shape, as in the supplement of Reshef et al. (2011): one axis is cut into rows of equal
// counts, and dynamic programming places the cuts of the other.
import { gathered, runEnds, sortingOrder } from '../ranks.js';
import { entropy, runLengths } from './entropy.js';

export interface Axis {
  readonly order: Uint32Array;
  /** Where the runs of equal values end. No cut may fall inside one. */
  readonly ties: Uint32Array;
}

export function axisOf(values: Float64Array): Axis {
  const order = sortingOrder(values);
  return { order, ties: runEnds(gathered(values, order)) };
}

/** Joins runs into at most `parts` parts of nearly equal size. Runs and parts are given by their ends. */
function equalParts(runs: Uint32Array, parts: number): Uint32Array {
  const total = runs[runs.length - 1];
  const ends: number[] = [];
  let wanted = total / parts;
  for (let k = 1, start = 0; k < runs.length; k++) {
    if (Math.abs(runs[k] - start - wanted) < Math.abs(runs[k - 1] - start - wanted)) continue;
    start = runs[k - 1];
    ends.push(start);
    wanted = (total - start) / (parts - ends.length);
  }
  return Uint32Array.from([...ends, total]);
}

/** The ends of the clumps: neighbours along the axis that lie in one row, which a best grid never parts. */
function clumpsOf({ order, ties }: Axis, rowOf: Int32Array): Uint32Array {
  const ends = new Uint32Array(ties.length);
  const MIXED = -1;
  let count = 0;
  for (let k = 0, start = 0, previous = MIXED; k < ties.length; start = ties[k++]) {
    let row = rowOf[order[start]];
    for (let i = start + 1; i < ties[k]; i++) if (rowOf[order[i]] !== row) row = MIXED;
    if (row === MIXED || row !== previous) count++;
    ends[count - 1] = ties[k];
    previous = row;
  }
  return ends.subarray(0, count);
}

/** For each cut from the start of the axis to its end, how many points of each row lie before it. */
function countsBefore(order: Uint32Array, cuts: Uint32Array, rowOf: Int32Array, rows: number): Int32Array {
  const counts = new Int32Array((cuts.length + 1) * rows);
  for (let t = 1, i = 0; t <= cuts.length; t++) {
    counts.copyWithin(t * rows, (t - 1) * rows, t * rows);
    for (; i < cuts[t - 1]; i++) counts[t * rows + rowOf[order[i]]]++;
  }
  return counts;
}

/**
 * The least n H(row | column) with 1, 2, ... `most` columns. It is a sum of one cost for each column, and splitting
 * a column never raises it. So once a last column from s to t loses to ending at t with one column fewer, s can
 * never again be the best start, and is dropped. That leaves the answer exact and few starts to try.
 */
function leastCosts(counts: Int32Array, cuts: Uint32Array, most: number, logs: Float64Array): Float64Array {
  const width = cuts.length + 1;
  const rows = counts.length / width;
  const least = new Float64Array(most * width);
  const starts = new Int32Array(most * width);
  const startCounts = new Int32Array(most);
  // The cost of the column from each start to the current cut, worked out when a level first asks for it.
  const costs = new Float64Array(width);
  const costedAt = new Int32Array(width);
  const costOf = (s: number, t: number): number => {
    let cost = logs[cuts[t - 1] - (s > 0 ? cuts[s - 1] : 0)];
    for (let row = 0; row < rows; row++) cost -= logs[counts[t * rows + row] - counts[s * rows + row]];
    costedAt[s] = t;
    return (costs[s] = cost);
  };
  for (let t = 1; t < width; t++) {
    least[t] = costOf(0, t);
    for (let level = 1; level < most; level++) {
      const own = level * width;
      const fewer = own - width;
      const toBeat = least[fewer + t];
      let best = toBeat;
      let kept = own;
      for (let k = own, end = own + startCounts[level]; k < end; k++) {
        const s = starts[k];
        const cost = least[fewer + s] + (costedAt[s] === t ? costs[s] : costOf(s, t));
        if (cost >= toBeat) continue;
        starts[kept++] = s;
        if (cost < best) best = cost;
      }
      starts[kept] = t;
      startCounts[level] = kept + 1 - own;
      least[own + t] = best;
    }
  }
  return Float64Array.from({ length: most }, (_, level) => least[(level + 1) * width - 1]);
}

export interface Search {
  readonly rows: number;
  readonly mostColumns: number;
  /** Clumps are merged until there are at most this many places to cut. */
  readonly mostCuts: number;
}

/** The normalised mutual information of the best grids with 2, 3, ... columns. */
export function bestGrids(equal: Axis, free: Axis, search: Search, logs: Float64Array): Float64Array {
  const count = equal.order.length;
  const rowEnds = equalParts(equal.ties, search.rows);
  const rows = rowEnds.length;
  const scores = new Float64Array(search.mostColumns - 1);
  if (rows < 2) return scores;
  const rowOf = new Int32Array(count);
  for (let row = 0, i = 0; row < rows; row++) for (; i < rowEnds[row]; i++) rowOf[equal.order[i]] = row;

  const clumps = clumpsOf(free, rowOf);
  const cuts = clumps.length > search.mostCuts ? equalParts(clumps, search.mostCuts) : clumps;
  const costs = leastCosts(countsBefore(free.order, cuts, rowOf, rows), cuts, search.mostColumns, logs);
  const rowEntropy = entropy(runLengths(rowEnds), logs);
  return scores.map((_, k) => {
    const information = rowEntropy - costs[k + 1] / count;
    return Math.min(Math.max(information / Math.log(Math.min(k + 2, rows)), 0), 1);
  });
}
