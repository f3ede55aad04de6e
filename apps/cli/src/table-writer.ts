import { extname } from 'node:path';
import { writeStreamAtomic } from '@kolmo/io/files';
import type { Columns, Pieces } from '@kolmo/io/write';
import { InputError } from '@kolmo/kernel/errors';

const WRITERS = { '.csv': 'streamCsv', '.parquet': 'streamParquet' } as const;

const isInPieces = (table: Columns | Pieces): table is Pieces => Symbol.asyncIterator in table;

/** Nothing without a file. */
export function writerOf(
  out: string | undefined,
  flag = '--out',
): ((table: Columns | AsyncIterable<Columns>) => Promise<void>) | undefined {
  if (out === undefined) return undefined;
  const writer = WRITERS[extname(out).toLowerCase() as keyof typeof WRITERS];
  if (!writer) throw new InputError(`${flag} must end in .csv or .parquet, got ${out}.`);
  return async (table) =>
    writeStreamAtomic(out, (await import('@kolmo/io/write'))[writer](isInPieces(table) ? table : [table]));
}
