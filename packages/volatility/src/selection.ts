// Decides which quotes a fit uses, and how closely it should follow each.
import { InputError } from '@kolmo/kernel/errors';
import { type Chain, type ChainQuote, isInTheMoney, type RejectedQuote } from '@kolmo/market';
import { groupBy } from '@kolmo/market/chain';
import { percentile } from '@kolmo/math';
import { deviationAt, valueAt, vegaAt } from './black.js';
import { LIMITS } from './limits.js';
import type { Point, Smile } from './method.js';
import { timeValueOf } from './quotes.js';

export interface LeftOutQuote extends Omit<RejectedQuote, 'kind'> {
  readonly kind: RejectedQuote['kind'] | 'no-time-value' | 'in-the-money' | 'expiry';
}

/** A bid or ask beyond the bounds of the price has no volatility. */
export interface UsedQuote extends ChainQuote {
  readonly volatility: number;
  readonly bidVolatility?: number;
  readonly askVolatility?: number;
}

/** In volatility. A narrower spread would let one quote decide the fit. */
const LEAST_WIDTH = 1e-3;
/** A quote with no spread is given a point of volatility, and a price also this share of the forward. */
const ASSUMED = { volatility: 0.01, price: 1e-5 };
/** Below this share of the price, a time value is rounding. */
const ROUNDING = 1e-10;

/** A table of volatilities often runs to strikes that its shortest expiries cannot reach. Following those would bend the rest. */
const isWorthless = ({ unit, strike, forward, mid, expiry }: ChainQuote): boolean =>
  unit === 'volatility' && valueAt(strike / forward, mid * Math.sqrt(expiry)) < ROUNDING;

function volatilityOf(quote: ChainQuote, given: number | undefined): number {
  if (given === undefined || quote.unit === 'volatility') return given ?? NaN;
  return deviationAt(quote.strike / quote.forward, timeValueOf(quote, given)) / Math.sqrt(quote.expiry);
}

/** Where an expiry has both rights, those in the money repeat the others with more noise. */
export function repeatsOthers(quotes: readonly ChainQuote[]): (quote: ChainQuote) => boolean {
  const sides = ['call', 'put'].map(
    (side) =>
      new Set(
        quotes.filter((quote) => quote.right === side && !isInTheMoney(quote)).map(({ expiry }) => expiry),
      ),
  );
  return (quote) =>
    quote.unit === 'price' && isInTheMoney(quote) && sides[Number(quote.right === 'call')].has(quote.expiry);
}

export function selectQuotes(
  chain: Pick<Chain, 'quotes' | 'rejected'>,
  {
    minExpiry = 0,
    maxExpiry = LIMITS.years,
  }: { readonly minExpiry?: number | undefined; readonly maxExpiry?: number | undefined },
): { used: UsedQuote[]; rejected: LeftOutQuote[] } {
  const used: UsedQuote[] = [];
  const rejected: LeftOutQuote[] = [...chain.rejected];
  const isRepeat = repeatsOthers(chain.quotes);
  for (const quote of chain.quotes) {
    const { line, right, strike, expiry, forward, mid } = quote;
    const leaveOut = (kind: LeftOutQuote['kind'], reason: string): number =>
      rejected.push({ line, kind, reason, right, strike, expiry });
    const value = quote.unit === 'price' ? timeValueOf(quote, mid) : NaN;
    if (expiry < minExpiry || expiry > maxExpiry)
      leaveOut('expiry', `The fit runs from ${minExpiry} to ${maxExpiry} years.`);
    else if (isRepeat(quote)) leaveOut('in-the-money', 'In the money; the fit uses out-of-the-money quotes.');
    else if (Math.abs(value) <= (ROUNDING * mid) / forward) leaveOut('no-time-value', 'Has no time value.');
    else if (isWorthless(quote)) leaveOut('no-time-value', 'Is too far from the money to have a time value.');
    else if (value < 0)
      leaveOut('out-of-bounds', `The price ${mid} is below the discounted intrinsic value.`);
    else if (value >= Math.min(strike / forward, 1))
      leaveOut('out-of-bounds', `The price ${mid} is more than any volatility gives.`);
    else {
      const described: UsedQuote = Object.assign({}, quote, { volatility: volatilityOf(quote, mid) });
      const [bidVolatility, askVolatility] = [volatilityOf(quote, quote.bid), volatilityOf(quote, quote.ask)];
      if (bidVolatility > 0) Object.assign(described, { bidVolatility });
      if (askVolatility > 0) Object.assign(described, { askVolatility });
      used.push(described);
    }
  }
  rejected.sort((a, b) => a.line - b.line);
  if (used.length > 0) return { used, rejected };
  const cause =
    rejected.length > 0
      ? ` The first one left out is on line ${rejected[0].line}: ${rejected[0].reason}`
      : '';
  throw new InputError(`There is no quote to fit.${cause}`, { field: 'quotes' });
}

export function pointOf({
  strike,
  forward,
  expiry,
  unit,
  volatility,
  ask,
  bidVolatility = 0,
  askVolatility,
}: UsedQuote): Point {
  const x = strike / forward;
  if (ask !== undefined)
    return { x, volatility, width: Math.max((askVolatility ?? 2 * volatility) - bidVolatility, LEAST_WIDTH) };
  const vega = vegaAt(x, volatility * Math.sqrt(expiry)) * Math.sqrt(expiry);
  return {
    x,
    volatility,
    width: ASSUMED.volatility + (unit === 'price' ? Math.min(ASSUMED.price / vega, 100) : 0),
  };
}

export function smilesOf(quotes: readonly UsedQuote[]): Smile[] {
  const groups = [...groupBy(quotes, ({ expiry }) => expiry)].sort(([a], [b]) => a - b);
  if (groups.length > LIMITS.expiries) {
    throw new InputError(`quotes must have at most ${LIMITS.expiries} expiries, got ${groups.length}.`, {
      field: 'quotes',
    });
  }
  return groups.map(([time, alike]) => {
    const points = alike.map(pointOf).sort((a, b) => a.x - b.x);
    const nearest = points.toSorted((a, b) => Math.abs(a.x - 1) - Math.abs(b.x - 1)).slice(0, 3);
    return {
      time,
      points,
      level: percentile(
        nearest.map(({ volatility }) => volatility),
        0.5,
      ),
    };
  });
}
