// Quotes from a local volatility whose prices have a closed form: a shifted lognormal on a clock of its own.
import { black } from '@kolmo/pricing';

export const market = { spot: 100, rate: 0.03, dividendYield: 0.01 };
const SHIFT = 1.5;
const forwardAt = (time) => 100 * Math.exp(0.02 * time);
const variance = (time) => 0.006 + 0.004 * Math.exp(-time);
const totalVariance = (time) => 0.006 * time + 0.004 * (1 - Math.exp(-time));

export const trueLocalVolatility = ({ strike, expiry }) =>
  Math.sqrt(variance(expiry)) * (1 + (SHIFT * forwardAt(expiry)) / strike);

export function truePrice({ right, strike, expiry }) {
  const forward = forwardAt(expiry);
  const volatility = Math.sqrt(totalVariance(expiry) / expiry);
  const shifted = { forward: forward * (1 + SHIFT), strike: strike + SHIFT * forward };
  return black({ right, expiry, volatility, rate: market.rate, ...shifted }).price;
}

/** Out of the money, to two and a half standard deviations. */
export const knownQuotes = (expiries = [0.1, 0.25, 0.5, 0.75, 1, 1.5, 2], strikes = 21) =>
  expiries.flatMap((expiry) =>
    Array.from({ length: strikes }, (_, j) => {
      const deviations = (5 * j) / (strikes - 1) - 2.5;
      const strike = forwardAt(expiry) * Math.exp(0.22 * Math.sqrt(expiry) * deviations);
      const option = { right: deviations < 0 ? 'put' : 'call', strike, expiry };
      return { ...option, price: truePrice(option) };
    }),
  );
