// What models read off the quotes.
import { groupBy } from '@kolmo/market/chain';
import type { Smiles } from '../model.js';

/** The position of the quote nearest the money at one expiry. */
export function centralQuote({ expiry, logStrike }: Smiles, at: number): number {
  let nearest = expiry.indexOf(at);
  for (let i = nearest; i < expiry.length; i++) {
    if (expiry[i] === at && Math.abs(logStrike[i]) < Math.abs(logStrike[nearest])) nearest = i;
  }
  return nearest;
}

/** The volatility nearest the money at an expiry: that of the first quote, by expiry, at `share` 0, the last at 1. */
export function centralVolatility(smiles: Smiles, share: number): number {
  const times = smiles.expiry.toSorted();
  return smiles.volatility[centralQuote(smiles, times[Math.round(share * (times.length - 1))])];
}

export interface Slice {
  readonly expiry: number;
  /** Positions among all the quotes. */
  readonly quotes: readonly number[];
  /** The volatility nearest the money, times √T. */
  readonly deviation: number;
}

/** The quotes of each expiry, earliest first. */
export function slicesOf({ expiry, logStrike, volatility }: Smiles): Slice[] {
  const groups = [...groupBy(expiry.keys(), (i) => expiry[i])].sort(([a], [b]) => a - b);
  return groups.map(([time, quotes]) => {
    const central = quotes.reduce((a, b) => (Math.abs(logStrike[b]) < Math.abs(logStrike[a]) ? b : a));
    return { expiry: time, quotes, deviation: volatility[central] * Math.sqrt(time) };
  });
}
