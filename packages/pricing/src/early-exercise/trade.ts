// A model, a market and a product as a problem for the grid.
import { formulaNames, InputError } from '@kolmo/kernel';
import { assetCount, dividendsOf, dividendYieldOf, forward, spotOf } from '@kolmo/market';
import type { Trade } from '../exact-methods.js';
import type { Product } from '../products/index.js';
import type { Remembered } from '../products/remembered.js';
import { type OptionTerms, signOf, timesOf } from '../products/terms.js';
import { formulaPayoff } from './formula-payoff.js';
import { plainPayoff, type Problem } from './grid/problem.js';
import { hasLocalVolatility, localVolatilityOf } from './local-volatility.js';

export const hasEarlyExercise = ({ type }: Product): boolean => type === 'american' || type === 'bermudan';

function termsOf(product: Product): OptionTerms | undefined {
  if (product.type === 'european' || product.type === 'american' || product.type === 'bermudan')
    return product;
  if (product.type !== 'digital') return undefined;
  const { expiry, right, strike, cash = 1 } = product;
  return {
    expiry,
    payoff: 'cash * (side * (S - strike) > 0)',
    parameters: { cash, strike, side: signOf(right) },
  };
}

const readsClock = ({ payoff, parameters }: OptionTerms): boolean =>
  typeof payoff === 'string' &&
  formulaNames(payoff, { field: 'product.payoff' }).variables.some(
    (name) => (name === 't' || name === 'fixing') && !Object.hasOwn(parameters ?? {}, name),
  );

/** Why the grid cannot price a trade, if it cannot. */
export function gridRefusal({ model, market, product }: Trade): InputError | undefined {
  const later = hasEarlyExercise(product)
    ? ' Other trades take the "regression" method: priceByRegression in @kolmo/stopping.'
    : '';
  const refusal = (field: string, need: string, found: string | number): InputError =>
    new InputError(
      `${field} must be ${need} to price this ${product.type} product on a grid, got ${found}.${later}`,
      { field },
    );
  if (!termsOf(product)) {
    const message = `product.type must be "european", "digital", "american" or "bermudan" for finite differences, got "${product.type}".`;
    return new InputError(message, { field: 'product.type' });
  }
  if (hasEarlyExercise(product) && (product as Remembered).state)
    return refusal('product.state', 'left out', 'one');
  if (hasEarlyExercise(product) && readsClock(product as OptionTerms))
    return refusal('product.payoff', 'free of t and fixing', 'one that is not');
  if (assetCount(market) > 1) return refusal('market.spot', 'one asset', assetCount(market));
  if (hasLocalVolatility(model)) return undefined;
  return refusal(
    'model',
    '"cev", "local-volatility" or "black-scholes" with one volatility',
    `"${model.type}"`,
  );
}

export function problemOf(trade: Trade): Problem {
  const refusal = gridRefusal(trade);
  if (refusal) throw refusal;
  const { model, market, product } = trade;
  const terms = termsOf(product)!;
  const { expiry } = terms;
  // Refuses dividends that are worth more than the spot.
  forward(market, expiry);
  const dates = product.type === 'bermudan' ? timesOf(product.exerciseTimes, expiry) : [];
  return {
    spot: spotOf(market),
    rate: market.rate,
    dividendYield: dividendYieldOf(market),
    dividends: dividendsOf(market, expiry),
    volatility: localVolatilityOf(model, spotOf(market)),
    payoff:
      terms.payoff === undefined ? plainPayoff(signOf(terms.right), terms.strike!) : formulaPayoff(terms),
    expiry,
    exercise: product.type === 'american' ? 'any time' : dates,
  };
}
