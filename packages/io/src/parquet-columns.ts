// Turns the columns of a Parquet file into cells.
import {
  type AsyncBuffer,
  type Compressors,
  type FileMetaData,
  parquetRead,
  parquetSchema,
  type SchemaElement,
} from 'hyparquet';
import { getSchemaPath } from 'hyparquet/src/schema.js';
import { formatDay } from './dates.js';
import type { Cell } from './grid.js';
import { compressorsFor } from './parquet-codecs.js';
import { checkPages } from './parquet-pages.js';

export type Columns = readonly ArrayLike<Cell>[];

const BILLION = 1_000_000_000n;
const NANOSECONDS = { MILLIS: 1_000_000n, MICROS: 1000n, NANOS: 1n };

/** To the nanosecond. Without a zone, midnight is how data frames hold a plain date. */
function formatTimestamp(nanoseconds: bigint, isUtc: boolean): string {
  const fraction = ((nanoseconds % BILLION) + BILLION) % BILLION;
  const seconds = new Date(Number((nanoseconds - fraction) / 1_000_000n)).toISOString().slice(0, -5);
  const text = `${seconds}.${String(fraction).padStart(9, '0')}`.replace(/\.?0*$/, '');
  return isUtc ? `${text}Z` : text.replace(/T00:00:00$/, '');
}

const formatTimeOfDay = (nanoseconds: bigint): string => formatTimestamp(nanoseconds, true).slice(11, -1);

function cellOf(value: unknown): Cell {
  if (typeof value === 'number')
    return Number.isFinite(value) ? value : Number.isNaN(value) ? '' : String(value);
  if (typeof value === 'string') return value.trim();
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value === null || value === undefined) return '';
  return JSON.stringify(value, (_, inner) => (typeof inner === 'bigint' ? cellOf(inner) : inner));
}

/** If that is all that they hold. Such a column needs no room on the heap. */
function finiteNumbers(parts: readonly ArrayLike<unknown>[], rows: number): Float64Array | undefined {
  const numbers = new Float64Array(rows);
  let row = 0;
  for (const part of parts)
    for (let i = 0; i < part.length; i++) {
      if (!Number.isFinite(part[i])) return undefined;
      numbers[row++] = part[i] as number;
    }
  return numbers;
}

async function readColumn(
  source: { file: AsyncBuffer; metadata: FileMetaData; compressors: Compressors },
  { name, logical_type: type }: SchemaElement,
): Promise<ArrayLike<Cell>> {
  const isUtc = type?.type === 'TIMESTAMP' && type.isAdjustedToUTC;
  const inUnitsOf = (nanoseconds: bigint) => (count: bigint) => formatTimestamp(count * nanoseconds, isUtc);
  const chunks: { rowStart: number; columnData: ArrayLike<unknown> }[] = [];
  await parquetRead({
    ...source,
    columns: [name],
    parsers: {
      dateFromDays: formatDay,
      timestampFromMilliseconds: inUnitsOf(NANOSECONDS.MILLIS),
      timestampFromMicroseconds: inUnitsOf(NANOSECONDS.MICROS),
      timestampFromNanoseconds: inUnitsOf(NANOSECONDS.NANOS),
    },
    onChunk: (chunk) => chunks.push(chunk),
  });
  const convert =
    type?.type === 'TIME'
      ? (count: unknown) =>
          count === null ? '' : formatTimeOfDay(BigInt(count as bigint) * NANOSECONDS[type.unit])
      : cellOf;
  const parts = chunks.sort((a, b) => a.rowStart - b.rowStart).map(({ columnData }) => columnData);
  const rows = parts.reduce((count, { length }) => count + length, 0);
  if (rows !== Number(source.metadata.num_rows)) throw new Error(`column ${name} has lost rows`);
  const numbers = type?.type === 'TIME' ? undefined : finiteNumbers(parts, rows);
  if (numbers) return numbers;
  const cells: Cell[] = [];
  for (const part of parts) for (let i = 0; i < part.length; i++) cells.push(convert(part[i]));
  return cells;
}

/** Of the row groups in `metadata`. `spend` hears the size of each page before it is unpacked. */
export async function readColumns(
  file: AsyncBuffer,
  metadata: FileMetaData,
  spend: (unpackedBytes: number) => void,
): Promise<Columns> {
  const chunks = metadata.row_groups.flatMap(({ columns }) => columns).map((column) => column.meta_data);
  const source = { file, metadata, compressors: await compressorsFor(chunks.map((chunk) => chunk?.codec)) };
  for (const chunk of chunks) {
    const path = getSchemaPath(metadata.schema, chunk!.path_in_schema);
    await checkPages(file, chunk!, path, source.compressors, spend);
  }
  const columns: ArrayLike<Cell>[] = [];
  for (const { element } of parquetSchema(metadata).children) columns.push(await readColumn(source, element));
  return columns;
}
