import { type LoadOptions, loadTable } from '@kolmo/io';
import { type CurveHistory, type CurveOptions, readCurve, readCurves } from './read-curve.js';

type Sheet = Pick<LoadOptions, 'sheet'>;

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
