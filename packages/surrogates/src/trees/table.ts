import { mean } from '@kolmo/math/mean';
import { InputError } from '@kolmo/kernel/errors';
import { largestSize } from '../statistics.js';
import { binAt, binRows, SLOTS, type BinnedRows } from './bins.js';

/** Training data as trees see it. Its rows are not in the caller's order. */
export interface BinnedTable {
  readonly rows: BinnedRows;
  readonly edges: Float64Array;
  /** The labels' mean. */
  readonly offset: number;
  /** The labels less `offset`. */
  readonly targets: Float64Array;
}

/** Quantiles of a longer column come from this many of its rows. */
const QUANTILE_ROWS = 32_768;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;
const CURVE_BITS = 15;

export function binTable(columns: readonly Float64Array[], labels: Float64Array, bins: number): BinnedTable {
  const edges = new Float64Array(SLOTS * columns.length).fill(Infinity);
  const edgeCounts = columns.map((column, input) => {
    const own = quantileEdges(thinned(column).toSorted(), bins);
    edges.set(own, SLOTS * input);
    return own.length;
  });
  const given = binRows(columns, edges);
  const places = alongCurve(given, edgeCounts);
  const groups = given.groups.map((words) => {
    const moved = new Int32Array(words.length);
    for (let i = 0; i < words.length; i++) moved[2 * places[i >> 1] + (i & 1)] = words[i];
    return moved;
  });
  const offset = mean(labels);
  const targets = new Float64Array(labels.length);
  for (let row = 0; row < labels.length; row++) targets[places[row]] = labels[row] - offset;
  const spread = largestSize(targets);
  // Gains are squares of sums, which would overflow or vanish.
  if (!(spread <= 1e100) || (spread > 0 && spread < 1e-100)) {
    throw new InputError(`values must spread over 1e-100 to 1e100, got ${spread}. Rescale them.`, {
      field: 'values',
    });
  }
  return { rows: { ...given, groups }, edges, offset, targets };
}

/** An irrational stride cannot fall into step with a grid. */
function thinned(column: Float64Array): Float64Array {
  if (column.length <= QUANTILE_ROWS) return column;
  return new Float64Array(QUANTILE_ROWS).map(
    (_, i) => column[Math.floor(((i * GOLDEN_RATIO) % 1) * column.length)],
  );
}

/** Edges halfway between neighbours, with about equal counts between them. Few values get a bin each. */
function quantileEdges(sorted: Float64Array, bins: number): number[] {
  const edges: number[] = [];
  let gapsLeft = 0;
  for (let i = 1; i < sorted.length; i++) if (sorted[i - 1] < sorted[i]) gapsLeft++;
  for (let i = 1, start = 0; i < sorted.length && edges.length < bins - 1; i++) {
    const below = sorted[i - 1];
    if (below === sorted[i]) continue;
    const binsLeft = bins - edges.length;
    const share = (sorted.length - start) / binsLeft;
    // A value that fills a bin by itself, such as a zero, shares it with nothing.
    const isNextCommon = sorted[Math.min(i + Math.ceil(share), sorted.length - 1)] === sorted[i];
    if (i - start + 0.5 >= share || gapsLeft < binsLeft || (isNextCommon && i + share < sorted.length)) {
      const middle = below / 2 + sorted[i] / 2;
      edges.push(middle < sorted[i] ? middle : below);
      start = i;
    }
    gapsLeft--;
  }
  return edges;
}

/** Each row's place on a Z-order curve. Neighbours then share leaves, so a leaf fills few words of a bit set. */
function alongCurve(rows: BinnedRows, edgeCounts: readonly number[]): Int32Array {
  const keys = new Int32Array(rows.count);
  const stride = Math.min(rows.inputs, CURVE_BITS);
  for (let input = 0; input < stride; input++) {
    const spread = new Int32Array(SLOTS).map((_, bin) => {
      const level = Math.floor((bin * SLOTS) / (edgeCounts[input] + 1));
      let key = 0;
      for (let bit = 7, at = CURVE_BITS - 1 - input; bit >= 0 && at >= 0; bit--, at -= stride) {
        key |= ((level >> bit) & 1) << at;
      }
      return key;
    });
    for (let row = 0; row < keys.length; row++) keys[row] |= spread[binAt(rows, row, input)];
  }
  const next = new Int32Array(2 ** CURVE_BITS + 1);
  for (let row = 0; row < keys.length; row++) next[keys[row] + 1]++;
  for (let key = 1; key < next.length; key++) next[key] += next[key - 1];
  return keys.map((key) => next[key]++);
}
