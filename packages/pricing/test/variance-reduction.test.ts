import { forward } from '@kolmo/market';
import { black, blackScholes, hestonEuropean, monteCarlo, monteCarloAtSpots, price } from '@kolmo/pricing';
import { defineModel } from '@kolmo/sde';
import { describe, expect, test, vi } from 'vitest';
import { expectGreeks, expectPrice, expectWithin } from './within.js';

vi.setConfig({ testTimeout: 120_000 });

const market = { spot: 100, rate: 0.05, dividendYield: 0.02 };
const lognormal = { type: 'black-scholes', volatility: 0.25 };
const heston = { type: 'heston', v0: 0.04, kappa: 1.5, theta: 0.04, volOfVol: 0.5, rho: -0.7 };
const terms = { right: 'call', strike: 100, expiry: 1 };
const call = { type: 'european', ...terms };
const blackTerms = { ...terms, ...market, volatility: 0.25 };
const hestonCall = { model: heston, market, product: call };
const hestonExact = hestonEuropean({ model: heston, market, ...terms, greeks: true });

/** The logarithm of a geometric average is normal, whatever the dates. */
function geometricAsian(fixings) {
  const product = { type: 'path', expiry: 1, fixings, payoff: 'max(exp(average(log(S))) - 100, 0)' };
  const n = fixings.length;
  const variance = (0.25 ** 2 * fixings.reduce((sum, t, k) => sum + t * (2 * (n - k) - 1), 0)) / n ** 2;
  const centre = fixings.reduce((sum, t) => sum + Math.log(forward(market, t)) - (0.25 ** 2 * t) / 2, 0) / n;
  const inputs = { forward: Math.exp(centre + variance / 2), volatility: Math.sqrt(variance), rate: 0.05 };
  return { trade: { model: lognormal, market, product }, exact: black({ ...terms, ...inputs }).price };
}
const quarterly = geometricAsian([0.25, 0.5, 0.75, 1]);

/** Euler's scheme has a clear first-order bias here, and S is normal. */
const reverting = {
  trade: {
    model: defineModel({ state: { S: 'spot' }, drift: { S: '110 - S' }, diffusion: { S: 20 } }),
    scheme: 'euler',
    market: { spot: 100, rate: 0 },
    product: { type: 'european', expiry: 1, payoff: '(S - 100)^2' },
  },
  exact: (10 * (1 - Math.exp(-1))) ** 2 + 200 * (1 - Math.exp(-2)),
};
const digital = {
  trade: { model: lognormal, market, product: { type: 'digital', ...terms } },
  exact: blackScholes({ ...blackTerms, cash: 1 }).price,
};

/** About 6 of 2,048 paths pay. */
const remote = {
  trade: { model: lognormal, market, product: { ...call, strike: 195 } },
  exact: blackScholes({ ...blackTerms, strike: 195 }).price,
};

describe('95% intervals cover about 95% of the time', () => {
  const seeds = 250;
  test.each([
    ['plain', quarterly, { paths: 1000, controlVariates: false }],
    ['control variates', quarterly, { paths: 1000 }],
    ['antithetic', quarterly, { paths: 1000, antithetic: true, controlVariates: false }],
    ['Sobol', quarterly, { paths: 1024, sobol: true, controlVariates: false }],
    ['Sobol with control variates', quarterly, { paths: 1024, sobol: true }],
    ['Sobol across a jump', digital, { paths: 1024, sobol: true, controlVariates: false }],
    ['tolerance', quarterly, { tolerance: 0.08, controlVariates: false }],
    ['Sobol to a tolerance', quarterly, { tolerance: 0.005, sobol: true, controlVariates: false }],
    ['tolerance with measured steps', reverting, { tolerance: 4 }],
    ['multilevel', reverting, { tolerance: 4, multilevel: true }],
  ])('%s', async (_, { trade, exact }, settings) => {
    let covered = 0;
    for (let seed = 1; seed <= seeds; seed++) {
      const result = await monteCarlo({ ...trade, ...settings, seed, threads: 1 });
      expect(result.standardError).toBeLessThanOrEqual(settings.tolerance ?? Infinity);
      if (Math.abs(result.price - exact) <= 1.96 * result.standardError) covered++;
    }
    expectWithin(covered / seeds, Math.sqrt((0.95 * 0.05) / seeds), 0.95);
  });

  test('Sobol on a payoff that few paths reach', async () => {
    const many = 1000;
    let covered = 0;
    for (let seed = 1; seed <= many; seed++) {
      const settings = { paths: 2048, sobol: true, controlVariates: false, seed, threads: 1 };
      const result = await monteCarlo({ ...remote.trade, ...settings });
      if (Math.abs(result.price - remote.exact) <= 1.96 * result.standardError) covered++;
    }
    expectWithin(covered / many, Math.sqrt((0.95 * 0.05) / many), 0.95);
  });
});

describe('antithetic paths', () => {
  test('leave no error in a payoff that is linear in the noise, and gain nothing in an even one', async () => {
    const model = defineModel({ state: { S: 'spot' }, diffusion: { S: 10 } });
    const request = {
      model,
      market: { spot: 100, rate: 0 },
      antithetic: true,
      controlVariates: false,
      paths: 20_000,
    };
    const paying = (payoff) => monteCarlo({ ...request, product: { type: 'european', expiry: 1, payoff } });
    expect(await paying('S - 100')).toMatchObject({ standardError: expect.closeTo(0, 9), paths: 20_000 });
    // 100 z² has variance 20,000, and there are 10,000 pairs.
    expect((await paying('(S - 100)^2')).standardError / Math.SQRT2).toBeCloseTo(1, 0.9);
  });
});

describe('Sobol points', () => {
  test('cut the error of an Asian basket at least tenfold', async () => {
    const spot = Array.from({ length: 10 }, (_, i) => 91 + 2 * i);
    const correlation = spot.map((_, i) => spot.map((_, j) => 0.3 + 0.7 * 0.5 ** Math.abs(i - j)));
    const trade = {
      model: { ...lognormal, volatility: spot.map((_, i) => 0.15 + 0.02 * i), correlation },
      market: { spot, rate: 0.03 },
      product: { type: 'asian', ...terms, fixings: 52 },
    };
    const sobol = await monteCarlo({ ...trade, sobol: true, controlVariates: false });
    const plain = await monteCarlo({ ...trade, paths: sobol.paths, controlVariates: false });
    const controlled = await monteCarlo({ ...trade, paths: 20_000 });
    expect(sobol.paths).toBe(98_304);
    expect(plain.standardError / sobol.standardError).toBeGreaterThan(10);
    expectWithin(sobol.price, Math.hypot(sobol.standardError, controlled.standardError), controlled.price);
  });

  test('keep the law of a path on uneven dates, with more of them than knots', async () => {
    const { trade, exact } = geometricAsian(Array.from({ length: 71 }, (_, k) => (k / 70) ** 3));
    expectPrice(await monteCarlo({ ...trade, sobol: true, paths: 16_384, controlVariates: false }), exact);
    // The variance between knots shows only in the squares of the steps.
    const squares = {
      state: { last: 'S', sum: 0 },
      update: { last: 'S', sum: 'sum + log(S / last)^2' },
      payoff: 'sum',
    };
    const product = { type: 'path', expiry: 1, fixings: 100, ...squares };
    const still = { spot: 100, rate: 0, dividendYield: -(0.25 ** 2) / 2 };
    expectPrice(
      await monteCarlo({ ...trade, market: still, product, sobol: true, paths: 16_384 }),
      0.25 ** 2,
    );
  });

  test('serve more assets than they have bridges for', async () => {
    const wide = { spot: Array.from({ length: 70 }, () => 100), rate: 0 };
    const product = { type: 'european', expiry: 1, payoff: 'log(S[1] / 100) * log(S[69] / 100)' };
    const model = { ...lognormal, correlation: 0.5 };
    const result = await monteCarlo({ model, market: wide, product, sobol: true, paths: 8192 });
    expectPrice(result, 0.5 * 0.25 ** 2 + 0.25 ** 4 / 4);
  });

  test('give Greeks whose bumps are small enough for their errors', async () => {
    const { price: value, delta, gamma, vega, theta, rho } = blackScholes(blackTerms);
    const result = await monteCarlo({ model: lognormal, market, product: call, sobol: true, greeks: true });
    expectPrice(result, value);
    expectGreeks(result, { delta, gamma, vega, theta, rho });
    expect(result.greekErrors.delta).toBeLessThan(1e-4);
  });
});

describe('multilevel runs', () => {
  test(
    'stop refining where controls leave an error far below the tolerance',
    { timeout: 120_000 },
    async () => {
      const trade = {
        ...hestonCall,
        model: { type: 'heston', v0: 1e-6, kappa: 1.5, theta: 0.04, volOfVol: 0, rho: 0 },
      };
      const result = await monteCarlo({ ...trade, multilevel: true, tolerance: 1 });
      expect(result.steps).toBeLessThanOrEqual(4096);
      expect(result.price).toBeCloseTo((await price(trade)).price, 2);
      expect(result.notes.join()).toContain('the bias may be about');
    },
  );

  test('report levels that add up, with fewer paths and smaller corrections as steps double', async () => {
    const result = await monteCarlo({
      ...reverting.trade,
      multilevel: true,
      controlVariates: false,
      tolerance: 0.5,
    });
    const { levels } = result;
    expectPrice(result, reverting.exact);
    expect(levels.reduce((sum, { mean }) => sum + mean, 0)).toBeCloseTo(result.price, 10);
    expect(levels.reduce((sum, { paths }) => sum + paths, 0)).toBe(result.paths);
    expect(levels.map(({ steps }) => steps)).toEqual(levels.map((_, k) => 8 * 2 ** k));
    // Euler's chain is autoregressive, so each level's expectation is known.
    const chain = (n, a = 1 - 1 / n) =>
      (10 * (1 - a ** n)) ** 2 + ((400 / n) * (1 - a ** (2 * n))) / (1 - a * a);
    for (const [k, { steps, mean, standardError }] of levels.entries()) {
      expectWithin(mean, standardError, chain(steps) - (k > 0 ? chain(steps / 2) : 0));
    }
    expect(chain(result.steps) - reverting.exact).toBeLessThan(result.standardError);
    const work = levels.reduce((sum, { paths, steps }) => sum + paths * steps, 0);
    expect(work).toBeLessThan((levels[0].paths * result.steps) / 4);
  });

  test('couple continuous monitoring, where the dates double too', async () => {
    const product = { type: 'barrier', ...terms, barrier: 90, barrierType: 'down-and-out' };
    const trade = { ...hestonCall, product, scheme: 'euler', steps: 32 };
    const [levels, single] = [
      await monteCarlo({ ...trade, multilevel: true, tolerance: 0.02 }),
      await monteCarlo(trade),
    ];
    expect(levels.steps).toBe(32);
    expectWithin(levels.price, Math.hypot(levels.standardError, single.standardError), single.price);
  });

  test("take Euler's scheme for Heston, and refuse those that do not couple", async () => {
    await expect(monteCarlo({ ...hestonCall, multilevel: true, scheme: 'qe' })).rejects.toThrow(
      /"qe".*Set scheme to "euler"/,
    );
    const result = await monteCarlo({ ...hestonCall, multilevel: true, paths: 5000 });
    expect(result.scheme).toBe('euler');
    expectPrice(result, hestonExact.price);
  });

  test('share the jumps between dates, so refuse them under continuous monitoring', async () => {
    const jumps = { jumpIntensity: 0.5, jumpMean: -0.1, jumpVol: 0.15 };
    const trade = { ...hestonCall, model: { ...heston, type: 'bates', ...jumps } };
    expectPrice(await monteCarlo({ ...trade, multilevel: true, paths: 5000 }), (await price(trade)).price);
    const product = { type: 'barrier', ...terms, barrier: 90, barrierType: 'down-and-out' };
    await expect(monteCarlo({ ...trade, product, multilevel: true })).rejects.toThrow(/Leave multilevel out/);
  });

  test('have one level under an exact scheme', async () => {
    const { levels } = await monteCarlo({ ...quarterly.trade, multilevel: true, paths: 1000 });
    expect(levels).toMatchObject([{ steps: 4, paths: 1000 }]);
  });
});

describe('a tolerance', () => {
  test('takes about the paths that it needs', async () => {
    const { standardError } = await monteCarlo({ ...quarterly.trade, tolerance: 0.0005 });
    expect(standardError).toBeLessThanOrEqual(0.0005);
    expect(standardError).toBeGreaterThan(0.0004);
  });

  test('is not met by a rare payoff that has not been seen yet', async () => {
    const product = { type: 'digital', ...terms, strike: 260 };
    const result = await monteCarlo({ model: lognormal, market, product, tolerance: 1e-5 });
    expectPrice(result, blackScholes({ ...blackTerms, strike: 260, cash: 1 }).price);
  });

  test('holds at every spot', async () => {
    const spots = [80, 100, 130];
    const request = { ...hestonCall, spots, tolerance: 0.02, sobol: true };
    const { prices, standardErrors } = await monteCarloAtSpots(request);
    spots.forEach((spot, k) => {
      expect(standardErrors[k]).toBeLessThanOrEqual(0.02);
      const exact = hestonEuropean({ model: heston, market: { ...market, spot }, ...terms }).price;
      expectWithin(prices[k], Math.max(...standardErrors), exact);
    });
  });

  test.each([
    [{ tolerance: 1e-7 }, /needs at least about .* the limits are/],
    [{ tolerance: 1e-9, sobol: true }, /needs at least about/],
    [{ tolerance: 1e-7, multilevel: true }, /needs at least about/],
    [{ tolerance: 0.1, paths: 1000 }, /only one of them/],
    [{ tolerance: 0 }, /tolerance must be/],
  ])('is refused quickly: %j', async (settings, message) => {
    const refusal = monteCarlo({ ...hestonCall, ...settings });
    await expect(refusal).rejects.toThrow(message);
    await expect(refusal).rejects.toHaveProperty('name', 'InputError');
  });
});

test.each([
  { antithetic: true, paths: 20_000, steps: 40 },
  { sobol: true, paths: 20_000, steps: 40 },
  { tolerance: 0.012 },
  { multilevel: true, tolerance: 0.03 },
])('%j gives right Greeks, and the same bits on any number of threads', async (settings) => {
  const method = { type: 'monte-carlo', ...settings };
  const request = { ...hestonCall, method, greeks: ['delta', 'theta'] };
  const progress = [];
  const result = await price({ ...request, threads: 1, onProgress: (done) => progress.push(done) });
  expect(await price({ ...request, threads: 3 })).toEqual(result);
  expectPrice(result, hestonExact.price);
  expectGreeks(result, { delta: hestonExact.greeks.delta, theta: hestonExact.greeks.theta });
  progress.forEach((done, k) => expect(done).toBeGreaterThanOrEqual((progress[k - 1] ?? 0) - 1e-12));
  expect(progress.at(-1)).toBeCloseTo(1, 12);
});

test('all of them work together', async () => {
  const settings = { sobol: true, antithetic: true, multilevel: true, tolerance: 0.5 };
  expectPrice(await monteCarlo({ ...reverting.trade, ...settings }), reverting.exact);
});
