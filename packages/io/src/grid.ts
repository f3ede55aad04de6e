/** Trimmed text, or a finite number from a format that has types. Dates are ISO 8601 text. */
export type Cell = string | number;

export interface Row {
  /** Where the row begins in the file, from 1. */
  readonly line: number;
  readonly cells: readonly string[];
}

/** Cells by row and column, both counted from 0. */
export interface Cells {
  /** The line of each row. */
  readonly lines: readonly number[];
  width(row: number): number;
  /** Empty beyond the row's end. */
  at(row: number, column: number): Cell;
}

export function rowOf(cells: Cells, row: number): Row {
  const texts = Array.from({ length: cells.width(row) }, (_, column) => String(cells.at(row, column)));
  return { line: cells.lines[row], cells: texts };
}

/** The rows from `start` up to, but without, `end`, or as many of them as there are. */
export function rowsOf(cells: Cells, start: number, end: number): Row[] {
  return Array.from({ length: Math.min(end, cells.lines.length) - start }, (_, i) => rowOf(cells, start + i));
}

const RULE = /^(?:[-=:+_]{3,}|```\w*)$/;
const isBlank = (cell: Cell): boolean => typeof cell === 'string' && (cell === '' || RULE.test(cell));

/** More than the characters of any cell, and small enough for a place and a length to share one number. */
const SPAN = 2 ** 24;

/** Rows of any widths in one flat list: an object and an array for each would be most of a table's memory. */
export class Grid implements Cells {
  readonly lines: number[] = [];
  readonly #cells: Cell[] = [];
  readonly #starts = [0];
  readonly #text: string | undefined;

  /** Cells that were cut from a `text` are kept as their places in it, which spares a string for each. */
  constructor(text?: string) {
    this.#text = text;
  }

  /** Leaves out a row that is empty or only draws a line. `offset` is where the row begins in the text. */
  add(line: number, cells: readonly Cell[], offset = 0): void {
    if (cells.every(isBlank)) return;
    for (const cell of cells) {
      // Only a cell with a quotation mark can differ from its text.
      if (this.#text !== undefined && typeof cell === 'string' && cell.length < SPAN && !cell.includes('"')) {
        offset = this.#text.indexOf(cell, offset);
        this.#cells.push(offset * SPAN + cell.length);
        offset += cell.length;
      } else this.#cells.push(cell);
    }
    this.lines.push(line);
    this.#starts.push(this.#cells.length);
  }

  width(row: number): number {
    return this.#starts[row + 1] - this.#starts[row];
  }

  at(row: number, column: number): Cell {
    const cell = column < this.width(row) ? this.#cells[this.#starts[row] + column] : '';
    if (this.#text === undefined || typeof cell === 'string') return cell;
    const offset = Math.floor(cell / SPAN);
    return this.#text.slice(offset, offset + (cell - offset * SPAN));
  }

  /** Keeps the rows that pass, which are tested in order and under their present numbers. */
  retain(passes: (row: number) => boolean): void {
    const [cells, starts, { lines }] = [this.#cells, this.#starts, this];
    let [kept, filled] = [0, 0];
    for (let row = 0; row < lines.length; row++) {
      if (!passes(row)) continue;
      const [start, end] = [starts[row], starts[row + 1]];
      starts[kept] = filled;
      lines[kept++] = lines[row];
      for (let i = start; i < end; i++) cells[filled++] = cells[i];
    }
    starts[kept] = filled;
    [cells.length, starts.length, lines.length] = [filled, kept + 1, kept];
  }
}
