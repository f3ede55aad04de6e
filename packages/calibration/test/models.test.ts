import {
  calibrate,
  calibrateHistory,
  calibrationModels,
  calibrationProblem,
  roughBergomiCalibration,
} from '@kolmo/calibration';
import { fourierPrices, monteCarlo, sabrVolatility, black } from '@kolmo/pricing';
import { describe, expect, test, vi } from 'vitest';
import { near } from './near.js';

vi.setConfig({ testTimeout: 120_000 });

const market = { spot: 100, rate: 0 };
const optionsAt = (expiries, deviations = [-2, -1.2, -0.5, 0, 0.4, 1, 1.5]) =>
  expiries.flatMap((expiry) =>
    deviations.map((z) => ({
      right: z < 0 ? 'put' : 'call',
      strike: 100 * Math.exp(0.2 * z * Math.sqrt(expiry)),
      expiry,
    })),
  );
const jumps = { jumpIntensity: 0.6, jumpMean: -0.15, jumpVol: 0.1 };

test.each([
  { type: 'merton', volatility: 0.15, ...jumps },
  { type: 'bates', v0: 0.03, kappa: 2, theta: 0.04, volOfVol: 0.4, rho: -0.6, ...jumps },
  { type: 'variance-gamma', sigma: 0.18, nu: 0.3, theta: -0.2 },
])('recovers $type from prices by the COS method', async (model) => {
  const options = optionsAt([0.25, 0.5, 1, 3]);
  const { prices } = await fourierPrices({ model, market, options, method: 'cos', tolerance: 1e-9 });
  const quotes = options.map((option, i) => ({ ...option, price: prices[i].price }));
  expect(await calibrate({ model: model.type, market, quotes })).toMatchObject({
    converged: true,
    model: near(model, 3),
  });
});

test('Bates turns down a corner with no diffusion, and does not stop where it has no jumps', async () => {
  const model = { type: 'bates', v0: 0.03, kappa: 2, theta: 0.04, volOfVol: 0.4, rho: -0.6, ...jumps };
  const options = optionsAt([0.05, 0.5, 2]);
  const { prices } = await fourierPrices({ model, market, options });
  const quotes = options.map((option, i) => ({ ...option, price: prices[i].price }));
  const problem = await calibrationProblem({ model: 'bates', market, quotes });
  const corner = { ...model, v0: 1e-6, kappa: 1e-3, theta: 1e-6, volOfVol: 40, rho: -0.999 };
  expect(await problem.cost(corner)).toBe(Infinity);
  const jumpIntensity = calibrationModels.bates.parameters.jumpIntensity.lower;
  const start = { v0: 0.2, theta: 0.3, jumpIntensity, jumpMean: 0.02, jumpVol: 2 };
  expect((await problem.solve({ start, optimiser: 'levenberg-marquardt' })).rmseVol).toBeLessThan(0.02);
});

describe('SABR', () => {
  const smile = (model, expiry) =>
    optionsAt([expiry]).map(({ strike }) => ({
      strike,
      expiry,
      volatility: sabrVolatility({ ...model, forward: 100, strike, expiry }).volatility,
    }));

  test.each([1, 0.5, 0])('is recovered with beta fixed at %d', async (beta) => {
    const model = { alpha: 0.2 * 100 ** (1 - beta), beta, rho: -0.4, nu: 0.7 };
    const found = await calibrate({
      model: 'sabr',
      market,
      quotes: smile(model, 1),
      fixed: beta === 1 ? {} : { beta },
    });
    expect(found).toMatchObject({ converged: true, notes: [], parameters: near(model, 5) });
  });

  test('says where the expansion fails, and clamps nothing', async () => {
    const quotes = smile({ alpha: 0.2, beta: 1, rho: 0, nu: 0.3 }, 15);
    const found = await calibrate({ model: 'sabr', market, quotes, fixed: { rho: 0.95, nu: 1.2 } });
    expect(found.parameters).toMatchObject({ rho: 0.95, nu: 1.2 });
    expect(found.notes.join()).toMatch(/expansion fails/);
  });
});

describe('rough Bergomi', () => {
  const truth = { forwardVariance: 0.04, hurst: 0.15, eta: 1.5, rho: -0.7 };
  const model = roughBergomiCalibration({ times: 'flat', paths: 2 ** 14, steps: 32 });
  const flat = (options) => options.map(({ strike, expiry }) => ({ strike, expiry, volatility: 0.2 }));

  test('is recovered from a fine simulation, by a search on a rough one', async () => {
    const options = optionsAt([0.1, 0.4, 1.5]);
    const { quotes } = await (
      await calibrationProblem({ model, market, quotes: flat(options) })
    ).measure(truth);
    const exact = quotes.map(({ strike, expiry, modelVolatility }) => ({
      strike,
      expiry,
      volatility: modelVolatility,
    }));
    const found = await calibrate({ model, market, quotes: exact });
    expect(found).toMatchObject({ converged: true, parameters: near(truth, 1.5) });
    expect(found.rmseVol).toBeLessThan(2e-4);
    expect(found.pricerError).toBeGreaterThan(2e-3);
  });

  test('prices a dense smile as plain simulation prices one option', async () => {
    const deviations = Array.from({ length: 36 }, (_, k) => -2 + 0.1 * k);
    const problem = await calibrationProblem({ model, market, quotes: flat(optionsAt([0.5], deviations)) });
    const { strike, modelVolatility } = (await problem.measure(truth)).quotes[9];
    const put = { right: 'put', strike, expiry: 0.5 };
    const request = {
      model: { type: 'rough-bergomi', ...truth },
      market,
      product: { type: 'european', ...put },
    };
    const { price, standardError } = await monteCarlo({ ...request, paths: 2 ** 14, steps: 32, seed: 5 });
    expect(Math.abs(black({ ...put, forward: 100, volatility: modelVolatility }).price - price)).toBeLessThan(
      4 * Math.SQRT2 * standardError,
    );
  });

  test('takes its curve from the expiries, and keeps it through a history', async () => {
    const dayOf = (expiries) => ({
      market,
      quotes: expiries.map((expiry) => ({ strike: 100, expiry, volatility: 0.1 + 0.1 * expiry })),
    });
    const [first, second] = await calibrateHistory({
      model: roughBergomiCalibration({ paths: 1024, steps: 8 }),
      days: [dayOf([1, 2]), dayOf([0.2, 0.9, 1.9])],
      fixed: { hurst: 0.1, eta: 0, rho: 0 },
    });
    expect(first.fit.model.forwardVariance).toEqual({
      times: [1, 2],
      variances: [expect.closeTo(0.04, 6), expect.closeTo(0.14, 6)],
    });
    expect(second.fit.model.forwardVariance.times).toEqual([1, 2]);
  });

  test('has standard errors of the size of its spread over seeds', async () => {
    const small = roughBergomiCalibration({ times: 'flat', paths: 4096, steps: 8 });
    // Equal quotes are met exactly, so that the simulation's noise is all the error there is.
    const quotes = [1, 2].map(() => ({ strike: 100, expiry: 1, volatility: 0.2 }));
    const fixed = { hurst: 0.15, eta: 1.5, rho: -0.7 };
    const fits = [];
    for (let k = 0; k < 20; k++)
      fits.push(await calibrate({ model: small, market, quotes, fixed, seed: 10 * k }));
    const average = (of) => fits.reduce((total, fit) => total + of(fit), 0) / fits.length;
    const middle = average(({ parameters }) => parameters.forwardVariance);
    const spread = average(({ parameters }) => (parameters.forwardVariance - middle) ** 2);
    const stated = average(({ standardErrors }) => standardErrors.forwardVariance ** 2);
    // The logarithm of this ratio has a standard error of 0.35.
    expect(Math.abs(Math.log(stated / spread))).toBeLessThan(1.1);
  });

  test('fits a curve of forward variances', async () => {
    const quotes = [
      { strike: 100, expiry: 1, volatility: 0.2 },
      { strike: 100, expiry: 2, volatility: 0.3 },
    ];
    const curved = roughBergomiCalibration({ times: [1, 2], paths: 1024, steps: 8 });
    const found = await calibrate({ model: curved, market, quotes, fixed: { hurst: 0.1, eta: 0, rho: 0 } });
    expect(found.model.forwardVariance.variances).toEqual([expect.closeTo(0.04, 6), expect.closeTo(0.14, 6)]);
  });
});

describe("a model of the caller's own", () => {
  const line = (bend) => ({
    gives: 'volatility',
    pricer:
      ({ logStrike }) =>
      ([level, skew]) => ({ values: logStrike.map((k) => level + skew * k + bend * k * k) }),
  });
  const parameters = {
    level: { lower: 0.01, upper: 2, scale: 0.05 },
    skew: { lower: -1, upper: 1, scale: 0.1 },
  };
  const smile = (bend) =>
    optionsAt([1]).map(({ strike }) => {
      const k = Math.log(strike / 100);
      return { strike, expiry: 1, volatility: 0.25 - 0.1 * k + bend * k * k };
    });

  test.each(['volatility', 'price'])('needs only ranges and values, with the loss %s', async (loss) => {
    const found = await calibrate({ model: { parameters, ...line(0) }, market, quotes: smile(0), loss });
    expect(found).toMatchObject({ converged: true, model: near({ level: 0.25, skew: -0.1 }, 6) });
  });

  test('may fill one array on every call, and may round its values', async () => {
    const pricer = ({ logStrike }) => {
      const values = logStrike.slice();
      return ([level, skew]) => {
        logStrike.forEach((k, i) => (values[i] = Math.round(1e5 * (level + skew * k)) / 1e5));
        return { values };
      };
    };
    const model = { parameters, gives: 'volatility', pricer };
    expect((await calibrate({ model, market, quotes: smile(0) })).model).toEqual(
      near({ level: 0.25, skew: -0.1 }, 3),
    );
  });

  test('is corrected toward its check, and reported by it', async () => {
    const request = {
      model: { parameters, ...line(0), check: { ...line(0.1), tolerance: 1e-7, corrections: 8 } },
      market,
      quotes: smile(0.1),
    };
    const found = await calibrate(request);
    expect(found).toMatchObject({
      parameters: near({ level: 0.25, skew: -0.1 }, 6),
      rmseVol: expect.closeTo(0, 6),
    });
    expect(found.pricerError).toBeCloseTo(0.016 / 0.306, 5);
    expect((await calibrate({ ...request, check: false })).rmseVol).toBeGreaterThan(1e-3);
  });

  test('is refused if its pricer gives the wrong count', async () => {
    const model = { parameters, pricer: () => () => ({ values: new Float64Array(2) }) };
    await expect(calibrate({ model, market, quotes: smile(0) })).rejects.toThrow(/Float64Array of 7/);
  });
});
