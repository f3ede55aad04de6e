// What a price had to assume, because the market does not say.
import type { RateMarket } from '@kolmo/market';

/** In years. Settlement lags and holidays take a date this far beyond the node of the same tenor. */
const SLACK = 0.03;

const NO_HOURS =
  'The product expires on the valuation date and no hours are counted, so this is its payoff. To count them, give market.date a time of day, and set market.expiryTime.';

const rounded = (years: number): number => Number(years.toPrecision(3));

/** `horizon` is the last time at which the trade reads a curve. One with a single node is a flat rate. */
export function curveNotes(market: RateMarket, horizon: number): string[] {
  const notes: string[] = [];
  for (const field of ['rate', 'dividendYield'] as const) {
    const given = market[field];
    if (typeof given !== 'object') continue;
    const ends = [given]
      .flat()
      .map((curve) => (typeof curve === 'object' && curve.times.length > 1 ? curve.times.at(-1)! : Infinity));
    const end = Math.min(...ends);
    if (horizon > end + SLACK) {
      notes.push(
        `market.${field} ends at ${rounded(end)} years, and is extrapolated to ${rounded(horizon)}.`,
      );
    }
  }
  return notes;
}

export function marketNotes(market: RateMarket, expiry: number): string[] {
  const { date, expiryTime } = market;
  const countsNoHours = date !== undefined && (!date.includes(':') || expiryTime === undefined);
  return expiry === 0 && countsNoHours ? [NO_HOURS] : curveNotes(market, expiry);
}
