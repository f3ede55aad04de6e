// Turns a cell into the value that a job would have in its place.
import { type Column, type DateTime, formatDay, isDate, isMissing, isNumber } from '@kolmo/io';
import { type Parsed, parseDate, parseNumber, plainName, type Table } from '@kolmo/io';
import { quote } from '@kolmo/kernel/messages';
import type { Shape } from './fields.js';

export interface Header {
  /** The column's plain name, without its unit. */
  readonly stem: string;
  /** What a bare number is divided by, such as 100 under "Vol (%)". */
  readonly divisor: number;
  /** A unit in the name, such as "mm", that no divisor stands for. */
  readonly otherUnit?: string | undefined;
}

/** Fails one row. It is no `Error`, whose stack would cost more than the row's price. */
export class RowFault {
  readonly reason: string;
  constructor(reason: string) {
    this.reason = reason;
  }
}

const UNITS = [
  [/%|\b(?:pct|percent)\b/, 100],
  [/\bbps?\b|\bbasis points\b/, 1e4],
  [/\bdays\b|^dte$/, 365],
  [/\bmonths\b/, 12],
] as const;
const OTHER_UNIT =
  /[([][^)\]]*?\b(mm?|mn|mio|millions?|bn|billions?|k|000s?|thousands?|d|w|mos?|mths|weeks?|wks|hours?|hrs|business|trading|daily|cents|pence|delta)\b/;
const TENOR_LETTERS: Readonly<Record<number, string>> = { 365: 'D', 12: 'M' };
const UNIT_IN_NAME = /[([].*[)\]]|\s(?:in )?(?:pct|percent|bps?|days|months|years|yrs)$/g;

export function headerOf({ name, unit }: Column): Header {
  const words = name
    .normalize('NFKC')
    .replace(/_|(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .toLowerCase();
  const stem = plainName(words.replace(UNIT_IN_NAME, ''));
  // These two count days, and take them as they are.
  if (stem === 'settlement' || stem === 'fixing') return { stem: plainName(name), divisor: 1 };
  const found = UNITS.find(([pattern]) => pattern.test(words) || pattern.test(unit.toLowerCase()));
  const [, otherUnit] = OTHER_UNIT.exec(`${words} (${unit.toLowerCase()})`) ?? [];
  const isSymbol = otherUnit === 'k' && /^(?:strike|exercise)/.test(stem);
  return { stem, divisor: found?.[1] ?? 1, otherUnit: isSymbol ? undefined : otherUnit };
}

/** A spreadsheet's `#N/A` is a failed lookup, so it does not stand for the default. */
export const isBlank = (cell: string): boolean => cell === '' || (isMissing(cell) && !/^[#?]/.test(cell));

const BOOLEANS = new Map([
  ...['true', 'yes', 'y', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'n', '0'].map((word) => [word, false] as const),
]);
const SHORT_FORMS = new Map(
  Object.entries({ atm: 'atthemoney', atmf: 'atthemoney', bs: 'blackscholes', mc: 'montecarlo' }),
);
const FREQUENCIES = new Map(
  Object.entries({
    daily: '1BD',
    weekly: '1W',
    monthly: '1M',
    quarterly: '3M',
    semiannual: '6M',
    annual: '1Y',
  }),
);
/** From here on, a number in a time's place is a spreadsheet's serial day or a date such as 20270618. */
const LEAST_DATE = 20_000;

/** Midnight is how programs write a date without a time. */
function isoText({ day, seconds, zone = '' }: DateTime): string {
  if (!seconds) return formatDay(day);
  return `${formatDay(day)}T${new Date(1000 * seconds).toISOString().slice(11, 19)}${zone}`;
}

/** Moving the decimal point keeps 12.3 percent the same float as 0.123. */
const divided = (value: number, divisor: number): number =>
  divisor === 1 ? value : divisor % 100 === 0 ? Number((value / divisor).toPrecision(15)) : value / divisor;

export class CellReader {
  readonly #table: Table;
  readonly #column: Column;
  readonly #header: Header;
  readonly #divisor: number;
  /** A workbook gives the cell that shows 20% as 0.2. */
  readonly #isPercentFormatted: boolean;
  #numbers?: Parsed<Float64Array>;
  #dates?: Parsed<(DateTime | undefined)[]>;
  /** Dates and tenors repeat from row to row. */
  readonly #times = new Map<string, unknown>();

  constructor(table: Table, column: Column, header: Header) {
    this.#header = header;
    this.#table = table;
    this.#column = column;
    this.#isPercentFormatted = column.showsPercent && !column.cells.some((cell) => cell.includes('%'));
    this.#divisor = this.#isPercentFormatted ? 1 : header.divisor;
  }

  isPercent(row: number): boolean {
    const cell = this.#column.cells[row];
    return cell.includes('%') || this.#divisor === 100 || (this.#isPercentFormatted && Number(cell) < 5);
  }

  /** Whether neither the cell nor its column has a unit. */
  isBare(row: number): boolean {
    return this.#divisor === 1 && !this.#isPercentFormatted && !/%|bp/i.test(this.#column.cells[row]);
  }

  /** For a cell that is not blank. Text that fits no rule is left for the pricer to judge. */
  read(row: number, shape: Shape): unknown {
    const cell = this.#column.cells[row];
    if (cell[0] === '{' || cell[0] === '[') return this.#json(cell, shape);
    if (shape.time && !shape.list) {
      if (!this.#times.has(cell)) this.#times.set(cell, this.#whole(row, shape));
      return this.#times.get(cell);
    }
    if (!shape.list) return this.#whole(row, shape);
    // Where a list is due, "100 105" is two numbers.
    const isOne = (shape.number && isNumber(cell)) || (shape.time && isDate(cell));
    const items = isOne ? [cell] : this.#split(cell);
    if (items.length > 1) return items.map((item) => this.#item(item, shape));
    const value = this.#whole(row, shape);
    const isLone = typeof value === 'number' && (!shape.number || (shape.time && !Number.isInteger(value)));
    return isLone ? [value] : value;
  }

  #whole(row: number, shape: Shape): unknown {
    const cell = this.#column.cells[row];
    if (shape.boolean && BOOLEANS.has(cell.toLowerCase())) return BOOLEANS.get(cell.toLowerCase());
    if (shape.time && (isDate(cell) || Number(cell.replace(',', '.')) >= LEAST_DATE)) {
      const date = (this.#dates ??= this.#column.tryDates({ allowMissing: true })).values[row];
      if (date) return isoText(date);
    }
    if (!shape.number && !shape.list) return this.#text(cell, shape);
    const { values, faults } = (this.#numbers ??= this.#column.tryNumbers({ allowMissing: true }));
    if (!Number.isNaN(values[row])) return this.#scaled(values[row], cell, shape);
    if (isNumber(cell)) throw new RowFault(faults.get(row)!);
    return this.#text(cell, shape);
  }

  #item(item: string, shape: Shape): unknown {
    if (isBlank(item)) return null;
    const date = shape.time && parseDate(item, this.#table.dateOrder);
    if (date) return isoText(date);
    const value = parseNumber(item, this.#table.decimalMark ?? (/^\d+,\d\d?%?$/.test(item) ? ',' : '.'));
    return Number.isNaN(value) ? this.#text(item, shape) : this.#scaled(value, item, shape);
  }

  #scaled(value: number, text: string, shape: Shape): number | string {
    const { stem, otherUnit } = this.#header;
    const { label } = this.#column;
    if (otherUnit && !text.includes('%')) {
      const fix = shape.time ? 'Write years, a date or a tenor such as "6M"' : 'Write the number in full';
      throw new RowFault(
        `${label} has the unit ${quote(otherUnit)}, which is not read. ${fix}, and rename the column`,
      );
    }
    // As tenors, days and months follow the market's calendar, day count and hours.
    const letter = shape.time && Number.isInteger(value) && value >= 0 && TENOR_LETTERS[this.#divisor];
    if (letter) return `${value}${letter}`;
    if (stem.startsWith('freq') && this.#divisor === 1 && value > 1) {
      throw new RowFault(
        `${label} has ${value}, which could be payments a year, months or years. Write a period such as "6M"`,
      );
    }
    return this.#divisor === 1 || text.includes('%') ? value : divided(value, this.#divisor);
  }

  #text(text: string, { words = [], time, number }: Shape): unknown {
    const points = number ? /^(.+?) ?bps?$/i.exec(text) : null;
    const value = points ? parseNumber(points[1], this.#table.decimalMark) : NaN;
    if (!Number.isNaN(value)) return divided(value, 1e4);
    const plain = plainName(text);
    const word = words.find((one) => plainName(one) === (SHORT_FORMS.get(plain) ?? plain));
    return word ?? (time ? FREQUENCIES.get(plain.replace(/(?<=annual)ly$/, '')) : undefined) ?? text;
  }

  #split(cell: string): string[] {
    const hasCommas = this.#table.decimalMark === ',' ? /,\s/.test(cell) : cell.includes(',');
    const comma = this.#table.decimalMark === ',' ? /,\s/ : ',';
    // "3 months" is one tenor.
    const separator = /[;|\n]/.test(cell) ? /[;|\n]/ : hasCommas ? comma : /\s+(?=[-+.\d])/;
    return cell
      .replace(/[;|,]$/, '')
      .split(separator)
      .map((item) => item.trim());
  }

  #json(cell: string, shape: Shape): unknown {
    try {
      return JSON.parse(cell);
    } catch {
      // As Python prints a list of dates.
      const inner = shape.list ? /^\[([^{[]*)\]$/.exec(cell)?.[1] : undefined;
      if (inner) return this.#split(inner.replaceAll("'", '')).map((item) => this.#item(item, shape));
      throw new RowFault(`${this.#column.label} has ${quote(cell)}, which is not valid JSON`);
    }
  }
}
