// What a table that comes in pieces has as a whole.
import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';

/** `null`, `undefined` and NaN are empty cells. */
export type OutputCell = number | string | boolean | null | undefined;
export type OutputColumn = ArrayLike<OutputCell>;

/** Columns of one length, by name. A `Map` keeps its order even where names are whole numbers. */
export type Columns = Readonly<Record<string, OutputColumn>> | ReadonlyMap<string, OutputColumn>;

/** The rows of one table, some at a time. They are gone through twice, so a generator will not do. */
export type Pieces = AsyncIterable<Columns> | Iterable<Columns>;

export type ColumnType = 'DOUBLE' | 'BOOLEAN' | 'STRING';

export const isEmpty = (cell: OutputCell): cell is null | undefined =>
  cell === null || cell === undefined || Number.isNaN(cell);

export function entriesOf(columns: Columns): [string, OutputColumn][] {
  const entries: [string, OutputColumn][] = columns instanceof Map ? [...columns] : Object.entries(columns);
  if (entries.length === 0) throw new InputError('A table must have a column.', { field: 'columns' });
  const [[firstName, { length }]] = entries;
  for (const [name, values] of entries) {
    if (values.length === length) continue;
    const message = `Column ${quote(name)} has ${values.length} rows, but ${quote(firstName)} has ${length}.`;
    throw new InputError(message, { field: 'columns' });
  }
  return entries;
}

function widened(known: ColumnType | undefined, cells: OutputColumn): ColumnType | undefined {
  let type = known;
  for (let row = 0; row < cells.length && type !== 'STRING'; row++) {
    const cell = cells[row];
    if (isEmpty(cell)) continue;
    const own = typeof cell === 'number' ? 'DOUBLE' : typeof cell === 'boolean' ? 'BOOLEAN' : 'STRING';
    type = type && type !== own ? 'STRING' : own;
  }
  return type;
}

/** The columns of all pieces, in order. A column is of doubles or booleans if all its cells are, and else text. */
export async function layoutOf(pieces: Pieces): Promise<{ name: string; type: ColumnType }[]> {
  const [names, types] = [[] as string[], new Map<string, ColumnType | undefined>()];
  for await (const piece of pieces)
    entriesOf(piece).forEach(([name, cells], k, entries) => {
      if (!types.has(name)) names.splice(names.lastIndexOf(entries[k - 1]?.[0]) + 1, 0, name);
      types.set(name, widened(types.get(name), cells));
    });
  return names.map((name) => ({ name, type: types.get(name) ?? 'DOUBLE' }));
}

/** The piece with every column of the layout. Those that it lacks are empty. */
export function filled(piece: Columns, layout: readonly { name: string }[]): Map<string, OutputColumn> {
  const entries = entriesOf(piece);
  const [given, { length }] = [new Map(entries), entries[0][1]];
  return new Map(layout.map(({ name }) => [name, given.get(name) ?? { length }]));
}
