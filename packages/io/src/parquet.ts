// A Parquet file, whole or a row group at a time. Lines are counted as in its CSV form: the names are on line 1.
import { InputError } from '@kolmo/kernel/errors';
import { type AsyncBuffer, type FileMetaData, parquetMetadataAsync, parquetSchema } from 'hyparquet';
import { orDamaged } from './formats.js';
import { checkRowGroup, checkSize, checkUnpacked } from './limits.js';
import { type Columns, readColumns } from './parquet-columns.js';
import { Table, type TableOptions } from './table.js';

type Options = TableOptions & { readonly name: string };

/** Of each table that a row group is cut into. */
const PIECE_CELLS = 2 ** 20;

/** Node's buffers are views of a larger one, so a slice is copied. */
const inMemory = (bytes: Uint8Array): AsyncBuffer => ({
  byteLength: bytes.length,
  slice: (start, end) => new Uint8Array(bytes.subarray(start, end)).buffer,
});

/** pandas gives `__index_level_0__` to an index that has no name. */
const namesIn = (metadata: FileMetaData): string[] =>
  parquetSchema(metadata).children.map(({ element }) =>
    element.name.trim().replace(/^__index_level_\d+__$/, ''),
  );

const totalIn = (
  { row_groups: groups }: FileMetaData,
  field: 'num_values' | 'total_uncompressed_size',
): number =>
  groups
    .flatMap(({ columns }) => columns)
    .reduce((sum, { meta_data: chunk }) => sum + Math.abs(Number(chunk?.[field] ?? 0)), 0);

async function metadataOf(file: AsyncBuffer, name: string): Promise<FileMetaData> {
  const metadata = await parquetMetadataAsync(file);
  if (metadata.num_rows === 0n) throw new InputError(`${name} has no rows.`);
  return metadata;
}

/** `check` gets the unpacked size that the file states, and then the true one as it grows. */
function checkedColumns(
  file: AsyncBuffer,
  metadata: FileMetaData,
  check: (bytes: number) => void,
): Promise<Columns> {
  let unpacked = 0;
  check(totalIn(metadata, 'total_uncompressed_size'));
  return readColumns(file, metadata, (size) => check((unpacked += size)));
}

/** The rows from `start` up to `end`, of columns that begin after `before` rows of the file. */
function tableOf(
  names: readonly string[],
  columns: Columns,
  { before = 0, start = 0, end = columns[0].length },
  options: Options,
): Table {
  const lines: number[] = [];
  for (let row = start; row < end; row++) lines.push(before + row + 2);
  return new Table({
    ...options,
    titles: [],
    header: { line: 1, cells: names },
    body: { lines, width: () => columns.length, at: (row, column) => columns[column]?.[start + row] ?? '' },
    malformed: new Map(),
    notes: [],
  });
}

export function read(bytes: Uint8Array, options: Options): Promise<Table> {
  const [{ name }, file] = [options, inMemory(bytes)];
  return orDamaged(name, 'Parquet', async () => {
    const metadata = await metadataOf(file, name);
    const names = namesIn(metadata);
    checkSize(Number(metadata.num_rows), names.length, name, totalIn(metadata, 'num_values'));
    const columns = await checkedColumns(file, metadata, (size) => checkUnpacked(size, name));
    return tableOf(names, columns, {}, options);
  });
}

export async function* stream(source: Uint8Array | AsyncBuffer, options: Options): AsyncGenerator<Table> {
  const [{ name }, file] = [options, source instanceof Uint8Array ? inMemory(source) : source];
  const [metadata, names] = await orDamaged(name, 'Parquet', async () => {
    const found = await metadataOf(file, name);
    if (found.row_groups.reduce((rows, group) => rows + group.num_rows, 0n) !== found.num_rows)
      throw new Error('its row groups have lost rows');
    if (namesIn(found).length === 0) throw new Error('it has no columns');
    return [found, namesIn(found)] as const;
  });
  const atOnce = Math.ceil(PIECE_CELLS / names.length);
  let before = 0;
  for (const group of metadata.row_groups) {
    const [part, rows] = [
      { ...metadata, row_groups: [group], num_rows: group.num_rows },
      Number(group.num_rows),
    ];
    if (rows === 0) continue;
    const columns = await orDamaged(name, 'Parquet', () => {
      const cells = Math.max(rows * names.length, totalIn(part, 'num_values'));
      return checkedColumns(file, part, (bytes) =>
        checkRowGroup({ rows, columns: names.length, cells, bytes }, name),
      );
    });
    for (let start = 0; start < rows; start += atOnce)
      yield tableOf(names, columns, { before, start, end: Math.min(start + atOnce, rows) }, options);
    before += rows;
  }
}
