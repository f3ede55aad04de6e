import { price } from '@kolmo/pricing';
import { loadPolicy } from '@kolmo/stopping';
import { gaussianProcess, leastSquares } from '@kolmo/surrogates';
import { describe, expect, test, vi } from 'vitest';
import { bermudan, blackScholes, expectBetween, PUT, quickly } from './options.js';

vi.setConfig({ testTimeout: 120_000 });

const { price: VALUE, greeks: GREEKS } = await price({ ...PUT, greeks: true });

describe('each way to train earns nearly all of a put', () => {
  test.each([
    { degree: 3, controlVariates: false, innerPaths: 2048 },
    { algorithm: 'tsitsiklis-van-roy' },
    { lookAhead: 3 },
    { algorithm: 'regress-later' },
    { algorithm: 'bundling', bundles: 8 },
    { algorithm: 'dynamic-chebyshev', nodes: 33, trainingPaths: 30_000 },
    { design: { type: 'sobol', count: 200 } },
    { design: { domain: { S: [25, 45] }, count: 200 } },
    { design: { type: 'sequential', count: 200 } },
    { learner: 'spline', trainingPaths: 2000 },
    { learner: leastSquares({ degree: 4 }), trainingPaths: 2000 },
  ])('%j', async (method) => {
    expectBetween(await quickly(PUT, method), VALUE);
  });

  test('trees, whose formulas differ from date to date', async () => {
    const trade = { ...PUT, product: { ...PUT.product, exerciseTimes: 3 } };
    const method = { learner: { type: 'boosting', trees: 40, leaves: 8 }, trainingPaths: 3000, paths: 4000 };
    expectBetween(await quickly(trade, method), (await price(trade)).price, 0.02);
  });

  test('a Gaussian process, which keeps few centres unless it is told otherwise', async () => {
    const trade = { ...PUT, product: { ...PUT.product, exerciseTimes: 2 } };
    const [process, centres] = [gaussianProcess(), []];
    async function fit(data, options) {
      const fitted = await process.fit(data, options);
      centres.push(fitted.diagnostics.chosen.centres);
      return fitted;
    }
    const method = { learner: { ...process, fit }, trainingPaths: 600, paths: 4000 };
    expectBetween(await quickly(trade, method), (await price(trade)).price);
    expect(Math.max(...centres)).toBe(256);
  });

  test('bundles in two correlated dimensions', async () => {
    const trade = {
      model: blackScholes(0.2, 0.2),
      market: { spot: [100, 100], rate: 0.05 },
      product: bermudan(1, 10, 'max(100 - sqrt(prod(S)), 0)'),
    };
    expectBetween(await quickly(trade, { algorithm: 'bundling', bundles: 6 }), 4.5712);
  });

  test('regression later refuses steps that are not Gaussian', async () => {
    const model = { type: 'heston', v0: 0.04, kappa: 1, theta: 0.04, volOfVol: 0.3, rho: 0 };
    await expect(quickly({ ...PUT, model }, { algorithm: 'regress-later' })).rejects.toThrow(
      /Gaussian steps/,
    );
  });
});

test('control variates leave the mean alone and cut the error', async () => {
  const [plain, controlled] = [await quickly(PUT, { controlVariates: false }), await quickly(PUT)];
  expect(Math.abs(plain.price - VALUE)).toBeLessThan(4 * plain.standardError);
  expect(controlled.standardError).toBeLessThan(plain.standardError / 4);
});

test('Greeks agree with those of a grid', async () => {
  const { greeks, greekErrors } = await quickly(
    PUT,
    { trainingPaths: 30_000, paths: 200_000 },
    { greeks: true },
  );
  for (const name of ['delta', 'gamma', 'vega', 'theta', 'rho', 'dividendYield']) {
    expect(Math.abs(greeks[name] - GREEKS[name]), name).toBeLessThan(4 * greekErrors[name]);
    expect(greekErrors[name], name).toBeLessThan(0.06 * Math.abs(GREEKS[name]));
  }
});

describe('a policy', async () => {
  const { policy } = await quickly(PUT, { trainingPaths: 30_000 });
  const saved = await loadPolicy(policy.toBytes());

  test.each([31, 33, 36, 38, 44])('knows what waiting is worth at a spot of %d', async (S) => {
    const rest = { ...PUT.product, expiry: 0.5, exerciseTimes: 4 };
    const waiting = (await price({ ...PUT, market: { ...PUT.market, spot: S }, product: rest })).price;
    const answer = policy.decide({ time: 0.5, state: { S } });
    expect(answer.action).toBe(waiting < 40 - S ? 'exercise' : 'hold');
    expect(Math.abs(answer.values.hold - waiting)).toBeLessThan(0.03);
    expect(saved.decide({ time: 0.5, state: { S } })).toEqual(answer);
  });

  test('answers for many states at once, and takes all that is in the money at expiry', () => {
    expect(saved.decideAll({ time: 1, state: { S: [10, 39.9, 40.1] } }).actions).toEqual([
      'exercise',
      'exercise',
      'hold',
    ]);
  });

  test('refuses what it cannot know', () => {
    expect(() => saved.decide({ time: 0.4, state: { S: 36 } })).toThrow(/nearest is 0.375/);
    expect(() => saved.decide({ time: 0.5, state: { spot: 36 } })).toThrow(/state.S is missing/);
    expect(() => saved.decide({ time: 0.5, state: { S: NaN } })).toThrow(/finite/);
    expect(() => saved.decide({ time: 0.5, state: { S: '36' } })).toThrow(/a finite number, got "36"/);
    expect(() => saved.decide({ time: 0.125, state: { S: 15 } })).toThrow(/trained only on about/);
    expect(saved.decide({ time: 0.125, state: { S: 15 }, extrapolate: true }).reward).toBeDefined();
  });

  test('is not loaded from a damaged file', async () => {
    const bytes = policy.toBytes();
    bytes[bytes.length - 3] ^= 1;
    await expect(loadPolicy(bytes.slice(0, -1))).rejects.toThrow(/truncated/);
    await expect(loadPolicy(bytes)).rejects.toThrow(/corrupt/);
  });
});

test('paths and dates that together would take years are refused before any training', async () => {
  const market = { spot: Array(50).fill(100), rate: 0.05 };
  const trade = {
    model: blackScholes(0.2, 0.2),
    market,
    product: bermudan(1, 1000, 'max(100 - mean(S), 0)'),
  };
  await expect(quickly(trade, { paths: 1e9 })).rejects.toThrow(/operations, and the limit is 1.0e15/);
});
