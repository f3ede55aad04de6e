// What starting values read off the quotes.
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
