import { InputError } from '@kolmo/kernel/errors';
import { checkSize, readDelimited } from './delimited.js';
import { filledCount, findHeader, HEAD_ROWS, isUnitsRow, isValue, type Row, usualWidth } from './header.js';
import { listLines } from '@kolmo/kernel/messages';
import { Table, type TableOptions } from './table.js';

const RULE = /^(?:[-=:+_]{3,}|```\w*)$/;
const TOTAL = /^(?:(?:grand |sub-?)?totals?|summe?|gesamt|average|mean):?$/i;

/**
 * Reads a table as people and programs save it: any usual separator and line end, titles above the header,
 * empty rows, repeated headers, totals and footnotes. Cells stay text until a column is asked for as numbers
 * or dates.
 */
export function readTable(input: Uint8Array | string, options: TableOptions = {}): Table {
  const name = options.name ?? 'The table';
  const { rows: all, separator, notes } = readDelimited(input, name, options.encoding);
  const rows = all.filter((row) => !row.cells.every((cell) => cell === '' || RULE.test(cell)));
  if (rows.length === 0) throw new InputError(`${name} is empty.`);

  const headerIndex = findHeader(rows.slice(0, HEAD_ROWS));
  if (headerIndex < 0) {
    const { line } = rows[0];
    throw new InputError(`${name} has no header. Put a row of column names above line ${line}.`, { line });
  }
  const header = rows[headerIndex];
  const below = rows.slice(headerIndex + 1);
  const hasUnits = below.length > 1 && isUnitsRow(below[0]) && below[1].cells.some(isValue);
  const units = hasUnits ? below.shift() : undefined;
  if (headerIndex > 0) notes.push(`The column names are on line ${header.line}, below a title.`);
  if (units) notes.push(`Line ${units.line} was read as the units of the columns.`);

  const body = dropFurniture(below, header, notes);
  if (body.length === 0) {
    throw new InputError(`${name} has no rows below its header on line ${header.line}.`, {
      line: header.line,
    });
  }
  checkSize(body.length, header.cells.length, name);
  const titles = rows.slice(0, headerIndex);
  const malformed = findMalformed(body, header);
  return new Table({ ...options, name, separator, titles, header, units, body, malformed, notes });
}

/** Leaves out repeated headers, comments, and the totals and footnotes below the data. */
function dropFurniture(rows: readonly Row[], header: Row, notes: string[]): Row[] {
  const isWide = filledCount(header) > 1;
  const isLoneText = (row: Row): boolean => isWide && filledCount(row) === 1 && !row.cells.some(isValue);
  const hasValues = rows.slice(0, HEAD_ROWS).some((row) => row.cells.some(isValue));
  const isFooter = (row: Row): boolean => {
    const label = row.cells.findIndex((cell) => TOTAL.test(cell));
    // Below the other rows' labels, "mean" is one more label.
    if (label >= 0) return /total/i.test(row.cells[label]) ? hasValues : isValue(rows[0].cells[label] ?? '');
    return isLoneText(row) && (row.cells.length === 1 || (hasValues && filledCount(header) > 2));
  };
  let end = rows.length;
  while (end > 1 && isFooter(rows[end - 1])) end--;

  const body: Row[] = [];
  const repeats: number[] = [];
  const comments: number[] = [];
  for (const row of rows.slice(0, end)) {
    if (isWide && header.cells.every((name, i) => name === (row.cells[i] ?? ''))) repeats.push(row.line);
    else if (row.cells[0].startsWith('# ') && row.cells.length < header.cells.length) comments.push(row.line);
    else body.push(row);
  }
  const footers = rows.slice(end).map((row) => row.line);
  if (repeats.length > 0) notes.push(`Skipped the repeated header on ${listLines(repeats)}.`);
  if (comments.length > 0) notes.push(`Skipped comments on ${listLines(comments)}.`);
  if (footers.length > 0) notes.push(`Skipped totals or footnotes on ${listLines(footers)}.`);
  return body;
}

/** Rows whose cells may have slipped into the wrong columns, by index, with the reason. */
function findMalformed(body: readonly Row[], header: Row): Map<number, string> {
  const width = header.cells.findLastIndex((name) => name !== '') + 1;
  const usual = usualWidth([header, ...body.slice(0, HEAD_ROWS)]);
  const malformed = new Map<number, string>();
  for (const [index, { cells }] of body.entries()) {
    const counts = (): string =>
      `the row has ${cells.length} cells where the header has ${header.cells.length}`;
    if (cells.length > header.cells.length && cells.findLastIndex((cell) => cell !== '') >= width) {
      malformed.set(index, `${counts()}; a cell that contains the separator needs quotation marks`);
    } else if (cells.length < width && usual >= width) {
      // Some programs leave out empty cells at the end of every row. One short row among full ones is damaged.
      malformed.set(index, counts());
    }
  }
  return malformed;
}
