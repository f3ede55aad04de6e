import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { stringify } from '#csv-stringify';
import { isPlainNumber } from './numbers.js';

/** `null`, `undefined` and NaN are empty cells. */
export type OutputCell = number | string | boolean | null | undefined;
type OutputColumn = ArrayLike<OutputCell>;

/** Columns of one length, by name. A `Map` keeps its order even where names are whole numbers. */
export type Columns = Readonly<Record<string, OutputColumn>> | ReadonlyMap<string, OutputColumn>;

function entriesOf(columns: Columns): [string, OutputColumn][] {
  const entries: [string, OutputColumn][] = columns instanceof Map ? [...columns] : Object.entries(columns);
  if (entries.length === 0) throw new InputError('A table must have a column.', { field: 'columns' });
  const [[firstName, { length }]] = entries;
  for (const [name, values] of entries) {
    if (values.length === length) continue;
    const message = `Column ${quote(name)} has ${values.length} rows, but ${quote(firstName)} has ${length}.`;
    throw new InputError(message, { field: 'columns' });
  }
  return entries;
}

const isEmpty = (cell: OutputCell): cell is null | undefined =>
  cell === null || cell === undefined || Number.isNaN(cell);

// Where the list separator is not a comma, a spreadsheet starts cells after semicolons, tabs and line ends.
const FORMULA_START = /(^|[;\t\r\n])(?=[^\S\t\r\n]*"*[=+\-@＝＋－＠])/g;

function csvText(cell: OutputCell): string {
  if (isEmpty(cell)) return '';
  const text = String(cell);
  return Number.isFinite(cell) || isPlainNumber(text) ? text : text.replace(FORMULA_START, "$1'");
}

const ROWS_AT_ONCE = 4096;

/**
 * A table as CSV. Numbers have the fewest digits that read back exactly. Text that a spreadsheet would run as
 * a formula gets an apostrophe in front. Without its `header` the text continues an earlier table.
 */
export function writeCsv(columns: Columns, { header = true }: { readonly header?: boolean } = {}): string {
  const entries = entriesOf(columns);
  // In a table of one column, an empty cell must not look like an empty line.
  const options = { quoted_empty: entries.length === 1 };
  const blocks = header ? [stringify([entries.map(([name]) => csvText(name))], options)] : [];
  const rows = entries[0][1].length;
  for (let start = 0; start < rows; start += ROWS_AT_ONCE) {
    const records = Array.from({ length: Math.min(ROWS_AT_ONCE, rows - start) }, (_, i) =>
      entries.map(([, values]) => csvText(values[start + i])),
    );
    blocks.push(stringify(records, options));
  }
  return blocks.join('');
}

/** A table as Parquet, with Snappy. A column is of doubles or booleans if all its cells are, and else text. */
export async function writeParquet(columns: Columns): Promise<Uint8Array> {
  const columnData = entriesOf(columns).map(([name, values]) => {
    const data = Array.from(values, (cell) => (isEmpty(cell) ? null : cell));
    const isAll = (kind: string): boolean => data.every((cell) => cell === null || typeof cell === kind);
    if (isAll('number')) return { name, data, type: 'DOUBLE' as const };
    if (isAll('boolean')) return { name, data, type: 'BOOLEAN' as const };
    return { name, data: data.map((cell) => (cell === null ? null : String(cell))), type: 'STRING' as const };
  });
  const { parquetWriteBuffer } = await import('hyparquet-writer');
  return new Uint8Array(parquetWriteBuffer({ columnData }));
}
