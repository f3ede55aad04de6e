import type { TextScoresResult } from '../text/tally.js';
import type { TextEvaluationResult, TextTrainResult } from '../text/train.js';
import { count, counted, percent, sentence } from './format.js';
import { type Facts, grid, type Grid, notesSection, type Section, warningSection } from './section.js';

const fixed = (value: number): string => value.toFixed(3);

export function textMeasures(result: TextEvaluationResult): Facts['facts'] {
  return [
    [
      'Accuracy',
      `${fixed(result.accuracy)} ± ${fixed(result.standardError)}`,
      `${fixed(result.majority)} for always the most common label`,
    ],
    ['Macro F1', fixed(result.macroF1), 'the mean over the labels'],
    ['Calibration error', fixed(result.calibrationError), 'between stated probability and accuracy'],
  ];
}

export function textWarnings(result: TextEvaluationResult | TextTrainResult): Section[] {
  const warnings = [];
  if (result.accuracy - result.majority <= 2 * result.standardError) {
    warnings.push('The model is not clearly better than always choosing the most common label.');
  }
  if ('converged' in result && !result.converged) warnings.push('The fit stopped before it converged.');
  return warningSection(warnings);
}

export const textMeasuresTitle = (result: TextEvaluationResult | TextTrainResult): string =>
  'trainedOn' in result
    ? `Trained on ${counted(result.trainedOn, 'text')}, and measured on ${count(result.count)} held out in turn`
    : `Measured on ${counted(result.count, 'text')}`;

export const labelGrid = ({ byLabel }: TextEvaluationResult): Grid => ({
  title: 'Labels',
  header: ['Label', 'Texts', 'Precision', 'Recall', 'F1'],
  textColumns: [0],
  rows: byLabel.map((each) => [
    each.label,
    count(each.count),
    ...[each.precision, each.recall, each.f1].map(fixed),
  ]),
});

export function describeTextEvaluation(result: TextEvaluationResult | TextTrainResult): Section[] {
  return [
    { title: textMeasuresTitle(result), facts: textMeasures(result) },
    labelGrid(result),
    ...textWarnings(result),
    ...notesSection(result.notes),
  ];
}

const shortened = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text;

/** Shows at most `most` scores, and of each text at most `characters`. */
export function describeTextScores(result: TextScoresResult, most = 20, characters = 60): Section[] {
  const { scored, meanSentiment, inChunks } = result;
  const examples = result.examples.slice(0, most);
  const facts: Facts['facts'] = [
    ...result.labels.map(
      (label) => [label, count(result.counts[label]), percent(result.counts[label] / (scored || 1))] as const,
    ),
    ...(meanSentiment === undefined
      ? []
      : [['Mean sentiment', fixed(meanSentiment), 'P(positive) - P(negative)'] as const]),
  ];
  const rows = examples.map(({ line, entity = '', label, probability, sentiment, words = [], text }) => [
    String(line),
    entity,
    label,
    fixed(probability),
    sentiment === undefined ? '' : fixed(sentiment),
    shortened(words.join(' '), characters / 2),
    shortened(text, characters),
  ]);
  const title = examples.length < scored ? `The first ${count(examples.length)}` : 'Scores';
  const header = ['Line', 'Entity', 'Label', 'Probability', 'Sentiment', 'Words behind it', 'Text'];
  return [
    { title: `${counted(scored, 'score')} from the column "${result.column}"`, facts },
    ...(rows.length > 0 ? [grid({ title, header, rows, textColumns: [1, 2, 5, 6] })] : []),
    ...notesSection([
      ...Object.entries(result.unscored).map(([reason, total]) =>
        sentence(`no score for ${counted(total, 'row')}: ${reason}`),
      ),
      ...(inChunks > 0
        ? [`Scored ${counted(inChunks, 'long text')} in chunks, whose probabilities were averaged.`]
        : []),
      ...result.notes,
    ]),
  ];
}
