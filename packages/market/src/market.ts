import { InputError } from '@kolmo/kernel/errors';
import * as z from 'zod';
import { type Rate, type ZeroCurve, zeroRate } from './curves.js';

/** Today's prices and rates, as plain data. */
export interface Market {
  /** One price, or one per asset. */
  readonly spot: number | readonly number[];
  readonly rate: Rate;
  /** One for all assets, or one per asset. Zero if left out. */
  readonly dividendYield?: Rate | readonly Rate[] | undefined;
}

/** Rates outside these ranges are taken for percentages typed as decimals, and refused. */
export const RATE_RANGE = [-0.25, 1] as const;
// A yield also stands for borrowing costs and futures premiums, so it can be far below zero.
const YIELD_RANGE = [-1, 1] as const;
// Spot and a forward that are quoted minutes apart imply a huge yield over a day, which moves little.
const HARMLESS_CARRY = 0.15;

type Range = readonly [lowest: number, highest: number];

function isWithin([lowest, highest]: Range, value: number): boolean {
  return value > lowest && value < highest;
}

export function isPlausibleYield(value: number, time: number): boolean {
  return isWithin(YIELD_RANGE, value) || (time > 0 && Math.abs(value * time) < HARMLESS_CARRY);
}

function outOfRange([lowest, highest]: Range, value: number): string {
  const asDecimal = Number((value / 100).toPrecision(12));
  return `must be a decimal between ${lowest} and ${highest}, got ${value}. If that is a percentage, write ${asDecimal}`;
}

function flatSchema(range: Range): z.ZodNumber {
  return z
    .number()
    .refine((value) => isWithin(range, value), { error: ({ input }) => outOfRange(range, Number(input)) });
}

function curveSchema(
  range: Range,
  isPlausible: (value: number, time: number) => boolean,
): z.ZodType<ZeroCurve> {
  return z
    .strictObject({ times: z.array(z.number().nonnegative()).min(1), rates: z.array(z.number()).min(1) })
    .superRefine(({ times, rates }, context) => {
      const refuse = (path: (string | number)[], message: string): void =>
        context.addIssue({ code: 'custom', path, message });
      if (times.length !== rates.length) {
        return refuse(
          ['rates'],
          `must have one rate for each of the ${times.length} times, got ${rates.length}`,
        );
      }
      const early = times.findIndex((time, i) => i > 0 && time <= times[i - 1]);
      if (early > 0) {
        refuse(
          ['times', early],
          `must be later than the time before it (${times[early - 1]}), got ${times[early]}`,
        );
      }
      const odd = rates.findIndex((rate, i) => !isPlausible(rate, times[i]));
      if (odd >= 0) refuse(['rates', odd], outOfRange(range, rates[odd]));
    });
}

export const flatRateSchema = flatSchema(RATE_RANGE);
export const flatYieldSchema = flatSchema(YIELD_RANGE);
export const zeroCurveSchema = curveSchema(RATE_RANGE, (rate) => isWithin(RATE_RANGE, rate));
export const rateSchema: z.ZodType<Rate> = z.union([flatRateSchema, zeroCurveSchema]);
export const dividendYieldSchema: z.ZodType<Rate> = z.union([
  flatYieldSchema,
  curveSchema(YIELD_RANGE, isPlausibleYield),
]);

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
