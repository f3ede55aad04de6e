import { type Quotes, rowsOf } from '../quotes.js';
import { calendarBreaches, callsOf, costOf, smileConditions, TOLERANCE } from './conditions.js';
import { type ArbitrageReport, reportOf, type Violation } from './report.js';

export interface QuoteViolation extends Violation {
  /** Of the quotes in the portfolio, the one at `strike` and `expiry` first. */
  readonly lines: readonly number[];
  /** The profit remains when buying at the ask and selling at the bid. */
  readonly isTradable: boolean;
}

/** Finds static arbitrage among the mids of European quotes. */
export function quoteArbitrage(request: Quotes): ArbitrageReport<QuoteViolation> {
  const smiles = callsOf(rowsOf(request).quotes);
  const breaches = [...smiles.flatMap(smileConditions), ...calendarBreaches(smiles)].filter(
    (condition) => costOf(condition) < -TOLERANCE,
  );
  const violations = breaches.map((condition): QuoteViolation => {
    const { kind, legs, constant } = condition;
    const { strike, expiry, forward, discountFactor } = legs[0][0].quote;
    const traded = legs.reduce(
      (cost, [{ bid, ask }, quantity]) => cost + quantity * (quantity > 0 ? ask : bid),
      constant,
    );
    return {
      kind,
      strike,
      expiry,
      size: -costOf(condition) * forward * discountFactor,
      lines: legs.map(([{ quote }]) => quote.line),
      isTradable: traded < -TOLERANCE,
    };
  });
  return reportOf(violations, smiles.flat().length);
}
