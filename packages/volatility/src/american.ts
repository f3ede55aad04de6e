// American quotes as European ones: each keeps the constant volatility that gives its American price.
import { InputError, type RunOptions } from '@kolmo/kernel';
import {
  type Chain,
  type ChainQuote,
  discountFactor,
  forward,
  type Market,
  marketOfQuotes,
  type RejectedQuote,
  spotOf,
} from '@kolmo/market';
import { groupBy } from '@kolmo/market/chain';
import { mean } from '@kolmo/math';
import { americanImpliedVolatilities } from '@kolmo/pricing';
import { priceAt, type Quotes, rowsOf, withYield } from './quotes.js';

export interface EuropeanQuote extends ChainQuote {
  /** Of the mid. It is the American quote's implied volatility too. */
  readonly volatility: number;
  /** The American mid less the European one. */
  readonly earlyExercisePremium: number;
}

/** A chain of European prices, for `fitSurface` or `calibrate`. */
export interface EuropeanChain extends Pick<Chain, 'rejected' | 'market'> {
  readonly quotes: readonly EuropeanQuote[];
}

type Options = Pick<RunOptions, 'device' | 'threads' | 'signal'>;

/** The strikes nearest the money at which parity decides a forward. */
const PAIRS = 3;
const MOST_ROUNDS = 30;

const yieldOf = (quote: ChainQuote, spot: number): number =>
  -Math.log((quote.forward * quote.discountFactor) / spot) / quote.expiry;

/** With no `market`, each quote has the flat rate and yield of its own forward. */
function invert(
  quotes: readonly ChainQuote[],
  side: 'bid' | 'mid' | 'ask',
  spot: number,
  market: Market | undefined,
  options: Options,
): ReturnType<typeof americanImpliedVolatilities> {
  const carry = market
    ? {
        rate: market.rate,
        dividendYield: [market.dividendYield ?? 0].flat()[0],
        ...(market.dividends && { dividends: market.dividends }),
      }
    : {
        rate: quotes.map((quote) => -Math.log(quote.discountFactor) / quote.expiry),
        dividendYield: quotes.map((quote) => yieldOf(quote, spot)),
      };
  const terms = {
    right: quotes.map(({ right }) => right),
    strike: quotes.map(({ strike }) => strike),
    expiry: quotes.map(({ expiry }) => expiry),
  };
  return americanImpliedVolatilities(
    { ...terms, ...carry, spot, price: quotes.map((quote) => quote[side]!) },
    options,
  );
}

/** Early exercise breaks parity, so the forward is moved until the European prices near the money obey it. */
async function withFairForward(
  smile: readonly ChainQuote[],
  spot: number,
  options: Options,
): Promise<ChainQuote[]> {
  let level = smile[0].forward;
  const pairs = [...groupBy(smile, ({ strike }) => strike).values()]
    .map((alike) =>
      ['call', 'put'].flatMap(
        (side) => alike.find(({ right, unit }) => right === side && unit === 'price') ?? [],
      ),
    )
    .filter((pair) => pair.length === 2)
    .sort(([a], [b]) => Math.abs(a.strike - level) - Math.abs(b.strike - level))
    .slice(0, PAIRS);
  for (let round = 0; round < MOST_ROUNDS && pairs.length > 0; round++) {
    const quotes = pairs.flat().map((quote) => ({ ...quote, forward: level }));
    const { volatility } = await invert(quotes, 'mid', spot, undefined, options);
    const prices = quotes.map((quote, at) => (volatility[at] > 0 ? priceAt(quote, volatility[at]) : NaN));
    const implied = pairs.map(
      ([call], at) => call.strike + (prices[2 * at] - prices[2 * at + 1]) / call.discountFactor,
    );
    const next = mean(implied.filter(Number.isFinite));
    if (!(Math.abs(next / level - 1) > 1e-8)) break;
    level = next;
  }
  return smile.map((quote) => ({ ...quote, forward: level }));
}

/**
 * Takes the value of early exercise out of each quote. A `market`, with any cash dividends, decides the forwards.
 * A chain without one has them implied by its calls and puts.
 */
export async function europeanQuotes(request: Quotes & Options): Promise<EuropeanChain> {
  const { quotes: given, market: input, device, threads, signal } = request;
  const options = { device, threads, signal };
  const chain = rowsOf({ quotes: given, market: Array.isArray(given) ? input : undefined });
  const stated = input && marketOfQuotes(input);
  const needs = stated ? [] : ((given as Partial<Chain>).marketNeeds ?? []);
  if (needs.length > 0 && chain.quotes.some(({ unit }) => unit === 'price')) {
    throw new InputError(
      `The value of early exercise depends on a market that these quotes do not fix. Give ${needs.join(' and ')}.`,
      { field: 'market' },
    );
  }
  const spot = spotOf(stated ?? chain.market);
  const isImplied = (expiry: number): boolean =>
    (given as Partial<Chain>).expiries?.find((entry) => entry.expiry === expiry)?.forwardSource === 'parity';

  const smiles: ChainQuote[][] = [];
  for (const [expiry, smile] of [...groupBy(chain.quotes, (quote) => quote.expiry)].sort(
    ([a], [b]) => a - b,
  )) {
    const carry = stated && {
      forward: forward(stated, expiry),
      discountFactor: discountFactor(stated, expiry),
    };
    if (!carry && isImplied(expiry)) smiles.push(await withFairForward(smile, spot, options));
    else smiles.push(smile.map((quote) => ({ ...quote, ...carry })));
  }

  const all = smiles.flat();
  const priced = all.filter(({ unit }) => unit === 'price');
  const twoSided = priced.filter(({ ask }) => ask !== undefined);
  const mids = await invert(priced, 'mid', spot, stated, options);
  const bids = await invert(twoSided, 'bid', spot, stated, options);
  const asks = await invert(twoSided, 'ask', spot, stated, options);
  const reasons = new Map(mids.rejected.map(({ row, reason }) => [row, reason]));
  const places = new Map(twoSided.map((quote, at) => [quote, at]));

  const rejected: RejectedQuote[] = [...chain.rejected];
  const quotes: EuropeanQuote[] = all
    .filter(({ unit }) => unit === 'volatility')
    .map((quote) => ({ ...quote, volatility: quote.mid, earlyExercisePremium: 0 }));
  priced.forEach((quote, row) => {
    const { line, right, strike, expiry } = quote;
    const volatility = mids.volatility[row];
    if (!(volatility > 0)) {
      const reason =
        reasons.get(row) ?? 'Is worth no more than its exercise, so it says nothing of the volatility.';
      rejected.push({ line, kind: 'out-of-bounds', reason, right, strike, expiry });
      return;
    }
    const [mid, at] = [priceAt(quote, volatility), places.get(quote)];
    const sides = at !== undefined && {
      bid: priceAt(quote, bids.volatility[at] || 0),
      ask: priceAt(quote, asks.volatility[at] || 2 * volatility),
    };
    quotes.push({ ...quote, ...sides, mid, volatility, earlyExercisePremium: quote.mid - mid });
  });

  const times = smiles.map(([{ expiry }]) => expiry);
  const rates = smiles.map(([quote]) => yieldOf(quote, spot));
  const market = stated
    ? withYield(stated, times)
    : { ...chain.market, dividendYield: { times, rates, interpolation: 'log-linear' as const } };
  return {
    quotes: quotes.sort((a, b) => a.line - b.line),
    rejected: rejected.sort((a, b) => a.line - b.line),
    market,
  };
}
