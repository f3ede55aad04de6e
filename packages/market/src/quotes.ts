import type { ChainQuote } from './chain/types.js';
import { discountFactor, forward, type Market } from './market.js';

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
