// The ways in which spreadsheets and people save one table.
import { workbookParts, zipped } from './workbook.js';

/** Enough of CSV for the samples. */
export const rowsOf = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/).map((cell) => cell.replace(/^"|"$/g, '')));

export const textOf = (rows, separator = ',', end = '\n') =>
  rows
    .map(
      (cells) => cells.map((cell) => (cell.includes(separator) ? `"${cell}"` : cell)).join(separator) + end,
    )
    .join('');

const replaced = (rows, pattern, by) => rows.map((cells) => cells.map((cell) => cell.replace(pattern, by)));
const dated = (rows, form) => replaced(rows, /^(\d{4})-(\d\d)-(\d\d)/, form);
const grouped = (rows, mark) => replaced(rows, /^(\d)(\d{3}\.\d+)$/, `$1${mark}$2`);
const commas = (rows) => replaced(rows, /^(-?(?:\d[.\u00a0](?=\d{3}))?\d+)\.(\d+%?)$/, '$1,$2');
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

/** A sum below the last column of numbers, if there is one. */
function withTotal(rows) {
  const last = rows.at(-1).findLastIndex((cell) => /^-?[\d.]+$/.test(cell));
  return last < 1
    ? rows
    : [...rows, rows.at(-1).map((_, j) => (j === 0 ? 'Total' : j === last ? '1234.5' : ''))];
}

export const SPELLINGS = {
  'an xlsx workbook': (rows) => zipped(workbookParts(rows)),
  'a workbook with margins and a title': (rows) =>
    zipped(workbookParts([[], ['', 'Desk report'], [], ...rows.map((cells) => ['', ...cells])])),
  'UTF-16 with tabs': (rows) => Buffer.from(`\ufeff${textOf(rows, '\t', '\r\n')}`, 'utf16le'),
  'a byte-order mark and US dates': (rows) => `\ufeff${textOf(dated(rows, '$2/$3/$1'), ',', '\r\n')}`,
  'German numbers and dates': (rows) => textOf(commas(dated(grouped(rows, '.'), '$3.$2.$1')), ';'),
  'French numbers and dates': (rows) => textOf(commas(dated(grouped(rows, '\u00a0'), '$3/$2/$1')), ';'),
  'thousands commas and named months': (rows) =>
    textOf(
      dated(grouped(rows, ','), (_, year, month, day) => `${day}-${MONTHS[month - 1]}-${year.slice(2)}`),
    ),
  'a title, empty rows and a total': (rows) =>
    textOf([
      ['Desk report'],
      [],
      ...withTotal(rows).toSpliced(
        4,
        0,
        rows.at(-1).map(() => ''),
      ),
      [],
      ['Source: our own books'],
    ]),
};
