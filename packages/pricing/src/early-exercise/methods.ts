// The two methods that `price` gets from here.
import { dividendsOf, dividendYieldOf, spotOf } from '@kolmo/market';
import type { ExactMethod } from '../exact-methods.js';
import { checkedPrice } from './american-price.js';
import { finiteDifference } from './finite-difference.js';
import { gridRefusal } from './trade.js';

export const integralEquationMethod: ExactMethod = (trade) => {
  const { model, market, product } = trade;
  if (product.type !== 'american' || model.type !== 'black-scholes' || gridRefusal(trade)) return undefined;
  const { right, strike = 0, expiry } = product;
  const [rate, dividendYield] = [market.rate, dividendYieldOf(market)];
  const isFlat = typeof rate === 'number' && typeof dividendYield === 'number';
  if (!right || strike <= 0 || !isFlat || dividendsOf(market, expiry).length > 0) return undefined;

  return async (greeks, options) => {
    const [volatility] = [model.volatility].flat();
    const option = { right, strike, expiry, spot: spotOf(market), rate, dividendYield, volatility };
    const found = await checkedPrice(option, greeks, options);
    if (!found)
      return { ...(await finiteDifference({ ...trade, greeks, ...options })), method: 'finite-difference' };
    return {
      ...found,
      greeks: found.greeks && { ...found.greeks, parameters: { volatility: found.greeks.vega } },
    };
  };
};
