import { InputError } from '@kolmo/kernel/errors';
import type * as z from 'zod';
import type { ChainQuote } from './chain/types.js';
import { assetCount, discountFactor, forward, type Market, type RateMarket } from './market.js';
import { type MarketInput, rateMarketSchema } from './market-input.js';
import { validate } from './validate.js';

export const isInTheMoney = (quote: ChainQuote): boolean =>
  quote.strike >= quote.forward !== (quote.right === 'call');

interface ListedQuote extends Pick<ChainQuote, 'strike' | 'expiry'> {
  readonly right?: ChainQuote['right'] | undefined;
  readonly price?: number | undefined;
  readonly volatility?: number | undefined;
}

/** A checked quote with a price or a volatility, as a row of a chain. With no right it is out of the money. */
export function chainQuoteOf(market: Market, quote: ListedQuote, line: number): ChainQuote {
  const { strike, expiry, right, price, volatility } = quote;
  const level = forward(market, expiry);
  return {
    line,
    right: right ?? (strike >= level ? 'call' : 'put'),
    strike,
    expiry,
    forward: level,
    discountFactor: discountFactor(market, expiry),
    unit: price === undefined ? 'volatility' : 'price',
    mid: price ?? volatility!,
  };
}

/** The checked market of a list of quotes. */
export function marketOfQuotes(
  given: MarketInput | undefined,
  schema: z.ZodType<RateMarket> = rateMarketSchema,
): Market {
  const market = given && validate(schema, given, 'market');
  if (market && assetCount(market) === 1) return market as Market;
  const message = 'A list of quotes needs a market with one spot, such as { spot: 100, rate: 0.02 }.';
  throw new InputError(message, { field: 'market' });
}
