export type DecimalMark = '.' | ',';

const MISSING = /^(?:|[-–—.?]+|#?n\/?a(?: n\/a)?|<na>|nan|nat|null|none|nil)$/i;
const PLAIN = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const LONGEST_NUMBER = 400;

// Groups of three digits, or the Indian groups of two before the last three.
const SPELLINGS = {
  '.': /^(\d*|[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?(?:e([+-]?\d+))?$/i,
  ',': /^(\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,(\d*))?(?:e([+-]?\d+))?$/i,
};

/** Whether a cell is empty, or one of the usual ways to write "no value". */
export function isMissing(cell: string): boolean {
  return MISSING.test(cell);
}

/** Whether a cell is a number with nothing but digits, a sign, a point and an exponent. */
export function isPlainNumber(cell: string): boolean {
  return PLAIN.test(cell);
}

/**
 * The finite number that a cell spells, or NaN. Takes thousands separators, currency signs, `(1.5)` and `1.5-`
 * for negatives, and percentages: `12.5%` is 0.125.
 */
export function parseNumber(cell: string, mark: DecimalMark = '.'): number {
  const value = mark === '.' && PLAIN.test(cell) ? Number(cell) : parseFormatted(cell, mark);
  return Number.isFinite(value) ? value : NaN;
}

function parseFormatted(cell: string, mark: DecimalMark): number {
  if (cell.length > LONGEST_NUMBER) return NaN;
  let text = cell
    .normalize('NFKC')
    .replace(/[−–]/g, '-')
    .replace(/ ?\p{Sc} ?/u, '');
  const negative = /^\((.*)\)$|^- ?(.*)$|^(.*)-$/.exec(text);
  text = negative ? (negative[1] ?? negative[2] ?? negative[3]) : text.replace(/^\+/, '');
  const isPercent = text.endsWith('%');
  const parts = SPELLINGS[mark].exec(isPercent ? text.slice(0, -1).trimEnd() : text);
  if (!parts) return NaN;
  const [, whole, fraction = '', exponent] = parts;
  if (exponent && /\D/.test(whole)) return NaN;
  // Moving the exponent keeps 12.3% the same float as 0.123, which a division would not.
  const value = Number(
    `${whole.replace(/\D/g, '')}.${fraction}e${Number(exponent ?? 0) - (isPercent ? 2 : 0)}`,
  );
  return negative ? -value : value;
}

export function isNumber(cell: string): boolean {
  return !Number.isNaN(parseNumber(cell, '.')) || !Number.isNaN(parseNumber(cell, ','));
}

const ENOUGH_VOTES = 25;

/** The decimal mark shown by cells that can be read in one way only. `1,234` and `12` show nothing. */
export function decimalMarkOf(cells: Iterable<string | number>): DecimalMark | undefined {
  let lead = 0;
  for (const cell of cells) {
    if (typeof cell === 'number' || (!cell.includes('.') && !cell.includes(','))) continue;
    lead += Number(Number.isNaN(parseNumber(cell, ','))) - Number(Number.isNaN(parseNumber(cell, '.')));
    if (Math.abs(lead) >= ENOUGH_VOTES) break;
  }
  return lead === 0 ? undefined : lead > 0 ? '.' : ',';
}
