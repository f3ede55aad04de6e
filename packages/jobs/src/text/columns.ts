import type { Column, Table } from '@kolmo/io';
import { quote } from '@kolmo/kernel/messages';

export interface TextColumns {
  readonly text?: string | undefined;
  readonly label?: string | undefined;
}

const USUAL_NAMES = {
  text: ['text', 'headline', 'title', 'sentence', 'tweet', 'message', 'body', 'content', 'news'],
  label: ['label', 'sentiment', 'topic', 'class', 'category'],
};

const MOST_WORDS_IN_NAME = 3;
const MOST_TITLE_ROWS = 10;

const isProse = (column: Column): boolean => {
  const cells = column.sample();
  return 2 * cells.filter((cell) => /\p{L}{2}.* .* /u.test(cell.slice(0, 200))).length > cells.length;
};

/** Refuses a header that is itself a text, which would go unscored, or a title, whose header would be scored. */
function proseColumns(table: Table): readonly Column[] {
  if (
    table.titles.some(({ cells }) => cells.length === 1 && USUAL_NAMES.text.includes(cells[0].toLowerCase()))
  ) {
    throw table.error(
      'the rows have more cells than the header above. Put texts that contain commas in quotation marks.',
    );
  }
  const header =
    table.columns.length === 1
      ? table.columns[0].cells
          .slice(0, MOST_TITLE_ROWS)
          .findIndex((cell) => USUAL_NAMES.text.includes(cell.toLowerCase()))
      : -1;
  if (header >= 0) {
    throw table.error(
      `this looks like a title, as line ${table.lines[header]} looks like the header. Delete the lines above that one.`,
    );
  }
  const columns = table.columns.length === 1 ? table.columns : table.columns.filter(isProse);
  if (columns.some(({ name }) => name.split(' ').length > MOST_WORDS_IN_NAME)) {
    throw table.error(
      'this looks like a text, not a header. Put a row of column names above it, or give --text.',
    );
  }
  return columns;
}

/** The column that was asked for, else the one that a model was trained on, else the only likely one. */
export function columnFor(
  role: keyof TextColumns,
  table: Table,
  given: TextColumns,
  trained: TextColumns = {},
): Column {
  if (given[role] !== undefined) return table.column(given[role]);
  const same = trained[role] === undefined ? undefined : table.find(trained[role]);
  if (same) return same;
  let likely: readonly Column[] = USUAL_NAMES[role].flatMap((name) => table.find(name) ?? []);
  if (likely[0] && likely[0] === table.find(role)) return likely[0];
  if (likely.length === 0 && role === 'text') likely = proseColumns(table);
  if (likely.length === 1) return likely[0];
  const choice =
    likely.length > 0
      ? `It could be ${likely.map(({ name }) => quote(name)).join(' or ')}.`
      : table.describeColumns();
  throw table.error(`say with --${role} which column holds the ${role}s. ${choice}`);
}

/** Why a row has no text to read. */
export const faultOf = (table: Table, texts: Column, row: number): string | undefined =>
  table.malformed.get(row) ?? (texts.cells[row] === '' ? 'the text is empty' : undefined);
