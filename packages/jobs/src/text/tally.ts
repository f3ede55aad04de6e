import type { TextModel } from '@kolmo/nlp';
import { type ScoredPiece, type ScoredRow, wordsBehind } from './score.js';

export interface Example extends ScoredRow {
  readonly text: string;
}

export interface TextScoresResult {
  readonly column: string;
  readonly scored: number;
  /** Of the scored rows, how many were long enough to be scored in chunks. */
  readonly inChunks: number;
  readonly labels: readonly string[];
  /** Scores by label, and rows without a score by reason. */
  readonly counts: Readonly<Record<string, number>>;
  readonly unscored: Readonly<Record<string, number>>;
  readonly meanSentiment?: number;
  /** The first scores. */
  readonly examples: readonly Example[];
  readonly notes: readonly string[];
}

const MOST_EXAMPLES = 200;
const MOST_NOTES = 10;

const countOne = (counts: Map<string, number>, key: string): void =>
  void counts.set(key, (counts.get(key) ?? 0) + 1);

/** Sums up the pieces of a file as they pass, in memory that does not grow. */
export class ScoreTally {
  readonly #model: TextModel;
  readonly #counts: Map<string, number>;
  readonly #unscored = new Map<string, number>();
  readonly #examples: Example[] = [];
  readonly #notes: string[] = [];
  readonly #totals = { column: '', scored: 0, inChunks: 0 };
  #sentiment = 0;

  constructor(model: TextModel) {
    this.#model = model;
    this.#counts = new Map(model.labels.map((label) => [label, 0]));
  }

  add({ table, column, scores, texts }: ScoredPiece): void {
    this.#totals.column = column.name;
    this.#notes.push(...table.notes.slice(0, MOST_NOTES - this.#notes.length));
    for (const [i, score] of scores.entries()) {
      if ('reason' in score) {
        countOne(this.#unscored, score.reason);
        continue;
      }
      countOne(this.#counts, score.label);
      this.#totals.scored++;
      this.#totals.inChunks += Number(score.chunks !== undefined);
      this.#sentiment += score.sentiment ?? NaN;
      if (this.#examples.length === MOST_EXAMPLES) continue;
      this.#examples.push({
        ...score,
        text: texts[i],
        words: wordsBehind(this.#model, texts[i], score.label),
      });
    }
  }

  get result(): TextScoresResult {
    const meanSentiment = this.#sentiment / this.#totals.scored;
    return {
      ...this.#totals,
      labels: this.#model.labels,
      counts: Object.fromEntries(this.#counts),
      unscored: Object.fromEntries(this.#unscored),
      ...(Number.isFinite(meanSentiment) && { meanSentiment }),
      examples: this.#examples,
      notes: this.#notes,
    };
  }
}
