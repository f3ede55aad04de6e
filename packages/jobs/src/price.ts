import { InputError } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import type { GreekChoice, PriceRequest, RatePriceRequest } from '@kolmo/pricing';
import type { RegressionMethod, RegressionRequest } from '@kolmo/stopping';
import * as z from 'zod';
import { anyMethodSchema, type AnyPriceResult, priceByAnyMethod, takesRegression } from './any-method.js';
import { withCurve } from './curve-file.js';
import { readJson } from './json-file.js';
import { during, type InputFile, type JobOptions } from './options.js';
import { count } from './summary/format.js';
import { checkVersion, type JOB_VERSION } from './version.js';

type Either<Part extends keyof PriceRequest> = (PriceRequest | RatePriceRequest)[Part];

export interface PriceJob {
  readonly version?: typeof JOB_VERSION | undefined;
  /** Vasicek and CIR need none. */
  readonly market?: Either<'market'>;
  /** Bonds and swaps need none. */
  readonly model?: Either<'model'>;
  readonly product: Either<'product'> | RegressionRequest['product'];
  readonly method?: Either<'method'> | RegressionMethod;
  /** All, none or those listed. By default all, but only delta, vega and rho of a large simulation. */
  readonly greeks?: GreekChoice | undefined;
}

export interface PriceOptions extends JobOptions {
  /** A table of zero rates or discount factors, in place of the job's `market.rate`. */
  readonly curve?: InputFile | undefined;
  /** Asks for a `policy` to save. A job that is not priced by regression is then refused before any work. */
  readonly needsPolicy?: boolean | undefined;
  /** For a `monte-carlo` method with `paths`: gets prices on ever more of them before the job's own, to watch it converge. */
  readonly onEstimate?: ((estimate: PriceJobResult) => void | Promise<void>) | undefined;
}

export interface PriceJobResult extends AnyPriceResult {
  readonly job: PriceJob;
}

const part = z.unknown().optional();
/** The pricer checks what is inside each part. */
export const jobSchema = z.strictObject({
  version: part,
  market: part,
  model: part,
  product: part,
  method: part,
  greeks: part,
});

/** Gamma and theta take more simulations for each asset, while one backward pass gives these three. */
const CHEAP_GREEKS = ['delta', 'vega', 'rho'] as const;
const LARGE = { assets: 16, paths: 2e6, assetSteps: 5e8 };

function isLarge({ market, method }: PriceJob): boolean {
  const { paths = 0, steps = 0 } = (method ?? {}) as { paths?: number; steps?: number };
  const assets = Array.isArray(market?.spot) ? market.spot.length : 1;
  return assets > LARGE.assets || paths > LARGE.paths || paths * steps * assets > LARGE.assetSteps;
}

const FEWEST_PATHS = 1000;

/** Doubling up to a quarter of the job's paths, so that together they add at most half to its price's work. */
function earlierPaths({ method }: PriceJob): number[] {
  const { type, paths = 0 } = (method ?? {}) as { type?: string; paths?: number };
  const counts: number[] = [];
  if (type === 'monte-carlo' && Number.isSafeInteger(paths))
    for (let share = paths / 4; share >= FEWEST_PATHS; share /= 2) counts.unshift(Math.round(share));
  return counts;
}

export async function priceJob(
  job: PriceJob,
  options: Omit<PriceOptions, 'curve'> = {},
): Promise<PriceJobResult> {
  checkVersion(job);
  validate(jobSchema, job);
  const { market, model, product, method } = job;
  const isSparing = job.greeks === undefined && isLarge(job);
  const isRegression = takesRegression(job);
  if (options.needsPolicy && !isRegression) {
    throw new InputError(
      '--out needs --trades, a table to price, or else the regression method, whose policy it saves.',
    );
  }
  // Each Greek of a policy takes simulations of its own.
  const greeks = isSparing ? !isRegression && CHEAP_GREEKS : (job.greeks ?? true);
  const request = { market, model, product, method, greeks, seed: options.seed } as PriceRequest;
  if (options.onEstimate) validate(anyMethodSchema.optional(), method, 'method');
  for (const paths of options.onEstimate ? earlierPaths(job) : []) {
    const fewer = { ...request, method: { ...method, paths }, greeks: false } as PriceRequest;
    const estimate = await priceByAnyMethod({
      ...fewer,
      ...during(`Pricing on ${count(paths)} paths`, options),
    });
    await options.onEstimate!({ ...estimate, job });
  }
  const result = await priceByAnyMethod({ ...request, ...during('Pricing', options) });
  const notes = isSparing
    ? ['This simulation is large, so the slower Greeks need "greeks": true in the job.']
    : [];
  return { ...result, notes: [...result.notes, ...notes], job };
}

/** Runs a job file. Errors give the line and column of the fault. */
export async function priceFile(
  { name, contents }: InputFile,
  options: PriceOptions = {},
): Promise<PriceJobResult> {
  const file = readJson(contents, name);
  const { job, notes } = await withCurve(file, options.curve);
  const result = await file.locating(() => priceJob(job as unknown as PriceJob, options));
  return { ...result, notes: [...notes, ...result.notes] };
}
