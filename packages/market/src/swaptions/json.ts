// Swaptions in JSON, flattened into the rows of a table.
import { decodeText, isDate, readTable, type Table, TABLE_LIMITS } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';

type Cell = string | number | null;
type Row = Readonly<Record<string, Cell>>;

const isCell = (value: unknown): value is Cell => value === null || typeof value !== 'object';
const isTerm = (key: string): boolean => /^\d/.test(key) && !isDate(key);
const DEEPEST = 8;
const MOST_CELLS = 5_000_000;

/** Counts cells before they are made: each field above a list is copied to all its rows. */
type Spend = (cells: number) => void;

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
  if (
    rows.length !== expiries.length ||
    rows.some((row) => row.length !== tenors.length || !row.every(isCell))
  )
    throw new InputError(
      `${name} must have a row for each of the ${expiries.length} expiries, with ${tenors.length} volatilities.`,
    );
  const column = /vol/i.test(name) ? name : 'volatility';
  return expiries.flatMap((expiry, i) => tenors.map((tenor, j) => ({ expiry, tenor, [column]: rows[i][j] })));
}

/** A key that is a date or a length says something of all below it, and so does a plain field beside a list. */
function rowsOf(value: unknown, above: Row, depth: number, spend: Spend): Row[] {
  if (isCell(value) || depth > DEEPEST) return [];
  if (Array.isArray(value)) return value.flatMap((each) => rowsOf(each, above, depth + 1, spend));
  const entries = Object.entries(value as object).flatMap(([key, each]): [string, unknown][] =>
    key === 'quoting' && !isCell(each) ? Object.entries(each as object) : [[key, each]],
  );
  const row = { ...above, ...Object.fromEntries(entries.filter(([, each]) => isCell(each))) } as Row;
  const width = Object.keys(row).length;
  spend(width);
  const nested = entries.filter(([key, each]) => !isCell(each) && key !== 'rejected');
  if (nested.length === 0) return [row];
  const matrix = matrixRows(value as object);
  spend(width * (matrix ?? nested).length);
  if (matrix) return matrix.map((cells) => Object.assign(cells, row));
  return nested.flatMap(([key, each]) => {
    const field = isDate(key) ? 'date' : isTerm(key) ? ('expiry' in row ? 'tenor' : 'expiry') : undefined;
    return rowsOf(each, field ? { ...row, [field]: key } : row, depth + 1, spend);
  });
}

/** Line n + 1 of the table is the nth record of the file. */
function jsonTable(text: string, name: string): Table {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${name} is not valid JSON: ${(error as Error).message}.`, {}, { cause: error });
  }
  let left = MOST_CELLS;
  const spend: Spend = (cells) => {
    if ((left -= cells) >= 0) return;
    const limit = MOST_CELLS.toLocaleString('en-US');
    throw new InputError(`${name} makes a table past the limit of ${limit} cells. Save it as CSV.`);
  };
  const rows = rowsOf(value, {}, 0, spend);
  const keys = [...new Set(rows.flatMap(Object.keys))];
  if (keys.length === 0) throw new InputError(`${name} holds no swaptions.`);
  left = MOST_CELLS;
  spend(rows.length * keys.length);
  // JavaScript lists keys that are whole numbers first, and a header of numbers needs their unit.
  const names = [...keys.filter((key) => !isTerm(key)), ...keys.filter(isTerm)];
  const line = (cells: readonly Cell[]): string =>
    cells.map((cell) => `"${String(cell ?? '').replaceAll('"', '""')}"`).join(',');
  const lines = [line(names), ...rows.map((row) => line(names.map((key) => row[key])))];
  return readTable(lines.join('\n'), { name });
}

/** The table that JSON stands for, or nothing for any other input. */
export function asJson(input: Uint8Array | string, name: string): Table | undefined {
  const isJson = /^\s*(?:\{\s*["}]|\[\s*[{[\]])/.test(decodeText(input.slice(0, 200)));
  return isJson && input.length <= TABLE_LIMITS.bytes ? jsonTable(decodeText(input).trim(), name) : undefined;
}
