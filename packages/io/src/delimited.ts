import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '@kolmo/kernel/errors';
import Papa from 'papaparse';
import { formatOf } from './formats.js';
import { Grid, type Row } from './grid.js';
import { findHeader, HEAD_ROWS, isValue, usualWidth } from './header.js';
import { checkBytes, checkSize, formatBytes, overLimit, TABLE_LIMITS } from './limits.js';

/** In order of preference: a comma also appears inside numbers, and a space inside everything. */
const SEPARATORS = ['\t', ';', '|', ',', ' '];
const SAMPLE_CHARACTERS = 2 ** 15;
const DECLARED = /^\ufeff?"?sep=(.)"?(?=[\r\n])/i;

export interface Delimited {
  readonly grid: Grid;
  readonly separator: string;
  readonly notes: string[];
}

/** Splits CSV and its relatives into rows of cells. `name` is what messages call the input. */
export function readDelimited(input: Uint8Array | string, name: string, encoding?: string): Delimited {
  checkBytes(input.length, name);
  const format = formatOf(input, name);
  if (format !== 'text') {
    const what = format === 'xlsx' ? 'an xlsx workbook' : 'a Parquet file';
    throw new InputError(`${name} is ${what}, not text. Read it with loadTable, loadChain or loadCurve.`);
  }
  return splitText(decodeText(input, encoding), name);
}

/** A byte-order mark overrides `encoding`. */
export const decodeText = (input: Uint8Array | string, encoding: string = 'utf-8'): string =>
  typeof input === 'string' ? input : legacyHookDecode(input, encoding.toLowerCase());

/** The separator of a file that begins with this text, whose lines end in line feeds. */
export const separatorOf = (start: string): string =>
  DECLARED.exec(start)?.[1] ?? chooseSeparator(start, SEPARATORS).separator;

/** For one piece of a longer file, `known` is the file's separator and `linesBefore` what came before. */
export function splitText(decoded: string, name: string, known?: string, linesBefore = 0): Delimited {
  const declared = linesBefore === 0 ? DECLARED.exec(decoded) : null;
  const text = decoded
    .slice(declared?.[0].length)
    .replace(/\r\n?/g, '\n')
    .replaceAll('\ufeff', '')
    .replaceAll('\0', '');
  const lineCount = countLines(text, name, linesBefore);

  const { separator, width } = known
    ? { separator: known, width: 1 }
    : chooseSeparator(text, declared ? [declared[1]] : SEPARATORS);
  checkSize(lineCount, width, name);
  const notes: string[] = [];
  if (text.includes('\ufffd')) {
    const line = linesBefore + countLines(text.slice(0, text.indexOf('\ufffd') + 1), name);
    notes.push(
      `Line ${line} has characters that could not be decoded. If they matter, save the file as UTF-8.`,
    );
  }
  const body = tidy(text, separator);
  const grid = new Grid(body);
  split(body, separator, (ownLine, cells, isBroken, offset) => {
    const line = linesBefore + ownLine;
    if (!isBroken) return grid.add(line, cells, offset);
    const cause = 'a quotation mark is not closed where its cell ends. Inside a quoted cell, write " as ""';
    throw new InputError(`${name}, line ${line}: ${cause}.`, { line });
  });
  return { grid, separator, notes };
}

export function countLines(text: string, name: string, linesBefore = 0): number {
  let line = 0;
  for (let start = 0; start < text.length;) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    if (++line > TABLE_LIMITS.rows) throw overLimit(name, 'rows');
    if (end - start > TABLE_LIMITS.rowBytes) {
      const limit = formatBytes(TABLE_LIMITS.rowBytes);
      line += linesBefore;
      throw new InputError(`${name}, line ${line}: the line is longer than the limit of ${limit}.`, { line });
    }
    start = end;
  }
  return line;
}

/** Hand-typed files have spaces before a quoted cell, and text that only begins with a quotation. */
function tidyQuotes(text: string, delimiter: string): string {
  if (!text.includes(' "') && !text.includes('" ')) return text;
  const mark = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const quotedCell = new RegExp(`(?<=^|[\\n${mark}]) *("[^"]*(?:""[^"]*)*")([^\\n${mark}]*)`, 'g');
  return text.replace(quotedCell, (cell, quoted: string, rest: string) => {
    if (rest.trim() === '') return quoted;
    // A mark that is closed only on a later line is a stray one, and has swallowed the rows between.
    return quoted.includes('\n') ? cell.trimStart() : `"${(quoted + rest).replaceAll('"', '""')}"`;
  });
}

const delimiterOf = (separator: string): string => (separator === ' ' ? '\t' : separator);

/** The text in the strict form that the parser reads. */
function tidy(text: string, separator: string): string {
  const body = separator === ' ' ? text.replace(/[ \t]+/g, '\t').replace(/^\t|\t$/gm, '') : text;
  return tidyQuotes(body, delimiterOf(separator));
}

type RowTaker = (line: number, cells: string[], isBroken: boolean, offset: number) => void;

function split(body: string, separator: string, take: RowTaker): void {
  const hasQuotes = body.includes('"');
  let [next, offset] = [1, 0];
  Papa.parse<string[]>(body, {
    delimiter: delimiterOf(separator),
    newline: '\n',
    // The fast mode holds every line at once.
    fastMode: false,
    step({ data: cells, errors, meta }) {
      const line = next++;
      for (let i = 0; i < cells.length; i++) {
        if (hasQuotes && cells[i].includes('\n')) next += cells[i].split('\n').length - 1;
        cells[i] = cells[i].trim();
      }
      take(line, cells, errors.length > 0, offset);
      offset = meta.cursor;
    },
  });
}

/** The separator that gives a header and the most rows of one width, with the most numbers and dates in them. */
function chooseSeparator(text: string, separators: readonly string[]): { separator: string; width: number } {
  let end = 0;
  for (let line = 0; line < HEAD_ROWS && end < text.length && (end < SAMPLE_CHARACTERS || line < 8); line++) {
    end = text.indexOf('\n', end) + 1 || text.length;
  }
  const sample = text.slice(0, end);
  // A table of one column is split at a separator that it does not contain.
  let best = { separator: '\0', width: 1, score: 0 };
  for (const separator of separators) {
    if (!sample.includes(separator) || (separator === ' ' && best.score > 0)) continue;
    const rows: Row[] = [];
    split(tidy(sample, separator), separator, (line, cells, isBroken) => {
      if (!isBroken && cells.some((cell) => cell !== '')) rows.push({ line, cells });
    });
    const divided = rows.filter((row) => row.cells.length > 1);
    const width = usualWidth(divided);
    if (width > TABLE_LIMITS.columns && separator !== ' ') return { separator, width };
    const regular = rows.filter((row) => row.cells.length === width);
    if (regular.length === 0 || divided.length * 3 < rows.length - rows.indexOf(regular[0])) continue;
    const cells = regular.slice(-10).flatMap((row) => row.cells);
    const valueShare = cells.filter(isValue).length / cells.length;
    const header = rows[findHeader(rows)];
    const hasHeader = header !== undefined && header.cells.length > 1;
    const isOneColumn = rows[0].cells.length === 1 && (valueShare === 0 ? isTextColumn(rows) : !hasHeader);
    if (isOneColumn || (separator === ' ' && valueShare < 0.5)) continue;
    const score = regular.length * (1 + valueShare);
    if (score > best.score) best = { separator, width, score };
  }
  return best;
}

/** Sentences under a one-word header have commas in some rows and not in others. */
function isTextColumn(rows: readonly Row[]): boolean {
  const width = usualWidth(rows);
  return width === 1 || rows.filter((row) => row.cells.length === width).length < 0.7 * (rows.length - 1);
}
