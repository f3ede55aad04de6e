// A chain, or quotes typed by hand, as rows with their forwards.
import { InputError } from '@kolmo/kernel/errors';
import { chainQuoteOf, discountFactor, forward, marketOfQuotes, spotOf, validate } from '@kolmo/market';
import type { Chain, ChainQuote, Market, MarketInput, Rate } from '@kolmo/market';
import * as z from 'zod';
import { valueAt } from './black.js';
import { LIMITS } from './limits.js';

const positive = z.number().positive();
const quoteSchema = z
  .object({
    strike: positive,
    expiry: positive.max(LIMITS.years),
    right: z.enum(['call', 'put']).optional(),
    price: z.number().nonnegative().optional(),
    bid: z.number().nonnegative().optional(),
    ask: positive.optional(),
    volatility: positive.lt(10).optional(),
  })
  .superRefine(({ right, price, bid, ask, volatility }, context) => {
    const refuse = (message: string): void => context.addIssue({ code: 'custom', message });
    const hasPrice = price !== undefined || ask !== undefined;
    if ((bid === undefined) !== (ask === undefined)) refuse('must have both bid and ask, or neither');
    else if (hasPrice === (volatility !== undefined)) refuse('must have either a volatility or prices');
    else if (hasPrice && !right) refuse('must have a right with its price');
    else if (bid! > ask!) refuse(`has a bid (${bid}) above its ask (${ask})`);
  });

/** An option with a Black `volatility`, or with a `right` and a `price`, a `bid` and `ask`, or all three. */
export type Quote = z.input<typeof quoteSchema>;

export interface Quotes {
  /** A chain from `loadChain`, or a list. A quote's `line` is its place in the list, from 1. */
  readonly quotes: Pick<Chain, 'quotes' | 'rejected' | 'market'> | readonly Quote[];
  /** Needed with a list. */
  readonly market?: MarketInput | undefined;
}

/** One asset, with its dividends as a yield. */
export type YieldMarket = Chain['market'];

/** The same forwards at `expiries`, with cash dividends turned into a yield. */
export function withYield(market: Market, expiries: readonly number[]): YieldMarket {
  const { dividends = [], dividendYield = 0, ...rest } = market;
  const spot = spotOf(market);
  if (dividends.length === 0) return { ...rest, spot, dividendYield: [dividendYield].flat()[0] as Rate };
  const times = [...new Set(expiries)].sort((a, b) => a - b);
  const rates = times.map(
    (time) => -Math.log((forward(market, time) * discountFactor(market, time)) / spot) / time,
  );
  return { ...rest, spot, dividendYield: { times, rates, interpolation: 'log-linear' } };
}

export function rowsOf({ quotes, market: given }: Quotes): Pick<Chain, 'quotes' | 'rejected' | 'market'> {
  const rows = Array.isArray(quotes) ? quotes : (quotes as Partial<Chain> | undefined)?.quotes;
  if (!Array.isArray(rows))
    throw new InputError('quotes must be a chain or a list of quotes.', { field: 'quotes' });
  if (rows.length > LIMITS.quotes) {
    throw new InputError(`quotes must number at most ${LIMITS.quotes}, got ${rows.length}.`, {
      field: 'quotes',
    });
  }
  if ('quotes' in quotes) {
    if (given)
      throw new InputError('A chain brings its own market, so leave market out.', { field: 'market' });
    return quotes;
  }
  const market = marketOfQuotes(given);
  const list = validate(z.array(quoteSchema), quotes, 'quotes').map((quote, at): ChainQuote => {
    const { bid, ask } = quote;
    if (ask === undefined) return chainQuoteOf(market, quote, at + 1);
    const price = quote.price ?? (bid! + ask) / 2;
    return Object.assign(chainQuoteOf(market, { ...quote, price }, at + 1), { bid: bid!, ask });
  });
  return {
    quotes: list,
    rejected: [],
    market: withYield(
      market,
      list.map(({ expiry }) => expiry),
    ),
  };
}

/** The payoff on a forward of 1. */
export const intrinsicOf = (right: ChainQuote['right'], x: number): number =>
  Math.max(right === 'call' ? 1 - x : x - 1, 0);

/** The time value, on a forward of 1 and undiscounted, of the quote's option at `price`. */
export const timeValueOf = ({ right, strike, forward, discountFactor }: ChainQuote, price: number): number =>
  price / (forward * discountFactor) - intrinsicOf(right, strike / forward);

/** Today's price of the quote's option, if it is European. */
export function priceAt(
  { right, strike, expiry, forward, discountFactor }: ChainQuote,
  volatility: number,
): number {
  const x = strike / forward;
  return forward * discountFactor * (valueAt(x, volatility * Math.sqrt(expiry)) + intrinsicOf(right, x));
}
