// A user's table with results beside it.
import { plainName, type Table } from '@kolmo/io';
import type { OutputCell } from '@kolmo/io/write';
import { freeName } from './columns.js';

export type PricedTable = ReadonlyMap<string, ArrayLike<OutputCell>>;

/** Numbers where that loses nothing, so that an id such as 007 stays text. */
function carried(cells: readonly string[]): ArrayLike<OutputCell> {
  const isExact = (cell: string): boolean => cell === '' || (String(Number(cell)) === cell && cell !== 'NaN');
  return cells.every(isExact)
    ? Float64Array.from(cells, (cell) => (cell === '' ? NaN : Number(cell)))
    : cells;
}

/** A column of the input that is named like a result, or like one of `reserved`, gets "input" in front. */
export function besideInput(
  input: Table,
  results: PricedTable,
  reserved: readonly string[] = [],
): PricedTable {
  const taken = new Set([...results.keys(), ...reserved].map(plainName));
  const table = new Map<string, ArrayLike<OutputCell>>();
  for (const { name, index, cells } of input.columns) {
    const first = taken.has(plainName(name)) ? `input ${name}` : name || `column ${index + 1}`;
    table.set(freeName(first, table), carried(cells));
  }
  return new Map([...table, ...results]);
}
