import { InputError } from '@kolmo/kernel/errors';
import {
  type Compressors,
  type FileMetaData,
  parquetMetadata,
  parquetRead,
  parquetSchema,
  type SchemaElement,
} from 'hyparquet';
import { getSchemaPath } from 'hyparquet/src/schema.js';
import { formatDay } from './dates.js';
import { orDamaged } from './formats.js';
import type { Cell } from './grid.js';
import { checkSize, checkUnpacked } from './limits.js';
import { checkPages } from './parquet-pages.js';
import { Table, type TableOptions } from './table.js';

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

/** The reader has Snappy built in, which is what most files use. */
async function compressorsFor(metadata: FileMetaData): Promise<Compressors> {
  const codecs = metadata.row_groups.flatMap(({ columns }) =>
    columns.map((column) => column.meta_data?.codec),
  );
  if (codecs.every((codec) => codec === 'SNAPPY' || codec === 'UNCOMPRESSED')) return {};
  const { compressors } = await import('hyparquet-compressors');
  // A column of nulls has an empty page, which the LZ4 decoder takes for damage.
  const LZ4_RAW = (page: Uint8Array, size: number): Uint8Array =>
    size === 0 ? new Uint8Array(0) : compressors.LZ4_RAW!(page, size);
  return { ...compressors, LZ4_RAW };
}

async function readColumn(
  source: { file: ArrayBuffer; metadata: FileMetaData; compressors: Compressors },
  { name, logical_type: type }: SchemaElement,
): Promise<Cell[]> {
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
  const cells: Cell[] = [];
  for (const { columnData } of chunks.sort((a, b) => a.rowStart - b.rowStart)) {
    for (let i = 0; i < columnData.length; i++) cells.push(convert(columnData[i]));
  }
  if (cells.length !== Number(source.metadata.num_rows)) throw new Error(`column ${name} has lost rows`);
  return cells;
}

/** A Parquet file. Lines are counted as in its CSV form: the names are on line 1. */
export function read(bytes: Uint8Array, options: TableOptions & { readonly name: string }): Promise<Table> {
  const { name } = options;
  return orDamaged(name, 'Parquet', async () => {
    const isWhole = bytes.byteLength === bytes.buffer.byteLength;
    const file = (isWhole ? bytes : new Uint8Array(bytes)).buffer as ArrayBuffer;
    const metadata = parquetMetadata(file);
    const elements = parquetSchema(metadata).children.map(({ element }) => element);
    const chunks = metadata.row_groups.flatMap(({ columns }) => columns.map((column) => column.meta_data));
    const total = (field: 'num_values' | 'total_uncompressed_size'): number =>
      chunks.reduce((sum, chunk) => sum + Math.abs(Number(chunk?.[field] ?? 0)), 0);
    const rows = Number(metadata.num_rows);
    checkSize(rows, elements.length, name, total('num_values'));
    checkUnpacked(total('total_uncompressed_size'), name);
    if (rows === 0) throw new InputError(`${name} has no rows.`);

    const source = { file, metadata, compressors: await compressorsFor(metadata) };
    let unpacked = 0;
    const spend = (size: number): void => checkUnpacked((unpacked += size), name);
    for (const chunk of chunks)
      checkPages(
        file,
        chunk!,
        getSchemaPath(metadata.schema, chunk!.path_in_schema),
        source.compressors,
        spend,
      );
    const columns: Cell[][] = [];
    for (const element of elements) columns.push(await readColumn(source, element));
    // pandas gives this name to an index that has none.
    const names = elements.map((element) => element.name.trim().replace(/^__index_level_\d+__$/, ''));
    return new Table({
      ...options,
      titles: [],
      header: { line: 1, cells: names },
      body: {
        lines: columns[0].map((_, row) => row + 2),
        width: () => columns.length,
        at: (row, column) => columns[column]?.[row] ?? '',
      },
      malformed: new Map(),
      notes: [],
    });
  });
}
