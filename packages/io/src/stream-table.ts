import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { joined } from './bytes.js';
import { countLines, separatorOf, splitText } from './delimited.js';
import { formatOf } from './formats.js';
import { checkBytes } from './limits.js';
import { type LoadOptions, loadTable } from './load-table.js';
import type { DecimalMark } from './numbers.js';
import { dropFurniture, findMalformed, type Head, headOf } from './read-table.js';
import { Table } from './table.js';

/** The bytes of a file in order. With `ranges`, it can also be read out of order, unless that gives nothing. */
export type FileParts = (AsyncIterable<Uint8Array> | Iterable<Uint8Array>) & {
  ranges?(): Promise<FileRanges | undefined>;
};

export interface FileRanges {
  readonly byteLength: number;
  slice(start: number, end?: number): Promise<ArrayBuffer>;
}

/** A file up to this size is read whole. It is also the size of the first piece of a longer one. */
const WHOLE_BYTES = 2 ** 20;
/** The last piece has at least this much text, so that it holds all the totals and footnotes. */
const SHORTEST_PIECE = 2 ** 11;
/** So much text without the end of a row has a quotation mark that is never closed. */
const LONGEST_ROW = 2 ** 24;

/** Just past the last line feed that is outside quotation marks, or 0. */
function endOfRows(text: string, separator: string): number {
  let end = 0;
  let lineFeed = text.indexOf('\n');
  for (let from = 0; ;) {
    const opening = text.indexOf('"', from);
    if (opening < 0) return text.includes('\n', from) ? text.lastIndexOf('\n') + 1 : end;
    for (; lineFeed >= 0 && lineFeed < opening; lineFeed = text.indexOf('\n', lineFeed + 1)) {
      if (lineFeed >= from) end = lineFeed + 1;
    }
    from = opening + 1;
    let before = opening - 1;
    while (text[before] === ' ' && separator !== ' ') before--;
    // A mark inside a cell is an ordinary character.
    if (before >= 0 && text[before] !== '\n' && text[before] !== separator) continue;
    let closing = text.indexOf('"', from);
    while (closing >= 0 && text[closing + 1] === '"') closing = text.indexOf('"', closing + 2);
    if (closing < 0) return end;
    from = closing + 1;
  }
}

/** Takes text as it comes, and gives a table for each run of whole rows. */
function pieceReader(
  options: LoadOptions,
  name: string,
): (text: string, endsFile: boolean) => Table | undefined {
  let [pending, linesBefore] = ['', 0];
  let separator: string | undefined;
  let head: Head | undefined;
  const settledMarks = new Map<number, DecimalMark>();
  return (text, endsFile) => {
    // A carriage return at the very end may yet be followed by a line feed.
    pending = (pending + text).replace(/\r\n|\r(?!$)/g, '\n');
    separator ??= separatorOf(pending);
    const end = endsFile ? pending.length : endOfRows(pending, separator);
    const piece = pending.slice(0, end || (pending.length > LONGEST_ROW ? pending.length : 0));
    pending = pending.slice(piece.length);
    if (piece === '') return undefined;
    const { grid, notes } = splitText(piece, name, separator, linesBefore);
    linesBefore += countLines(piece, name);
    head = head ? { ...head, start: 0 } : headOf(grid, name, notes);
    dropFurniture(grid, head.start, head.header, notes, endsFile);
    return new Table({
      ...options,
      ...head,
      name,
      separator,
      settledMarks,
      body: grid,
      malformed: findMalformed(grid, head.header),
      notes,
    });
  };
}

/**
 * Reads delimited text or Parquet of any length as a series of tables with the same columns, and holds one at a time. Their lines
 * are those of the whole file. A workbook comes as one table, within the usual limits. Parquet's index is at its
 * end, so a source without `ranges` is held whole while it is unpacked a row group at a time.
 */
export async function* streamTable(source: FileParts, options: LoadOptions = {}): AsyncGenerator<Table> {
  const { name = 'The table', encoding = 'utf-8' } = options;
  const read = pieceReader(options, name);
  const parts: Uint8Array[] = [];
  let size = 0;
  let isWhole = options.sheet !== undefined;
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  // Held back, so that the last piece is known to be the last.
  let [latest, next] = ['', ''];
  let ranges: FileRanges | undefined;
  for await (const part of source) {
    if (decoder) {
      next += decoder.decode(part, { stream: true });
      if (next.length < SHORTEST_PIECE) continue;
      const table = read(latest, false);
      if (table) yield table;
      [latest, next] = [next, ''];
      continue;
    }
    parts.push(part);
    checkBytes((size += part.length), name);
    if (isWhole || size <= WHOLE_BYTES) continue;
    const start = joined(parts);
    const format = formatOf(start, name);
    if (format === 'parquet' && (ranges = await source.ranges?.())) break;
    isWhole = format !== 'text';
    if (isWhole) continue;
    decoder = new TextDecoder(getBOMEncoding(start) ?? encoding);
    latest = decoder.decode(start, { stream: true });
  }
  if (decoder) {
    const last = read(latest + next + decoder.decode(), true);
    if (last) yield last;
    return;
  }
  const bytes = joined(parts.splice(0));
  if (options.sheet === undefined && formatOf(bytes, name) === 'parquet')
    yield* (await import('./parquet.js')).stream(ranges ?? bytes, { ...options, name });
  else yield await loadTable(bytes, options);
}
