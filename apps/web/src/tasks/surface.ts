import { TABLE_LIMITS } from '@kolmo/io';
import { surfaceJob, type SurfaceJobSettings } from '@kolmo/jobs/quotes';
import {
  markup,
  quoteSections,
  smileFigure,
  sourceOf,
  surfaceFigures,
  surfaceHeadline,
} from '@kolmo/jobs/parts';
import { type ChainOptions, loadChain } from '@kolmo/market/chain';
import { bytesOf } from '../file-bytes.js';
import type { Context } from './protocol.js';

export interface SurfaceInput {
  readonly file: File;
  readonly market?: Omit<ChainOptions, 'curve'> & { readonly curve?: File };
  readonly fit?: SurfaceJobSettings;
}

/** Returns the surface's model file. */
export async function surface(
  { file, market = {}, fit }: SurfaceInput,
  { width, show, onProgress }: Context,
): Promise<Uint8Array> {
  onProgress({ stage: 'Reading the chain', fraction: 0 });
  const curve = market.curve && (await bytesOf(market.curve, TABLE_LIMITS.bytes));
  const chain = await loadChain(await bytesOf(file, TABLE_LIMITS.bytes), {
    ...market,
    curve,
    name: file.name,
  });
  const { result, surface: fitted } = await surfaceJob(chain, fit, { onProgress });
  onProgress({ stage: 'Drawing', fraction: 0 });
  const headline = [markup`<p class="remark">${sourceOf(file.name, result)}</p>`, surfaceHeadline(result)];
  show(headline);
  const smiles = [await smileFigure(result.quotes, 'Surface', width), quoteSections(result)];
  show(headline, smiles);
  show(headline, smiles, await surfaceFigures(result, fitted, width));
  return fitted.toBytes();
}
