// The columns of a table of curves, each parsed once however many days are read from it.
import type { Column, Parsed, Table } from '@kolmo/io';
import { groupBy } from '../tables/collections.js';
import { type Durations, readDurations } from '../tables/terms.js';

export interface Source {
  readonly table: Table;
  readonly numbers: (column: Column) => Parsed<Float64Array>;
  readonly days: (column: Column) => number[];
  readonly rowsByDay: (column: Column) => Map<number, number[]>;
  readonly durations: (column: Column) => Durations & { readonly inferred: readonly string[] };
}

function once<Value>(parse: (column: Column) => Value): (column: Column) => Value {
  const known = new Map<Column, Value>();
  return (column) => known.get(column) ?? known.set(column, parse(column)).get(column)!;
}

export function sourceOf(table: Table): Source {
  const days = once((column) => column.dates().map(({ day }) => day));
  return {
    table,
    numbers: once((column) => column.tryNumbers({ allowMissing: true })),
    days,
    rowsByDay: once((column) => groupBy(table.lines.keys(), (row) => days(column)[row])),
    durations: once((column) => {
      const inferred: string[] = [];
      return { ...readDurations(column, inferred), inferred };
    }),
  };
}
