import { gaussLegendre } from '@kolmo/math';
import { americanPrice, bachelier, blackScholes, finiteDifference, monteCarlo, price } from '@kolmo/pricing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expectGreeks, expectPrice } from './within.js';

const SLOW = { timeout: 60_000 };
const model = { type: 'black-scholes', volatility: 0.25 };
const market = { spot: 100, rate: 0.05, dividendYield: 0.01 };
const put = { right: 'put', strike: 103, expiry: 1 };
const flat = { ...market, volatility: 0.25 };
const curves = {
  rate: { times: [0.3, 0.7, 2], rates: [-0.01, 0.03, 0.05] },
  dividendYield: { times: [0.5, 2], rates: [0.04, 0.01] },
};

const solved = (product, change = {}, settings = {}) =>
  finiteDifference({ model, market: { ...market, ...change }, product, ...settings });
const valueOf = async (...request) => (await solved(...request)).price;
const expectNear = (found, expected, tolerance = 1e-4) =>
  expect(Math.abs(found - expected), `${found} against ${expected}`).toBeLessThanOrEqual(tolerance);

/** Today's value of `worth(spot)` paid at `time`, by Gauss-Legendre panels too short for a kink to matter. */
function expectation(time, worth) {
  const { spot, rate, dividendYield, volatility } = flat;
  const { nodes, weights } = gaussLegendre(4, 0, 0.01);
  let total = 0;
  for (let start = -8; start < 8; start += 0.01) {
    nodes.forEach((offset, k) => {
      const z = start + offset;
      const growth = (rate - dividendYield - volatility ** 2 / 2) * time + volatility * Math.sqrt(time) * z;
      total += weights[k] * Math.exp((-z * z) / 2) * worth(spot * Math.exp(growth));
    });
  }
  return (Math.exp(-rate * time) * total) / Math.sqrt(2 * Math.PI);
}

describe('known values', SLOW, () => {
  // From backward Gauss-Legendre quadrature, split at the boundary.
  test.each([
    [36, 1, 0.06, 0, 0.2, 4.477811111],
    [40, 1, 0.06, 0, 0.2, 2.314068485],
    [44, 2, 0.06, 0, 0.4, 5.635794721],
    [40, 3, 0.05, 0.03, 0.3, 6.728670342],
  ])(
    'a put on %d with 50 dates in %d years',
    async (spot, expiry, rate, dividendYield, volatility, known) => {
      const exerciseTimes = Array.from({ length: 50 }, (_, k) => (expiry * (k + 1)) / 50);
      const found = await price({
        model: { ...model, volatility },
        market: { spot, rate, dividendYield },
        product: { type: 'bermudan', right: 'put', strike: 40, exerciseTimes },
      });
      expect(found).toMatchObject({ method: 'finite-difference', converged: true, standardError: 0 });
      expectNear(found.price, known, found.error);
    },
  );

  test.each([
    { type: 'european', ...put },
    { type: 'european', ...put, right: 'call', expiry: 0.6 },
    { type: 'digital', ...put, cash: 100 },
  ])('%o on curves, with its Greeks', async (product) => {
    const request = { model, market: { ...market, ...curves }, product, greeks: true };
    const [exact, found] = [await price(request), await finiteDifference(request)];
    expect(exact.method).toBe('closed-form');
    expectNear(found.price, exact.price);
    for (const name of ['delta', 'gamma', 'vega', 'theta', 'rho', 'dividendYield']) {
      expectNear(found.greeks[name] / exact.greeks[name], 1, 3e-4);
    }
  });

  test.each([
    [0, 1],
    [1e-3, 5],
    [0.25, 1e-6],
    [5, 1],
    [2, 30],
    [0.1, 100],
  ])('a European call at volatility %d for %d years', async (volatility, expiry) => {
    const terms = { right: 'call', strike: 100, expiry };
    const found = await solved({ type: 'european', ...terms }, {}, { model: { ...model, volatility } });
    expectNear(found.price, blackScholes({ ...flat, ...terms, volatility }).price);
  });
});

describe('convergence', SLOW, () => {
  const dividends = [{ time: 0.4, amount: 3 }];

  test.each([
    [{ type: 'european', ...put }, {}],
    [{ type: 'digital', ...put, cash: 100 }, {}],
    [{ type: 'european', ...put }, { dividends }],
    [{ type: 'bermudan', ...put, exerciseTimes: 4 }, curves],
    [{ type: 'american', ...put, right: 'call' }, { dividends }],
    [{ type: 'american', ...put }, {}],
  ])('is of second order for %o with %j', async (product, change) => {
    const { levels, price: limit } = await solved(product, change, { tolerance: 1e-6 });
    const [coarse, fine] = [levels[1], levels.at(-1)].map((level) => Math.abs(level.price - limit));
    expectNear(Math.log2(coarse / fine) / (levels.length - 2), 2, 0.2);
  });

  test('meets a tighter tolerance', async () => {
    const found = await solved({ type: 'american', ...put }, {}, { tolerance: 2e-6 });
    expect(found.error).toBeLessThan(2e-6);
    expectNear(found.price, americanPrice({ ...flat, ...put }).price, 2e-6);
  });

  test('can be cancelled', async () => {
    const settings = { tolerance: 1e-14, signal: AbortSignal.timeout(30) };
    await expect(solved({ type: 'american', ...put }, {}, settings)).rejects.toThrow(/timeout/);
  });
});

describe('cash dividends', SLOW, () => {
  const after = (terms, time, amount) => (spot) =>
    blackScholes({ ...flat, ...terms, expiry: terms.expiry - time, spot: Math.max(spot - amount, 1e-12) })
      .price;

  test.each([
    [0.4, 3],
    [0.003, 3],
    [0.997, 3],
    [1, 3],
    [0.5, 70],
  ])('a European put with a dividend at %d of %d', async (time, amount) => {
    const dividends = [{ time, amount }];
    const found = await price({
      model,
      market: { ...market, dividends },
      product: { type: 'european', ...put },
    });
    expect(found.method).toBe('finite-difference');
    expectNear(found.price, expectation(time, after(put, time, amount)));
  });

  test.each([0.02, 0.6, 0.99, 1])(
    'a call is exercised just before a dividend at %d or not early',
    async (time) => {
      const call = { right: 'call', strike: 90, expiry: 1 };
      // Without a yield, and so at this rate, the spot drifts as in `expectation`.
      const rate = market.rate - market.dividendYield;
      const held = after({ ...call, rate, dividendYield: 0 }, time, 5);
      const known = expectation(time, (spot) => Math.max(spot - 90, held(spot))) * Math.exp(0.01 * time);
      const change = { rate, dividendYield: 0, dividends: [{ time, amount: 5 }] };
      expectNear(await valueOf({ type: 'american', ...call }, change), known);
    },
  );

  test('a Bermudan date on a dividend sees the lower spot', async () => {
    const held = after(put, 0.5, 4);
    const known = expectation(0.5, (spot) => Math.max(103 - (spot - 4), held(spot)));
    const change = { dividends: [{ time: 0.5, amount: 4 }] };
    expectNear(await valueOf({ type: 'bermudan', ...put, exerciseTimes: [0.5] }, change), known);
  });

  test('theta brings the dividend nearer too', async () => {
    const at = (passed, settings) =>
      solved(
        { type: 'american', ...put, expiry: 1 - passed },
        { dividends: [{ time: 0.4 - passed, amount: 3 }] },
        settings,
      );
    const [{ greeks }, later, earlier] = [
      await at(0, { greeks: ['theta'] }),
      await at(0.01),
      await at(-0.01),
    ];
    expect(Object.keys(greeks)).toEqual(['theta']);
    expectNear(greeks.theta, (later.price - earlier.price) / 0.02, 5e-3);
  });

  test('dates give what their years give', async () => {
    const dated = { date: '2030-01-01', dividends: [{ exDate: '2030-03-15', amount: 2 }] };
    const product = {
      type: 'bermudan',
      right: 'put',
      strike: 103,
      exerciseTimes: ['2030-05-27', '2031-01-01'],
    };
    const inYears = await valueOf(
      { ...product, exerciseTimes: [0.4, 1] },
      { dividends: [{ time: 0.2, amount: 2 }] },
    );
    expectNear((await price({ model, market: { ...market, ...dated }, product })).price, inYears, 1e-9);
  });
});

describe('payoff formulas', SLOW, () => {
  const american = (payoff, change, settings) =>
    valueOf({ type: 'american', expiry: 1, payoff }, change, settings);

  /** The value of 1 paid when the spot first rises to `level` within a year. */
  function oneTouch(level) {
    const [variance, distance] = [0.25 ** 2, Math.log(level / 100)];
    const drift = 0.04 - variance / 2;
    const { nodes, weights } = gaussLegendre(200, 0, 1);
    const density = (t) =>
      (distance * Math.exp(-((distance - drift * t) ** 2) / (2 * variance * t))) /
      Math.sqrt(2 * Math.PI * variance * t ** 3);
    return nodes.reduce((total, t, k) => total + weights[k] * Math.exp(-0.05 * t) * density(t), 0);
  }

  test('a put written out', async () => {
    expectNear(await american('max(103 - S, 0)'), americanPrice({ ...flat, ...put }).price);
  });

  test('a square', async () => {
    const found = await solved({ type: 'european', expiry: 1, payoff: 'S^2' });
    expectNear(found.price, 1e4 * Math.exp(0.05 - 0.02 + 0.25 ** 2), found.error);
  });

  test('a jump is exercised on touch', async () => {
    expectNear(await american('100 * (S >= 117)'), 100 * oneTouch(117));
  });

  test('a cap is exercised on touch', async () => {
    const barrier = { type: 'bermudan', expiry: 1, exerciseTimes: 50, payoff: 'min(max(S - 116.9, 0), 0.1)' };
    const found = await american(barrier.payoff);
    expect(found).toBeGreaterThan(0.1 * oneTouch(117));
    expect(found).toBeLessThan(0.1 * oneTouch(116.9));
    expect(found).toBeGreaterThan(await valueOf(barrier, {}, { tolerance: 1e-4 }));
  });

  test('a straddle is exercised on both sides', async () => {
    const change = { dividendYield: 0.08 };
    expect(await american('abs(S - 300)', change)).toBeCloseTo(200, 9);
    expect(await american('abs(S - 30)', change)).toBeCloseTo(70, 9);
    const legs = ['call', 'put'].map((right) => ({ ...flat, ...change, right, strike: 100, expiry: 1 }));
    const found = await american('abs(S - 100)', change);
    expect(found).toBeLessThan(americanPrice(legs[0]).price + americanPrice(legs[1]).price);
    const bermudan = (exerciseTimes) =>
      valueOf({ type: 'bermudan', expiry: 1, exerciseTimes, payoff: 'abs(S - 100)' }, change);
    expectNear(found, 2 * (await bermudan(200)) - (await bermudan(100)), 2e-4);
  });
});

describe('local volatility', SLOW, () => {
  const european = { type: 'european', ...put };
  const local = (volatility) => ({ model: { type: 'local-volatility', volatility } });

  test('CEV with beta 0 is a Brownian motion absorbed at zero', async () => {
    const normal = (forward) =>
      bachelier({ right: 'call', forward, strike: 103, expiry: 1, volatility: 60 }).price;
    const settings = { model: { type: 'cev', volatility: 60, beta: 0 } };
    const found = await valueOf({ ...european, right: 'call' }, { rate: 0, dividendYield: 0 }, settings);
    expectNear(found, normal(100) - normal(-100));
  });

  test.each([
    [{ type: 'cev', volatility: 0.25, beta: 1 }],
    [local({ times: [0.5], spots: [90, 110], values: [[0.25, 0.25]] }).model],
  ])('an American put in %j has its Black-Scholes price', async (same) => {
    const found = await price({ model: same, market, product: { type: 'american', ...put } });
    expectNear(found.price, americanPrice({ ...flat, ...put }).price);
  });

  test('a burst of volatility adds its variance', async () => {
    const { price: found, greeks } = await solved(
      european,
      {},
      { ...local('0.1 + 2.9 * (t > 0.501) * (t < 0.511)'), greeks: true },
    );
    const known = (expiry) =>
      blackScholes({ ...flat, ...put, expiry, volatility: Math.sqrt(0.01 + 0.0899 / expiry) }).price;
    expectNear(found, known(1));
    expectNear(greeks.theta, (known(0.999) - known(1.001)) / 0.002, 1e-3);
  });

  test('a surface that names the spot moves with it', async () => {
    const settings = { ...local('0.25 * sqrt(spot / S)'), tolerance: 1e-6 };
    const [down, here, up] = await Promise.all(
      [99, 100, 101].map((spot) => valueOf(european, { spot }, settings)),
    );
    const { greeks } = await solved(european, {}, { ...settings, greeks: ['delta', 'gamma'] });
    expectNear(greeks.delta, (up - down) / 2);
    expectNear(greeks.gamma, up - 2 * here + down, 1e-5);
  });

  test('a skewed surface agrees with simulation, Greeks and all', async () => {
    const surface = {
      type: 'local-volatility',
      volatility: 'sigma - skew * tanh(S / 100 - 1) * exp(-t)',
      parameters: { sigma: 0.25, skew: 0.2 },
    };
    const request = { model: surface, market, product: european, greeks: ['delta', 'vega', 'parameters'] };
    const [found, simulated] = [
      await price(request),
      await monteCarlo({ ...request, paths: 20_000, steps: 100 }),
    ];
    expect(found.method).toBe('finite-difference');
    expectPrice(simulated, found.price);
    expectGreeks(simulated, found.greeks);
  });
});

test('more dates are never worth less', SLOW, async () => {
  const between = (low, high) =>
    fc.integer({ min: 0, max: 1000 }).map((k) => low + ((high - low) * k) / 1000);
  const trades = fc.record({
    terms: fc.record({
      right: fc.constantFrom('call', 'put'),
      strike: between(60, 160),
      expiry: between(0.01, 4),
    }),
    change: fc.record({
      rate: fc.oneof(between(-0.03, 0.1), fc.constant(curves.rate)),
      dividendYield: between(-0.03, 0.08),
      dividends: fc.array(fc.record({ time: between(0.001, 4), amount: between(0, 6) }), { maxLength: 3 }),
    }),
    volatility: between(0, 0.8),
  });
  await fc.assert(
    fc.asyncProperty(trades, async ({ terms, change, volatility }) => {
      const kinds = [
        { type: 'european' },
        ...[3, 12].map((exerciseTimes) => ({ type: 'bermudan', exerciseTimes })),
        { type: 'american' },
      ];
      let least = 0;
      for (const kind of kinds) {
        const value = await valueOf({ ...kind, ...terms }, change, { model: { ...model, volatility } });
        expect(value).toBeGreaterThanOrEqual(Math.max(least - 1e-4, 0));
        least = value;
      }
      expect(least).toBeGreaterThanOrEqual((terms.right === 'call' ? 1 : -1) * (100 - terms.strike));
    }),
    { seed: 4, numRuns: 40 },
  );
});

describe('refusals', () => {
  const product = { type: 'american', ...put };
  const heston = { type: 'heston', v0: 0.04, kappa: 1.5, theta: 0.04, volOfVol: 0.5, rho: -0.7 };

  test.each([
    [{ model: heston }, /got "heston".*"regression" method/],
    [{ market: { ...market, spot: [100, 90] } }, /one asset.*"regression" method/],
    [{ method: { type: 'monte-carlo' } }, /"integral-equation" or "finite-difference"/],
    [{ product: { ...product, type: 'asian' }, method: { type: 'finite-difference' } }, /got "asian"/],
    [{ product: { ...put, type: 'bermudan', exerciseTimes: [0.5, 2] } }, /after the expiry/],
    [{ product: { type: 'bermudan', payoff: 'S', exerciseTimes: 4 } }, /expiry.*must be given/],
    [{ product: { type: 'american', expiry: 1, payoff: 'log(S - 90)' } }, /must be finite/],
    [{ market: { ...market, dividends: [{ time: 0.5, amount: 200 }] } }, /same unit/],
  ])('%j', async (change, message) => {
    await expect(price({ model, market, product, ...change })).rejects.toThrow(message);
  });

  test('simulation does not ignore the right to exercise', async () => {
    await expect(monteCarlo({ model, market, product })).rejects.toThrow(/early exercise/);
  });
});
