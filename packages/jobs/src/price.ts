import { assetCount, type Market, marketSchema, validate } from '@kolmo/market';
import { type GreekChoice, type Method, methodSchema, price, type PriceResult } from '@kolmo/pricing';
import { type Product, productSchema } from '@kolmo/pricing';
import { type Model, modelSchema } from '@kolmo/sde';
import * as z from 'zod';
import { readJson } from './json-file.js';
import { during, type InputFile, type JobOptions } from './options.js';
import { checkVersion, JOB_VERSION } from './version.js';

export interface PriceJob {
  readonly version?: typeof JOB_VERSION | undefined;
  readonly market: Market;
  readonly model: Model;
  readonly product: Product;
  /** By default the most accurate fast one. */
  readonly method?: Method | undefined;
  /** All, none or those listed. By default all, but only delta, vega and rho of a large simulation. */
  readonly greeks?: GreekChoice | undefined;
}

export interface PriceJobResult extends PriceResult {
  readonly job: PriceJob;
}

export const priceJobSchema: z.ZodType<PriceJob> = z.strictObject({
  version: z.literal(JOB_VERSION).optional(),
  market: marketSchema,
  model: modelSchema,
  product: productSchema,
  method: methodSchema.optional(),
  // The pricer checks the names.
  greeks: z.custom<GreekChoice>().optional(),
});

/** Gamma and theta take more simulations for each asset, while one backward pass gives these three. */
const CHEAP_GREEKS = ['delta', 'vega', 'rho'] as const;
const LARGE = { assets: 16, paths: 2e6, assetSteps: 5e8 };

function isLarge({ market, method }: PriceJob): boolean {
  const { paths = 0, steps = 0 } = method?.type === 'monte-carlo' ? method : {};
  const assets = assetCount(market);
  return assets > LARGE.assets || paths > LARGE.paths || paths * steps * assets > LARGE.assetSteps;
}

export async function priceJob(given: PriceJob, options: JobOptions = {}): Promise<PriceJobResult> {
  checkVersion(given);
  const job = validate(priceJobSchema, given);
  const { market, model, product, method } = job;
  const isSparing = job.greeks === undefined && isLarge(job);
  const greeks = isSparing ? CHEAP_GREEKS : (job.greeks ?? true);
  const request = { market, model, product, method, greeks, seed: options.seed };
  const result = await price({ ...request, ...during('Pricing', options) });
  const notes = isSparing
    ? ['This simulation is large, so the slower Greeks need "greeks": true in the job.']
    : [];
  return { ...result, notes: [...result.notes, ...notes], job };
}

/** Runs a job file. Errors give the line and column of the fault. */
export async function priceFile(
  { name, contents }: InputFile,
  options: JobOptions = {},
): Promise<PriceJobResult> {
  const file = readJson(contents, name);
  return file.locating(() => priceJob(file.value as unknown as PriceJob, options));
}
