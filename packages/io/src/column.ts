import { InputError } from '@kolmo/kernel/errors';
import { dateFromNumber, dateOrderOf, type DateTime, formatDay, isDate, parseDate } from './dates.js';
import { quote } from '@kolmo/kernel/messages';
import type { Cell } from './grid.js';
import { type DecimalMark, decimalMarkOf, isMissing, isNumber, parseNumber } from './numbers.js';
import type { Table, TableSource } from './table.js';

export interface Parsed<Values> {
  readonly values: Values;
  /** By row, why a cell gave no value. */
  readonly faults: ReadonlyMap<number, string>;
}

export interface ParseOptions {
  /** Empty cells, `NA` and the like give no value, and are not faults. */
  readonly allowMissing?: boolean;
}

export class Column {
  readonly name: string;
  /** The position in the file, from 0. */
  readonly index: number;
  /** From a row of units below the header, or ''. */
  readonly unit: string;
  readonly #table: Table;
  readonly #source: TableSource;
  #cells?: readonly string[];

  constructor(table: Table, source: TableSource, index: number) {
    this.name = source.header.cells[index];
    this.index = index;
    this.unit = source.units?.cells[index] ?? '';
    this.#table = table;
    this.#source = source;
  }

  /** The text of each row, trimmed. */
  get cells(): readonly string[] {
    return (this.#cells ??= this.#table.lines.map((_, row) => String(this.#at(row))));
  }

  /** Whether numbers are shown with a percent sign, so that their values are decimals already. */
  get showsPercent(): boolean {
    return this.#source.percentColumns?.has(this.index) || this.sample().some((cell) => cell.includes('%'));
  }

  /** What messages call the column. */
  get label(): string {
    return `column ${this.name === '' ? this.index + 1 : quote(this.name)}`;
  }

  /** Up to `count` cells that hold something, from all over the column: enough to tell what kind it is. */
  sample(count = 20): string[] {
    const { rowCount } = this.#table;
    const step = Math.ceil(rowCount / count);
    const cells: string[] = [];
    for (let row = 0; row < rowCount;) {
      const cell = String(this.#at(row));
      const isFilled = !isMissing(cell);
      if (isFilled) cells.push(cell);
      row += isFilled ? step : 1;
    }
    return cells;
  }

  /** Every cell as a finite number. The first cell that is not one is an error. */
  numbers(): Float64Array {
    return this.#orThrow(this.tryNumbers());
  }

  /** NaN for each cell that is not a finite number. Throws only if the column is ambiguous. */
  tryNumbers(options: ParseOptions = {}): Parsed<Float64Array> {
    const mark = this.#decimalMark();
    const values = new Float64Array(this.#table.rowCount);
    for (let row = 0; row < values.length; row++) {
      const cell = this.#at(row);
      values[row] = typeof cell === 'number' ? cell : parseNumber(cell, mark);
    }
    for (const row of this.#source.malformed.keys()) values[row] = NaN;
    const explain = (cell: string): string =>
      isNumber(cell)
        ? `but the other numbers have ${quote(mark)} as their decimal mark`
        : 'which is not a number';
    return { values, faults: this.#faults((row) => Number.isNaN(values[row]), explain, options) };
  }

  /** Every cell as a date. The first cell that is not one is an error. */
  dates(): DateTime[] {
    return this.#orThrow(this.tryDates()) as DateTime[];
  }

  /** `undefined` for each cell that is not a date. Throws only if the column is ambiguous. */
  tryDates(options: ParseOptions = {}): Parsed<(DateTime | undefined)[]> {
    const distinct = new Set(this.cells);
    const shown = this.#source.dateOrder ?? dateOrderOf(distinct);
    const order = shown === 'both' ? undefined : shown;
    const dates = new Map<string, DateTime | undefined>();
    for (const cell of distinct) {
      let date = parseDate(cell, order);
      if (!date && !order && isDate(cell)) {
        date = shown ? undefined : parseDate(cell, this.#table.dateOrder);
        if (!date) throw this.#ambiguousDate(cell);
      }
      dates.set(cell, date ?? dateFromNumber(parseNumber(cell.replace(',', '.'))));
    }
    const values = this.cells.map((cell) => dates.get(cell));
    for (const row of this.#source.malformed.keys()) values[row] = undefined;
    const explain = (): string => 'which is not a date such as 2024-12-31';
    return { values, faults: this.#faults((row) => !values[row], explain, options) };
  }

  /** An error about one cell. `cause` is a sentence without its capital and full stop. */
  error(row: number, cause: string): InputError {
    return this.#errorAt(this.#table.lines[row], cause);
  }

  /** An error about the column's name. */
  headerError(cause: string): InputError {
    return this.#errorAt(this.#table.headerLine, cause);
  }

  #at(row: number): Cell {
    return this.#source.body.at(row, this.index);
  }

  /** The cells that are text, and so have a spelling. */
  *#texts(): Generator<string> {
    for (let row = 0; row < this.#table.rowCount; row++) {
      const cell = this.#at(row);
      if (typeof cell === 'string') yield cell;
    }
  }

  #errorAt(line: number, cause: string): InputError {
    return new InputError(`${this.#table.name}, line ${line}: ${cause}.`, { line, column: this.index + 1 });
  }

  #decimalMark(): DecimalMark {
    const { settledMarks } = this.#source;
    const mark = settledMarks?.get(this.index) ?? this.#ownMark();
    if (mark) settledMarks?.set(this.index, mark);
    return mark ?? '.';
  }

  /** Nothing if no cell has one. */
  #ownMark(): DecimalMark | undefined {
    const shown = this.#source.decimalMark ?? decimalMarkOf(this.#texts());
    if (shown) return shown;
    const isDoubtful = (cell: Cell): boolean =>
      typeof cell === 'string' && /[.,]\d{3}/.test(cell) && isNumber(cell);
    const row = this.#table.lines.findIndex((_, index) => isDoubtful(this.#at(index)));
    if (row < 0) return undefined;
    const cell = String(this.#at(row));
    // A point is a decimal point unless something, if only a semicolon, hints at a decimal-comma locale.
    const mark =
      this.#table.decimalMark ?? (cell.includes('.') && this.#source.separator !== ';' ? '.' : undefined);
    if (mark && !(mark === '.' && this.#mayBeGrouped(cell))) return mark;
    throw this.error(
      row,
      `${this.label} has ${quote(cell)}, which could be ${parseNumber(cell, '.')} or ${parseNumber(cell, ',')}. ` +
        'Save the numbers without thousands separators, or with a fourth decimal place',
    );
  }

  /** Nothing prints one as 1.000 beside a bare 250, so in a file of semicolons that may well be a thousand. */
  #mayBeGrouped(cell: string): boolean {
    const isWhole = (text: string): boolean => /^-?\d+$/.test(text);
    return this.#source.separator === ';' && cell.endsWith('0') && this.cells.some(isWhole);
  }

  #ambiguousDate(cell: string): InputError {
    const [one, other] = (['month-first', 'day-first'] as const).map((order) =>
      formatDay(parseDate(cell, order)!.day),
    );
    const cause = `${this.label} has ${quote(cell)}, which could be ${one} or ${other}. Write dates as YYYY-MM-DD`;
    return this.error(this.cells.indexOf(cell), cause);
  }

  #faults(
    isBad: (row: number) => boolean,
    explain: (cell: string) => string,
    { allowMissing = false }: ParseOptions,
  ): Map<number, string> {
    const { label } = this;
    const faults = new Map<number, string>();
    for (let row = 0; row < this.#table.rowCount; row++) {
      if (!isBad(row)) continue;
      const cell = String(this.#at(row));
      const malformed = this.#source.malformed.get(row);
      if (malformed) faults.set(row, malformed);
      else if (!isMissing(cell)) faults.set(row, `${label} has ${quote(cell)}, ${explain(cell)}`);
      else if (!allowMissing)
        faults.set(row, `${label} ${cell === '' ? 'is empty' : `has ${quote(cell)}, not a value`}`);
    }
    return faults;
  }

  #orThrow<Values>({ values, faults }: Parsed<Values>): Values {
    for (const [row, cause] of faults) {
      throw this.error(row, faults.size > 1 ? `${cause} (the first of ${faults.size} such rows)` : cause);
    }
    return values;
  }
}
