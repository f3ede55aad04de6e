import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '@kolmo/kernel/errors';

export const CBOE = 'cboe_spx_quotedata_2022-06-11.csv';

/** Real quotes, which cannot be part of the project. */
export async function marketFile(name: string): Promise<Uint8Array> {
  const folder = process.env.KOLMO_MARKET_DATA;
  if (!folder) throw new InputError(`Set KOLMO_MARKET_DATA to the folder that holds ${name}.`);
  return readFile(join(folder, name));
}
