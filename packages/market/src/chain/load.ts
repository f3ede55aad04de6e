import { type LoadOptions, loadTable } from '@kolmo/io';
import { readChain } from './read-chain.js';
import type { Chain, ChainOptions } from './types.js';

/** As `readChain`, from delimited text, an xlsx workbook or a Parquet file. So may `curve` be. */
export async function loadChain(
  input: Uint8Array | string,
  options: ChainOptions & Pick<LoadOptions, 'sheet'> = {},
): Promise<Chain> {
  const { sheet, curve, ...others } = options;
  const table = await loadTable(input, { name: options.name ?? 'The chain', sheet });
  const curveTable = curve instanceof Uint8Array ? await loadTable(curve, { name: 'The curve' }) : curve;
  return readChain(table, { ...others, curve: curveTable });
}
