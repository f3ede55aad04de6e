import { InputError } from '@kolmo/kernel/errors';
import { formatOf } from './formats.js';
import { checkBytes } from './limits.js';
import { readTable } from './read-table.js';
import type { Table, TableOptions } from './table.js';

export interface LoadOptions extends TableOptions {
  /** Of a workbook: a name, or a position from 1. By default the first that holds a table. */
  readonly sheet?: string | number | undefined;
}

/** Reads delimited text, an xlsx workbook or a Parquet file, told apart by content. Readers load on demand. */
export async function loadTable(input: Uint8Array | string, options: LoadOptions = {}): Promise<Table> {
  const { name = 'The table', sheet } = options;
  checkBytes(input.length, name);
  const format = formatOf(input, name);
  if (sheet !== undefined && format !== 'xlsx') {
    throw new InputError(`${name} is not a workbook, so it has no sheets.`, { field: 'sheet' });
  }
  if (format === 'text') return readTable(input, options);
  const { read } = await (format === 'xlsx' ? import('./workbook.js') : import('./parquet.js'));
  return read(input as Uint8Array, { ...options, name });
}
