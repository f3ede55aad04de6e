// The readers, for files that may also be workbooks or Parquet.
import { type LoadOptions, loadTable } from '@kolmo/io';
import { readChain } from './read-chain.js';
import { type CurveHistory, type CurveOptions, readCurve, readCurves } from './read-curve.js';
import type { Chain, ChainOptions } from './types.js';

type Sheet = Pick<LoadOptions, 'sheet'>;

/** As `readChain`, from delimited text, an xlsx workbook or a Parquet file. So may `curve` be. */
export async function loadChain(
  input: Uint8Array | string,
  options: ChainOptions & Sheet = {},
): Promise<Chain> {
  const { sheet, curve, ...others } = options;
  const table = await loadTable(input, { name: options.name ?? 'The chain', sheet });
  const curveTable = curve instanceof Uint8Array ? await loadTable(curve, { name: 'The curve' }) : curve;
  return readChain(table, { ...others, curve: curveTable });
}

/** As `readCurve`, from delimited text, an xlsx workbook or a Parquet file. */
export async function loadCurve(
  input: Uint8Array | string,
  { sheet, ...options }: CurveOptions & Sheet = {},
): Promise<ReturnType<typeof readCurve>> {
  return readCurve(await loadTable(input, { name: options.name ?? 'The curve', sheet }), options);
}

/** As `readCurves`, from delimited text, an xlsx workbook or a Parquet file. */
export async function loadCurves(
  input: Uint8Array | string,
  { sheet, name = 'The curve' }: Pick<CurveOptions, 'name'> & Sheet = {},
): Promise<CurveHistory> {
  return readCurves(await loadTable(input, { name, sheet }));
}
