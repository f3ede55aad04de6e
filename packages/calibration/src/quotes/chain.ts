// Brings a chain, or quotes typed by hand, into one form with implied volatilities.
import { quote as show } from '@kolmo/kernel/messages';
import type { RunOptions, Runtime } from '@kolmo/kernel';
import { chainQuoteOf } from '@kolmo/market';
import type { Chain, ChainQuote, Market, RejectedQuote, Right } from '@kolmo/market';
import { impliedVolatilities } from '@kolmo/pricing';

/** A European option with either a `price` or a Black `volatility`. */
export interface Quote {
  readonly strike: number;
  /** Years. */
  readonly expiry: number;
  /** Needed with a price. */
  readonly right?: Right | undefined;
  readonly price?: number | undefined;
  readonly volatility?: number | undefined;
}

export interface LeftOutQuote extends Omit<RejectedQuote, 'kind'> {
  readonly kind:
    | RejectedQuote['kind']
    | 'no-time-value'
    | 'in-the-money'
    | 'expiry'
    | 'no-weight'
    | 'outside-domain';
}

/** Has `volatility`, that of the mid, or else `reason`. A bid or ask that breaks a bound has no volatility. */
export interface QuoteVolatility extends ChainQuote {
  readonly volatility?: number;
  /** The price is the intrinsic value, so `volatility` is 0. */
  readonly noTimeValue?: true;
  readonly bidVolatility?: number;
  readonly askVolatility?: number;
  readonly reason?: string;
}

/** Volatilities from here up are taken for percentages. */
const HIGHEST_VOLATILITY = 10;

const isPositive = (x: unknown): x is number => typeof x === 'number' && x > 0 && x < Infinity;

function faultOf(given: Quote | undefined): string | undefined {
  if (typeof given !== 'object' || given === null) return `Expected a quote, got ${show(given)}.`;
  const { strike, expiry, right, price, volatility } = given;
  if (!isPositive(strike)) return `strike must be a positive number, got ${show(strike)}.`;
  if (!isPositive(expiry)) return `expiry must be a positive number of years, got ${show(expiry)}.`;
  if ((price === undefined) === (volatility === undefined)) return 'Give one of price and volatility.';
  if (right !== 'call' && right !== 'put' && (right !== undefined || price !== undefined)) {
    return `right must be "call" or "put", got ${show(right)}.`;
  }
  if (price !== undefined)
    return isPositive(price) ? undefined : `price must be positive, got ${show(price)}.`;
  if (isPositive(volatility) && volatility < HIGHEST_VOLATILITY) return undefined;
  const fix = isPositive(volatility) ? ' If that is a percentage, divide by 100.' : '';
  return `volatility must be a decimal between 0 and ${HIGHEST_VOLATILITY}, got ${show(volatility)}.${fix}`;
}

/** Plain quotes as the rows of a chain. A quote's `line` is its place in the list, from 1. */
export function chainOf(given: readonly Quote[], market: Market): Pick<Chain, 'quotes' | 'rejected'> {
  const quotes: ChainQuote[] = [];
  const rejected: RejectedQuote[] = [];
  for (let line = 1; line <= given.length; line++) {
    const reason = faultOf(given[line - 1]);
    if (reason) {
      rejected.push({ line, kind: 'unreadable', reason });
      continue;
    }
    quotes.push(chainQuoteOf(market, given[line - 1], line));
  }
  return { quotes, rejected };
}

/** Volatilities of mids, bids and asks, run after run, with NaN where there is none. */
export interface VolatilityTable {
  readonly volatilities: Float64Array;
  /** Why a mid has no volatility, by the quote's position. */
  readonly reasons: ReadonlyMap<number, string>;
  readonly runtime: Runtime;
}

export async function volatilityTable(
  quotes: readonly ChainQuote[],
  options: RunOptions,
): Promise<VolatilityTable> {
  const count = quotes.length;
  const volatilities = new Float64Array(3 * count).fill(NaN);
  const places: number[] = [];
  const [right, level, strike, expiry, rate, price] = Array.from(
    { length: 6 },
    () => new Float64Array(3 * count),
  );
  const enter = (place: number, quote: ChainQuote, value: number | undefined): void => {
    if (value === undefined) return;
    volatilities[place] = value;
    if (quote.unit === 'volatility') return;
    const row = places.push(place) - 1;
    right[row] = quote.right === 'call' ? 1 : -1;
    level[row] = quote.forward;
    strike[row] = quote.strike;
    expiry[row] = quote.expiry;
    rate[row] = -Math.log(quote.discountFactor) / quote.expiry;
    price[row] = value;
  };
  quotes.forEach((quote, at) => {
    enter(at, quote, quote.mid);
    enter(count + at, quote, quote.bid);
    enter(2 * count + at, quote, quote.ask);
  });
  const columns = { right, forward: level, strike, expiry, rate, price };
  const filled = Object.entries(columns).map(([name, values]) => [name, values.subarray(0, places.length)]);
  const found = await impliedVolatilities(Object.fromEntries(filled) as typeof columns, options);

  const reasons = new Map<number, string>();
  places.forEach((place, row) => {
    const isUnbounded = found.volatility[row] === Infinity;
    volatilities[place] = isUnbounded ? NaN : found.volatility[row];
    if (isUnbounded) reasons.set(place, `The price ${price[row]} is the most that any volatility gives.`);
  });
  for (const { row, reason } of found.rejected) reasons.set(places[row], reason);
  return { volatilities, reasons, runtime: found.runtime };
}

/** A copy of the quote at position `at`, with `fields` and whichever of its bid and ask have a volatility. */
export function describe<Fields extends object>(
  quote: ChainQuote,
  fields: Fields,
  { volatilities }: VolatilityTable,
  at: number,
): QuoteVolatility & Fields {
  // A spread with further fields is twenty times slower in Node 20.
  const described = Object.assign({}, quote, fields);
  const count = volatilities.length / 3;
  const bidVolatility = volatilities[count + at];
  const askVolatility = volatilities[2 * count + at];
  if (bidVolatility >= 0) Object.assign(described, { bidVolatility });
  if (askVolatility >= 0) Object.assign(described, { askVolatility });
  return described;
}

/** Every quote of a chain with the Black volatilities of its mid, bid and ask, or the reason it has none. */
export async function chainVolatilities(
  { quotes }: Pick<Chain, 'quotes'>,
  options: RunOptions = {},
): Promise<{ readonly quotes: readonly QuoteVolatility[]; readonly runtime: Runtime }> {
  const table = await volatilityTable(quotes, options);
  const described = quotes.map((quote, at) => {
    const reason = table.reasons.get(at);
    const volatility = table.volatilities[at];
    const found = volatility === 0 ? ({ volatility, noTimeValue: true } as const) : { volatility };
    return describe(quote, reason ? { reason } : found, table, at);
  });
  return { quotes: described, runtime: table.runtime };
}
