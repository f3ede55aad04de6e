// Markets as users write them. Each schema checks one and turns its dates and tenors into years.
import * as z from 'zod';
import {
  curveInputSchema,
  flatRateSchema,
  flatYieldSchema,
  type RateInput,
  resolveRate,
} from './curve-input.js';
import type { Rate, ZeroCurve } from './curves.js';
import { Clock, type Dating, datingFields, type Time, timeSchema } from './dates/clock.js';
import type { CashDividend, Market, RateMarket } from './market.js';
import { below, Refusal } from './refusal.js';
import { validate } from './validate.js';

/** Give either `time` or `exDate`. */
export interface CashDividendInput {
  readonly time?: Time | undefined;
  /** The first day on which the share trades without it. One on or before the valuation date is past. */
  readonly exDate?: string | undefined;
  readonly amount: number;
  /** Counted from 0. Needed if there are several. */
  readonly asset?: number | undefined;
}

export interface MarketInput extends Dating {
  /** One price, or one per asset. Rate products need none. */
  readonly spot?: number | readonly number[] | undefined;
  readonly rate: RateInput;
  /** One for all assets, or one per asset. Zero if left out. */
  readonly dividendYield?: RateInput | readonly RateInput[] | undefined;
  readonly dividends?: readonly CashDividendInput[] | undefined;
}

const MOST_DIVIDENDS = 100_000;

const spotSchema = z.union([z.number().positive(), z.array(z.number().positive()).min(1)]);
const yieldSchema = z.union([flatYieldSchema, curveInputSchema]);
const dividendSchema = z
  .strictObject({
    time: timeSchema.refine((time) => time !== 0, 'must be above 0').optional(),
    exDate: datingFields.date,
    amount: z.number().nonnegative(),
    asset: z.int().nonnegative().optional(),
  })
  .refine(
    (one) => (one.time === undefined) !== (one.exDate === undefined),
    'must have either a time or an exDate',
  );

const fields = {
  spot: spotSchema,
  rate: z.union([flatRateSchema, curveInputSchema]),
  dividendYield: z.union([yieldSchema, z.array(yieldSchema)]).optional(),
  dividends: z.array(dividendSchema).max(MOST_DIVIDENDS).optional(),
  ...datingFields,
};

function resolveDividends(
  inputs: readonly CashDividendInput[],
  assets: number,
  clock: Clock,
): CashDividend[] {
  const dividends = inputs.map(({ time, exDate, amount, asset }, i) => {
    below([i, 'asset'], () => {
      if (asset === undefined ? assets === 1 : asset < assets) return;
      throw new Refusal(`must count one of the ${assets} spots from 0`);
    });
    const years = below([i, exDate ? 'exDate' : 'time'], () => clock.yearsToExDate(exDate ?? time!));
    // A day count may give no time to a dividend that is still to come.
    return { time: years === 0 ? Number.EPSILON : years, amount, ...(asset !== undefined && { asset }) };
  });
  return dividends.filter(({ time, amount }) => time > 0 && amount > 0).sort((a, b) => a.time - b.time);
}

function resolve({ rate, dividendYield, dividends, ...rest }: MarketInput): RateMarket {
  const clock = new Clock(rest);
  const assets = [rest.spot ?? []].flat().length;
  const yieldOf = (input: RateInput): Rate => resolveRate(input, clock, 'yield');
  const yields = below(['dividendYield'], () => {
    if (dividendYield === undefined) return undefined;
    if (typeof dividendYield === 'number' || 'times' in dividendYield) return yieldOf(dividendYield);
    if (dividendYield.length === assets) return dividendYield.map((one, i) => below([i], () => yieldOf(one)));
    throw new Refusal(`must have one entry for each of the ${assets} spots, got ${dividendYield.length}`);
  });
  const coming = below(['dividends'], () => {
    if (dividends?.length && assets === 0)
      throw new Refusal('needs market.spot, the price of what pays them');
    return resolveDividends(dividends ?? [], assets, clock);
  });
  return {
    ...rest,
    rate: below(['rate'], () => resolveRate(rate, clock, 'rate')),
    ...(yields !== undefined && { dividendYield: yields }),
    ...(coming.length > 0 && { dividends: coming }),
  };
}

/** Makes a zod transform of a function that may refuse. */
function refusing<Input, Output>(convert: (input: Input) => Output) {
  return (input: Input, context: z.core.$RefinementCtx): Output => {
    try {
      return convert(input);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      context.addIssue({ code: 'custom', path: error.path, message: error.message });
      return z.NEVER;
    }
  };
}

/** A curve on its own, where there is no valuation date. */
export const zeroCurveSchema = curveInputSchema.transform(
  refusing((curve) => resolveRate(curve, new Clock({}), 'rate') as ZeroCurve),
);

/** Any market: the spot is optional. For rate products, and for code that hands the market on. */
export const rateMarketSchema: z.ZodType<RateMarket> = z
  .strictObject({ ...fields, spot: spotSchema.optional() })
  .transform(refusing(resolve));

/** A market with a spot, for methods that account for cash dividends. */
export const dividendMarketSchema: z.ZodType<Market> = z
  .strictObject(fields)
  .transform(refusing((input) => resolve(input) as Market));

/** A market with a spot and no cash dividends to come. */
export const marketSchema: z.ZodType<Market> = dividendMarketSchema.refine((market) => !market.dividends, {
  path: ['dividends'],
  error:
    'cannot be used by this method, which has no cash dividends. Choose another, or give a dividendYield',
});

/** Checks a market, and gives it with every time in years and every curve as continuous zero rates. */
export function resolveMarket(market: MarketInput & Pick<Market, 'spot'>): Market;
export function resolveMarket(market: MarketInput): RateMarket;
export function resolveMarket(market: MarketInput): RateMarket {
  return validate(rateMarketSchema, market, 'market');
}
