import { stringify } from '#csv-stringify';
import { joined } from './bytes.js';
import { isPlainNumber } from './numbers.js';
import {
  type Columns,
  entriesOf,
  filled,
  isEmpty,
  layoutOf,
  type OutputCell,
  type Pieces,
} from './write-pieces.js';

export type { Columns, OutputCell, Pieces };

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

/** As `writeCsv`, a piece at a time. */
export async function* streamCsv(pieces: Pieces): AsyncGenerator<string> {
  const layout = await layoutOf(pieces);
  let count = 0;
  for await (const piece of pieces) yield writeCsv(filled(piece, layout), { header: count++ === 0 });
}

const CELLS_IN_ROW_GROUP = 2 ** 19;

/** As `writeParquet`, a row group at a time. */
export async function* streamParquet(pieces: Pieces): AsyncGenerator<Uint8Array> {
  const layout = await layoutOf(pieces);
  const { ByteWriter, ParquetWriter, schemaFromColumnData } = await import('hyparquet-writer');
  const columnData = layout.map((column) => ({ ...column, data: [] as OutputCell[] }));
  const bytes = new ByteWriter();
  const file = new ParquetWriter({ writer: bytes, schema: schemaFromColumnData({ columnData }) });
  const rowGroupSize = Math.ceil(CELLS_IN_ROW_GROUP / layout.length);
  for await (const piece of pieces) {
    const columns = [...filled(piece, layout).values()];
    for (let row = 0; row < columns[0].length; row++) {
      for (const [k, { type, data }] of columnData.entries()) {
        const cell = columns[k][row];
        data.push(isEmpty(cell) ? null : type === 'STRING' ? String(cell) : cell);
      }
      if (columnData[0].data.length < rowGroupSize) continue;
      await file.write({ columnData, rowGroupSize });
      yield bytes.getBytes().slice();
      bytes.index = 0;
      for (const column of columnData) column.data = [];
    }
  }
  await file.write({ columnData, rowGroupSize });
  await file.finish();
  yield bytes.getBytes();
}

/** A table as Parquet, with Snappy. A column is of doubles or booleans if all its cells are, and else text. */
export async function writeParquet(columns: Columns): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  for await (const part of streamParquet([columns])) parts.push(part);
  return joined(parts);
}
