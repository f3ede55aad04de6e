import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { calibrate, calibrationProblem } from '@kolmo/calibration';
import {
  asPricer,
  guessParameters,
  invertPricer,
  learnedRoughBergomi,
} from '@kolmo/calibration/learned-pricer';
import { learnPricer, loadPricer } from '@kolmo/calibration/learned-pricer';
import { readChain } from '@kolmo/market/chain';
import { chebyshev, fitOutputs, gradientBoosting, loadMultiSurrogate, ridge } from '@kolmo/surrogates';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const market = { spot: 100, rate: 0 };
const termsOf = (expiries, scaledStrikes) =>
  expiries.flatMap((expiry) =>
    scaledStrikes.map((k) => ({ expiry, strike: 100 * Math.exp(k * Math.sqrt(expiry)), volatility: 0.2 })),
  );
async function quotesBy(model, parameters, terms) {
  const levels = await (
    await calibrationProblem({ model, market, quotes: terms })
  ).modelVolatilities(parameters);
  return terms.map((quote, i) => ({ ...quote, volatility: levels[i] }));
}
function expectNear(found, wanted, tolerance) {
  for (const name in wanted) expect(Math.abs(found[name] - wanted[name]), name).toBeLessThan(tolerance);
}

const SABR = { alpha: 0.21, beta: 1, rho: -0.45, nu: 0.8 };
const bounds = { alpha: [0.15, 0.3], rho: [-0.8, -0.1], nu: [0.4, 1.2] };
const TERMS = termsOf([0.17, 0.6, 1.3], [-0.43, -0.2, 0.01, 0.12, 0.27]);

describe('a learned pricer', { timeout: 120_000 }, () => {
  test('is inverted between its nodes, reaches the true fit through the check, and reloads', async () => {
    const model = await learnPricer({ model: 'sabr', bounds, learner: chebyshev({ nodes: 4 }) });
    const outside = [...termsOf([3], [0]), ...termsOf([1], [-0.6])];
    const quotes = [...(await quotesBy('sabr', SABR, TERMS)), ...outside];
    const quick = await calibrate({ model, quotes, market, check: false });
    expectNear(quick.parameters, SABR, 0.1);
    expect(quick.rejected).toMatchObject([
      { line: 16, kind: 'outside-domain', reason: expect.stringContaining('logExpiry') },
      { line: 17, kind: 'outside-domain', reason: expect.stringContaining('scaledStrike is -0.6') },
    ]);

    const checked = await calibrate({ model, quotes, market });
    expectNear(checked.parameters, SABR, 5e-4);
    expect(checked.model.type).toBe('sabr');
    expect(checked.pricerError).toBeGreaterThan(1e-3);
    const loaded = await loadPricer(model.surrogate.toBytes());
    expect((await calibrate({ model: loaded, quotes, market })).parameters).toEqual(checked.parameters);

    await expect(calibrate({ model, quotes, market, bounds: { nu: [0.1, 1] } })).rejects.toThrow(
      /bounds.nu must lie in \[0.4, 1.2\]/,
    );
    await expect(calibrate({ model, quotes, market, fixed: { beta: 0.5 } })).rejects.toThrow(
      /fixed.beta must be 1/,
    );
    await expect(calibrate({ model, quotes: outside, market })).rejects.toThrow(/no quote to fit/);
  });

  const smile = ({ level, skew }, expiry, k) => level + skew * k + 0.3 * k * k + 0.01 * Math.log(expiry);
  const domain = { skew: [-0.3, 0], level: [0.1, 0.4] };
  const truth = { level: 0.23, skew: -0.12 };
  const exact = TERMS.map(({ expiry, strike }) => {
    return { expiry, strike, volatility: smile(truth, expiry, Math.log(strike / 100) / Math.sqrt(expiry)) };
  });
  const grid = { expiries: [0.15, 0.3, 0.7, 1, 1.5], scaledStrikes: [-0.5, -0.3, -0.1, 0, 0.1, 0.3] };
  const onGrid = () =>
    fitOutputs(
      chebyshev({ nodes: 2 }),
      {
        domain,
        pricer: (x) => grid.expiries.flatMap((time) => grid.scaledStrikes.map((k) => smile(x, time, k))),
      },
      { details: { learnedPricer: { version: 1, grid } } },
    );

  test('on a grid is exact for a cubic surface', async () => {
    const model = await loadPricer((await onGrid()).toBytes());
    expectNear((await calibrate({ model, quotes: exact, market })).parameters, truth, 1e-7);
  });

  test('says what is wrong with a surrogate', async () => {
    const pricer = ({ level }) => level;
    const fit = (learner, more) =>
      learner.fit({ domain: { ...domain, ...more }, pricer, design: { count: 64 } });
    const terms = { expiry: [0.1, 1], logStrike: [-1, 1] };
    const [plain, whole] = [await fit(ridge()), await fit(ridge(), terms)];
    expect(() => asPricer(plain)).toThrow(/input named expiry or logExpiry/);
    expect(() => asPricer(whole, { model: 'heston' })).toThrow(/has "skew", but/);
    expect(() => asPricer(whole, { model: 'g2' })).toThrow(/not swaptions/);
    const stepped = await fit(gradientBoosting(), terms);
    expect(() => asPricer(stepped)).toThrow(/no slopes/);
  });

  test('trains an inverse, whose guess a polish finishes', async () => {
    const model = asPricer(await onGrid());
    const nodes = { expiries: [0.3, 1], scaledStrikes: [-0.2, 0.12] };
    const trained = await invertPricer({ model, grid: nodes, samples: 512, learner: ridge({ degree: 1 }) });
    const inverse = await loadMultiSurrogate(trained.toBytes());
    const problem = await calibrationProblem({ model, quotes: exact, market });
    const start = guessParameters(inverse, problem);
    expectNear(start, truth, 3e-3);
    expectNear((await problem.solve({ start })).parameters, truth, 1e-7);

    const guessAt = async (quotes) =>
      guessParameters(inverse, await calibrationProblem({ model, quotes, market }));
    await expect(guessAt(exact.slice(5))).rejects.toThrow(/do not surround/);
    await expect(guessAt(exact.map((quote) => ({ ...quote, volatility: 0.9 })))).rejects.toThrow(
      /volatility1/,
    );
  });
});

describe('the rough Bergomi surrogate', { timeout: 120_000 }, () => {
  const times = [0.3, 1];
  const ROUGH = { variance1: 0.04, variance2: 0.06, hurst: 0.12, eta: 1.7, rho: -0.75 };
  const terms = termsOf([0.3, 1], [-0.6, -0.3, -0.1, 0, 0.1, 0.25]);

  test('agrees with a simulation, and recovers its parameters', async () => {
    const model = await learnedRoughBergomi({ times });
    const problem = await calibrationProblem({ model, quotes: terms, market, threads: 1 });
    const { quotes: simulated, pricerError } = await problem.measure(ROUGH);
    // The simulation's standard error is about 0.6% of the volatility in the wings.
    expect(pricerError).toBeLessThan(0.025);
    const quotes = terms.map((quote, i) => ({ ...quote, volatility: simulated[i].modelVolatility }));
    const { parameters } = await calibrate({ model, quotes, market, check: false });
    expectNear(parameters, ROUGH, 0.1);
    expectNear(parameters, { variance1: 0.04, variance2: 0.06 }, 0.003);
  });

  test('has the first-order skew of Bergomi and Guyon', async () => {
    const model = await learnedRoughBergomi({ times: 'flat' });
    const problem = await calibrationProblem({ model, quotes: termsOf([1], [-0.1, 0.1]), market });
    const between = (min, max) => fc.double({ min, max, noNaN: true });
    const property = fc.asyncProperty(between(0.05, 0.5), between(-0.9, 0), async (hurst, rho) => {
      const eta = 0.4;
      const [put, call] = await problem.modelVolatilities({ forwardVariance: 0.04, hurst, eta, rho });
      const skew = (rho * eta * Math.sqrt(2 * hurst)) / 2 / (hurst + 0.5) / (hurst + 1.5);
      expect(Math.abs((call - put) / 0.2 - skew)).toBeLessThan(0.004);
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test('has the slopes of its values, and says when a fit leaves its domain', async () => {
    const model = await learnedRoughBergomi({ times });
    const { instruments } = await calibrationProblem({ model, quotes: terms, market });
    const [price, x] = [model.pricer(instruments, {}), Float64Array.from(Object.values(ROUGH))];
    const { slopes } = await price(x, true);
    for (const j of x.keys()) {
      const [up, down] = [await price(x.with(j, x[j] + 1e-6)), await price(x.with(j, x[j] - 1e-6))];
      for (const i of terms.keys())
        expect(slopes[j * terms.length + i]).toBeCloseTo((up.values[i] - down.values[i]) / 2e-6, 4);
    }
    const fit = await calibrate({ model, quotes: terms, market, fixed: { eta: 5 }, check: false });
    expect(fit.notes.join()).toMatch(/outside the surrogate's range of .*swing/);
  });

  test('leaves a bound that is the edge of its domain', async () => {
    const model = await learnedRoughBergomi({ times });
    const volatilities = await (
      await calibrationProblem({ model, quotes: terms, market })
    ).modelVolatilities(ROUGH);
    const quotes = terms.map((quote, i) => ({ ...quote, volatility: volatilities[i] }));
    const start = { rho: -0.95, hurst: 0.5 };
    expectNear((await calibrate({ model, quotes, market, start, check: false })).parameters, ROUGH, 1e-3);
  });

  test.skipIf(!process.env.KOLMO_MARKET_DATA)('fits the S&P 500 of 15 February 2023', async () => {
    const quotes = readChain(
      readFileSync(join(process.env.KOLMO_MARKET_DATA, 'spx_implied_vol_20230215.csv')),
    );
    const model = await learnedRoughBergomi();
    const fit = await calibrate({ model, quotes, check: false });
    expect(fit).toMatchObject({ converged: true, notes: [], quotesUsed: 5100 });
    expect(fit.rmseVol).toBeLessThan(0.0052);
  });
});
