import { type Column, isMissing, loadTable, parseNumber, type Table } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import { list, listLines, quote } from '@kolmo/kernel/messages';
import { evaluate, type Evaluation, MOST_LABELS, type TextModel, trainClassifier } from '@kolmo/nlp';
import type { InputFile, JobOptions } from '../options.js';
import { columnFor, faultOf, type TextColumns } from './columns.js';

export interface TextTable extends InputFile {
  readonly sheet?: string | undefined;
}

export interface TextEvaluationResult extends Evaluation {
  readonly labels: readonly string[];
  readonly skipped: readonly { readonly line: number; readonly reason: string }[];
  readonly notes: readonly string[];
}

export interface TextTrainResult extends TextEvaluationResult {
  readonly model: TextModel;
  /** Texts that it learned from. The measures are on `count` of them, each scored by a fit that had not seen it. */
  readonly trainedOn: number;
  readonly features: number;
  readonly converged: boolean;
}

interface Labelled extends Pick<TextEvaluationResult, 'skipped' | 'notes'> {
  readonly table: Table;
  readonly columns: Record<keyof TextColumns, Column>;
  readonly rows: readonly number[];
  readonly texts: readonly string[];
  readonly labels: readonly string[];
}

/** The same for "Positive" and "positive", and for 1 and 1.0. */
function keyOf(label: string): string {
  const number = parseNumber(label, label.includes(',') ? ',' : '.');
  return Number.isNaN(number) ? label.toLowerCase() : String(number);
}

/** "None" and "null" name a class more often than they leave one out. */
const isUnlabelled = (cell: string): boolean => isMissing(cell) && !/^(?:none|null|-)$/i.test(cell);

async function readLabelled(
  { contents, name, sheet }: TextTable,
  given: TextColumns,
  trained?: TextColumns,
): Promise<Labelled> {
  const table = await loadTable(contents, { name, sheet });
  const [text, label] = [columnFor('text', table, given, trained), columnFor('label', table, given, trained)];
  if (text === label) throw table.error(`${text.label} cannot hold both the texts and the labels.`);
  const rows: number[] = [];
  const skipped: { line: number; reason: string }[] = [];
  for (const [row, line] of table.lines.entries()) {
    const reason =
      faultOf(table, text, row) ?? (isUnlabelled(label.cells[row]) ? 'the label is missing' : undefined);
    if (reason) skipped.push({ line, reason });
    else rows.push(row);
  }
  if (rows.length === 0) {
    const [{ line, reason }] = skipped;
    throw new InputError(`${name} has no row with both a text and a label. On line ${line}, ${reason}.`, {
      line,
    });
  }
  const [texts, labels] = [text, label].map(({ cells }) => rows.map((row) => cells[row]));
  const notes = [...table.notes];
  for (const reason of new Set(skipped.map((each) => each.reason))) {
    notes.push(
      `Skipped ${listLines(skipped.filter((each) => each.reason === reason).map(({ line }) => line))}: ${reason}.`,
    );
  }
  return { table, columns: { text, label }, rows, texts, labels, skipped, notes };
}

/** Each label in its most common spelling. */
function inOneSpelling(labels: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  const rarestFirst = [...counts.keys()].sort((a, b) => counts.get(a)! - counts.get(b)!);
  const spellings = new Map(rarestFirst.map((label) => [keyOf(label), label]));
  return labels.map((label) => spellings.get(keyOf(label))!);
}

export async function trainTextJob(
  file: TextTable,
  given: TextColumns = {},
  options: JobOptions = {},
): Promise<TextTrainResult> {
  const { table, columns, texts, skipped, notes, ...read } = await readLabelled(file, given);
  const labels = inOneSpelling(read.labels);
  const different = new Set(labels).size;
  if (different < 2 || different > MOST_LABELS || different === labels.length) {
    const found = `${different} different ${different === 1 ? 'value' : 'values'} in ${labels.length} rows`;
    throw table.error(
      `${columns.label.label} has ${found}. Labels must repeat, and number from 2 to ${MOST_LABELS}.`,
    );
  }
  const model = await trainClassifier(
    { texts, labels },
    {
      columns: { text: columns.text.name, label: columns.label.name },
      seed: options.seed,
      signal: options.signal,
      onProgress: (fraction) => options.onProgress?.({ stage: 'Training', fraction }),
    },
  );
  const { validation, features, details } = model;
  return {
    ...validation,
    labels: model.labels,
    trainedOn: details.texts,
    features,
    converged: details.converged,
    skipped,
    notes,
    model,
  };
}

const SYNONYMS = [
  ['bullish', 'positive'],
  ['bearish', 'negative'],
];

export async function evaluateTextJob(
  model: TextModel,
  file: TextTable,
  given: TextColumns = {},
): Promise<TextEvaluationResult> {
  const { table, rows, texts, skipped, notes, ...read } = await readLabelled(
    file,
    given,
    model.details.columns,
  );
  const known = new Map(model.labels.map((label) => [keyOf(label), label]));
  for (const [one, other] of SYNONYMS.flatMap((pair) => [pair, pair.toReversed()])) {
    if (known.has(other) && !known.has(one)) known.set(one, known.get(other)!);
  }
  const labels = read.labels.map((label, i) => {
    if (known.has(keyOf(label))) return known.get(keyOf(label))!;
    const line = table.lines[rows[i]];
    const cause = `the label ${quote(label)} is not one of the model's: ${list(model.labels.map(quote), 20)}`;
    throw new InputError(`${table.name}, line ${line}: ${cause}.`, { line });
  });
  return { ...(await evaluate(model, { texts, labels })), labels: model.labels, skipped, notes };
}
