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

/** Rows of any widths in one flat list: an object and an array for each would be most of a table's memory. */
export class Grid implements Cells {
  readonly lines: number[] = [];
  readonly #cells: Cell[] = [];
  readonly #starts = [0];

  /** Leaves out a row that is empty or only draws a line. */
  add(line: number, cells: readonly Cell[]): void {
    if (cells.every(isBlank)) return;
    for (const cell of cells) this.#cells.push(cell);
    this.lines.push(line);
    this.#starts.push(this.#cells.length);
  }

  width(row: number): number {
    return this.#starts[row + 1] - this.#starts[row];
  }

  at(row: number, column: number): Cell {
    return column < this.width(row) ? this.#cells[this.#starts[row] + column] : '';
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
