import { type Column, streamTable, type Table } from '@kolmo/io';
import type { Columns, OutputCell } from '@kolmo/io/write';
import { type Entity, entityLinker, passagesOf, type Score, type TextModel } from '@kolmo/nlp';
import { freeName } from '../columns.js';
import type { TableStream } from '../options.js';
import { scoreAnyLength } from './any-length.js';
import { columnFor, faultOf } from './columns.js';

export interface ScoreSettings {
  readonly text?: string | undefined;
  /** Gives a score for each of these that a text names, in place of one for the text. */
  readonly entities?: readonly Entity[] | undefined;
  /** Adds the words that spoke most for each label. */
  readonly explain?: boolean | undefined;
}

export interface ScoredRow extends Score {
  readonly line: number;
  readonly entity?: string;
  /** How many chunks a long text was scored in. */
  readonly chunks?: number;
  readonly words?: readonly string[];
}

export type RowScore = ScoredRow | { readonly line: number; readonly reason: string };

/** The scores of some of a file's rows. */
export interface ScoredPiece {
  readonly table: Table;
  readonly column: Column;
  readonly scores: readonly RowScore[];
  /** For each score, its row in `table`, and the text or passage that it is of. */
  readonly rows: readonly number[];
  readonly texts: readonly string[];
}

const MOST_WORDS = 3;

export function wordsBehind(model: TextModel, text: string, label: string): string[] {
  const words = model
    .explain(text, label)
    .words.filter(({ weight, text: word }) => weight > 0 && /[^\p{P}]/u.test(word));
  return [...new Set(words.sort((a, b) => b.weight - a.weight).map((word) => word.text))].slice(
    0,
    MOST_WORDS,
  );
}

/** Scores a table of any length, and holds only one piece of it at a time. */
export async function* scoreTextJob(
  model: TextModel,
  { name, parts, sheet }: TableStream,
  settings: ScoreSettings = {},
): AsyncGenerator<ScoredPiece> {
  const linker = settings.entities && entityLinker(settings.entities);
  let index: number | undefined;
  for await (const table of streamTable(parts, { name, sheet })) {
    index ??= columnFor('text', table, settings, model.details.columns).index;
    const column = table.columns.find((each) => each.index === index)!;
    const piece = { table, column, scores: [] as RowScore[], rows: [] as number[], texts: [] as string[] };
    const add = (row: number, text: string, score: RowScore): void => {
      piece.rows.push(row);
      piece.texts.push(text);
      piece.scores.push(score);
    };
    for (const [row, line] of table.lines.entries()) {
      const [whole, fault] = [column.cells[row], faultOf(table, column, row)];
      const passages = fault ? [] : linker ? [...passagesOf(whole, linker)] : [[undefined, whole] as const];
      if (passages.length === 0)
        add(row, whole, { line, reason: fault ?? 'the text names none of the entities' });
      for (const [entity, text] of passages) {
        const score = await scoreAnyLength(model, text);
        const words = settings.explain && { words: wordsBehind(model, text, score.label) };
        add(row, text, { line, ...(entity && { entity }), ...score, ...words });
      }
    }
    yield piece;
  }
}

/** Probabilities are not known to more decimals than this. */
const rounded = (value: number | undefined): OutputCell => value && Math.round(value * 1e6) / 1e6;

/** The table's own named columns, and then the scores. Every piece of a file gives the same columns. */
export function scoreColumns(
  model: TextModel,
  { table, scores, rows }: ScoredPiece,
  settings: ScoreSettings = {},
): Columns {
  const columns = new Map<string, OutputCell[]>();
  const add = (name: string, cells: OutputCell[]): void => {
    columns.set(freeName(name, columns), cells);
  };
  const addScores = (name: string, cellOf: (score: ScoredRow) => OutputCell): void =>
    add(
      name,
      scores.map((score) => ('reason' in score ? undefined : cellOf(score))),
    );

  for (const { name, cells } of table.columns)
    if (name !== '')
      add(
        name,
        rows.map((row) => cells[row]),
      );
  if (settings.entities) addScores('entity', ({ entity }) => entity);
  addScores('predicted', ({ label }) => label);
  if (model.score('').sentiment !== undefined) addScores('sentiment', ({ sentiment }) => rounded(sentiment));
  for (const label of model.labels)
    addScores(`p(${label})`, ({ probabilities }) => rounded(probabilities[label]));
  if (settings.explain) addScores('words', ({ words }) => words?.join(' '));
  add(
    'reason',
    scores.map((score) => ('reason' in score ? score.reason : undefined)),
  );
  return columns;
}
