import { refuse } from '@kolmo/kernel/errors';
import type { Smiles, Swaptions } from '../model.js';
import type { QuoteSet } from './quote-set.js';

export const areQuotable = (volatilities: Float64Array): boolean =>
  volatilities.every((each) => each > 0 && each < Infinity);

/** The same instruments at other volatilities. */
export function requoted(quotes: QuoteSet, volatility: Float64Array): QuoteSet {
  const before = quotes.volatility;
  if (!(volatility instanceof Float64Array && volatility.length === before.length && areQuotable(volatility)))
    refuse('volatilities', `must be a Float64Array of ${before.length} positive numbers`);
  const given = quotes.instruments as Smiles | Swaptions;
  const scaled = (each: number, i: number): number => (each * volatility[i]) / before[i];
  return {
    ...quotes,
    volatility,
    instruments:
      'book' in given
        ? { ...given, normalVolatility: given.normalVolatility.map(scaled) }
        : { ...given, volatility },
    fitted: (found) =>
      quotes
        .fitted(found)
        .map((quote, i) => ({ ...quote, volatility: volatility[i], residual: found[i] - volatility[i] })),
  };
}
