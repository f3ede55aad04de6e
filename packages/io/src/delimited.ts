import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '@kolmo/kernel/errors';
import { CsvError, type Options, parse } from '#csv-parse';
import { findHeader, HEAD_ROWS, isValue, type Row, usualWidth } from './header.js';
import { formatBytes, TABLE_LIMITS } from './limits.js';

/** In order of preference: a comma also appears inside numbers, and a space inside everything. */
const SEPARATORS = ['\t', ';', '|', ',', ' '];
const SAMPLE_CHARACTERS = 2 ** 15;

const OTHER_FORMATS: readonly (readonly [start: string | RegExp, format: string])[] = [
  ['PK\u0003\u0004', 'a zip archive or an xlsx workbook'],
  ['\u001f\ufffd', 'a gzip archive'],
  ['\ufffd\ufffd\u0011', 'an xls workbook'],
  ['PAR1\u0015', 'a Parquet file'],
  ['%PDF', 'a PDF document'],
  [/^\s*<(?:!doctype|html|\?xml|table)/i, 'a web page or XML'],
  [/^\s*(?:\{\s*"|\[\s*[{[])/, 'JSON'],
];

class UnclosedQuote extends Error {}

export interface Delimited {
  /** Rows with at least one filled cell. Cells are trimmed. */
  readonly rows: Row[];
  readonly separator: string;
  readonly notes: string[];
}

/** Splits CSV and its relatives into rows of cells. `name` is what messages call the input. */
export function readDelimited(input: Uint8Array | string, name: string, encoding = 'utf-8'): Delimited {
  if (input.length > TABLE_LIMITS.bytes) {
    throw new InputError(`${name} is larger than the limit of ${formatBytes(TABLE_LIMITS.bytes)}.`);
  }
  const decoded = typeof input === 'string' ? input : legacyHookDecode(input, encoding.toLowerCase());
  refuseOtherFormats(decoded.slice(0, 200), name);
  const declared = /^\ufeff?"?sep=(.)"?(?=[\r\n])/i.exec(decoded);
  const text = decoded
    .slice(declared?.[0].length)
    .replace(/\r\n?/g, '\n')
    .replaceAll('\ufeff', '')
    .replaceAll('\0', '');
  const lineCount = countLines(text, name);

  const { separator, width } = chooseSeparator(text, declared ? [declared[1]] : SEPARATORS);
  checkSize(lineCount, width, name);
  const notes: string[] = [];
  if (text.includes('\ufffd')) {
    const line = countLines(text.slice(0, text.indexOf('\ufffd') + 1), name);
    notes.push(
      `Line ${line} has characters that could not be decoded. If they matter, save the file as UTF-8.`,
    );
  }
  const rows: Row[] = [];
  try {
    split(text, separator, width, rows);
  } catch (error) {
    if (!(error instanceof CsvError || error instanceof UnclosedQuote)) throw error;
    const line = (rows.at(-1)?.line ?? 0) + 1;
    const cause = 'a quotation mark is not closed where its cell ends. Inside a quoted cell, write " as ""';
    throw new InputError(`${name}, line ${line}: ${cause}.`, { line }, { cause: error });
  }
  return { rows, separator, notes };
}

function refuseOtherFormats(start: string, name: string): void {
  for (const [signature, format] of OTHER_FORMATS) {
    if (typeof signature === 'string' ? start.startsWith(signature) : signature.test(start)) {
      throw new InputError(`${name} is ${format}, not a text table. Save the table as CSV.`);
    }
  }
}

function countLines(text: string, name: string): number {
  let line = 0;
  for (let start = 0; start < text.length;) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    if (++line > TABLE_LIMITS.rows) throw overLimit(name, 'rows');
    if (end - start > TABLE_LIMITS.rowBytes) {
      const limit = formatBytes(TABLE_LIMITS.rowBytes);
      throw new InputError(`${name}, line ${line}: the line is longer than the limit of ${limit}.`, { line });
    }
    start = end;
  }
  return line;
}

export function checkSize(rows: number, columns: number, name: string): void {
  if (columns > TABLE_LIMITS.columns) throw overLimit(name, 'columns');
  if (rows * columns > TABLE_LIMITS.cells) throw overLimit(name, 'cells');
}

function overLimit(name: string, what: 'rows' | 'columns' | 'cells'): InputError {
  const limit = TABLE_LIMITS[what].toLocaleString('en-US');
  return new InputError(`${name} has more than the limit of ${limit} ${what}. Split it into smaller tables.`);
}

function split(text: string, separator: string, width: number, rows: Row[], options?: Options): void {
  // csv-parse builds an Error for each row whose width differs from the first row's, even when told to allow
  // it. A first row of the usual width keeps a title from costing that on every line.
  const delimiter = separator === ' ' ? '\t' : separator;
  const body = separator === ' ' ? text.replace(/[ \t]+/g, '\t').replace(/^\t|\t$/gm, '') : text;
  parse(`""${delimiter.repeat(width - 1)}\n${body}`, {
    delimiter,
    record_delimiter: '\n',
    relax_column_count: true,
    relax_quotes: true,
    skip_empty_lines: true,
    ltrim: true,
    ...options,
    on_record: (cells: string[], { lines }) => {
      let line = lines - 1;
      let isFilled = false;
      for (let i = 0; i < cells.length; i++) {
        if (cells[i].includes('\n')) {
          // A stray quotation mark has swallowed rows up to the next one.
          if (cells[i].startsWith('"') && cells[i].includes(delimiter) && !options) throw new UnclosedQuote();
          line -= cells[i].split('\n').length - 1;
        }
        const cell = cells[i].trim();
        // A space after the closing quotation mark leaves the marks in the cell.
        cells[i] = cell.length < cells[i].length ? cell.replace(/^"(.*)"$/s, '$1') : cell;
        isFilled ||= cells[i] !== '';
      }
      // The copy has no spare capacity, which is most of the memory of a narrow row.
      if (isFilled) rows.push({ line, cells: cells.slice() });
      return null;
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
  let best = { separator: '\u001f', width: 1, score: 0 };
  for (const separator of separators) {
    if (!sample.includes(separator) || (separator === ' ' && best.score > 0)) continue;
    const rows: Row[] = [];
    const lastLine = sample.slice(sample.lastIndexOf('\n', end - 2) + 1);
    split(sample, separator, lastLine.split(separator).length, rows, { skip_records_with_error: true });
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
