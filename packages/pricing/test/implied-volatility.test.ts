import { bachelier, black, blackScholes, closedFormPrices } from '@kolmo/pricing';
import { impliedVolatilities, impliedVolatility } from '@kolmo/pricing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import reference from './analytic-reference.json';

test.each(reference.impliedVolatility)('$name', ({ name, expected, ...quote }) => {
  expect(Math.abs(impliedVolatility(quote).volatility / expected - 1), name).toBeLessThan(2e-15);
});

describe('hard quotes', () => {
  test('a price at its intrinsic value has volatility 0', () => {
    const quote = { right: 'call', spot: 2076.65, strike: 500, rate: 0, expiry: 93 / 360, price: 1576.65 };
    expect(impliedVolatility(quote)).toEqual({ volatility: 0, noTimeValue: true });
  });

  test('a normal price whose time value is lost in rounding', () => {
    const option = { right: 'call', forward: -0.01, strike: -0.02, expiry: 0.01 };
    const { price } = bachelier({ ...option, volatility: 1e-5 });
    expect(impliedVolatility({ ...option, model: 'bachelier', price }).noTimeValue).toBe(true);
  });

  test('missing dividends', () => {
    const quote = {
      right: 'call',
      spot: 4127.83,
      strike: 2600,
      expiry: 133 / 252,
      rate: 0.01,
      price: 1529.75,
    };
    expect(() => impliedVolatility(quote)).toThrow(/below 1541\.516.*dividendYield.*forward/);
    expect(impliedVolatility({ ...quote, dividendYield: 0.015 }).volatility).toBeCloseTo(0.392366, 6);
  });

  test('a percentage given as a rate', () => {
    const quote = { right: 'put', spot: 3576.1, strike: 3575, expiry: 0.139726, price: 107.35 };
    expect(() => impliedVolatility({ ...quote, rate: -0.618873 })).toThrow(/^rate .* write -0\.00618873/);
    expect(() => impliedVolatility({ ...quote, rate: -0.24 })).toThrow(/rate -0\.24 is a percentage/);
    expect(impliedVolatility({ ...quote, rate: -0.00618873 }).volatility).toBeCloseTo(0.199417, 6);
  });

  test('a digital with two roots', () => {
    const quote = { right: 'call', spot: 28, strike: 65, rate: 0, expiry: 218 / 365, cash: 100 };
    const { volatility, otherRoot } = impliedVolatility({ ...quote, price: 5.1164 });
    expect(volatility).toBeCloseTo(0.829997, 6);
    expect(otherRoot).toBeCloseTo(3.397786, 6);
    expect(() => impliedVolatility({ ...quote, price: 20 })).toThrow(/above 9\.7/);
  });

  test('a normal digital at the money says nothing of volatility', () => {
    const quote = {
      model: 'bachelier',
      right: 'call',
      forward: 1,
      strike: 1,
      expiry: 1,
      cash: 1,
      price: 0.5,
    };
    expect(() => impliedVolatility(quote)).toThrow(/does not determine/);
  });

  test('at expiry only the payoff is a price', () => {
    const quote = { right: 'put', forward: 90, strike: 100, expiry: 0 };
    expect(impliedVolatility({ ...quote, price: 10 }).noTimeValue).toBe(true);
    expect(() => impliedVolatility({ ...quote, price: 11 })).toThrow(/payoff 10/);
  });
});

const logUniform = (low, high) => fc.integer({ min: 100 * low, max: 100 * high }).map((n) => 10 ** (n / 100));

test.each([
  ['black-scholes', blackScholes, { spot: 100, dividendYield: 0.02 }, 1],
  ['black', black, { forward: 100 }, 1],
  ['bachelier', bachelier, { forward: 100 }, 100],
])('%s inverts every price of its own', (model, pricer, level, unit) => {
  const contracts = fc.record({
    right: fc.constantFrom('call', 'put'),
    strike: fc.oneof(
      logUniform(0, 4),
      logUniform(-12, 1).map((gap) => 100 + gap),
      fc.constant(100),
    ),
    expiry: logUniform(-6, 2),
    rate: fc.constantFrom(0, 0.02, 0.05, -0.01),
    cash: fc.constantFrom(undefined, undefined, 10),
  });
  fc.assert(
    fc.property(contracts, logUniform(-5, 0.9), (contract, size) => {
      fc.pre(!(model === 'bachelier' && contract.cash && contract.strike === 100));
      const option = { ...contract, ...level };
      const { price, vega } = pricer({ ...option, volatility: size * unit });
      const { volatility, otherRoot = NaN } = impliedVolatility({ ...option, model, price });
      // What the rounding of the price leaves open.
      const open =
        (1e-14 * (price > 1e-300 ? price : 1) + (price > 1e-13 ? 1e-14 * contract.strike : 0)) /
        Math.abs(vega);
      if (!(open < 1e-3 * size * unit)) return;
      const miss = Math.min(
        Math.abs(volatility - size * unit),
        Math.abs(otherRoot - size * unit) || Infinity,
      );
      expect(otherRoot === size * unit ? 0 : miss).toBeLessThan(20 * open + 1e-12 * size * unit);
    }),
    { seed: 2, numRuns: 1500 },
  );
});

test.each(['js', 'wasm'])('a wide grid comes back to rounding on %s', async (device) => {
  const rows = 120 * 80;
  const volatility = Float64Array.from({ length: rows }, (_, i) => 1e-4 * 1.09 ** Math.floor(i / 80));
  const strike = volatility.map((s, i) => Math.exp(s * 30 * (((i % 80) - 40) / 40) ** 3));
  const option = { right: strike.map((k) => (k < 1 ? -1 : 1)), forward: 1, strike, expiry: 1 };
  const { price } = await closedFormPrices({ ...option, volatility }, { device });
  const found = await impliedVolatilities({ ...option, price }, { device });
  expect(found.rejected).toEqual([]);
  expect(Math.max(...found.volatility.map((s, i) => Math.abs(s / volatility[i] - 1)))).toBeLessThan(1e-14);
});

test('bad rows come back with reasons and leave the others alone', async () => {
  const { volatility, rejected } = await impliedVolatilities({
    right: ['call', 'call', 'call', 'straddle', 'call', 'call', 'call'],
    forward: 100,
    strike: [110, 90, 110, 110, 110, 110, 110],
    expiry: [1, 1, 1, 1, 0, 1, 1],
    price: [4.292010941409888, 9, 101, 4, 4, null, 0],
  });
  expect([...volatility]).toEqual([expect.closeTo(0.2, 14), NaN, NaN, NaN, NaN, NaN, 0]);
  expect(rejected.map(({ row, kind }) => `${row} ${kind}`)).toEqual([
    '1 below-bound',
    '2 above-bound',
    '3 invalid',
    '4 expired',
    '5 invalid',
  ]);
  expect(rejected[0].reason).toContain('below 10,');
});

test('an empty batch is empty', async () => {
  const found = await impliedVolatilities({ right: 'call', forward: 1, strike: [], expiry: 1, price: [] });
  expect(found.volatility).toHaveLength(0);
});
