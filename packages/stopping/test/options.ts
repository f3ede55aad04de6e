import { priceByRegression } from '@kolmo/stopping';
import { expect } from 'vitest';

export const blackScholes = (volatility, correlation?) => ({
  type: 'black-scholes',
  volatility,
  correlation,
});
export const bermudan = (expiry, exerciseTimes, payoff) => ({
  type: 'bermudan',
  expiry,
  exerciseTimes,
  payoff,
});

export const PUT = {
  model: blackScholes(0.2),
  market: { spot: 36, rate: 0.06 },
  product: { type: 'bermudan', right: 'put', strike: 40, expiry: 1, exerciseTimes: 8 },
};

export const QUICK = { trainingPaths: 8192, paths: 16_384, outerPaths: 64, innerPaths: 64 };

export const quickly = (trade, method = {}, more = {}) =>
  priceByRegression({ ...trade, method: { ...QUICK, ...method }, threads: 1, ...more });

/** The value lies between the bounds, within four standard errors, and they are at most a `share` of it apart. */
export function expectBetween({ lower, lowerError, upper, upperError }, value, share = 0.005) {
  expect(lower - 4 * lowerError).toBeLessThanOrEqual(value);
  expect(upper + 4 * upperError).toBeGreaterThanOrEqual(value);
  expect(upper - lower).toBeLessThanOrEqual(share * Math.abs(value));
}
