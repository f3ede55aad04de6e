import { extname } from 'node:path';
import { writeFileAtomic } from '@kolmo/io/files';
import type { Columns } from '@kolmo/io/write';
import { InputError } from '@kolmo/kernel/errors';

const WRITERS = { '.csv': 'writeCsv', '.parquet': 'writeParquet' } as const;

/** Nothing without a file. */
export function writerOf(
  out: string | undefined,
  flag = '--out',
): ((table: Columns) => Promise<void>) | undefined {
  if (out === undefined) return undefined;
  const writer = WRITERS[extname(out).toLowerCase() as keyof typeof WRITERS];
  if (!writer) throw new InputError(`${flag} must end in .csv or .parquet, got ${out}.`);
  return async (table) => writeFileAtomic(out, await (await import('@kolmo/io/write'))[writer](table));
}
