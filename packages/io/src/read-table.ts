import { InputError } from '@kolmo/kernel/errors';
import { listLines } from '@kolmo/kernel/messages';
import { readDelimited } from './delimited.js';
import { type Grid, type Row, rowOf, rowsOf } from './grid.js';
import {
  filledCount,
  findHeader,
  HEAD_ROWS,
  isUnitsRow,
  isValue,
  joinedHeader,
  usualWidth,
} from './header.js';
import { checkSize } from './limits.js';
import { Table, type TableOptions, type TableSource } from './table.js';

const TOTAL = /^(?:(?:grand |sub-?)?totals?|summe?|gesamt|average|mean):?$/i;

/**
 * Reads a table as people and programs save it: any usual separator and line end, titles above the header,
 * empty rows, repeated headers, totals and footnotes. Cells stay text until a column is asked for as numbers
 * or dates.
 */
export function readTable(input: Uint8Array | string, options: TableOptions = {}): Table {
  const name = options.name ?? 'The table';
  const { grid, separator, notes } = readDelimited(input, name, options.encoding);
  return tableOf(grid, { ...options, name, separator, notes });
}

type Origin = Omit<TableSource, 'titles' | 'header' | 'units' | 'body' | 'malformed'>;

/** Finds the table in the rows of a text file or a sheet. The grid becomes its body. */
export function tableOf(grid: Grid, origin: Origin): Table {
  const { name } = origin;
  const notes = [...origin.notes];
  const { start, ...head } = headOf(grid, name, notes);
  const { header } = head;
  dropFurniture(grid, start, header, notes);
  if (grid.lines.length === 0) {
    throw new InputError(`${name} has no rows below its header on line ${header.line}.`, {
      line: header.line,
    });
  }
  checkSize(grid.lines.length, header.cells.length, name);
  return new Table({ ...origin, ...head, body: grid, malformed: findMalformed(grid, header), notes });
}

export interface Head extends Pick<TableSource, 'titles' | 'header' | 'units'> {
  /** The first row of the body. */
  readonly start: number;
}

export function headOf(grid: Grid, name: string, notes: string[]): Head {
  const rows = rowsOf(grid, 0, HEAD_ROWS + 2);
  if (rows.length === 0) throw new InputError(`${name} is empty.`);

  const found = findHeader(rows.slice(0, HEAD_ROWS));
  if (found < 0) {
    const { line } = rows[0];
    throw new InputError(`${name} has no header. Put a row of column names above line ${line}.`, { line });
  }
  const joinedAt = (index: number): Row | undefined =>
    joinedHeader(rows[index - 1], rows[index], rows[index + 1]);
  const headerIndex = joinedAt(found + 1) ? found + 1 : found;
  const header = joinedAt(headerIndex) ?? rows[headerIndex];
  const below = rows.slice(headerIndex + 1);
  const hasUnits = below.length > 1 && isUnitsRow(below[0]) && below[1].cells.some(isValue);
  const units = hasUnits ? below[0] : undefined;
  if (headerIndex > 0) notes.push(`The column names are on line ${header.line}, below a title.`);
  if (units) notes.push(`Line ${units.line} was read as the units of the columns.`);
  return { titles: rows.slice(0, headerIndex), header, units, start: headerIndex + (units ? 2 : 1) };
}

/** Leaves out the rows before `start`, repeated headers, comments, and the totals and footnotes below the data. */
export function dropFurniture(
  grid: Grid,
  start: number,
  header: Row,
  notes: string[],
  endsFile = true,
): void {
  const rows = rowsOf(grid, start, start + HEAD_ROWS);
  const isWide = filledCount(header) > 1;
  const isLoneText = (row: Row): boolean => isWide && filledCount(row) === 1 && !row.cells.some(isValue);
  const hasValues = rows.some((row) => row.cells.some(isValue));
  const isFooter = (row: Row): boolean => {
    const label = row.cells.findIndex((cell) => TOTAL.test(cell));
    // Below the other rows' labels, "mean" is one more label.
    if (label >= 0) return /total/i.test(row.cells[label]) ? hasValues : isValue(rows[0].cells[label] ?? '');
    return isLoneText(row) && (row.cells.length === 1 || (hasValues && filledCount(header) > 2));
  };
  let end = grid.lines.length;
  while (endsFile && end > start + 1 && isFooter(rowOf(grid, end - 1))) end--;

  const footers = grid.lines.slice(end);
  const repeats: number[] = [];
  const comments: number[] = [];
  const isRepeat = (row: number): boolean =>
    isWide && header.cells.every((name, column) => name === String(grid.at(row, column)));
  const isComment = (row: number): boolean => {
    const first = grid.at(row, 0);
    return (
      typeof first === 'string' &&
      first.startsWith('# ') &&
      (grid.width(row) < header.cells.length || isLoneText(rowOf(grid, row)))
    );
  };
  grid.retain((row) => {
    if (row < start || row >= end) return false;
    const skipped = isRepeat(row) ? repeats : isComment(row) ? comments : undefined;
    skipped?.push(grid.lines[row]);
    return !skipped;
  });
  if (repeats.length > 0) notes.push(`Skipped the repeated header on ${listLines(repeats)}.`);
  if (comments.length > 0) notes.push(`Skipped comments on ${listLines(comments)}.`);
  if (footers.length > 0) notes.push(`Skipped totals or footnotes on ${listLines(footers)}.`);
}

/** Rows whose cells may have slipped into the wrong columns, by index, with the reason. */
export function findMalformed(body: Grid, header: Row): Map<number, string> {
  const width = header.cells.findLastIndex((name) => name !== '') + 1;
  const usual = usualWidth([header, ...rowsOf(body, 0, HEAD_ROWS)]);
  const malformed = new Map<number, string>();
  for (let index = 0; index < body.lines.length; index++) {
    if (body.width(index) === header.cells.length) continue;
    const { cells } = rowOf(body, index);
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
