import { discountFactor, forward } from '@kolmo/market';
import { monteCarlo, monteCarloAtSpots, price } from '@kolmo/pricing';
import { simulate } from '@kolmo/sde';
import { describe, expect, test, vi } from 'vitest';
import { expectGreeks, expectPrice, expectWithin } from './within.js';

vi.setConfig({ testTimeout: 120_000 });

const dividends = [
  { time: 0.3, amount: 3 },
  { time: 0.75, amount: 4 },
  { time: 1.5, amount: 5 },
];
const market = { spot: 100, rate: 0.05, dividendYield: 0.01, dividends };
const lognormal = { type: 'black-scholes', volatility: 0.25 };
const heston = { type: 'heston', v0: 0.04, kappa: 1.5, theta: 0.04, volOfVol: 0.5, rho: -0.7 };
const terms = { right: 'call', strike: 100, expiry: 1 };
const call = { type: 'european', ...terms };
const onGrid = (trade) => price({ ...trade, method: { type: 'finite-difference' } });

describe('simulation agrees with the grid', () => {
  const greeks = ['delta', 'gamma', 'vega', 'theta', 'rho'];
  test.each([
    ['on usual dates', dividends],
    ['with an ex-date in a minute and one at expiry', [2e-6, 1].map((time) => ({ time, amount: 3 }))],
  ])('in price and Greeks, %s', async (_, paid) => {
    const trade = { model: lognormal, market: { ...market, dividends: paid }, product: call, greeks };
    const [result, grid] = [await monteCarlo({ ...trade, paths: 40_000 }), await onGrid(trade)];
    expectWithin(result.price, result.standardError + grid.error, grid.price);
    expect(result.standardError).toBeLessThan(0.003);
    expectGreeks(result, grid.greeks);
    expect(result.greekErrors.theta).toBeLessThan(1);
  });

  const rate = { times: [0.5, 2], rates: [0.01, 0.06] };
  test.each([
    [{ type: 'cev', volatility: 2.5, beta: 0.5 }, { sobol: true }],
    [{ type: 'local-volatility', volatility: '0.25 * (100 / S)^0.5' }, { multilevel: true }],
  ])('under %j on a curve', async (model, settings) => {
    const trade = { model, market: { ...market, rate }, product: call };
    expectPrice(await monteCarlo({ ...trade, ...settings, paths: 8192 }), (await onGrid(trade)).price);
  });

  test('where a dividend often exceeds the price', async () => {
    const large = { ...market, dividends: [{ time: 0.5, amount: 80 }] };
    const trade = { model: lognormal, market: large, product: { ...call, right: 'put', strike: 20 } };
    expectPrice(await monteCarlo(trade), (await onGrid(trade)).price);
  });

  test('at many spots', async () => {
    const [trade, spots] = [{ model: lognormal, market, product: call }, [80, 120]];
    const { prices, standardErrors } = await monteCarloAtSpots({ ...trade, spots, paths: 10_000 });
    for (const [k, spot] of spots.entries()) {
      expectWithin(
        prices[k],
        standardErrors[k],
        (await onGrid({ ...trade, market: { ...market, spot } })).price,
      );
    }
  });
});

test.each([lognormal, heston])(
  'an ex-date is no fixing, but one on it sees the fall: $type',
  async (model) => {
    const fixings = [0.25, 0.5, 0.75];
    const curved = { ...market, rate: { times: [0.5, 2], rates: [0.01, 0.06] } };
    const product = { type: 'path', expiry: 1, fixings, cashFlow: 'S', payoff: '0' };
    const worth = fixings.reduce((sum, t) => sum + forward(curved, t) * discountFactor(curved, t), 0);
    expectPrice(await monteCarlo({ model, market: curved, product, steps: 8, paths: 10_000 }), worth);
  },
);

test('each asset pays its own, in paths too', async () => {
  const paid = [
    { time: 0.3, amount: 3, asset: 1 },
    { time: 0.3, amount: 1, asset: 0 },
    { time: 0.75, amount: 4, asset: 0 },
  ];
  const two = { spot: [100, 50], rate: 0.05, dividends: paid };
  const times = [0.25, 0.75, 1];
  const { values } = await simulate({ model: { ...lognormal, volatility: 0 }, market: two, times, paths: 1 });
  const forwards = times.flatMap((t) => [0, 1].map((asset) => expect.closeTo(forward(two, t, asset), 10)));
  expect([...values.S]).toEqual(forwards);
});

describe('continuous monitoring', () => {
  const still = { spot: 100, rate: 0, dividends: [{ time: 0.3, amount: 5 }] };

  test('averages each side of the fall for its own time', async () => {
    const product = { type: 'asian', ...terms, strike: 0, fixings: 'continuous' };
    expectPrice(await monteCarlo({ model: lognormal, market: still, product, steps: 4 }), 100 - 0.7 * 5);
  });

  // At expiry, the fall of 5 only moves the strike, and the barrier for the last instant.
  const last = { ...still, dividends: [{ time: 1, amount: 5 }] };
  const unpaid = (product) =>
    price({ model: lognormal, market: { spot: 100, rate: 0 }, product, greeks: true });

  test('sees the price before the fall', async () => {
    const barrier = { type: 'barrier', ...terms, barrier: 130, barrierType: 'up-and-out' };
    for (const product of [barrier, { type: 'lookback', ...terms }]) {
      const exact = await unpaid(product === barrier ? { ...barrier, strike: 105 } : product);
      expectPrice(await monteCarlo({ model: lognormal, market: last, product }), exact.price);
    }
  });

  test('lets the fall cross a barrier, and delta knows', async () => {
    const barrier = { type: 'barrier', expiry: 1, barrier: 90, barrierType: 'down-and-out', right: 'call' };
    const result = await monteCarlo({
      model: lognormal,
      market: last,
      product: { ...barrier, strike: 0 },
      greeks: ['delta'],
    });
    // Paths that end above 95 pay S - 5: a call struck at 95, and 90 times its slope in the strike.
    const [low, middle, high] = await Promise.all(
      [94.99, 95, 95.01].map((strike) => unpaid({ ...barrier, strike })),
    );
    const combined = (read) => read(middle) + (90 * (read(low) - read(high))) / 0.02;
    expectPrice(
      result,
      combined((x) => x.price),
    );
    expectGreeks(result, { delta: combined((x) => x.greeks.delta) });
  });
});

test.each([
  [{ model: { type: 'ornstein-uhlenbeck', kappa: 1, theta: 100, volatility: 20 } }, /grows like a stock/],
  [{ market: { ...market, spot: 5 } }, /worth less than the spot/],
])('refuses %j', async (change, message) => {
  await expect(monteCarlo({ model: lognormal, market, product: call, ...change })).rejects.toThrow(message);
});
