// What must be known of an xlsx archive before its cells are read, and what the reader does not report.
import { InputError } from '@kolmo/kernel/errors';
import crc from 'crc-32';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { checkSize, checkUnpacked } from './limits.js';

export interface SheetFacts {
  readonly isHidden: boolean;
  /** The columns, from 0, in which a number is shown as a percentage. */
  readonly percentColumns: ReadonlySet<number>;
}

const WORKBOOK = 'xl/workbook.xml';
const DIRECTORY_ENTRY = { signature: 0x02014b50, checksumAt: 16 };
const BUILT_IN_PERCENT_FORMATS = ['9', '10'];

/** The attributes of each element of that name. */
function elements(xml: string, name: string): Record<string, string | undefined>[] {
  return Array.from(xml.matchAll(new RegExp(`<(?:\\w+:)?${name}\\s([^<>]*)`, 'g')), ([, attributes]) =>
    Object.fromEntries(
      Array.from(attributes.matchAll(/\b(\w+)="([^"]*)"/g), ([, key, value]) => [key, value]),
    ),
  );
}

function unpack(bytes: Uint8Array, name: string): Record<string, Uint8Array> {
  const isNeeded = (path: string): boolean => /\.xml(?:\.rels)?$/.test(path);
  let size = 0;
  unzipSync(bytes, {
    filter(part) {
      if (isNeeded(part.name)) size += part.originalSize;
      return false;
    },
  });
  checkUnpacked(size, name);
  const parts = unzipSync(bytes, { filter: (part) => isNeeded(part.name) });
  if (!parts[WORKBOOK]) {
    throw new InputError(
      `${name} is a zip archive, but not an xlsx workbook. Unpack it, or save it as xlsx or CSV.`,
    );
  }
  // fflate ignores checksums, and a damaged byte can unpack to another valid number.
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const stated = new Set<number>();
  for (let at = bytes.indexOf(0x50); at >= 0 && at + 20 <= bytes.length; at = bytes.indexOf(0x50, at + 1)) {
    if (view.getUint32(at, true) !== DIRECTORY_ENTRY.signature) continue;
    stated.add(view.getInt32(at + DIRECTORY_ENTRY.checksumAt, true));
  }
  const damaged = Object.keys(parts).find((path) => !stated.has(crc.buf(parts[path])));
  if (damaged) throw new Error(`the checksum of ${damaged} is wrong`);
  return parts;
}

function percentStyles(xml: string): Set<number> {
  const showsPercent = (code = ''): boolean => code.replace(/&quot;.*?&quot;|\\./g, '').includes('%');
  const custom = elements(xml, 'numFmt').filter(({ formatCode }) => showsPercent(formatCode));
  const formats = new Set([...BUILT_IN_PERCENT_FORMATS, ...custom.map(({ numFmtId }) => numFmtId)]);
  const styles = elements(xml.split('cellXfs')[1] ?? '', 'xf');
  return new Set(styles.flatMap(({ numFmtId }, style) => (formats.has(numFmtId) ? [style] : [])));
}

const ERROR_CELL = /(<(?:\w+:)?c\b[^<>]*?) t="e"/g;
const FILLED_CELL = /<(?:\w+:)?c\b(?=[^<>]*? r=["']([A-Z]+)(\d+))(?=[^<>]*? s=["'](\d+)|)[^<>]*[^/]>/g;

const ROW_OR_CELL = /<((?:\w+:)?(?:row|c))(?=[\s/>])([^<>]*)/g;
/** A row or a cell whose place is missing, or is none that a sheet has. */
const UNPLACED =
  /<(?:\w+:)?(?:row(?![^<>]*?\sr=["'](?:[1-9]\d{0,5}|10\d{5})["'])|c(?![^<>]*?\sr=["'][A-Z]{1,3}[1-9]\d{0,6}["']))[\s/>]/;

function columnNumber(letters: string): number {
  let column = 0;
  for (const letter of letters) column = 26 * column + letter.charCodeAt(0) - 64;
  return column;
}

const columnLetters = (column: number): string =>
  column > 0
    ? columnLetters(Math.floor((column - 1) / 26)) + String.fromCodePoint(65 + ((column - 1) % 26))
    : '';

/** A row or a cell may leave out its place, and then follows the one before. The reader needs every place. */
function withPlaces(xml: string): string {
  if (!UNPLACED.test(xml)) return xml;
  let [row, column] = [0, 0];
  const placed = xml.replace(ROW_OR_CELL, (whole, tag: string, attributes: string) => {
    const [given, letters, digits] = /\sr=["']([A-Z]*)(\d*)/.exec(attributes) ?? [];
    const isRow = tag.endsWith('row');
    if (isRow) [row, column] = [given ? Number(digits) : row + 1, 0];
    else column = given ? columnNumber(letters.slice(0, 3)) : column + 1;
    return given ? whole : `<${tag} r="${isRow ? '' : columnLetters(column)}${row}"${attributes}`;
  });
  if (UNPLACED.test(placed)) throw new Error('a row or a cell lies outside the sheet');
  return placed;
}

/** The reader fills the whole rectangle up to the last cell, so one stray cell far away could exhaust memory. */
function survey(
  xml: string,
  styles: ReadonlySet<number>,
): { rows: number; columns: number; percent: Set<number> } {
  const found = { rows: 0, columns: 0, percent: new Set<number>() };
  for (const match of xml.matchAll(FILLED_CELL)) {
    const column = columnNumber(match[1]);
    found.rows = Math.max(found.rows, Number(match[2]));
    found.columns = Math.max(found.columns, column);
    if (styles.has(Number(match[3])) && !/ t="(?!n")/.test(match[0])) found.percent.add(column - 1);
  }
  return found;
}

/** Checks an archive, and gives it back uncompressed, with the facts of each sheet in order. */
export function openWorkbook(bytes: Uint8Array, name: string): { archive: Uint8Array; sheets: SheetFacts[] } {
  const parts = unpack(bytes, name);
  const text = (path: string): string => (parts[path] ? strFromU8(parts[path]) : '');
  const styles = percentStyles(text('xl/styles.xml'));
  const relations = elements(text('xl/_rels/workbook.xml.rels'), 'Relationship');
  const workbook = text(WORKBOOK);
  let cells = 0;
  const sheets = elements(workbook, 'sheet').map(({ id, state = 'visible' }) => {
    const target = relations.find(({ Id }) => Id === id)?.Target ?? '';
    const path = target.replace(/^(?:\/xl\/)?/, 'xl/');
    const saved = text(path);
    const xml = withPlaces(saved);
    const { rows, columns, percent } = survey(xml, styles);
    // The reader would give an error such as #N/A as an empty cell, which may stand for a default.
    if (xml !== saved || xml.includes(' t="e"')) parts[path] = strToU8(xml.replace(ERROR_CELL, '$1 t="str"'));
    cells += rows * columns;
    checkSize(
      rows,
      columns,
      `${name}, counted up to its last cell in row ${rows} and column ${columns},`,
      cells,
    );
    return { isHidden: state !== 'visible', percentColumns: percent };
  });
  // The reader knows only Excel's spelling of this flag, and would put such dates four years early.
  parts[WORKBOOK] = strToU8(workbook.replace('date1904="true"', 'date1904="1"'));
  return { archive: zipSync(parts, { level: 0 }), sheets };
}
