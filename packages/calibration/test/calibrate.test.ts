import { calibrate, calibrationModels, chainVolatilities } from '@kolmo/calibration';
import { forward } from '@kolmo/market';
import { readChain } from '@kolmo/market/chain';
import { blackScholes, fourierPrices } from '@kolmo/pricing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { near } from './near.js';

const market = { spot: 100, rate: 0.02, dividendYield: 0.01 };
const truth = { v0: 0.03, kappa: 1.5, theta: 0.05, volOfVol: 0.6, rho: -0.7 };

async function quotesAt(parameters, expiries = [0.1, 0.25, 0.5, 1, 2, 5]) {
  const options = expiries.flatMap((expiry) =>
    [-2, -1.2, -0.5, 0, 0.4, 1, 1.5].map((z) => ({
      right: z < 0 ? 'put' : 'call',
      strike: forward(market, expiry) * Math.exp(z * Math.sqrt(parameters.v0 * expiry)),
      expiry,
    })),
  );
  const { prices } = await fourierPrices({ model: { type: 'heston', ...parameters }, market, options });
  return options.map((option, i) => ({ ...option, price: prices[i].price }));
}

const fit = async (settings) =>
  calibrate({ model: 'heston', market, quotes: await quotesAt(truth), ...settings });

test.each(['volatility', 'price', 'relative-price'])(
  'recovers the parameters with the loss %s',
  async (loss) => {
    const found = await fit({ loss });
    expect(found).toMatchObject({
      converged: true,
      quotesUsed: 42,
      rejected: [],
      unidentified: [],
      notes: [],
    });
    expect(found.model).toEqual({ type: 'heston', ...near(truth, 6) });
    expect(found.rmseVol).toBeLessThan(1e-8);
  },
  30_000,
);

test('the default start reaches surfaces of every kind', async () => {
  const logUniform = (low, high) =>
    fc.integer({ min: 0, max: 1000 }).map((n) => low * (high / low) ** (n / 1000));
  const surfaces = fc.record({
    v0: logUniform(0.004, 1),
    kappa: logUniform(0.2, 20),
    theta: logUniform(0.01, 0.8),
    volOfVol: logUniform(0.1, 4),
    rho: fc.integer({ min: -95, max: 80 }).map((n) => n / 100),
  });
  await fc.assert(
    fc.asyncProperty(surfaces, async (parameters) => {
      const found = await fit({ quotes: await quotesAt(parameters) });
      expect(found.converged).toBe(true);
      expect(found.rmseVol).toBeLessThan(1e-6);
    }),
    { seed: 4, numRuns: 60 },
  );
}, 60_000);

test('holds a fixed parameter and reports one on a bound', async () => {
  const found = await fit({ fixed: { kappa: 3 }, bounds: { rho: [-0.5, 0] } });
  expect(found.parameters).toMatchObject({ kappa: 3, rho: -0.5 });
  expect(found).toMatchObject({ converged: true, atBound: { rho: 'lower' } });
  expect(found.notes).toEqual(['rho ended on its lower bound, -0.5.']);
});

test('with every parameter fixed it measures a model', async () => {
  expect(await fit({ fixed: truth })).toMatchObject({ converged: true, rmseVol: expect.closeTo(0, 8) });
});

test('one expiry does not identify kappa and theta', async () => {
  const found = await fit({ quotes: await quotesAt(truth, [0.5]) });
  expect(found.unidentified).toEqual(expect.arrayContaining(['kappa', 'theta']));
  expect(found.notes.join()).toMatch(/kappa.*theta.* not identified by a single expiry/);
  expect(found.rmseVol).toBeLessThan(1e-4);
  expect(found.converged).toBe(true);
  for (const [name, { lower, upper }] of Object.entries(calibrationModels.heston.parameters))
    expect(found.parameters[name] >= lower && found.parameters[name] <= upper, name).toBe(true);
});

test('a flat surface does not identify rho', async () => {
  const quotes = [0.5, 1, 2].flatMap((expiry) =>
    [80, 100, 120].map((strike) => ({ strike, expiry, volatility: 0.2 })),
  );
  const found = await fit({ quotes });
  expect(found.rmseVol).toBeLessThan(1e-5);
  expect(found.unidentified).toContain('rho');
});

test('weights follow the given quotes past a bad one', async () => {
  const good = await quotesAt(truth);
  const outlier = { strike: 100, expiry: 1, volatility: 0.9 };
  const quotes = [{ strike: 100, expiry: 1, volatility: 20 }, outlier, { ...good[0], price: 500 }, ...good];
  const found = await fit({ quotes, weights: quotes.map((quote) => (quote === outlier ? 0 : 2)) });
  expect(found.parameters).toEqual(near(truth, 6));
  expect(found.rejected.map(({ line, kind }) => `${line} ${kind}`)).toEqual([
    '1 unreadable',
    '2 no-weight',
    '3 out-of-bounds',
  ]);
  expect(found.rejected[0].reason).toContain('percentage');
});

test('says so when it runs out of evaluations', async () => {
  const found = await fit({ maxEvaluations: 2 });
  expect(found.converged).toBe(false);
  expect(found.notes[0]).toContain('did not converge');
});

test('reports progress and can be stopped', async () => {
  const controller = new AbortController();
  const onProgress = (fraction) => fraction > 0.15 && controller.abort();
  await expect(fit({ signal: controller.signal, onProgress })).rejects.toThrow(/abort/i);
});

test.each([
  [{ model: 'hestn' }, /Did you mean "heston"/],
  [{ fixed: { kapa: 1 } }, /Did you mean "kappa"/],
  [{ fixed: { rho: -70 } }, /fixed\.rho/],
  [{ bounds: { v0: [-1, 1] } }, /bounds\.v0/],
  [{ start: { kappa: 500 } }, /start\.kappa must lie in/],
  [{ market: undefined }, /needs a market/],
  [{ weights: [1, 2] }, /each of the 42 quotes/],
  [{ minExpiry: 10 }, /no quote to fit.*\n.*Expires in/],
  [{ quotes: [] }, /no quote to fit/],
])('refuses %o', async (settings, message) => {
  await expect(fit(settings)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});

describe('a chain', () => {
  const rows = [3, 30, 180].flatMap((days) =>
    [96, 99, 102, 105].flatMap((strike) =>
      ['call', 'put'].map((right) => {
        const { price } = blackScholes({ ...market, right, strike, expiry: days / 365, volatility: 0.5 });
        return `${days},${strike},${right},${price - 0.02},${price + 0.02}`;
      }),
    ),
  );
  const chain = readChain(['days,strike,type,bid,ask', ...rows].join('\n'), market);

  test('gives each quote its volatilities, or a reason', async () => {
    const broken = { ...chain.quotes[0], bid: 0.5, mid: 1, ask: 6 };
    const { quotes } = await chainVolatilities({ quotes: [broken, ...chain.quotes] });
    expect(quotes[0]).toMatchObject({
      reason: expect.stringContaining('below'),
      askVolatility: expect.any(Number),
    });
    expect(quotes[0]).not.toHaveProperty('volatility');
    for (const { bidVolatility, volatility, askVolatility } of quotes.slice(1)) {
      expect(volatility).toBeCloseTo(0.5, 4);
      expect(bidVolatility < volatility && volatility < askVolatility).toBe(true);
    }
  });

  test('is fitted out of the money from a week up, with every other quote accounted for', async () => {
    const found = await calibrate({ model: 'heston', quotes: chain, weights: 'spread' });
    const count = (wanted) => found.rejected.filter(({ kind }) => kind === wanted).length;
    expect([found.quotesUsed, count('expiry'), count('in-the-money')]).toEqual([8, 8, 8]);
    const all = await calibrate({ model: 'heston', quotes: chain, minExpiry: 0, outOfTheMoney: false });
    expect(all.quotesUsed).toBe(24);
  });
});

test('a chain of puts alone is fitted on both sides of the money, without its deep or stale quotes', async () => {
  const options = [0.25, 1].flatMap((expiry) =>
    [70, 80, 90, 95, 100, 105, 108, 150].map((strike) => ({ right: 'put', strike, expiry })),
  );
  const { prices } = await fourierPrices({ model: { type: 'heston', ...truth }, market, options });
  const rows = options.map(({ strike, expiry }, i) =>
    [expiry, strike, prices[i].price + (strike === 108 ? 9 : 0)].join(),
  );
  const quotes = readChain(['years,strike,put', ...rows].join('\n'), market);
  const found = await calibrate({ model: 'heston', quotes });
  expect(new Set(found.quotes.map(({ strike }) => strike))).toEqual(new Set([70, 80, 90, 95, 100, 105]));
  expect(found.parameters).toEqual(near(truth, 3));
  expect((await calibrate({ model: 'heston', quotes, outOfTheMoney: true })).quotesUsed).toBe(10);
});
