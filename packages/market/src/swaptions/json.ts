// Swaptions in JSON, flattened into the rows of a table.
import { isDate, readTable, type Table } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';

type Cell = string | number | null;
type Row = Readonly<Record<string, Cell>>;

const isCell = (value: unknown): value is Cell => value === null || typeof value !== 'object';
const isTerm = (key: string): boolean => /^\d/.test(key) && !isDate(key);
const DEEPEST = 8;

/** `{ expiries, tenors, volatilities }`, with a list of volatilities for each expiry. */
function matrixRows(value: object): Row[] | undefined {
  const entries = Object.entries(value).filter((entry): entry is [string, unknown[]] =>
    Array.isArray(entry[1]),
  );
  const [expiries, tenors] = [/exp|option|index|rows/i, /^(?!opt|exp).*(?:tenor|swap|columns)/i].map(
    (pattern) =>
      entries.find(([key, list]) => pattern.test(key) && list.every(isCell))?.[1] as Cell[] | undefined,
  );
  const [name, matrix] = entries.find(([, list]) => list.length > 0 && list.every(Array.isArray)) ?? [];
  if (!expiries || !tenors || !name) return undefined;
  const rows = matrix as Cell[][];
  if (rows.length !== expiries.length || rows.some(({ length }) => length !== tenors.length))
    throw new InputError(
      `${name} must have a row for each of the ${expiries.length} expiries, with ${tenors.length} volatilities.`,
    );
  const column = /vol/i.test(name) ? name : 'volatility';
  return expiries.flatMap((expiry, i) => tenors.map((tenor, j) => ({ expiry, tenor, [column]: rows[i][j] })));
}

/** A key that is a date or a length says something of all below it, and so does a plain field beside a list. */
function rowsOf(value: unknown, above: Row, depth: number): Row[] {
  if (isCell(value) || depth > DEEPEST) return [];
  if (Array.isArray(value)) return value.flatMap((each) => rowsOf(each, above, depth + 1));
  const entries = Object.entries(value as object).flatMap(([key, each]): [string, unknown][] =>
    key === 'quoting' && !isCell(each) ? Object.entries(each as object) : [[key, each]],
  );
  const row = { ...above, ...Object.fromEntries(entries.filter(([, each]) => isCell(each))) } as Row;
  const nested = entries.filter(([key, each]) => !isCell(each) && key !== 'rejected');
  if (nested.length === 0) return [row];
  const matrix = matrixRows(value as object);
  if (matrix) return matrix.map((cells) => Object.assign(cells, row));
  return nested.flatMap(([key, each]) => {
    const field = isDate(key) ? 'date' : isTerm(key) ? ('expiry' in row ? 'tenor' : 'expiry') : undefined;
    return rowsOf(each, field ? { ...row, [field]: key } : row, depth + 1);
  });
}

/** Line n + 1 of the table is the nth record of the file. */
export function jsonTable(text: string, name: string): Table {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${name} is not valid JSON: ${(error as Error).message}.`, {}, { cause: error });
  }
  const rows = rowsOf(value, {}, 0);
  const keys = [...new Set(rows.flatMap(Object.keys))];
  if (keys.length === 0) throw new InputError(`${name} holds no swaptions.`);
  // JavaScript lists keys that are whole numbers first, and a header of numbers needs their unit.
  const names = [...keys.filter((key) => !isTerm(key)), ...keys.filter(isTerm)];
  const line = (cells: readonly Cell[]): string =>
    cells.map((cell) => `"${String(cell ?? '').replaceAll('"', '""')}"`).join(',');
  const lines = [line(names), ...rows.map((row) => line(names.map((key) => row[key])))];
  return readTable(lines.join('\n'), { name });
}
