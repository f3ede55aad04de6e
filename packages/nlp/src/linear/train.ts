import { InputError, refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { checkSettings, positiveNumber, wholeNumber } from '@kolmo/kernel/settings';
import type { Calibration } from '../calibrate.js';
import { evaluationOf } from '../evaluate.js';
import { type FeatureOptions, familyWeightsOf } from '../features/tfidf.js';
import { Vectoriser, type Vocabulary, vocabularyOf } from '../features/vectoriser.js';
import { foldsOf, type Label, likeliestOf, targetsOf } from '../labels.js';
import { type Classifier, scoreAt } from '../scores.js';
import { checkTexts } from '../tokens.js';
import { crossValidate, fitOn, FITS, type Fitted } from './fit.js';
import { TextModel, type TrainingDetails } from './model.js';
import { BIAS, type Neighbours } from './solve.js';

export interface TrainingData {
  readonly texts: readonly string[];
  readonly labels: readonly Label[];
  /** Pairs of texts whose scores should be alike, as from `neighboursOf`. They may have no labels. */
  readonly neighbours?: readonly Neighbours[];
}

export interface TrainOptions extends FeatureOptions, Pick<TrainingDetails, 'columns' | 'notice'> {
  /** The weight of the data against the penalty on the weights: scikit-learn's C. By default the folds choose it. */
  readonly fit?: number;
  /** Keeps only this many features, those that move the scores most, and fits again. */
  readonly maxFeatures?: number;
  readonly seed?: number | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((fraction: number) => void) | undefined;
}

const TRAINING_LIMITS = { characters: 2 ** 25, weights: 2 ** 27 } as const;

const SETTINGS = [
  'families',
  'minCount',
  'fit',
  'maxFeatures',
  'columns',
  'notice',
  'seed',
  'signal',
  'onProgress',
];
const FAMILY_WEIGHTS = { words: 1, characters: 0.8, pairs: 1, cues: 0.35 };
/** From this many on, features of one text alone are noise. */
const MANY_TEXTS = 1000;

/** Without the dropped features, and with the relevance and the calibration folded in. */
function compacted(
  vocabulary: Vocabulary,
  { factors, weights: all }: Fitted,
  { scale, shifts }: Calibration,
): { vocabulary: Vocabulary; weights: Float32Array } {
  const classes = shifts.length;
  const kept = new Int32Array(factors.length)
    .map((_, column) => column)
    .filter((column) => factors[column] > 0);
  const weights = new Float32Array((kept.length + 1) * classes).map((_, i) => {
    const [row, k] = [Math.floor(i / classes), i % classes];
    if (row < kept.length) return scale * all[kept[row] * classes + k];
    return scale * all[factors.length * classes + k] + shifts[k] / BIAS;
  });
  const hashes = kept.map((column) => vocabulary.hashes[column]);
  const scales = Float32Array.from(kept, (column) => vocabulary.scales[column] * factors[column]);
  return { vocabulary: { ...vocabulary, hashes, scales }, weights };
}

function checkNeighbours(neighbours: readonly Neighbours[], count: number): void {
  for (const [i, [first, second, weight]] of neighbours.entries()) {
    wholeNumber(`neighbours[${i}][0]`, first, 0, count - 1);
    wholeNumber(`neighbours[${i}][1]`, second, 0, count - 1);
    positiveNumber(`neighbours[${i}][2]`, weight);
  }
}

function checkSize(size: number, what: keyof typeof TRAINING_LIMITS, fix: string): void {
  if (size <= TRAINING_LIMITS[what]) return;
  throw new InputError(
    `Training would take ${size} ${what}, over the limit of ${TRAINING_LIMITS[what]}. ${fix}.`,
  );
}

/** Fits a classifier to all the texts. Its calibration and `validation` come from folds held out in turn. */
export async function trainClassifier(data: TrainingData, options: TrainOptions = {}): Promise<TextModel> {
  checkSettings('The data', data, ['texts', 'labels', 'neighbours']);
  checkSettings('trainClassifier', options, SETTINGS);
  const { texts, labels, neighbours = [] } = data;
  const { columns, notice, signal, onProgress } = options;
  checkTexts(texts);
  checkSize(
    texts.reduce((sum, text) => sum + text.length, 0),
    'characters',
    'Train on a sample',
  );
  checkNeighbours(neighbours, texts.length);
  const targets = targetsOf(labels, texts.length);
  const { names, labelled } = targets;
  const settings = {
    seed: wholeNumber('seed', options.seed ?? 1, 0, Number.MAX_SAFE_INTEGER),
    minCount: wholeNumber('minCount', options.minCount ?? (texts.length < MANY_TEXTS ? 1 : 2), 1, 2 ** 30),
    maxFeatures: wholeNumber('maxFeatures', options.maxFeatures ?? 2 ** 30, 1, 2 ** 30),
  };
  const fits = options.fit === undefined ? FITS : [positiveNumber('fit', options.fit)];
  const folds = foldsOf(texts, settings.seed);
  if (new Set(labelled.map((row) => folds[row])).size < 2) {
    refuse('texts', 'must differ in more than their numbers, tickers and links');
  }
  const vocabulary = vocabularyOf(
    texts,
    familyWeightsOf(options.families ?? FAMILY_WEIGHTS),
    settings.minCount,
  );
  checkSize(vocabulary.hashes.length * names.length, 'weights', 'Raise minCount');
  const task = {
    ...targets,
    ...settings,
    vocabulary,
    rows: new Vectoriser(vocabulary).rowsOf(texts),
    neighbours,
    signal,
  };

  let done = 0;
  // How many fits it takes is not known in advance.
  const heldOut = await crossValidate(task, folds, fits, () => onProgress?.(++done / (done + 3)));
  const fitted = await fitOn(task, heldOut.fit);
  onProgress?.(1);
  const longestText = labelled.reduce((longest, row) => Math.max(longest, texts[row].length), 0);
  return new TextModel({
    labels: names,
    ...compacted(vocabulary, fitted, heldOut.calibration),
    seed: settings.seed,
    validation: evaluationOf(names, heldOut.probabilities, likeliestOf(targets, heldOut.rows)),
    details: {
      texts: labelled.length,
      longestText,
      fit: heldOut.fit,
      converged: fitted.converged,
      columns,
      notice,
    },
  });
}

/** Trains a linear model on a teacher's probabilities. Its `validation` is agreement with the teacher, not accuracy. */
export async function distil(
  teacher: Classifier,
  texts: readonly string[],
  options: TrainOptions = {},
): Promise<TextModel> {
  if (typeof teacher?.scoreBatch !== 'function')
    refuse('teacher', `must be a classifier, got ${quote(teacher)}`);
  const scores = await teacher.scoreBatch(texts);
  const labels = texts.map((_, row) => scoreAt(teacher.labels, scores, row).probabilities);
  return trainClassifier({ texts, labels }, options);
}
