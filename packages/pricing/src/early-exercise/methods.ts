// The integral equation, as `price` and `priceAll` use it.
import type { RunOptions } from '@kolmo/kernel';
import { dividendsOf, dividendYieldOf, spotOf } from '@kolmo/market';
import type { ExactMethod, ExactPrice, Trade } from '../exact-methods.js';
import type { FlatOption } from '../flat-options.js';
import { checkedPrices } from './american-price.js';
import { finiteDifference } from './finite-difference.js';
import { gridRefusal } from './trade.js';

/** The trade as the integral equation takes it, if it does. */
export function flatAmerican(trade: Trade): FlatOption | undefined {
  const { model, market, product } = trade;
  if (product.type !== 'american' || model.type !== 'black-scholes' || gridRefusal(trade)) return undefined;
  const { right, strike = 0, expiry } = product;
  const [rate, dividendYield] = [market.rate, dividendYieldOf(market)];
  const isFlat = typeof rate === 'number' && typeof dividendYield === 'number';
  if (!right || strike <= 0 || !isFlat || dividendsOf(market, expiry).length > 0) return undefined;
  const [volatility] = [model.volatility].flat();
  return { right, strike, expiry, spot: spotOf(market), rate, dividendYield, volatility };
}

/** Nothing for an option whose equation has no solution. */
export async function flatAmericanPrices(
  americans: readonly FlatOption[],
  greeks: boolean,
  options: RunOptions,
): Promise<(ExactPrice | undefined)[]> {
  return (await checkedPrices(americans, greeks, options)).map((found) =>
    found?.greeks
      ? { ...found, greeks: { ...found.greeks, parameters: { volatility: found.greeks.vega } } }
      : found,
  );
}

export const integralEquationMethod: ExactMethod = (trade) => {
  const option = flatAmerican(trade);
  if (!option) return undefined;
  return async (greeks, options) => {
    const [found] = await flatAmericanPrices([option], greeks, options);
    return (
      found ?? { ...(await finiteDifference({ ...trade, greeks, ...options })), method: 'finite-difference' }
    );
  };
};
