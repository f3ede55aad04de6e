import { InputError } from '@kolmo/kernel';
import { americanImpliedVolatilities, americanImpliedVolatility, americanPrice } from '@kolmo/pricing';
import { americanPrices, blackScholes, finiteDifference, price } from '@kolmo/pricing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const SLOW = { timeout: 60_000 };
const put = { right: 'put', spot: 100, strike: 105, expiry: 1, rate: 0.05, dividendYield: 0.01 };
const dividends = [
  { time: 0.25, amount: 1.5 },
  { time: 0.75, amount: 1.5 },
];

const tradeOf = ({ right, strike, expiry, volatility, ...market }) => ({
  model: { type: 'black-scholes', volatility },
  market,
  product: { type: 'american', right, strike, expiry },
});
const valueOf = (option) => americanPrice(option).price;
const expectNear = (found, expected, tolerance) =>
  expect(Math.abs(found - expected), `${found} against ${expected}`).toBeLessThanOrEqual(tolerance);

const between = (low, high) => fc.integer({ min: 0, max: 1e6 }).map((k) => low + ((high - low) * k) / 1e6);
const logBetween = (low, high) => between(Math.log(low), Math.log(high)).map(Math.exp);
const rates = (low, high) => fc.oneof(fc.constant(0), between(low, high), between(0, high));
const options = (lowestRate = -0.05) =>
  fc.record({
    right: fc.constantFrom('call', 'put'),
    spot: fc.constant(100),
    strike: logBetween(50, 200),
    expiry: logBetween(1e-3, 10),
    volatility: logBetween(0.02, 1.5),
    rate: rates(lowestRate, 0.15),
    dividendYield: rates(lowestRate, 0.15),
  });

describe('prices', SLOW, () => {
  // From QuantLib's fixed-point engine at its highest precision.
  test.each([
    [36, 1, 0.06, 0, 0.2, 4.486674448],
    [40, 1, 0.06, 0, 0.2, 2.319574279],
    [44, 2, 0.06, 0, 0.4, 5.646731352],
    [40, 3, 0.05, 0.03, 0.3, 6.738327442],
  ])(
    'a put struck at 40 on %d for %d years',
    async (spot, expiry, rate, dividendYield, volatility, known) => {
      const option = { right: 'put', strike: 40, spot, expiry, rate, dividendYield, volatility };
      expectNear(valueOf(option), known, 1e-6);
      expectNear(americanPrice(option, { accuracy: 'fast' }).price, known, 1e-4);
      const found = await price(tradeOf(option));
      expect(found).toMatchObject({ method: 'integral-equation', standardError: 0 });
      expect(found.error).toBeLessThan(1e-5);
      expectNear(found.price, known, 1e-6);
      expectNear((await finiteDifference(tradeOf(option))).price, known, 4e-5);
    },
  );

  test('the fast rule is near the other, alone and in a batch', async () => {
    const all = fc.sample(options(0), { numRuns: 300, seed: 1 }).map((option) => ({
      ...option,
      expiry: 0.3 * option.expiry,
      volatility: Math.min(option.volatility, 0.8),
    }));
    const columns = Object.fromEntries(
      Object.keys(all[0]).map((name) => [name, all.map((one) => one[name])]),
    );
    const fast = await americanPrices(columns, { accuracy: 'fast' });
    for (const [row, option] of all.entries())
      expectNear(fast.price[row], valueOf(option), 2e-5 * option.strike);
    expect(americanPrice(all[0], { accuracy: 'fast' }).price).toBeCloseTo(fast.price[0], 10);
    expect(() => americanPrice(all[0], { accuracy: 1e-4 })).toThrow(/"high" or "fast", got 0.0001/);
  });

  test('the integral equation and the grid agree', async () => {
    await fc.assert(
      fc.asyncProperty(options(), async (option) => {
        const onGrid = await finiteDifference(tradeOf(option));
        expect(onGrid.converged).toBe(true);
        expectNear(onGrid.price, valueOf(option), 1e-4);
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  test('lie between their bounds, and rise with time and volatility', () => {
    fc.assert(
      fc.property(options(), (option) => {
        const { right, spot, strike, expiry, volatility } = option;
        const sign = right === 'call' ? 1 : -1;
        const value = valueOf(option);
        expect(value).toBeGreaterThanOrEqual(Math.max(sign * (spot - strike), 0));
        expect(value).toBeGreaterThan(blackScholes(option).price - 1e-4);
        const changes = [{ expiry: 1.2 * expiry }, { volatility: 1.2 * volatility }, { spot: spot + sign }];
        for (const change of changes) expect(valueOf({ ...option, ...change })).toBeGreaterThan(value - 1e-4);
      }),
      { seed: 2, numRuns: 200 },
    );
  });

  test.each([
    { right: 'call', rate: 0.05, dividendYield: 0 },
    { right: 'call', rate: 0, dividendYield: -0.02 },
    { right: 'put', rate: 0, dividendYield: 0 },
    { right: 'put', rate: -0.02, dividendYield: -0.01 },
  ])('are European where waiting always pays: %o', (change) => {
    const option = { ...put, volatility: 0.3, ...change };
    const { price: value, exerciseBoundary, greeks } = americanPrice(option, { greeks: true });
    const european = blackScholes(option);
    expect(value).toBeCloseTo(european.price, 12);
    for (const name of ['delta', 'gamma', 'vega', 'theta'])
      expect(greeks[name]).toBeCloseTo(european[name], 9);
    expect(exerciseBoundary).toBe(option.right === 'call' ? Infinity : 0);
  });

  test('with two boundaries, exercise pays only between them', async () => {
    const option = { ...put, strike: 100, rate: -0.01, dividendYield: -0.06, volatility: 0.1 };
    expect(valueOf({ ...option, spot: 60 })).toBeCloseTo(40, 9);
    expect(valueOf({ ...option, spot: 10 })).toBeGreaterThan(90.3);
    expectNear(valueOf(option), binomial(option, 4000), 1e-3);
    expect((await price(tradeOf(option))).method).toBe('finite-difference');
    const { rate, dividendYield } = option;
    const call = { ...option, right: 'call', rate: dividendYield, dividendYield: rate };
    expectNear(valueOf(call), valueOf(option), 1e-4);
  });

  test.each([0.01, 0.2, 1, 5])('tend to the perpetual put at volatility %d', (volatility) => {
    const power = (-2 * 0.05) / volatility ** 2;
    const boundary = (100 * power) / (power - 1);
    const found = americanPrice({
      right: 'put',
      spot: 100,
      strike: 100,
      expiry: 900,
      rate: 0.05,
      volatility,
    });
    expectNear(found.price, (100 - boundary) * (100 / boundary) ** power, 1e-4);
    expectNear(found.exerciseBoundary / boundary, 1, 1e-4);
  });

  test.each([0, 1e-12, 1e-5])('at volatility %d take the best certain date', async (volatility) => {
    const option = { ...put, strike: 100, expiry: 30, rate: 0.05, dividendYield: 0.1, volatility };
    // 100 (exp(-t / 20) - exp(-t / 10)) is largest at t = 20 ln 2.
    expectNear(valueOf(option), 25, 1e-5);
    expectNear((await finiteDifference(tradeOf(option))).price, 25, 1e-4);
    const deep = { ...put, strike: 7000, volatility, dividends };
    expect(americanPrice(deep, { greeks: true }).greeks.gamma).toBe(0);
  });

  test.each([0, 1e-20])('at expiry %d are the payoff', async (expiry) => {
    const option = { ...put, expiry, volatility: 0.2, dividends };
    expect(americanPrice(option, { greeks: true })).toMatchObject({
      price: expect.closeTo(5, 12),
      greeks: { delta: expect.closeTo(-1, 12), gamma: expect.closeTo(0, 12), vega: expect.closeTo(0, 12) },
    });
    const onGrid = await finiteDifference({ ...tradeOf(option), greeks: true });
    expect(onGrid).toMatchObject({ price: expect.closeTo(5, 9), greeks: { delta: expect.closeTo(-1, 6) } });
  });

  test('with cash dividends agree with QuantLib', () => {
    // Its finite differences on 1,600 nodes, extrapolated from 2,000 and 4,000 steps.
    expectNear(valueOf({ ...put, dividendYield: 0, volatility: 0.25, dividends }), 11.92286, 2e-4);
    const fast = americanPrice(
      { ...put, dividendYield: 0, volatility: 0.25, dividends },
      { accuracy: 'fast' },
    );
    expectNear(fast.price, 11.92286, 1e-3);
    const large = [
      { time: 0.25, amount: 2 },
      { time: 0.75, amount: 4 },
    ];
    const call = { ...put, right: 'call', strike: 95, rate: 0.03, volatility: 0.3, dividends: large };
    expectNear(valueOf(call), 12.9431, 2e-4);
  });
});

/** The mean of Cox-Ross-Rubinstein trees with an even and an odd number of steps. */
function binomial({ spot, strike, expiry, rate, dividendYield, volatility }, steps) {
  const tree = (count) => {
    const dt = expiry / count;
    const up = Math.exp(volatility * Math.sqrt(dt));
    const p = (Math.exp((rate - dividendYield) * dt) - 1 / up) / (up - 1 / up);
    const pays = Float64Array.from({ length: 2 * count + 1 }, (_, k) => strike - spot * up ** (k - count));
    const values = Float64Array.from({ length: count + 1 }, (_, j) => Math.max(pays[2 * j], 0));
    const discount = Math.exp(-rate * dt);
    for (let n = count - 1; n >= 0; n--) {
      for (let j = 0; j <= n; j++) {
        values[j] = Math.max(discount * (p * values[j + 1] + (1 - p) * values[j]), pays[count - n + 2 * j]);
      }
    }
    return values[0];
  };
  return (tree(steps) + tree(steps + 1)) / 2;
}

describe('Greeks', SLOW, () => {
  test.each([
    put,
    { ...put, spot: 77.3 },
    { ...put, right: 'call', dividendYield: 0.08 },
    { ...put, rate: 0.02, dividendYield: 0.06, expiry: 8 },
    { ...put, dividendYield: 0.05 },
    { ...put, right: 'call', dividendYield: 0.05 },
  ])('are the slopes of the price of %o', (terms) => {
    const option = { ...terms, volatility: 0.25 };
    const { greeks } = americanPrice(option, { greeks: true });
    const at = (field, shift) => valueOf({ ...option, [field]: option[field] + shift });
    const slope = (field, shift) => (at(field, shift) - at(field, -shift)) / (2 * shift);
    expectNear(greeks.delta, slope('spot', 0.01), 1e-5);
    expectNear(greeks.gamma, (at('spot', 0.05) - 2 * at('spot', 0) + at('spot', -0.05)) / 0.05 ** 2, 1e-4);
    expectNear(greeks.vega, slope('volatility', 1e-4), 1e-3);
    expectNear(greeks.theta, -slope('expiry', 1e-3), 1e-3);
    expectNear(greeks.rho, slope('rate', 1e-5), 1e-2);
    expectNear(greeks.dividendYield, slope('dividendYield', 1e-5), 1e-2);
  });

  test.each([0.2, 2, 9])('keep their bounds at a zero rate and volatility %d', (volatility) => {
    const option = { ...put, rate: 0, dividendYield: -0.005, expiry: 10, volatility };
    const { price: value, greeks } = americanPrice(option, { greeks: true });
    // The price is convex in the rate, and the strike is paid by expiry.
    expect(greeks.rho).toBeLessThan((valueOf({ ...option, rate: 1e-4 }) - value) / 1e-4);
    expect(greeks.rho).toBeGreaterThan(-option.strike * option.expiry);
  });

  test('agree between the methods', async () => {
    const request = { ...tradeOf({ ...put, volatility: 0.25 }), greeks: true };
    const { parameters, ...exact } = (await price(request)).greeks;
    const { greeks } = await price({ ...request, method: { type: 'finite-difference' } });
    for (const [name, value] of Object.entries(exact)) expectNear(greeks[name] / value, 1, 1e-3);
    expect(greeks.parameters.volatility).toBe(greeks.vega);
    expect(parameters.volatility).toBe(exact.vega);
  });

  test('are those of the payoff beyond the boundary', () => {
    const { exerciseBoundary } = americanPrice({ ...put, volatility: 0.25 });
    const at = (spot) => americanPrice({ ...put, volatility: 0.25, spot }, { greeks: true }).greeks;
    for (const [name, value] of Object.entries(at(exerciseBoundary - 1e-6))) {
      expectNear(value, name === 'delta' ? -1 : 0, 0);
    }
    const { delta, gamma } = at(exerciseBoundary + 1e-6);
    expectNear(delta, -1, 1e-5);
    // The pricing equation on the boundary, where theta is 0.
    expectNear(gamma, (2 * (0.05 * 105 - 0.01 * exerciseBoundary)) / (0.25 * exerciseBoundary) ** 2, 1e-6);
  });
});

describe('implied volatility', SLOW, () => {
  test('gives back the price, alone and in a batch', async () => {
    const rows = fc.sample(options(-0.005), { seed: 3, numRuns: 300 });
    const columns = Object.fromEntries(
      Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]),
    );
    const { price: prices } = await americanPrices(columns);
    const { volatility: _volatility, ...terms } = columns;
    const batch = await americanImpliedVolatilities({ ...terms, price: prices });
    expect(batch.rejected).toEqual([]);
    rows.forEach(({ volatility: truth, ...row }, k) => {
      const { price: value, greeks } = americanPrice(rows[k], { greeks: true });
      expectNear(prices[k], value, 1e-8);
      const { volatility } = americanImpliedVolatility({ ...row, price: prices[k] });
      expectNear(valueOf({ ...row, volatility }), prices[k], 2e-4);
      if (greeks.vega < 1) return;
      expectNear(volatility, truth, 2e-5);
      expectNear(batch.volatility[k], volatility, 1e-9);
    });
  });

  test.each([
    { dividends },
    { dividends, right: 'call', strike: 70 },
    { dividends, strike: 135 },
    { dividends, strike: 60, expiry: 0.3 },
    { rate: { times: [0.5, 2], rates: [0.03, 0.06] } },
  ])('works on the grid with %j', async (change) => {
    const quote = { ...put, ...change, price: valueOf({ ...put, ...change, volatility: 0.3 }) };
    const { volatility } = americanImpliedVolatility(quote);
    expectNear(volatility, 0.3, 2e-5);
    expect([...(await americanImpliedVolatilities(quote)).volatility]).toEqual([volatility]);
  });

  test.each([{}, { dividends }])('names the bound that a price breaks, with %j', async (change) => {
    const call = { ...put, ...change, right: 'call', strike: 80 };
    const { volatility, rejected } = await americanImpliedVolatilities({
      ...call,
      price: [25, 19, 20.1, 101, -1, 21],
      expiry: [1, 1, 1, 1, 1, 0],
    });
    expectNear(valueOf({ ...call, volatility: volatility[0] }), 25, 5e-4);
    expect([...volatility.subarray(1)]).toEqual(Array(5).fill(NaN));
    const kinds = rejected.map(({ row, kind }) => `${row} ${kind}`);
    expect(kinds).toEqual(['1 below-bound', '2 below-bound', '3 above-bound', '4 invalid', '5 expired']);
    expect(rejected[0].reason).toMatch(/Exercising now pays more/);
    const [, named] = /below ([\d.]+), the least/.exec(rejected[1].reason);
    expectNear(Number(named), valueOf({ ...call, volatility: 0 }), 1e-4);
    expect(() => americanImpliedVolatility({ ...call, price: 101 })).toThrow(rejected[2].reason);
  });

  test.each([{}, { dividends: [{ time: 0.9, amount: 0.1 }] }])('is 0 at the payoff, with %j', (change) => {
    const found = americanImpliedVolatility({ ...put, ...change, strike: 150.1, price: 50.1 });
    expect(found).toEqual({ volatility: 0, noTimeValue: true });
  });
});

describe('bad input', SLOW, () => {
  test.each([
    [{ volatility: 25 }, /write 0.25/],
    [{ right: 'Put' }, /right must be/],
    [{ rate: undefined }, /rate is missing/],
    [{ cash: 1 }, /not a field of an American option/],
    [{ dividend: dividends }, /Did you mean "dividends"/],
    [{ dividends: [{ time: 0.5, amount: -1 }] }, /dividends\[0\].amount/],
    [{ dividends: [{ exDate: '2030-01-15', amount: 1 }] }, /give times in years, or call price/],
    [{ dividends: [{ time: 0.5, amount: 150 }] }, /same unit/],
  ])('%o is refused', (change, message) => {
    const attempt = () => americanPrice({ ...put, volatility: 0.2, ...change });
    expect(attempt).toThrow(InputError);
    expect(attempt).toThrow(message);
  });

  test('a bad row leaves the others alone', async () => {
    const batch = { ...put, volatility: 0.2, dividends, expiry: [0.1, -1, 1] };
    const { price: prices, greeks, rejected } = await americanPrices(batch, { greeks: true });
    expect(rejected).toMatchObject([{ row: 1, kind: 'invalid', field: 'expiry' }]);
    expect([prices[1], greeks.rho[1]]).toEqual([NaN, NaN]);
    for (const row of [0, 2]) {
      const alone = americanPrice({ ...batch, expiry: batch.expiry[row] }, { greeks: true });
      expectNear(prices[row], alone.price, 1e-10);
      expectNear(greeks.theta[row], alone.greeks.theta, 1e-8);
    }
  });
});
