import type { RunOptions } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import { groupBy } from '@kolmo/market/chain';
import { rootMeanSquare } from '@kolmo/math';
import * as z from 'zod';
import { LIMITS } from './limits.js';
import { type MethodName, METHODS, SURFACE_METHODS } from './methods/index.js';
import { type Quotes, rowsOf } from './quotes.js';
import { type LeftOutQuote, pointOf, selectQuotes, smilesOf, type UsedQuote } from './selection.js';
import { type QuotedRange, Surface } from './surface.js';

export interface SurfaceSettings {
  /** Default: `local-volatility`. */
  readonly method?: MethodName | undefined;
  /** A multiple of the penalties on roughness, in `local-volatility` and `fengler`. Default: 1. */
  readonly smoothing?: number | undefined;
  /** Years. */
  readonly minExpiry?: number | undefined;
  readonly maxExpiry?: number | undefined;
  readonly seed?: number | undefined;
}

export interface SurfaceRequest
  extends Quotes, SurfaceSettings, Pick<RunOptions, 'device' | 'threads' | 'signal' | 'onProgress'> {}

export interface FittedQuote extends UsedQuote {
  /** 0 where a method with arbitrage gives a price that has no volatility. */
  readonly modelVolatility: number;
  /** One over the square of the spread in volatility, or of what stands in for it. */
  readonly weight: number;
  /** The surface's volatility less the quote's. */
  readonly residual: number;
}

export interface SurfaceFit {
  readonly surface: Surface;
  /** A decimal, over the quotes used. */
  readonly rmseVol: number;
  /** The share of two-sided quotes that the surface prices between bid and ask. Absent without any. */
  readonly insideSpread: number | undefined;
  readonly quotesUsed: number;
  readonly converged: boolean;
  readonly quotes: readonly FittedQuote[];
  readonly rejected: readonly LeftOutQuote[];
}

const years = z.number().min(0).max(LIMITS.years).optional();
const settingsSchema = z.strictObject({
  method: z.enum(SURFACE_METHODS).default('local-volatility'),
  smoothing: z.number().min(1e-3).max(1e6).default(1),
  minExpiry: years,
  maxExpiry: years,
  seed: z.int().nonnegative().optional(),
});

function domainOf(quotes: readonly UsedQuote[]): QuotedRange[] {
  const ranges = [...groupBy(quotes, ({ expiry }) => expiry)].map(([expiry, alike]): QuotedRange => {
    const strikes = alike.map(({ strike }) => strike).sort((a, b) => a - b);
    return { expiry, strikes: [strikes[0], strikes.at(-1)!] };
  });
  return ranges.sort((a, b) => a.expiry - b.expiry);
}

/** Fits European quotes. The default surface has no arbitrage, and its local volatility reprices it. */
export async function fitSurface(request: SurfaceRequest): Promise<SurfaceFit> {
  const { quotes: given, market, device, threads, signal, onProgress, ...rest } = request;
  const { method: name, smoothing, seed, ...range } = validate(settingsSchema, rest);
  const chain = rowsOf({ quotes: given, market });
  const { used, rejected } = selectQuotes(chain, range);
  const smiles = smilesOf(used);
  if (name !== 'local-volatility' && smiles.length > LIMITS.expiriesByOtherMethods) {
    refuse(
      'quotes',
      `must have at most ${LIMITS.expiriesByOtherMethods} expiries for ${name}, got ${smiles.length}`,
    );
  }
  const method = await METHODS[name]();
  const { state, converged } = await method.fit(smiles, {
    smoothing,
    seed,
    device,
    threads,
    signal,
    onProgress,
  });
  const shape = method.open(state);

  const quotes = used.map((quote): FittedQuote => {
    const modelVolatility =
      shape.deviation(quote.strike / quote.forward, quote.expiry) / Math.sqrt(quote.expiry) || 0;
    return Object.assign(quote, {
      modelVolatility,
      weight: pointOf(quote).width ** -2,
      residual: modelVolatility - quote.volatility,
    });
  });
  const twoSided = quotes.filter(({ ask }) => ask !== undefined);
  const inside = twoSided.filter(
    ({ bidVolatility = 0, askVolatility = Infinity, modelVolatility }) =>
      bidVolatility <= modelVolatility && modelVolatility <= askVolatility,
  );
  return {
    surface: new Surface({ method: name, market: chain.market, domain: domainOf(used) }, state, shape),
    rmseVol: rootMeanSquare(quotes.map(({ residual }) => residual)),
    insideSpread: twoSided.length > 0 ? inside.length / twoSided.length : undefined,
    quotesUsed: quotes.length,
    converged,
    quotes,
    rejected,
  };
}
