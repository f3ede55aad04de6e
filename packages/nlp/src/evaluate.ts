import { refuse } from '@kolmo/kernel/errors';
import { list, quote } from '@kolmo/kernel/messages';
import { mean } from '@kolmo/math/mean';
import { largestAt, rowAt } from './probabilities.js';
import type { Classifier } from './scores.js';
import { checkTexts } from './tokens.js';

/** The texts whose chosen label has a probability in one tenth of the range. */
export interface ReliabilityBin {
  readonly count: number;
  /** Their mean probability, and the share of them that is right. The two agree in a calibrated model. */
  readonly probability: number;
  readonly accuracy: number;
}

export interface LabelEvaluation {
  readonly label: string;
  readonly count: number;
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
}

export interface Evaluation {
  readonly count: number;
  readonly accuracy: number;
  /** Of the accuracy. */
  readonly standardError: number;
  /** Over the labels that occur or were chosen. */
  readonly macroF1: number;
  /** The accuracy of always choosing the most common label. */
  readonly majority: number;
  readonly logLoss: number;
  /** The mean distance between probability and accuracy over the bins, weighted by their counts. */
  readonly calibrationError: number;
  readonly reliability: readonly ReliabilityBin[];
  readonly byLabel: readonly LabelEvaluation[];
  /** A row for each true label, and a column for each chosen one. */
  readonly confusion: readonly (readonly number[])[];
}

const BINS = 10;
const LEAST_PROBABILITY = 1e-15;

const total = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

/** `truth` has each row's position in `names`. */
export function evaluationOf(
  names: readonly string[],
  probabilities: Float64Array,
  truth: readonly number[],
): Evaluation {
  const count = truth.length;
  const confusion = names.map(() => names.map(() => 0));
  const bins = Array.from({ length: BINS }, () => ({ count: 0, probability: 0, right: 0 }));
  let logLoss = 0;
  for (const [row, actual] of truth.entries()) {
    const own = rowAt(probabilities, row, names.length);
    const chosen = largestAt(own);
    confusion[actual][chosen]++;
    logLoss -= Math.log(Math.max(own[actual], LEAST_PROBABILITY)) / count;
    const bin = bins[Math.min(Math.floor(BINS * own[chosen]), BINS - 1)];
    bin.count++;
    bin.probability += own[chosen];
    bin.right += Number(chosen === actual);
  }
  const chosenCounts = names.map((_, k) => total(confusion.map((row) => row[k])));
  const byLabel = names.map((label, k) => {
    const [right, actual, chosen] = [confusion[k][k], total(confusion[k]), chosenCounts[k]];
    const [precision, recall, f1] = [right / chosen, right / actual, (2 * right) / (actual + chosen)];
    return { label, count: actual, precision: precision || 0, recall: recall || 0, f1: f1 || 0 };
  });
  const accuracy = total(bins.map((bin) => bin.right)) / count;
  return {
    count,
    accuracy,
    standardError: Math.sqrt((accuracy * (1 - accuracy)) / count),
    macroF1: mean(byLabel.filter((each, k) => each.count + chosenCounts[k] > 0).map((each) => each.f1)),
    majority: Math.max(...byLabel.map((each) => each.count)) / count,
    logLoss,
    calibrationError: total(bins.map((bin) => Math.abs(bin.probability - bin.right))) / count,
    reliability: bins
      .filter((bin) => bin.count > 0)
      .map((bin) => ({
        count: bin.count,
        probability: bin.probability / bin.count,
        accuracy: bin.right / bin.count,
      })),
    byLabel,
    confusion,
  };
}

/** How well a model labels texts that it was not trained on. */
export async function evaluate(
  model: Classifier,
  { texts, labels }: { readonly texts: readonly string[]; readonly labels: readonly (string | number)[] },
): Promise<Evaluation> {
  checkTexts(texts);
  if (texts.length === 0) refuse('texts', 'is empty');
  if (labels?.length !== texts.length)
    refuse('labels', `must have one entry for each of the ${texts.length} texts`);
  const truth = Array.from(labels, (label, row) => {
    const found = model.labels.indexOf(String(label));
    if (found >= 0) return found;
    return refuse(
      `labels[${row}]`,
      `is ${quote(label)}, but the model knows ${list(model.labels.map(quote), 20)}`,
    );
  });
  return evaluationOf(model.labels, (await model.scoreBatch(texts)).probabilities, truth);
}
