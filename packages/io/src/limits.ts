import { InputError } from '@kolmo/kernel/errors';

/** Input past one of these sizes is refused before any work is spent on it. */
export const TABLE_LIMITS = {
  bytes: 256 * 2 ** 20,
  /** Of a workbook or a Parquet file. */
  unpackedBytes: 500 * 2 ** 20,
  rows: 5_000_000,
  columns: 10_000,
  cells: 25_000_000,
  rowBytes: 2 ** 20,
} as const;

export function formatBytes(bytes: number): string {
  if (bytes < 2 ** 10) return `${bytes} bytes`;
  const [size, unit] = bytes < 2 ** 20 ? [bytes / 2 ** 10, 'KiB'] : [bytes / 2 ** 20, 'MiB'];
  return `${Number(size.toFixed(1))} ${unit}`;
}

export function checkBytes(bytes: number, name: string): void {
  if (bytes <= TABLE_LIMITS.bytes) return;
  throw new InputError(`${name} is larger than the limit of ${formatBytes(TABLE_LIMITS.bytes)}.`);
}

export function checkUnpacked(bytes: number, name: string): void {
  if (bytes <= TABLE_LIMITS.unpackedBytes) return;
  const limit = formatBytes(TABLE_LIMITS.unpackedBytes);
  throw new InputError(`${name} unpacks to more than the limit of ${limit}. Split it into smaller tables.`);
}

export function checkSize(rows: number, columns: number, name: string, cells = 0): void {
  if (rows > TABLE_LIMITS.rows) throw overLimit(name, 'rows');
  if (columns > TABLE_LIMITS.columns) throw overLimit(name, 'columns');
  if (Math.max(cells, rows * columns) > TABLE_LIMITS.cells) throw overLimit(name, 'cells');
}

/** Of a Parquet file that is streamed. Writers put about a million rows in a group, and 64 such columns fit. */
const ROW_GROUP_LIMITS = { rows: TABLE_LIMITS.rows, cells: 2 ** 26, bytes: 2 ** 30 };

export function checkRowGroup(
  size: Record<'columns' | keyof typeof ROW_GROUP_LIMITS, number>,
  name: string,
): void {
  if (size.columns > TABLE_LIMITS.columns) throw overLimit(name, 'columns');
  const what = (['rows', 'cells', 'bytes'] as const).find((one) => size[one] > ROW_GROUP_LIMITS[one]);
  if (!what) return;
  const limit = ROW_GROUP_LIMITS[what].toLocaleString('en-US');
  throw new InputError(
    `${name} has a row group of more than the limit of ${limit} ${what}. Write it in smaller groups, as row_group_size does in pandas.`,
  );
}

export function overLimit(name: string, what: 'rows' | 'columns' | 'cells'): InputError {
  const limit = TABLE_LIMITS[what].toLocaleString('en-US');
  return new InputError(`${name} has more than the limit of ${limit} ${what}. Split it into smaller tables.`);
}
