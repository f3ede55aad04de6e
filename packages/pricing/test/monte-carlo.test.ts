import { chooseDevice } from '@kolmo/kernel';
import { discountFactor, forward } from '@kolmo/market';
import { black, hestonEuropean, monteCarlo, monteCarloAtSpots } from '@kolmo/pricing';
import { defineModel } from '@kolmo/sde';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { expectPrice, expectWithin } from './within.js';

vi.setConfig({ testTimeout: 60_000 });

const market = { spot: 100, rate: 0.05, dividendYield: 0.02 };
const lognormal = { type: 'black-scholes', volatility: 0.25 };
const heston = { type: 'heston', v0: 0.04, kappa: 1.5, theta: 0.04, volOfVol: 0.5, rho: -0.7 };
const hard = { type: 'heston', v0: 0.09, kappa: 13, theta: 0.075, volOfVol: 4, rho: -0.6 };
const terms = { right: 'call', strike: 100, expiry: 1 };
const call = { type: 'european', ...terms };
const asian = { type: 'asian', ...terms };
const barrier = { type: 'barrier', ...terms, barrier: 90, barrierType: 'down-and-out' };
const blackCall = black({ ...terms, forward: forward(market, 1), volatility: 0.25, rate: 0.05 }).price;
const priced = (product, more = {}) => monteCarlo({ model: lognormal, market, product, ...more });

describe('products', () => {
  test.each([true, false])('a European call, with control variates %s', async (controlVariates) => {
    const result = await priced(call, { controlVariates });
    expectPrice(result, blackCall);
    expect(result).toMatchObject({ paths: 100_000, steps: 1, scheme: 'exact', runtime: { device: 'wasm' } });
    expect(result.standardError).toBeGreaterThan(0.01);
  });

  test.each([
    ['call', 100, 90, 'down-and-in', 2.9849513804335506],
    ['call', 80, 90, 'down-and-out', 14.237829491298593],
    ['call', 100, 120, 'up-and-out', 0.6726777274420583],
    ['put', 100, 90, 'down-and-out', 0.08681623474519627],
    ['put', 100, 120, 'up-and-in', 0.6988721739342719],
    ['put', 130, 120, 'up-and-out', 22.147386029625043],
  ])('a %s at %d with a barrier at %d, %s', async (right, strike, level, barrierType, expected) => {
    const product = { ...barrier, right, strike, barrier: level, barrierType };
    expectPrice(await priced(product), expected);
    const model = { ...heston, v0: 0.0625, theta: 0.0625, volOfVol: 0 };
    expectPrice(await priced(product, { model, steps: 5 }), expected);
  });

  test('a barrier watched on dates is the same product written on the path', async () => {
    const more = { controlVariates: false, paths: 5000 };
    const times = [0.2, 0.5, 0.6];
    const written = {
      type: 'path',
      expiry: 1,
      fixings: times,
      payoff: 'lowest(S) > 90 ? max(S - 100, 0) : 3',
    };
    const { price } = await priced({ ...barrier, monitoring: times, rebate: 3 }, more);
    expect(price).toBeCloseTo((await priced(written, more)).price, 10);
  });

  test('a barrier that is already crossed leaves the rebate or the plain option', async () => {
    expectPrice(await priced({ ...barrier, barrier: 101, rebate: 2 }), 2 * Math.exp(-0.05));
    expectPrice(await priced({ ...barrier, barrier: 101, barrierType: 'down-and-in' }), blackCall);
  });

  test("a barrier in Bachelier's model follows the reflection principle", async () => {
    const model = defineModel({ state: { S: 'spot' }, diffusion: { S: 10 } });
    const product = { ...barrier, right: undefined, strike: undefined, payoff: '1' };
    expectPrice(await priced(product, { model }), 0.6826894921370859 * Math.exp(-0.05));
  });

  test.each([
    [5, 6.968700596615576],
    [73, 6.047467936366877],
  ])('a geometric Asian call with %i fixings', async (fixings, expected) => {
    const payoff = 'max(exp(average(log(S))) - K, 0)';
    expectPrice(await priced({ type: 'path', expiry: 1, fixings, payoff, parameters: { K: 100 } }), expected);
  });

  test('an Asian option, its formula and its recursion agree on every path', async () => {
    const more = { model: heston, steps: 24, paths: 2000, controlVariates: false };
    const { price } = await priced(asian, more);
    const recursion = { state: { sum: 0 }, update: { sum: 'sum + S' }, payoff: 'max(sum / 12 - 100, 0)' };
    for (const product of [
      { type: 'asian', expiry: 1, payoff: 'max(A - 100, 0)' },
      { type: 'path', expiry: 1, payoff: 'max(total(S) / 12 - 100, 0)' },
      { type: 'path', expiry: 1, ...recursion },
    ]) {
      expect((await priced(product, more)).price).toBeCloseTo(price, 10);
    }
  });

  test('a forward-start call', async () => {
    const product = { type: 'path', expiry: 2, fixings: [1, 2], payoff: 'max(S - at(S, 0), 0)' };
    expectPrice(await priced(product), Math.exp(-0.02) * blackCall);
  });

  test("the better of two assets has Margrabe's price", async () => {
    const model = { type: 'black-scholes', volatility: [0.2, 0.3], correlation: 0.4 };
    const product = { type: 'european', expiry: 1, payoff: 'max(S)' };
    const volatility = Math.sqrt(0.04 + 0.09 - 2 * 0.4 * 0.06);
    const exchange = black({ ...terms, forward: 95, volatility }).price;
    expectPrice(await priced(product, { model, market: { spot: [95, 100], rate: 0.03 } }), 100 + exchange);
  });

  test('Asian calls and puts on a basket keep parity on curves', async () => {
    const curved = {
      spot: [90, 100, 125],
      rate: { times: [0.2, 1], rates: [-0.01, 0.06] },
      dividendYield: 0.01,
    };
    const more = { model: { ...lognormal, correlation: 0.5 }, market: curved };
    const fixings = [0, 0.3, 0.8];
    const [calls, puts] = await Promise.all(
      ['call', 'put'].map((right) => priced({ ...asian, right, fixings }, more)),
    );
    const forwards = fixings.flatMap((time) => [0, 1, 2].map((asset) => forward(curved, time, asset)));
    const expected = discountFactor(curved, 1) * (forwards.reduce((a, b) => a + b) / 9 - 100);
    expect(calls.price - puts.price).toBeCloseTo(expected, 6);
  });

  test.each([lognormal, heston])('at expiry a price is the payoff: %j', async (model) => {
    for (const product of [call, asian, barrier, { ...barrier, monitoring: 4 }]) {
      const result = await priced({ ...product, strike: 93, expiry: 0 }, { model });
      expect(result).toMatchObject({ price: expect.closeTo(7, 10), standardError: 0 });
    }
  });

  test('knocking in and knocking out add up to the plain option', async () => {
    const level = fc.double({ min: 50, max: 200, noNaN: true });
    const property = fc.asyncProperty(
      level,
      level,
      fc.constantFrom('up', 'down'),
      async (strike, at, side) => {
        const more = { paths: 256, controlVariates: false };
        const [knockIn, knockOut] = await Promise.all(
          ['in', 'out'].map((way) =>
            priced({ ...barrier, strike, barrier: at, barrierType: `${side}-and-${way}` }, more),
          ),
        );
        expect(Math.min(knockIn.price, knockOut.price)).toBeGreaterThanOrEqual(0);
        expect(knockIn.price + knockOut.price).toBeCloseTo(
          (await priced({ ...call, strike }, more)).price,
          9,
        );
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe('step bias', () => {
  test.each([
    ['qe', heston, 1],
    ['qe', hard, 0.25],
    ['qe', hard, 1],
    ['qe', { ...heston, kappa: 0.5, volOfVol: 1, rho: -0.9 }, 5],
    ['qe', { ...heston, v0: 0.09, volOfVol: 1e-8 }, 1],
    ['euler', heston, 1],
  ])('is below the standard error at the default steps: %s %j %d', async (scheme, model, expiry) => {
    const request = { model, market, scheme, product: { ...call, expiry } };
    const { steps, standardError } = await monteCarlo({ ...request, paths: 5000 });
    const sharp = await monteCarlo({ ...request, steps, paths: 200_000, seed: 2 });
    const bias = sharp.price - hestonEuropean({ model, market, ...terms, expiry }).price;
    expect(Math.abs(bias)).toBeLessThan(standardError + 3 * sharp.standardError);
  });

  test.each([
    [90, 'down-and-out'],
    [120, 'up-and-out'],
  ])(
    'of a barrier at %d is small on long steps, though volatility moves with the price',
    async (at, barrierType) => {
      const product = { ...barrier, barrier: at, barrierType };
      const coarse = await priced(product, { model: heston, steps: 16 });
      const fine = await priced(product, { model: heston, steps: 256, seed: 2 });
      expectWithin(coarse.price, Math.hypot(coarse.standardError, fine.standardError), fine.price);
    },
  );

  test('is reported when the default steps cannot remove it', async () => {
    const model = defineModel({ state: { S: 'spot' }, drift: { S: '200 - S' }, diffusion: { S: 1e-4 } });
    const { notes, steps } = await priced(call, { model, scheme: 'euler', paths: 100 });
    expect(steps).toBe(4096);
    expect(notes[0]).toMatch(/bias may be about/);
  });
});

describe('control variates', () => {
  test.each(['qe', 'euler'])('keep the mean of a coarse %s scheme and cut its error', async (scheme) => {
    const request = { model: hard, market, scheme, product: { ...asian, fixings: 3 }, steps: 6 };
    const plain = await monteCarlo({ ...request, paths: 2e6, seed: 2, controlVariates: false });
    const controlled = await monteCarlo({ ...request, paths: 2e5 });
    expectWithin(controlled.price, Math.hypot(plain.standardError, controlled.standardError), plain.price);
    expect(controlled.standardError).toBeLessThan(plain.standardError);
  });

  test('give errors that match the scatter over seeds, even on few paths', async () => {
    const request = { model: hard, market, product: asian, steps: 12 };
    const { price } = await monteCarlo({ ...request, paths: 1e6 });
    const scores = [];
    for (let seed = 2; seed < 402; seed++) {
      const result = await monteCarlo({ ...request, paths: 1000, seed });
      scores.push((result.price - price) / result.standardError);
    }
    const covered = scores.filter((score) => Math.abs(score) < 1.96).length / scores.length;
    expectWithin(covered, Math.sqrt((0.95 * 0.05) / scores.length), 0.95);
  });
});

describe('many spots', () => {
  const spots = Array.from({ length: 35 }, (_, k) => 85 + k);
  const cev = defineModel({ state: { S: 'spot' }, diffusion: { S: '2 * sqrt(max(S, 0))' } });
  test.each([
    [hard, asian],
    [heston, barrier],
    [cev, call],
  ])('match one price at a time: %j %j', async (model, product) => {
    const request = { model, product, steps: 12, paths: 1000 };
    const { prices, standardErrors } = await monteCarloAtSpots({ ...request, market, spots });
    for (const k of [0, 17, 34]) {
      const single = await monteCarlo({ ...request, market: { ...market, spot: spots[k] } });
      expect(prices[k]).toBeCloseTo(single.price, 7);
      expect(standardErrors[k]).toBeCloseTo(single.standardError, 7);
    }
  });
});

describe('running', () => {
  const request = { model: heston, market, product: asian, steps: 24, paths: 50_000 };

  test('repeats bit for bit on any number of threads, and changes with the seed', async () => {
    const one = await monteCarlo({ ...request, threads: 1 });
    expect(await monteCarlo({ ...request, threads: 2 })).toEqual(one);
    expect((await monteCarlo({ ...request, seed: 2 })).price).not.toBe(one.price);
  });

  test('agrees between devices and precisions', async () => {
    const few = { ...request, paths: 500 };
    const { price } = await monteCarlo(few);
    expect((await monteCarlo({ ...few, device: 'js' })).price).toBeCloseTo(price, 9);
    expectPrice(await monteCarlo({ ...request, precision: 'float32' }), (await monteCarlo(request)).price);
  });

  test('compiles once for any numbers', async () => {
    const kernels = new Set();
    const wasm = chooseDevice({ device: 'wasm' }, 0);
    const device = {
      ...wasm,
      compile: (kernel, ...rest) => (kernels.add(kernel), wasm.compile(kernel, ...rest)),
    };
    const more = { device, threads: 1, paths: 300 };
    await monteCarlo({ ...request, ...more });
    const product = { ...asian, right: 'put', strike: 80, expiry: 2, fixings: 7 };
    await monteCarlo({ model: hard, market: { spot: 3, rate: 0 }, product, steps: 70, seed: 9, ...more });
    expect(kernels.size).toBe(1);
  });

  test('reports rising progress and can be stopped', async () => {
    const seen = [];
    const job = { ...request, steps: undefined, paths: 5000, greeks: ['delta', 'gamma'] };
    await monteCarlo({ ...job, onProgress: (done) => seen.push(done) });
    seen.forEach((done, k) => expect(done).toBeGreaterThanOrEqual((seen[k - 1] ?? 0) - 1e-12));
    expect(seen.at(-1)).toBeCloseTo(1, 12);
    await expect(monteCarlo({ ...job, signal: AbortSignal.abort() })).rejects.toThrow(/abort/i);
  });

  test('says when no path paid', async () => {
    expect((await priced({ ...call, strike: 1000 })).notes[0]).toMatch(/No path paid/);
  });

  const two = { spot: [100, 100], rate: 0 };
  const path = { type: 'path', expiry: 1 };
  const noisy = defineModel({ state: { S: 'spot', v: 0.01 }, diffusion: { S: 'sqrt(v) * S', v: 1 } });
  test.each([
    [{ product: { ...call, strike: undefined } }, /product.strike is missing/],
    [{ product: { ...call, payoff: 'S' } }, /left out when there is a payoff/],
    [{ product: { ...call, type: 'europian' } }, /european/],
    [{ product: { ...asian, fixings: [0.5, 2] } }, /fixings\[1\].*after the expiry/],
    [{ product: { ...path, payoff: 'avrage(S)' } }, /product.payoff[^]*average/],
    [{ product: { ...path, payoff: 'at(S, 12)' } }, /from 0 to 11/],
    [{ product: { ...path, payoff: 'total(S - average(S))' } }, /cannot stand inside/],
    [{ product: { ...path, payoff: 'S' }, market: two }, /2 values where one amount/],
    [{ product: barrier, market: two }, /several assets/],
    [{ product: { ...path, payoff: 'log(S - 100)' } }, /payoff is NaN or infinite on \d+ of/],
    [{ product: { type: 'digital', ...terms }, model: noisy }, /state of the model is NaN/],
    [{ paths: 1e10 }, /paths must be at most/],
    [{ steps: 1e6 }, /steps must be at most/],
    [{ greeks: ['delat'] }, /delta/],
    [{ paths: 1e9, steps: 100_000, model: heston }, 'must be at most 1.0e13'],
  ])('refuses %j', async (change, message) => {
    const refusal = priced(call, change);
    await expect(refusal).rejects.toThrow(message);
    await expect(refusal).rejects.toHaveProperty('name', 'InputError');
  });
});
