import { InputError } from '@kolmo/kernel/errors';
import { Column } from './column.js';
import { type DateOrder, dateOrderOf } from './dates.js';
import { type Cell, type Cells, type Row, rowOf } from './grid.js';
import { didYouMean, list, quote } from '@kolmo/kernel/messages';
import { type DecimalMark, decimalMarkOf } from './numbers.js';

export interface TableOptions {
  /** What messages call the table, such as its file name. */
  readonly name?: string | undefined;
  /** For bytes without a byte-order mark: a single-byte encoding or UTF-16. The default is UTF-8. */
  readonly encoding?: string | undefined;
  /** Needed only when no cell shows whether 1,234 is above a thousand. */
  readonly decimalMark?: DecimalMark | undefined;
  /** Needed only when no cell shows whether 01/02/2024 is in January. */
  readonly dateOrder?: DateOrder | undefined;
}

/** What a reader of any format hands over. */
export interface TableSource extends TableOptions {
  readonly name: string;
  readonly separator?: string;
  readonly titles: readonly Row[];
  readonly header: Row;
  readonly units?: Row | undefined;
  readonly body: Cells;
  /** The columns whose numbers a spreadsheet shows as percentages. */
  readonly percentColumns?: ReadonlySet<number>;
  /** By column, the decimal mark that it was first read with. The pieces of one file share these. */
  readonly settledMarks?: Map<number, DecimalMark>;
  /** Reasons by index in `body`. */
  readonly malformed: ReadonlyMap<number, string>;
  readonly notes: readonly string[];
}

/** A column name without its case, spacing and punctuation. */
export function plainName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

export class Table {
  readonly name: string;
  readonly columns: readonly Column[];
  /** As written. Names may repeat or be empty. */
  readonly names: readonly string[];
  readonly headerLine: number;
  readonly rowCount: number;
  /** The line of the file on which each row begins, from 1. */
  readonly lines: readonly number[];
  /** The rows above the header. */
  readonly titles: readonly Row[];
  /** What was skipped or inferred. Show them to the user. */
  readonly notes: readonly string[];
  readonly #source: TableSource;
  #decimalMark?: { readonly value: DecimalMark | undefined };
  #dateOrder?: { readonly value: DateOrder | undefined };

  constructor(source: TableSource) {
    const { header, body } = source;
    this.#source = source;
    this.name = source.name;
    this.headerLine = header.line;
    this.rowCount = body.lines.length;
    this.lines = body.lines;
    this.titles = source.titles;
    this.notes = source.notes;
    this.columns = header.cells
      .map((_, index) => new Column(this, source, index))
      .filter(
        (column) => column.name !== '' || body.lines.some((_, row) => body.at(row, column.index) !== ''),
      );
    this.names = this.columns.map((column) => column.name);
  }

  /** By row, why it does not fit the header. Such a row gives no numbers or dates. */
  get malformed(): ReadonlyMap<number, string> {
    return this.#source.malformed;
  }

  /** The text of one row, counted from 0. */
  cellsOf(row: number): readonly string[] {
    return rowOf(this.#source.body, row).cells;
  }

  /** A table of these rows alone. It reads numbers and dates as this one does. */
  withRows(rows: readonly number[]): Table {
    const { body: all } = this.#source;
    const body: Cells = {
      lines: rows.map((row) => all.lines[row]),
      width: (row) => all.width(rows[row]),
      at: (row, column) => all.at(rows[row], column),
    };
    const malformed = new Map(
      rows.flatMap((row, k) => (this.malformed.has(row) ? [[k, this.malformed.get(row)!] as const] : [])),
    );
    const part = new Table({ ...this.#source, body, malformed });
    part.#decimalMark = { value: this.decimalMark };
    part.#dateOrder = { value: this.dateOrder };
    return part;
  }

  /** The column of that name, if there is one. An exact match wins; otherwise case and spacing do not count. */
  find(name: string): Column | undefined {
    let matches = this.columns.filter((column) => column.name === name);
    if (matches.length === 0 && plainName(name) !== '') {
      matches = this.columns.filter((column) => plainName(column.name) === plainName(name));
    }
    const [first, ...others] = matches;
    if (others.some((other) => other.cells.some((cell, row) => cell !== first.cells[row]))) {
      const places = list(matches.map((column) => column.index + 1));
      throw this.error(`columns ${places} are all named ${quote(name)}, and they differ. Rename one.`);
    }
    return first;
  }

  /** As `find`, but a missing column is an error. */
  column(name: string): Column {
    const column = this.find(name);
    if (column) return column;
    throw this.error(
      `no column is named ${quote(name)}. ${didYouMean(name, this.names) || this.describeColumns()}`,
    );
  }

  describeColumns(): string {
    return `The columns are ${list(this.names.map(quote), 30)}.`;
  }

  /** An error about the header. */
  error(cause: string): InputError {
    return new InputError(`${this.name}, line ${this.headerLine}: ${cause}`, { line: this.headerLine });
  }

  /** The decimal mark that the table as a whole shows, for cells that could be read both ways. */
  get decimalMark(): DecimalMark | undefined {
    this.#decimalMark ??= { value: this.#source.decimalMark ?? decimalMarkOf(this.#cells()) };
    return this.#decimalMark.value;
  }

  /** The order of day and month that the table as a whole shows. */
  get dateOrder(): DateOrder | undefined {
    if (!this.#dateOrder) {
      const order = this.#source.dateOrder ?? dateOrderOf(this.#cells());
      this.#dateOrder = { value: order === 'both' ? undefined : order };
    }
    return this.#dateOrder.value;
  }

  *#cells(): Generator<Cell> {
    const { body } = this.#source;
    for (let row = 0; row < this.rowCount; row++) {
      for (let column = 0; column < body.width(row); column++) yield body.at(row, column);
    }
  }
}
