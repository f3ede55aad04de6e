import { constant, lt, parameter, select } from '@kolmo/kernel';
import { monteCarlo, price } from '@kolmo/pricing';
import { defineModel } from '@kolmo/sde';
import { evaluatePolicy, Policy, priceByRegression, problemOf } from '@kolmo/stopping';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { bermudan, blackScholes, expectBetween, PUT, QUICK, quickly } from './options.js';

vi.setConfig({ testTimeout: 120_000 });

const onGrid = async (trade) => (await price(trade)).price;

describe('the bounds hold a value found another way', () => {
  test('with default settings, on a put of Longstaff and Schwartz', async () => {
    const result = await priceByRegression({
      ...PUT,
      product: { ...PUT.product, exerciseTimes: 50 },
      threads: 1,
    });
    expectBetween(result, 4.4778, 0.001);
    expect(result).toMatchObject({ converged: true, notes: [], price: result.lower });
    expect(result.standardError).toBeLessThan(0.001);
  });

  test('on calls and puts of any terms', async () => {
    const terms = fc.record({
      right: fc.constantFrom('call', 'put'),
      spot: fc.integer({ min: 80, max: 120 }),
      percent: fc.integer({ min: 15, max: 60 }),
      rate: fc.integer({ min: -1, max: 10 }),
      dividendYield: fc.integer({ min: 0, max: 10 }),
      exerciseTimes: fc.uniqueArray(fc.integer({ min: 0, max: 24 }), { minLength: 1, maxLength: 6 }),
    });
    const holds = fc.asyncProperty(
      terms,
      async ({ right, spot, percent, rate, dividendYield, exerciseTimes }) => {
        const trade = {
          model: blackScholes(percent / 100),
          market: { spot, rate: rate / 100, dividendYield: dividendYield / 100 },
          product: {
            type: 'bermudan',
            right,
            strike: 100,
            expiry: 2,
            exerciseTimes: exerciseTimes.map((k) => k / 12).sort((a, b) => a - b),
          },
        };
        const [result, value] = [await quickly(trade), await onGrid(trade)];
        // Exercise today has no noise at all, and the grid has an error of its own.
        expectBetween(
          { ...result, lowerError: result.lowerError + 1e-4, upperError: result.upperError + 1e-4 },
          value,
          0.03,
        );
      },
    );
    await fc.assert(holds, { seed: 1, numRuns: 12 });
  });

  test('on a Heston put of Fang and Oosterlee', async () => {
    const model = { type: 'heston', v0: 0.0625, kappa: 5, theta: 0.16, volOfVol: 0.9, rho: 0.1 };
    expectBetween(
      await quickly({ model, market: { spot: 9, rate: 0.1 }, product: bermudan(0.25, 10, 'max(10 - S, 0)') }),
      1.1028,
    );
  });

  test('on the best of three assets, by Andersen and Broadie’s lattice', async () => {
    const market = { spot: [100, 100, 100], rate: 0.05, dividendYield: 0.1 };
    const product = bermudan(3, 9, 'max(max(S) - 100, 0)');
    expectBetween(await quickly({ model: blackScholes(0.2), market, product }, { innerPaths: 256 }), 18.69);
  });

  test('on the geometric mean of 10 assets, which is itself lognormal', async () => {
    const market = { spot: Array(10).fill(100), rate: 0.05 };
    const product = bermudan(1, 10, 'max(100 - exp(mean(log(S))), 0)');
    expectBetween(await quickly({ model: blackScholes(0.2, 0.2), market, product }), 2.9298);
  });

  test('in a model of one’s own', async () => {
    const model = defineModel({
      state: { S: 'spot' },
      drift: { S: 'r * S' },
      diffusion: { S: '1.2 * sqrt(max(S, 0))' },
    });
    const cev = { type: 'cev', volatility: 1.2, beta: 0.5 };
    expectBetween(await quickly({ ...PUT, model }, { steps: 96 }), await onGrid({ ...PUT, model: cev }));
  });

  test('in a model too stiff for the default steps, which then grow', async () => {
    const kappa = 150;
    const model = defineModel({
      state: { S: 'spot' },
      drift: { S: `${kappa} * (1 - S) + 0 * t` },
      diffusion: { S: '1 + 1e-9 * t' },
    });
    const result = await quickly(
      { model, market: { spot: 1, rate: 0 }, product: bermudan(0.1, 1, 'max(S - 1, 0)') },
      { paths: 100_000 },
    );
    expect(result.steps).toBeGreaterThan(32);
    expect(result.price / Math.sqrt(1 / (2 * kappa) / (2 * Math.PI))).toBeCloseTo(1, 1);
  });

  test('on an American call that is exercised just before a dividend, under a curve', async () => {
    const rate = { times: [0.5, 1], rates: [0.02, 0.05] };
    const trade = {
      model: blackScholes(0.2),
      market: { spot: 100, rate, dividends: [{ time: 0.73, amount: 6 }] },
      product: { type: 'american', right: 'call', strike: 90, expiry: 1 },
    };
    expectBetween(await quickly(trade, { exerciseDates: 8 }), await onGrid(trade), 0.02);
  });

  test('on an American put, which is worth more than its dates alone give', async () => {
    const trade = { ...PUT, product: { type: 'american', right: 'put', strike: 40, expiry: 1 } };
    const result = await quickly(trade, { exerciseDates: 12, paths: 100_000 });
    expectBetween(result, 4.4867, 0.03);
    expect(result.lower + 4 * result.lowerError).toBeLessThan(4.4867);
    expect(Math.abs(result.price - 4.4867)).toBeLessThan(4 * result.standardError);
    expect(result.notes.at(-1)).toMatch(/exercise on 12 dates/);
  });

  test('on an American put that its dates alone would exercise today', async () => {
    const product = { type: 'american', right: 'put', strike: 40, expiry: 1 };
    const at = (spot) => ({ ...PUT, market: { spot, rate: 0.06 }, product });
    const near = await quickly(at(33.8), { exerciseDates: 12 });
    expect(near.lower).toBeCloseTo(6.2, 9);
    expectBetween(near, await onGrid(at(33.8)), 0.03);
    const deep = await quickly(at(25), { exerciseDates: 12 });
    expect(deep.interval).toEqual([expect.closeTo(15, 6), expect.closeTo(15, 6)]);
  });

  test('on an American digital, which gains only with the square root of the dates', async () => {
    const trade = { ...PUT, product: { type: 'american', payoff: 'S < 33 ? 1 : 0', expiry: 1 } };
    const result = await quickly(trade, { exerciseDates: 24, paths: 60_000 });
    const known = await onGrid(trade);
    expectBetween(result, known, 0.3);
    expect(Math.abs(result.price / known - 1)).toBeLessThan(0.02);
    expect(result.converged).toBe(false);
  });

  test('on a payoff that can be negative, which is paid at expiry all the same', async () => {
    const trade = { ...PUT, product: bermudan(1, 6, 'max(40 - S, 0) - 0.5 * max(S - 42, 0) - 1') };
    expectBetween(await quickly(trade), await onGrid(trade));
  });

  test('on a remembered average that can be taken only at the end, which is an Asian put', async () => {
    const product = {
      ...bermudan(1, 6, '(fixing == 5) * max(40 - total / 6, 0)'),
      state: { total: 0 },
      update: { total: 'total + S' },
    };
    const asian = { type: 'asian', right: 'put', strike: 40, expiry: 1, fixings: 6 };
    expectBetween(
      await quickly({ ...PUT, product }),
      (await monteCarlo({ ...PUT, product: asian, paths: 50_000 })).price,
    );
  });
});

test('a memory that copies the price is a variable of its own', async () => {
  const product = {
    ...bermudan(1, 8, 'max(40 - copy, 0)'),
    state: { copy: 'S' },
    update: { copy: 'max(S, 0 * copy)' },
  };
  const result = await quickly({ ...PUT, product });
  expectBetween(result, await onGrid(PUT));
  expect(result.policy.decide({ time: 0.5, state: { S: 31, copy: 31 } }).action).toBe('exercise');
});

describe('the interval exposes a poor policy', () => {
  const basket = {
    model: blackScholes(0.2),
    market: { spot: [40, 40], rate: 0.06 },
    product: bermudan(1, 25, 'max(40 - mean(S), 0)'),
  };
  const TRUE_VALUE = 1.4659;

  test('from a basis that sees one of two assets', async () => {
    const poor = await quickly(basket, { features: ['S[0]'], degree: 1, innerPaths: 256 });
    expect(poor.price + 4 * poor.standardError).toBeLessThan(0.95 * TRUE_VALUE);
    expectBetween(poor, TRUE_VALUE, 1);
    expect(poor.converged).toBe(false);
    expect(poor.notes[0]).toMatch(/The bounds are .* apart, .*% of the price/);

    const own = await quickly(basket);
    expectBetween(own, TRUE_VALUE);
    expect(own.converged).toBe(true);
  });

  test('so far out of the money that few paths have a decision', async () => {
    const trade = { ...PUT, market: { spot: 58, rate: 0.3 } };
    const never = new Policy(problemOf(trade), { key: 'never', values: {}, choose: () => constant(0) });
    const result = await evaluatePolicy(never, { paths: 1e6, threads: 1 });
    const value = await onGrid(trade);
    expect(result.lower + 4 * result.lowerError).toBeLessThan(value);
    expectBetween(result, value, 1);
    expect(result.converged).toBe(false);
  });

  test('from a rule that only chooses, as a network may', async () => {
    const below = (level) => {
      const choose = ({ variables }) => select(lt(variables.S, parameter('level')), 1, 0);
      const policy = new Policy(problemOf(PUT), { key: 'threshold', values: { level }, choose });
      return evaluatePolicy(policy, { paths: 50_000, outerPaths: 128, innerPaths: 256, threads: 1 });
    };
    const [never, fair, value] = [await below(0), await below(35.5), await onGrid(PUT)];
    const european = await onGrid({
      ...PUT,
      product: { type: 'european', right: 'put', strike: 40, expiry: 1 },
    });
    expect(Math.abs(never.price - european)).toBeLessThan(4 * never.standardError);
    expectBetween(never, value, 1);
    expectBetween(fair, value, 0.05);
    expect(never.converged).toBe(false);
  });
});

describe('edges', () => {
  test('dates with no path in the money leave the European price', async () => {
    const trade = { ...PUT, market: { spot: 70, rate: 0.06 } };
    const result = await quickly(trade, { trainingPaths: 200, paths: 200_000 });
    const european = await onGrid({
      ...trade,
      product: { type: 'european', right: 'put', strike: 40, expiry: 1 },
    });
    expect(result.price + 4 * result.standardError).toBeGreaterThan(european);
    expect(result.upper).toBeLessThan(0.01);
  });

  test.each([
    ['at expiry', { ...PUT, product: { type: 'american', right: 'put', strike: 40, expiry: 0 } }, 4],
    ['with no volatility', { ...PUT, model: blackScholes(0) }, 40 * Math.exp(-0.06 / 8) - 36],
  ])('%s the price is certain', async (_, trade, value) => {
    const { lower, upper } = await quickly(trade);
    expect([lower, upper]).toEqual([expect.closeTo(value, 9), expect.closeTo(value, 9)]);
  });

  test('bits repeat on any number of threads, and change with the seed', async () => {
    const bounds = async (more) => (await quickly(PUT, { paths: 200_000 }, more)).interval;
    expect(await bounds({ threads: 2 })).toEqual(await bounds({}));
    expect(await bounds({ seed: 2 })).not.toEqual(await bounds({}));
  });

  test('pricing keeps nothing for each path', async () => {
    const { policy } = await quickly(PUT);
    const before = process.memoryUsage().arrayBuffers;
    let most = 0;
    const onProgress = () => (most = Math.max(most, process.memoryUsage().arrayBuffers - before));
    await evaluatePolicy(policy, {
      paths: 2e6,
      upperBound: false,
      controlVariates: false,
      threads: 1,
      onProgress,
    });
    expect(most).toBeLessThan(2e6);
  });

  test('progress rises to 1, and a signal stops the work', async () => {
    const seen = [];
    await quickly(PUT, {}, { greeks: ['delta'], onProgress: (fraction) => seen.push(fraction) });
    expect(seen).toEqual(seen.toSorted((a, b) => a - b));
    expect(seen.at(-1)).toBeCloseTo(1, 12);
    await expect(quickly(PUT, {}, { signal: AbortSignal.abort('enough') })).rejects.toBe('enough');
  });

  test.each([
    [{ method: { trainigPaths: 10 } }, /trainigPaths.*trainingPaths/s],
    [{ method: { features: ['S', 'spot'] } }, /features\[1\].*"spot"/s],
    [{ method: { learner: 'splin' } }, /Did you mean "spline"/],
    [{ method: { learner: 'spline', degree: 3 } }, /degree must be left out with a learner/],
    [{ method: { exerciseDates: 10 } }, /exerciseDates must be left out/],
    [{ method: { design: { domain: { s: [1, 2] } } } }, /no variable/],
    [{ method: { trainingPaths: 2 ** 26 }, market: { spot: Array(50).fill(36), rate: 0 } }, /can be kept/],
    [{ method: QUICK, product: bermudan(1, 8, 'max(log(S - 36), 0)') }, /not a finite number/],
    [{ product: { type: 'european', right: 'put', strike: 40, expiry: 1 } }, /product.type must be one of/],
    [{ product: bermudan(1, 6000, 'max(40 - S, 0)') }, /5000 decision dates/],
  ])('refuses %j', async (change, message) => {
    await expect(priceByRegression({ ...PUT, ...change })).rejects.toThrow(message);
  });
});
