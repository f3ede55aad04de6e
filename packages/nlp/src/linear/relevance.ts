// Scaling features by how much they say of the label, after Wang and Manning's naive Bayes features (2012).
import { FAMILIES, familyOf } from '../features/extract.js';
import type { SparseRows, Vocabulary } from '../features/vectoriser.js';
import type { Targets } from '../labels.js';

/** Imaginary texts with the overall mix of labels, which keep a rare feature from looking decisive. */
const PRIOR_TEXTS = 3;
/** What an uninformative feature keeps. */
const FLOOR = 0.02;

export interface Relevance {
  /** The root of the Kullback-Leibler divergence of the labels of a feature's texts from those of all. */
  readonly factors: Float32Array;
  /** Labelled texts that have the feature. */
  readonly counts: Float32Array;
}

export function relevanceOf(rows: SparseRows, { names, targets, labelled }: Targets): Relevance {
  const { width, starts, columns } = rows;
  const counts = new Float32Array(width);
  for (const row of labelled)
    for (let entry = starts[row]; entry < starts[row + 1]; entry++) counts[columns[entry]]++;
  const [divergences, own] = [new Float64Array(width), new Float32Array(width)];
  for (let k = 0; k < names.length; k++) {
    own.fill(0);
    let total = 0;
    for (const row of labelled) {
      const share = targets[row * names.length + k];
      if (share === 0) continue;
      total += share * (starts[row + 1] - starts[row]);
      for (let entry = starts[row]; entry < starts[row + 1]; entry++) own[columns[entry]] += share;
    }
    if (total === 0) continue;
    const overall = total / labelled.reduce((sum, row) => sum + starts[row + 1] - starts[row], 0);
    for (let column = 0; column < width; column++) {
      const share = (own[column] + PRIOR_TEXTS * overall) / (counts[column] + PRIOR_TEXTS);
      divergences[column] += share * Math.log(share / overall);
    }
  }
  return {
    factors: new Float32Array(divergences.map((divergence) => Math.sqrt(divergence + FLOOR))),
    counts,
  };
}

/** The rows that a vocabulary would give if its scales were multiplied by `factors`. */
export function rescaled(
  rows: SparseRows,
  { hashes, familyWeights }: Vocabulary,
  factors: Float32Array,
): SparseRows {
  const starts = new Int32Array(rows.starts.length);
  const [columns, values] = [new Int32Array(rows.columns.length), new Float32Array(rows.values.length)];
  const squares = new Float64Array(FAMILIES.length);
  let end = 0;
  for (let row = 0; row < starts.length - 1; row++) {
    squares.fill(0);
    for (let entry = rows.starts[row]; entry < rows.starts[row + 1]; entry++) {
      const column = rows.columns[entry];
      if (factors[column] === 0) continue;
      columns[end] = column;
      values[end] = rows.values[entry] * factors[column];
      squares[familyOf(hashes[column])] += values[end++] ** 2;
    }
    for (let entry = starts[row]; entry < end; entry++) {
      const family = familyOf(hashes[columns[entry]]);
      values[entry] *= familyWeights[family] / Math.sqrt(squares[family]);
    }
    starts[row + 1] = end;
  }
  return { width: rows.width, starts, columns, values };
}
