import { column, defineKernel, derivative, InputError, rowFunction } from '@kolmo/kernel';
import { gaussLegendre } from '@kolmo/math';
import { bachelier, black, blackFormula, blackScholes, closedFormPrices } from '@kolmo/pricing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const terms = { strike: 95, expiry: 0.75, rate: 0.04 };
const models = [
  {
    name: 'black-scholes',
    price: blackScholes,
    level: 'spot',
    base: { spot: 100, dividendYield: 0.015, volatility: 0.3 },
  },
  { name: 'black', price: black, level: 'forward', base: { forward: 100, volatility: 0.3 } },
  { name: 'bachelier', price: bachelier, level: 'forward', base: { forward: 100, volatility: 30 } },
];

/** The integral of `payoff(x)` against the normal density from `from` up. */
function expectation(payoff, from) {
  const { nodes, weights } = gaussLegendre(300, 0, 14 / Math.max(1, from / 3) + Math.max(0, -from));
  const density = (x) => Math.exp(-0.5 * x * x) / Math.sqrt(2 * Math.PI);
  return nodes.reduce((total, x, i) => total + weights[i] * payoff(x) * density(from + x), 0);
}

test('the textbook call', () => {
  const call = blackScholes({
    right: 'call',
    spot: 100,
    strike: 100,
    expiry: 1,
    volatility: 0.2,
    rate: 0.05,
  });
  expect(call.price).toBeCloseTo(10.450583572185565, 13);
  expect(call.delta).toBeCloseTo(0.6368306511756191, 14);
  expect(call.vega).toBeCloseTo(37.52403469169379, 12);
  expect(call.theta).toBeCloseTo(-6.414027546438197, 12);
});

test('prices equal the integral of the payoff, to their last digits far from the money', () => {
  const exponent = fc.integer({ min: -600, max: 30 });
  const distance = fc.integer({ min: 0, max: 3000 });
  fc.assert(
    fc.property(exponent, distance, (power, hundredths) => {
      const [s, h] = [10 ** (power / 100), hundredths / 100];
      const strike = Math.exp(h * s);
      const option = { right: 'call', forward: 1, strike, expiry: 1, volatility: s };
      const lognormal = strike * expectation((x) => Math.expm1(s * x), Math.log(strike) / s + s / 2);
      expect(Math.abs(black(option).price / lognormal - 1)).toBeLessThan(1e-12);
      const normal = s * expectation((x) => x, h);
      expect(Math.abs(bachelier({ ...option, forward: 0, strike: h * s }).price / normal - 1)).toBeLessThan(
        1e-12,
      );
    }),
    { seed: 1, numRuns: 150 },
  );
});

describe.each(models)('$name', ({ name, price, level, base }) => {
  const kinds = ['call', 'put'].flatMap((right) => [{ right }, { right, cash: 7 }]);

  test.each(kinds)('Greeks match differences: %o', (kind) => {
    const option = { ...terms, ...base, ...kind };
    const slope = (of, field) => {
      const step = 1e-5 * option[field];
      const at = (shift) => price({ ...option, [field]: option[field] + shift })[of];
      return (at(step) - at(-step)) / (2 * step);
    };
    const { price: _, ...greeks } = price(option);
    const expected = {
      delta: slope('price', level),
      gamma: slope('delta', level),
      vega: slope('price', 'volatility'),
      theta: -slope('price', 'expiry'),
      rho: slope('price', 'rate'),
      vanna: slope('delta', 'volatility'),
      volga: slope('vega', 'volatility'),
    };
    for (const greek in expected) expect(greeks[greek] / expected[greek], greek).toBeCloseTo(1, 6);
  });

  test('a digital is the slope of the put in its strike', () => {
    const put = (strike) => price({ ...terms, ...base, right: 'put', strike }).price;
    const digital = price({ ...terms, ...base, right: 'put', cash: 1 }).price;
    expect(digital).toBeCloseTo((put(95.001) - put(94.999)) / 0.002, 8);
  });

  test('at expiry the price is the payoff and no Greek is NaN', () => {
    for (const [strike, call, digital] of [
      [90, 10, 3],
      [100, 0, 1.5],
      [110, 0, 0],
    ]) {
      const option = { ...terms, ...base, right: 'call', strike, expiry: 0 };
      expect([price(option).price, price({ ...option, cash: 3 }).price]).toEqual([call, digital]);
      expect(Object.values(price(option)).every(Number.isFinite)).toBe(true);
    }
  });

  test('a batch agrees with single calls and sets bad rows aside', async () => {
    const strike = Float64Array.of(80, NaN, 120);
    const right = ['call', 'put', 'put'];
    const batch = await closedFormPrices({ ...terms, ...base, model: name, right, strike }, { greeks: true });
    const single = price({ ...terms, ...base, right: 'put', strike: 120 });
    expect(batch.price[2]).toBeCloseTo(single.price, 12);
    expect(batch.greeks.theta[2]).toBeCloseTo(single.theta, 12);
    expect([batch.price[1], batch.greeks.delta[1]]).toEqual([NaN, NaN]);
    expect(batch.rejected).toMatchObject([{ row: 1, field: 'strike', kind: 'invalid' }]);
  });
});

test('the formula differentiates correctly at its internal switches', () => {
  const [forward, deviation] = [column('forward'), column('deviation')];
  const value = blackFormula({ sign: 1, forward, strike: 100, deviation });
  const delta = derivative(value, forward);
  const outputs = { delta, gamma: derivative(delta, forward), vega: derivative(value, deviation) };
  const at = rowFunction(defineKernel({ outputs }), ['forward', 'deviation']);
  for (const [level, volatility] of [
    [100, 0.2],
    [100, 1],
    [100 * Math.exp(0.5), 1],
    [70, 0.4],
  ]) {
    const exact = black({ right: 'call', forward: level, strike: 100, expiry: 1, volatility });
    const found = at(level, volatility);
    ['delta', 'gamma', 'vega'].forEach((greek, j) =>
      expect(found[j] / exact[greek], greek).toBeCloseTo(1, 10),
    );
  }
});

test.each([
  [{ volatility: 20 }, /volatility must be a decimal .* write 0\.2\./],
  [{ rate: 5 }, /rate must be a decimal .* write 0\.05\./],
  [{ rate: undefined }, /rate is missing/],
  [{ spot: '100' }, /spot must be a positive number, got "100"/],
  [{ dividendYield: null }, /dividendYield must be .* got null/],
  [{ right: 'C' }, /right must be "call" or "put"/],
  [{ expiry: -1 }, /expiry must be/],
  [{ dividendyield: 0.02 }, /Did you mean "dividendYield"/],
])('refuses %o', (fault, message) => {
  const price = () => blackScholes({ right: 'call', spot: 100, volatility: 0.2, ...terms, ...fault });
  expect(price).toThrow(InputError);
  expect(price).toThrow(message);
});

test('columns of different lengths are refused', async () => {
  const batch = { right: 'call', forward: [1, 2], strike: [1, 2, 3], expiry: 1, volatility: 0.2 };
  await expect(closedFormPrices(batch)).rejects.toThrow('strike has 3 rows, but forward has 2');
});

test.each([{ expiry: '2027-06-18' }, { expiry: new Date() }, { rate: { times: [1], rates: [0.05] } }])(
  'a date or a curve is sent to the functions that take one: %o',
  (terms) => {
    const call = { right: 'call', spot: 100, strike: 100, expiry: 1, rate: 0.05, volatility: 0.2 };
    expect(() => blackScholes({ ...call, ...terms })).toThrow('price() takes dates and curves');
  },
);
