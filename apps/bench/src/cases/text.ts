import { evaluate, loadDefaultModel, trainClassifier, type TrainOptions } from '@kolmo/nlp';
import { type Case, PLAIN, PLAIN_RUNTIME as runtime, trial } from '../case.js';
import { phraseBank, sentfin, type Split, tweetSentiment, tweetTopics } from '../text/sets.js';

/** The answer is the accuracy on the test rows, with the default settings. */
const accuracyOn = (name: string, load: () => Promise<Split>): Case => ({
  summary: `Train a text classifier on ${name}, and test it`,
  sizes: {},
  ...PLAIN,
  async prepare() {
    const { training, test } = await load();
    return trial(
      async () => evaluate(await trainClassifier(training), test),
      ({ accuracy, standardError, macroF1, calibrationError, count }) => ({
        value: accuracy,
        standardError,
        macroF1,
        calibrationError,
        count,
        runtime,
      }),
    );
  },
});

/** The answer is the accuracy, as a check that both sides score with a trained model. */
const scoring = (peerCase: string, options?: TrainOptions): Case<'size'> => ({
  summary: `Score the test tweets over and over, with a model of ${options ? 'words alone' : 'all features'} trained on the others`,
  sizes: { size: 50_000 },
  ...PLAIN,
  peerCase,
  async prepare({ size }) {
    const { training, test } = await tweetSentiment();
    const model = await trainClassifier(training, options);
    const texts = Array.from({ length: size }, (_, row) => test.texts[row % test.texts.length]);
    return trial(
      async () => model.scoreBatch(texts).labels,
      (labels) => ({
        value: labels.filter((label, row) => label === test.labels[row % test.labels.length]).length / size,
        runtime,
      }),
    );
  },
});

/** Each text is a new string, as from a file. */
const streaming: Case<'size'> = {
  summary: 'Score a stream of made-up headlines with the default model, and keep only their mean',
  sizes: { size: 1_000_000 },
  ...PLAIN,
  async prepare({ size }) {
    const model = await loadDefaultModel('sentiment');
    const headline = (row: number): string =>
      `Firm ${row.toString(36)} says profit ${row % 2 ? 'rose' : 'fell'} ${row % 97}% last year`;
    return trial(
      async () => {
        let total = 0;
        for (let row = 0; row < size; row++) total += model.score(headline(row)).sentiment!;
        return total / size;
      },
      (value) => ({ value, runtime }),
    );
  },
};

export const textCases: Record<string, Case> = {
  'text-tweet-sentiment': accuracyOn('tweet sentiment', tweetSentiment),
  'text-tweet-topics': accuracyOn('tweet topics', tweetTopics),
  'text-sentfin': accuracyOn('SEntFiN', sentfin),
  'text-phrasebank': accuracyOn('PhraseBank 50', phraseBank),
  'text-score': scoring('text-score'),
  'text-score-words': scoring('text-score-words', { families: { words: 1 } }),
  'text-stream': streaming,
};
