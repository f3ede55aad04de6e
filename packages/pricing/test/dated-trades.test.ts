import { monteCarloAtSpots, price, priceAll } from '@kolmo/pricing';
import { describe, expect, test } from 'vitest';

const SLOW = { timeout: 60_000 };
const lognormal = { type: 'black-scholes', volatility: 0.2 };
const heston = { type: 'heston', v0: 0.04, kappa: 1.5, theta: 0.04, volOfVol: 0.5, rho: -0.7 };
const call = { type: 'european', right: 'call', strike: 100, expiry: 1 };

describe('theta when the expiry is on a node, where the forward rate jumps', SLOW, () => {
  const market = {
    spot: 100,
    rate: { times: [0.5, 1, 2], rates: [0.02, 0.03, 0.08], interpolation: 'log-linear' },
    dividendYield: { times: [0.25, 1], rates: [0, 0.02] },
  };
  const byAging = async (model, product) => {
    const at = async (expiry) => (await price({ market, model, product: { ...product, expiry } })).price;
    return ((await at(1 - 1e-6)) - (await at(1))) / 1e-6;
  };

  test.each([
    ['closed-form', lognormal, call],
    ['closed-form', { type: 'bachelier', volatility: 20 }, call],
    ['closed-form', lognormal, { ...call, type: 'asian', average: 'geometric', fixings: 1 }],
    ['fourier', heston, call],
    ['finite-difference', lognormal, call],
    ['monte-carlo', lognormal, call],
  ])('by %s in %j', async (type, model, product) => {
    const { greeks, greekErrors } = await price({
      market,
      model,
      product,
      method: { type },
      greeks: ['theta'],
    });
    const error = Math.abs(greeks.theta - (await byAging(model, product)));
    expect(error).toBeLessThan(1e-3 + 4 * (greekErrors?.theta ?? 0));
  });
});

test('a price says what the market left it to assume, alone or in a batch', SLOW, async () => {
  const market = { date: '2027-01-04', spot: 101, rate: { times: ['3M', '1Y'], rates: [0.03, 0.04] } };
  const trades = ['2028-01-06', '3Y', '2027-01-04'].map((expiry) => ({
    market,
    model: lognormal,
    product: { ...call, expiry },
  }));
  const expected = [
    [],
    ['market.rate ends at 1 years, and is extrapolated to 3.'],
    [expect.stringMatching(/time of day/)],
  ];
  expect((await Promise.all(trades.map(price))).map(({ notes }) => notes)).toEqual(expected);
  expect((await priceAll(trades)).results.map(({ notes }) => notes)).toEqual(expected);
});

test(
  'a Bermudan keeps the dates on which it was not exercised, until its last has passed',
  SLOW,
  async () => {
    const valueOf = async (exerciseTimes) => {
      const product = { type: 'bermudan', right: 'put', strike: 110, exerciseTimes };
      return (
        await price({ market: { date: '2027-01-04', spot: 100, rate: 0.05 }, model: lognormal, product })
      ).price;
    };
    const ahead = await valueOf(['2027-03-15', '2027-09-15']);
    expect(await valueOf(['2026-09-15', '2027-03-15', '2027-09-15'])).toBe(ahead);
    expect(await valueOf({ start: '2026-03-15', end: '2027-09-15', every: '6M' })).toBe(ahead);
    await expect(valueOf(['2026-03-15', '2026-09-15'])).rejects.toThrow(
      /exerciseTimes\[1\] must not be before/,
    );
    await expect(valueOf({ start: '2025-03-15', end: '2026-09-15', every: '6M' })).rejects.toThrow(
      /must not be before/,
    );
  },
);

test('a put worth far more than its share needs no finer grid than others', SLOW, async () => {
  const market = { spot: 0.01, rate: { times: [1, 5], rates: [-0.005, -0.01] } };
  const found = await price({
    market,
    model: lognormal,
    product: { type: 'american', right: 'put', strike: 400, expiry: 5 },
  });
  expect(found.price).toBeCloseTo(400 * Math.exp(0.05) - 0.01, 4);
  expect(found.levels.length).toBeLessThan(6);
});

test('a short rate has no spots to price at', async () => {
  const model = { type: 'hull-white', a: 0.05, sigma: 0.01 };
  const request = { model, market: { spot: 100, rate: 0.03 }, product: call, spots: [90, 100] };
  await expect(monteCarloAtSpots(request)).rejects.toThrow(/model.type must be .*"hull-white"/);
});
