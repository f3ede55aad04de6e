// How each option's price and its forward moved from one day's quotes to the next's.
import { refuse } from '@kolmo/kernel/errors';
import { yearFraction, type Chain, type ChainQuote } from '@kolmo/market';
import { impliedVolatilities } from '@kolmo/pricing';
import type { Options } from '../simulator.js';

/** Prices are undiscounted, and moves are per 100 of the first day's forward. */
export interface Moves {
  readonly from: string;
  readonly to: string;
  /** As `QUOTE_STATE`, row by row. All of it is known on the first day. */
  readonly state: Float64Array;
  readonly forwardMove: Float64Array;
  readonly priceMove: Float64Array;
}

/** A long weekend, in years. */
const LONGEST_GAP = 5.5 / 365;
/** Options further than this many deviations from the money have deltas near 0, and prices of a few ticks. */
const FURTHEST = 1.645;

const contractOf = ({ right, strike, expiryDate }: ChainQuote): string => `${right} ${strike} ${expiryDate}`;
const undiscounted = ({ mid, discountFactor }: ChainQuote): number => mid / discountFactor;

/** Only the first day decides which options count: those out of the money, with deltas above about 5%. */
async function movesBetween(
  first: Chain,
  second: Chain,
  options: Options,
): Promise<Moves & { lost: number }> {
  const outside = first.quotes.filter(
    ({ right, strike, forward }) => (right === 'call') === strike >= forward,
  );
  const later = new Map(second.quotes.map((quote) => [contractOf(quote), undiscounted(quote)]));
  // An option that loses its bid far out of the money has become nearly worthless. Dropping it would select by the outcome.
  const bidless = second.rejected.filter(({ kind }) => kind === 'no-bid' || kind === 'no-quote');
  const unbid = new Set(bidless.map(({ right, strike, expiry }) => `${right} ${strike} ${expiry}`));
  const expiries = new Map(second.expiries.map((entry) => [entry.expiryDate, entry]));
  const { volatility } = await impliedVolatilities(
    {
      right: outside.map(({ right }) => right),
      forward: outside.map(({ forward }) => forward),
      strike: outside.map(({ strike }) => strike),
      expiry: outside.map(({ expiry }) => expiry),
      price: outside.map(undiscounted),
    },
    options,
  );
  const [state, forwardMove, priceMove]: number[][] = [[], [], []];
  let lost = 0;
  outside.forEach((quote, i) => {
    const { right, forward, strike, expiry } = quote;
    const [next, deviation] = [expiries.get(quote.expiryDate), volatility[i] * Math.sqrt(expiry)];
    if (!next || !(Math.abs(Math.log(forward / strike) / deviation + deviation / 2) < FURTHEST)) return;
    const distance = (right === 'call' ? 1 : -1) * Math.log(strike / next.forward);
    const isWorthless =
      unbid.has(`${right} ${strike} ${next.expiry}`) &&
      distance > FURTHEST * volatility[i] * Math.sqrt(next.expiry);
    const price = later.get(contractOf(quote)) ?? (isWorthless ? 0 : undefined);
    if (price === undefined) {
      lost++;
      return;
    }
    state.push(forward, strike, expiry, volatility[i], Number(right === 'call'));
    forwardMove.push((100 * (next.forward - forward)) / forward);
    priceMove.push((100 * (price - undiscounted(quote))) / forward);
  });
  return {
    from: first.date!,
    to: second.date!,
    state: Float64Array.from(state),
    forwardMove: Float64Array.from(forwardMove),
    priceMove: Float64Array.from(priceMove),
    lost,
  };
}

/** Oldest first. `lost` counts the options that had no usable quote on their second day. */
export async function movesOf(
  chains: readonly Chain[],
  options: Options,
): Promise<{ days: Moves[]; lost: number }> {
  if (!Array.isArray(chains)) refuse('chains', 'must be a list with one option chain for each day');
  chains.forEach((chain: Chain, i) => {
    if (!chain?.date || chain.quotes.some(({ expiryDate, unit }) => !expiryDate || unit !== 'price'))
      refuse(`chains[${i}]`, 'needs a date, and quotes of premiums with expiry dates');
  });
  const sorted = (chains as readonly Chain[]).toSorted((a, b) => a.date!.localeCompare(b.date!));
  const days: (Moves & { lost: number })[] = [];
  for (const [i, second] of sorted.slice(1).entries()) {
    const first = sorted[i];
    if (first.date === second.date) refuse('chains', `has two chains of ${first.date}`);
    if (yearFraction(first.date!, second.date!) < LONGEST_GAP)
      days.push(await movesBetween(first, second, options));
  }
  return {
    days: days.filter(({ priceMove }) => priceMove.length > 0),
    lost: days.reduce((total, { lost }) => total + lost, 0),
  };
}
