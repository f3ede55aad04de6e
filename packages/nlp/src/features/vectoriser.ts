import { type Token, tokenise } from '../tokens.js';
import { extract, FAMILIES, familyOf, type FeatureSink } from './extract.js';
import { HashIndex } from './hash.js';

/** Compressed sparse rows: row `i` has the entries from `starts[i]` up to `starts[i + 1]`. */
export interface SparseRows {
  readonly width: number;
  readonly starts: Int32Array;
  readonly columns: Int32Array;
  readonly values: Float32Array;
}

export interface Vocabulary {
  readonly hashes: Int32Array;
  /** Inverse document frequencies. */
  readonly scales: Float32Array;
  /** The length that each family has in a text's vector. */
  readonly familyWeights: readonly number[];
}

/** Turns a text into its TF-IDF vector, in arrays that the next text reuses. */
export class Vectoriser implements FeatureSink {
  readonly vocabulary: Vocabulary;
  readonly index = new HashIndex();
  /** The latest text's entries, of which there are `length`. */
  readonly columns: Int32Array;
  readonly values: Float32Array;
  length = 0;
  readonly #counts: Int32Array;
  readonly #factors = new Float64Array(FAMILIES.length);

  constructor(vocabulary: Vocabulary) {
    this.vocabulary = vocabulary;
    for (const hash of vocabulary.hashes) this.index.add(hash);
    this.columns = new Int32Array(this.index.size);
    this.values = new Float32Array(this.index.size);
    this.#counts = new Int32Array(this.index.size);
  }

  add(hash: number): void {
    const column = this.index.find(hash);
    if (column >= 0 && this.#counts[column]++ === 0) this.columns[this.length++] = column;
  }

  read(tokens: readonly Token[]): void {
    const { columns, values } = this;
    const { hashes, scales, familyWeights } = this.vocabulary;
    const [counts, factors] = [this.#counts, this.#factors.fill(0)];
    this.length = 0;
    extract(tokens, familyWeights, this);
    const { length } = this;
    for (let k = 0; k < length; k++) {
      const column = columns[k];
      const value = counts[column] === 1 ? scales[column] : (1 + Math.log(counts[column])) * scales[column];
      counts[column] = 0;
      values[k] = value;
      factors[familyOf(hashes[column])] += value * value;
    }
    for (let family = 0; family < factors.length; family++) {
      factors[family] = familyWeights[family] / Math.sqrt(factors[family]);
    }
    for (let k = 0; k < length; k++) values[k] *= factors[familyOf(hashes[columns[k]])];
  }

  rowsOf(texts: readonly string[]): SparseRows {
    const starts = new Int32Array(texts.length + 1);
    let [columns, values] = [new Int32Array(1024), new Float32Array(1024)];
    for (const [row, text] of texts.entries()) {
      this.read(tokenise(text));
      const end = (starts[row + 1] = starts[row] + this.length);
      if (end > columns.length) {
        const [oldColumns, oldValues] = [columns, values];
        [columns, values] = [new Int32Array(2 * end), new Float32Array(2 * end)];
        columns.set(oldColumns);
        values.set(oldValues);
      }
      columns.set(this.columns.subarray(0, this.length), starts[row]);
      values.set(this.values.subarray(0, this.length), starts[row]);
    }
    const end = starts[texts.length];
    return {
      width: this.index.size,
      starts,
      columns: columns.subarray(0, end),
      values: values.subarray(0, end),
    };
  }
}

/** The features that at least `minCount` texts have, with scikit-learn's smoothed inverse document frequency. */
export function vocabularyOf(
  texts: readonly string[],
  familyWeights: readonly number[],
  minCount: number,
): Vocabulary {
  const index = new HashIndex();
  const [counts, lastRows]: number[][] = [[], []];
  let row = 0;
  const sink: FeatureSink = {
    add(hash) {
      const feature = index.add(hash);
      if (lastRows[feature] === row) return;
      lastRows[feature] = row;
      counts[feature] = (counts[feature] ?? 0) + 1;
    },
  };
  for (; row < texts.length; row++) extract(tokenise(texts[row]), familyWeights, sink);
  const all = index.hashes();
  const kept = new Int32Array(all.length)
    .map((_, feature) => feature)
    .filter((feature) => counts[feature] >= minCount && familyWeights[familyOf(all[feature])] > 0);
  return {
    hashes: kept.map((feature) => all[feature]),
    scales: Float32Array.from(kept, (feature) => 1 + Math.log((1 + texts.length) / (1 + counts[feature]))),
    familyWeights,
  };
}
