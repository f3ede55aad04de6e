import { largestAt, rowAt } from './probabilities.js';

export interface Score {
  /** The most probable label. */
  readonly label: string;
  readonly probability: number;
  readonly probabilities: Readonly<Record<string, number>>;
  /** P(positive) - P(negative), if the labels have those names, or "bullish" and "bearish". */
  readonly sentiment?: number;
}

export interface Scores {
  /** Of each text. */
  readonly labels: readonly string[];
  /** Text by text, in the order of the model's `labels`. */
  readonly probabilities: Float64Array;
  readonly sentiment?: Float64Array;
}

/** Whatever gives texts probabilities: a linear model, a head on an encoder, a transformer, or your own. */
export interface Classifier {
  readonly labels: readonly string[];
  scoreBatch(texts: readonly string[]): Scores | Promise<Scores>;
}

export function scoresFrom(names: readonly string[], probabilities: Float64Array): Scores {
  const classes = names.length;
  const labels = Array.from(
    { length: probabilities.length / classes },
    (_, row) => names[largestAt(rowAt(probabilities, row, classes))],
  );
  const positive = names.findIndex((name) => /^(?:positive|bullish)$/i.test(name));
  const negative = names.findIndex((name) => /^(?:negative|bearish)$/i.test(name));
  if (positive < 0 || negative < 0) return { labels, probabilities };
  const sentiment = new Float64Array(labels.length).map(
    (_, row) => probabilities[row * classes + positive] - probabilities[row * classes + negative],
  );
  return { labels, probabilities, sentiment };
}

/** One text's part of a batch. */
export function scoreAt(names: readonly string[], scores: Scores, row: number): Score {
  const own = rowAt(scores.probabilities, row, names.length);
  return {
    label: scores.labels[row],
    probability: own[largestAt(own)],
    probabilities: Object.fromEntries(names.map((name, k) => [name, own[k]])),
    ...(scores.sentiment && { sentiment: scores.sentiment[row] }),
  };
}

/** The labels of at least that probability, the most probable first. */
export function tagsOf({ probabilities }: Score, least = 0.2): string[] {
  return Object.keys(probabilities)
    .filter((label) => probabilities[label] >= least)
    .sort((a, b) => probabilities[b] - probabilities[a]);
}
