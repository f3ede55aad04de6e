import { InputError } from '@kolmo/kernel/errors';
import * as z from 'zod';
import { type Rate, zeroRate } from './curves.js';

/** Today's prices and rates, as plain data. */
export interface Market {
  /** One price, or one per asset. */
  readonly spot: number | readonly number[];
  readonly rate: Rate;
  /** One for all assets, or one per asset. Zero if left out. */
  readonly dividendYield?: Rate | readonly Rate[] | undefined;
}

/** Rates outside this range are taken for percentages typed as decimals, and refused. */
export const RATE_RANGE = { lowest: -0.25, highest: 1 } as const;

function rateWithin(lowest: number, highest: number): z.ZodNumber {
  return z.number().refine((value) => value > lowest && value < highest, {
    error: ({ input }) =>
      `must be a decimal between ${lowest} and ${highest}, got ${input}. ` +
      `If that is a percentage, write ${Number((Number(input) / 100).toPrecision(12))}`,
  });
}

function curveOf(rate: z.ZodNumber): z.ZodType<Exclude<Rate, number>> {
  return z
    .strictObject({ times: z.array(z.number().nonnegative()).min(1), rates: z.array(rate).min(1) })
    .superRefine(({ times, rates }, context) => {
      if (times.length !== rates.length) {
        const message = `must have one rate for each of the ${times.length} times, got ${rates.length}`;
        context.addIssue({ code: 'custom', path: ['rates'], message });
      }
      const index = times.findIndex((time, i) => i > 0 && time <= times[i - 1]);
      if (index > 0) {
        const message = `must be later than the time before it (${times[index - 1]}), got ${times[index]}`;
        context.addIssue({ code: 'custom', path: ['times', index], message });
      }
    });
}

const flatRate = rateWithin(RATE_RANGE.lowest, RATE_RANGE.highest);
// A yield also stands for borrowing costs and futures premiums, so it can be far below zero.
const flatYield = rateWithin(-RATE_RANGE.highest, RATE_RANGE.highest);

export const rateSchema: z.ZodType<Rate> = z.union([flatRate, curveOf(flatRate)]);
export const dividendYieldSchema: z.ZodType<Rate> = z.union([flatYield, curveOf(flatYield)]);

export const marketSchema: z.ZodType<Market> = z
  .strictObject({
    spot: z.union([z.number().positive(), z.array(z.number().positive()).min(1)]),
    rate: rateSchema,
    dividendYield: z.union([dividendYieldSchema, z.array(dividendYieldSchema)]).optional(),
  })
  .superRefine((market, context) => {
    const { dividendYield } = market;
    if (Array.isArray(dividendYield) && dividendYield.length !== assetCount(market)) {
      const message = `must have one entry for each of the ${assetCount(market)} spots, got ${dividendYield.length}`;
      context.addIssue({ code: 'custom', path: ['dividendYield'], message });
    }
  });

export function assetCount({ spot }: Pick<Market, 'spot'>): number {
  return typeof spot === 'number' ? 1 : spot.length;
}

/** The spot price of one asset, counted from 0. */
export function spotOf({ spot }: Pick<Market, 'spot'>, asset = 0): number {
  const value = (typeof spot === 'number' ? [spot] : spot).at(asset);
  if (value === undefined) {
    const message = `market.spot has ${assetCount({ spot })} assets, counted from 0, so there is no asset ${asset}.`;
    throw new InputError(message, { field: 'market.spot' });
  }
  return value;
}

export function dividendYieldOf({ dividendYield = 0 }: Pick<Market, 'dividendYield'>, asset = 0): Rate {
  return typeof dividendYield === 'number' || 'times' in dividendYield ? dividendYield : dividendYield[asset];
}

/** Today's value of 1 paid at `time`, in years. */
export function discountFactor({ rate }: Pick<Market, 'rate'>, time: number): number {
  return Math.exp(-zeroRate(rate, time) * time);
}

/** The forward price of an asset for delivery at `time`, in years. */
export function forward(market: Market, time: number, asset = 0): number {
  const spot = spotOf(market, asset);
  return (
    spot * Math.exp((zeroRate(market.rate, time) - zeroRate(dividendYieldOf(market, asset), time)) * time)
  );
}
