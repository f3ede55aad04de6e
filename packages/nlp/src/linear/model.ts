import { writeFileAtomic } from '@kolmo/io/files';
import { oneOf } from '@kolmo/kernel/settings';
import type { Evaluation } from '../evaluate.js';
import { extract } from '../features/extract.js';
import { Vectoriser, type Vocabulary } from '../features/vectoriser.js';
import { rowAt, softmax } from '../probabilities.js';
import { type Classifier, type Score, scoreAt, type Scores, scoresFrom } from '../scores.js';
import { checkTexts, tokenise } from '../tokens.js';
import { bytesOf } from './file.js';
import { BIAS, scoresOf } from './solve.js';

export interface TrainingDetails {
  /** Labelled texts. */
  readonly texts: number;
  /** The characters of the longest. Much longer texts are better scored in chunks. */
  readonly longestText: number;
  /** The setting of that name, as given or chosen. */
  readonly fit: number;
  readonly converged: boolean;
  /** Where a table had its texts and labels. */
  readonly columns?: { readonly text: string; readonly label?: string | undefined };
  /** Credit and licence of the training data. */
  readonly notice?: string;
}

export interface TextModelState {
  readonly labels: readonly string[];
  readonly vocabulary: Vocabulary;
  /** A row for each feature and then one of biases. They give calibrated scores. */
  readonly weights: Float32Array;
  readonly seed: number;
  readonly validation: Evaluation;
  readonly details: TrainingDetails;
}

export interface Explanation {
  readonly label: string;
  /** What it is weighed against: the most probable other label. */
  readonly against: string;
  /** The log odds of the two labels are `baseline` plus the words' weights. */
  readonly baseline: number;
  /** In the text's order. A feature of two words gives half to each. */
  readonly words: readonly { readonly text: string; readonly weight: number }[];
}

/** A linear classifier on hashed TF-IDF features. A text's score depends on that text alone. */
export class TextModel implements Classifier {
  readonly labels: readonly string[];
  /** On texts that were held out in turn. */
  readonly validation: Evaluation;
  readonly details: TrainingDetails;
  readonly features: number;
  readonly #state: TextModelState;
  readonly #vectoriser: Vectoriser;

  constructor(state: TextModelState) {
    ({ labels: this.labels, validation: this.validation, details: this.details } = state);
    this.features = state.vocabulary.hashes.length;
    this.#state = state;
    this.#vectoriser = new Vectoriser(state.vocabulary);
  }

  score(text: string): Score {
    return scoreAt(this.labels, this.scoreBatch([text]), 0);
  }

  scoreBatch(texts: readonly string[]): Scores {
    checkTexts(texts);
    const [vectoriser, classes] = [this.#vectoriser, this.labels.length];
    const probabilities = new Float64Array(texts.length * classes);
    for (let row = 0; row < texts.length; row++) {
      vectoriser.read(tokenise(texts[row]));
      softmax(
        scoresOf(this.#state.weights, vectoriser, 0, vectoriser.length, rowAt(probabilities, row, classes)),
      );
    }
    return scoresFrom(this.labels, probabilities);
  }

  /** Shares out the evidence for a label, by default the chosen one, among the text's words. */
  explain(text: string, label?: string): Explanation {
    const { labels, weights, vocabulary } = this.#state;
    const { probabilities, label: chosen } = this.score(text);
    const own = labels.indexOf(oneOf('label', label ?? chosen, labels));
    const [against] = labels.toSpliced(own, 1).sort((a, b) => probabilities[b] - probabilities[a]);
    const rival = labels.indexOf(against);
    const margin = (column: number): number =>
      weights[column * labels.length + own] - weights[column * labels.length + rival];

    // Scoring left the text's vector in the vectoriser.
    const { index, columns, values, length } = this.#vectoriser;
    const tokens = tokenise(text);
    const sources = new Map(Array.from(columns.subarray(0, length), (column) => [column, [] as number[]]));
    extract(tokens, vocabulary.familyWeights, {
      add: (hash, first, second) => void sources.get(index.find(hash))?.push(first, second),
    });
    const words = tokens.map((token) => ({ text: token.text, weight: 0 }));
    for (let k = 0; k < length; k++) {
      const positions = sources.get(columns[k])!;
      for (const position of positions)
        words[position].weight += (values[k] * margin(columns[k])) / positions.length;
    }
    return { label: labels[own], against, baseline: BIAS * margin(this.features), words };
  }

  /** `compact` rounds each weight to a byte, which moves probabilities by about 0.001. */
  toBytes({ compact = false }: { readonly compact?: boolean } = {}): Uint8Array<ArrayBuffer> {
    return bytesOf(this.#state, compact);
  }

  save(path: string): Promise<void> {
    return writeFileAtomic(path, this.toBytes());
  }
}
