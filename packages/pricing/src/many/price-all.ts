import { concurrently, InputError, type RunOptions } from '@kolmo/kernel';
import { quote } from '@kolmo/kernel/messages';
import { pauser } from '@kolmo/kernel/pause';
import type { RejectedRow } from '../analytic/rows.js';
import { price, type PriceRequest, type PriceResult } from '../price.js';
import { Batches, type TradeRequest } from './batches.js';

export type { TradeRequest };

export interface AllPrices {
  /** One for each trade, and `undefined` for those in `rejected`. */
  readonly results: readonly (PriceResult | undefined)[];
  readonly rejected: readonly RejectedRow[];
}

export interface PriceAllOptions extends Omit<RunOptions, 'precision'> {
  /** Prices the trades that no batch takes, in place of `price`, or leaves them without a result. */
  readonly priceOne?: (request: PriceRequest) => Promise<PriceResult | undefined>;
}

/**
 * What `price` gives for each trade. Black-Scholes calls, puts and digitals, flat-rate Americans and rate products
 * go to their batch pricers, and the rest one by one. A bad trade does not affect the others.
 */
export async function priceAll(
  trades: readonly TradeRequest[],
  { onProgress, priceOne = price, ...options }: PriceAllOptions = {},
): Promise<AllPrices> {
  if (!Array.isArray(trades as unknown)) {
    throw new InputError(`trades must be a list, got ${quote(trades)}.`, { field: 'trades' });
  }
  const pause = pauser(options.signal);
  const batches = new Batches();
  for (const [row, trade] of trades.entries()) {
    batches.offer(trade, row);
    if (row % 256 === 0) await pause();
  }

  const results = trades.map((): PriceResult | undefined => undefined);
  let done = 0;
  for (const batch of batches.all) {
    (await batch.run(options)).forEach((result, i) => {
      results[batch.rows[i]] = result;
      if (result) done++;
    });
    onProgress?.(done / trades.length);
    await pause();
  }

  const rejected: RejectedRow[] = [];
  const priceRow = async (row: number, signal: AbortSignal): Promise<RejectedRow | undefined> => {
    try {
      results[row] = await priceOne({ ...(trades[row] as PriceRequest), ...options, signal });
      return undefined;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { row, kind: 'invalid', field: error.place.field ?? 'product', reason: error.message };
    }
  };
  const open = [...trades.keys()].filter((row) => !results[row]);
  for await (const refusal of concurrently(open, priceRow, options)) {
    if (refusal) rejected.push(refusal);
    done++;
    onProgress?.(done / trades.length);
    await pause();
  }
  return { results, rejected };
}
