import { isDate } from './dates.js';
import type { Row } from './grid.js';
import { isMissing, isNumber } from './numbers.js';

/** The header must be among this many rows at the top. */
export const HEAD_ROWS = 200;

const UNIT =
  /^(?:[([].*[)\]]|in .+|-+|%.*|\p{Sc}.*|usd|eur|gbp|jpy|chf|btc|eth|bps?|pct|percent|points|pts|days|years|months|units?|count|text|[ymd./-]{8,10})$/iu;

export function isValue(cell: string): boolean {
  return /\p{Nd}/u.test(cell) && (isNumber(cell) || isDate(cell));
}

export function filledCount({ cells }: Row): number {
  let count = 0;
  for (const cell of cells) if (cell !== '') count++;
  return count;
}

/** Whether a row could hold the units of the columns, such as `USD` or `(days)`. */
export function isUnitsRow(row: Row): boolean {
  const filled = row.cells.filter((cell) => cell !== '');
  return !filled.some(isValue) && filled.filter((cell) => UNIT.test(cell)).length * 2 > filled.length;
}

/** The number of cells that most rows have; of equally common numbers, the largest. */
export function usualWidth(rows: readonly Row[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

/**
 * The index of the header among the first rows of a table, or -1. The header is the row that puts the most
 * words above columns of numbers and dates, which tells it from titles, export details and group names.
 */
export function findHeader(head: readonly Row[]): number {
  const widest = Math.max(...head.map(filledCount));
  const isWide = (row: Row): boolean => filledCount(row) * 2 > widest || (widest === 2 && isCornerless(row));
  const sample = head.slice(head.length >> 1).slice(-10);
  const valueColumns = Array.from({ length: usualWidth(sample) }, (_, column) => column).filter((column) => {
    const cells = sample.map((row) => row.cells[column] ?? '').filter((cell) => !isMissing(cell));
    return cells.length > 0 && cells.filter(isValue).length * 2 >= cells.length;
  });
  const first = head.findIndex(isWide);
  if (valueColumns.length === 0) return first;

  let header = -1;
  let mostLabels = 0;
  let isBelowData = false;
  for (const [index, row] of head.entries()) {
    if (!isWide(row) || (header >= 0 && isUnitsRow(row))) continue;
    const cells = valueColumns.map((column) => row.cells[column] ?? '').filter((cell) => !isMissing(cell));
    const labels = cells.filter((cell) => !isValue(cell)).length;
    if (labels === 0) {
      if (header >= 0) break;
      isBelowData = true;
      continue;
    }
    const isAllLabels = labels === valueColumns.length;
    if (isBelowData && !(isAllLabels && labels > 1)) continue;
    // Of two full rows of words, the lower one names the columns. One word alone may be a slip in the data.
    if (labels > mostLabels || (isAllLabels && (labels > 1 || isAfterGap(head, index)))) {
      [header, mostLabels] = [index, labels];
    }
  }
  // A matrix may have numbers or dates for names, and in its corner nothing, or what its rows are.
  const isMatrix = first >= 0 && (isCornerless(head[first]) || namesItsRows(head.slice(first)));
  return header < 0 && isMatrix ? first : header;
}

/**
 * A header of two rows has groups such as `Call` and `Put` above repeated names, and its other names in the upper
 * row alone. Gives the lower row, completed.
 */
export function joinedHeader(upper?: Row, lower?: Row, data?: Row): Row | undefined {
  if (!upper || !lower || !data?.cells.some(isValue)) return undefined;
  const names = lower.cells.filter(Boolean);
  if ([...upper.cells, ...names].some(isValue) || new Set(names).size === names.length || isUnitsRow(lower))
    return undefined;
  const cells = lower.cells.map((name, i) => name || (data.cells[i] && upper.cells[i]) || '');
  return cells.some((name, i) => name !== lower.cells[i]) ? { line: lower.line, cells } : undefined;
}

function isCornerless({ cells }: Row): boolean {
  return cells.length > 1 && cells[0] === '' && cells[1] !== '';
}

/** The first cell is a word, and most labels below it have digits, as 6M has. */
function namesItsRows([{ cells }, ...below]: readonly Row[]): boolean {
  const numbered = below.filter((row) => /\p{Nd}/u.test(row.cells[0]));
  return cells.length > 2 && /^\P{Nd}{4,}$/u.test(cells[0]) && numbered.length * 2 > below.length;
}

function isAfterGap(rows: readonly Row[], index: number): boolean {
  return index > 0 && rows[index].line > rows[index - 1].line + 1;
}
