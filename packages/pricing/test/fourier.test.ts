import { add, complex, exp, mul, neg, square, sub } from '@kolmo/kernel';
import { black, blackScholes, fourierPrices, hestonCharacteristic, hestonEuropean } from '@kolmo/pricing';
import { impliedVolatility } from '@kolmo/pricing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import reference from './analytic-reference.json';

const heston = (v0, kappa, theta, volOfVol, rho) => ({ type: 'heston', v0, kappa, theta, volOfVol, rho });
const model = heston(0.04, 1.5, 0.04, 0.5, -0.7);
const market = { spot: 100, rate: 0.02, dividendYield: 0.01 };
const flat = { spot: 1, rate: 0 };

test.each(reference.heston)(
  '$name',
  ({ right, strike, expiry, spot, rate, dividendYield, expected, ...p }) => {
    const model = heston(p.v0, p.kappa, p.theta, p.volOfVol, p.rho);
    const { price, error } = hestonEuropean({
      model,
      market: { spot, rate, dividendYield },
      right,
      strike,
      expiry,
    });
    expect(Math.abs(price / expected - 1)).toBeLessThan(1e-12);
    expect(error).toBeLessThan(1e-11 * expected);
  },
);

describe('hard cases', () => {
  test('a strike far outside the range of one day', () => {
    const option = { right: 'call', strike: 200, expiry: 1 / 365, market: { spot: 100, rate: 0 } };
    const { price } = hestonEuropean({ ...option, model: heston(0.007, 0.8, 0.007, 0.1, -0.2) });
    expect(price).toBeGreaterThanOrEqual(0);
    expect(price).toBeLessThan(1e-100);
  });

  test('a short expiry', () => {
    const option = { right: 'call', strike: 100, expiry: 0.02, market: { spot: 100, rate: 0.05 } };
    expect(hestonEuropean({ ...option, model: { ...model, volOfVol: 0.3 } }).price).toBeCloseTo(
      1.17751562,
      8,
    );
  });

  test('at expiry the price is the payoff', () => {
    const found = hestonEuropean({ model, market, right: 'put', strike: 110, expiry: 0, greeks: true });
    expect(found).toMatchObject({ price: 10, error: 0, greeks: { delta: -1, gamma: 0 } });
  });

  test.each([0, 1.5])('without volOfVol it is Black, deep into the wings, at kappa %d', (kappa) => {
    const variance = kappa === 0 ? 0.09 : 0.04 + (0.05 * -Math.expm1(-kappa)) / kappa;
    for (const strike of [0.001, 0.5, 1, 3, 2000]) {
      const option = { right: strike < 1 ? 'put' : 'call', strike, expiry: 1 };
      const { price } = hestonEuropean({
        ...option,
        market: flat,
        model: heston(0.09, kappa, 0.04, 0, -0.7),
      });
      expect(impliedVolatility({ ...option, forward: 1, price }).volatility).toBeCloseTo(
        Math.sqrt(variance),
        12,
      );
    }
  });

  test('without variance it is the intrinsic value', () => {
    for (const strike of [0.9, 1, 1.1]) {
      const { price } = hestonEuropean({
        model: heston(0, 1, 0, 0.5, -0.5),
        market: flat,
        right: 'call',
        strike,
        expiry: 1,
      });
      expect(price).toBeCloseTo(Math.max(1 - strike, 0), 12);
    }
  });

  test('at rho -1 the spot has a ceiling', () => {
    const call = (strike) =>
      hestonEuropean({ model: { ...model, rho: -1 }, market: flat, right: 'call', strike, expiry: 1 });
    const ceiling = Math.exp((0.04 + 1.5 * 0.04) / 0.5);
    expect(call(1.01 * ceiling).price).toBeLessThan(1e-100);
    expect(call(0.97 * ceiling).price).toBeGreaterThan(1e-6);
  });
});

test.each([
  ['call', 90, model],
  ['put', 90, model],
  ['call', 130, { ...model, volOfVol: 1e-3 }],
  ['put', 130, heston(0.04, 0.1, 0.04, 6, 0.9)],
])('Greeks match differences for a %s at %d', (right, strike, model) => {
  const rates = (shift) => ({ times: [0.5, 3], rates: [0.01 + shift, 0.04 + shift] });
  const at = ({ spot = 0, rate = 0, payout = 0, expiry = 0, ...moved }) =>
    hestonEuropean({
      model: {
        ...model,
        ...Object.fromEntries(Object.entries(moved).map(([name, by]) => [name, model[name] + by])),
      },
      market: { spot: 100 + spot, rate: rates(rate), dividendYield: 0.01 + payout },
      right,
      strike,
      expiry: 2 + expiry,
      greeks: true,
    });
  const slope = (field, read = ({ price }) => price, step = 1e-6) =>
    (read(at({ [field]: step })) - read(at({ [field]: -step }))) / (2 * step);
  const close = (value) => expect.closeTo(value, 4);
  expect(at({}).greeks).toEqual({
    delta: close(slope('spot')),
    gamma: expect.closeTo(
      slope('spot', ({ greeks }) => greeks.delta, 1e-4),
      8,
    ),
    vega: close(0.4 * slope('v0')),
    theta: close(-slope('expiry')),
    rho: close(slope('rate')),
    dividendYield: close(slope('payout')),
    parameters: Object.fromEntries(hestonCharacteristic.parameters.map((name) => [name, close(slope(name))])),
  });
});

test('bent paths agree with a straight one, and strikes that share a path with those alone', async () => {
  const logUniform = (low, high) =>
    fc.integer({ min: 0, max: 1000 }).map((n) => low * (high / low) ** (n / 1000));
  const correlation = fc.integer({ min: -95, max: 95 }).map((n) => n / 100);
  const models = fc.tuple(
    logUniform(0.005, 1),
    logUniform(0.01, 30),
    logUniform(0.005, 1),
    logUniform(0.02, 4),
    correlation,
  );
  const { hasMoment: _, isAnalytic: __, ...characteristic } = hestonCharacteristic;
  await fc.assert(
    fc.asyncProperty(models, logUniform(0.01, 20), async (values, expiry) => {
      const model = heston(...values);
      const { type: ___, ...parameters } = model;
      const strikes = [-4, -2, -1, -0.3, 0, 0.3, 1, 2].map((z) =>
        Math.exp(z * Math.sqrt(model.v0 * Math.min(expiry, 2))),
      );
      const options = strikes.map((strike) => ({ right: strike < 1 ? 'put' : 'call', strike, expiry }));
      const bent = await fourierPrices({ model, market: flat, options });
      const straight = await fourierPrices({
        model: { characteristic, parameters },
        market: flat,
        options,
        method: 'contour',
      });
      options.forEach((option, i) => {
        const { price } = bent.prices[i];
        expect(Math.abs(price - straight.prices[i].price)).toBeLessThan(1e-11);
        expect(hestonEuropean({ ...option, model, market: flat }).price / price).toBeCloseTo(1, 10);
      });
    }),
    { seed: 3, numRuns: 60 },
  );
}, 60_000);

test("a characteristic function of one's own: Merton's jumps against his series", async () => {
  const merton = {
    parameters: ['volatility', 'intensity', 'jumpMean', 'jumpVol'],
    logMoment(z, expiry, { volatility, intensity, jumpMean, jumpVol }) {
      const jump = (x) =>
        complex.expm1(complex.mul(x, complex.add(jumpMean, complex.mul(mul(0.5, square(jumpVol)), x))));
      const drift = neg(sub(exp(add(jumpMean, mul(0.5, square(jumpVol)))), 1));
      const diffusion = complex.mul(mul(0.5, square(volatility)), complex.mul(z, complex.sub(z, 1)));
      return complex.mul(
        expiry,
        complex.add(diffusion, complex.mul(intensity, complex.add(jump(z), complex.mul(drift, z)))),
      );
    },
  };
  const parameters = { volatility: 0.15, intensity: 0.8, jumpMean: -0.1, jumpVol: 0.2 };
  const options = [0.7, 1, 1.2].map((strike) => ({ right: 'call', strike, expiry: 1 }));
  const { prices } = await fourierPrices({
    model: { characteristic: merton, parameters },
    market: flat,
    options,
  });
  options.forEach((option, i) => {
    let [total, chance] = [0, Math.exp(-0.8)];
    for (let jumps = 0; jumps < 25; chance *= 0.8 / ++jumps) {
      const forward = Math.exp(-0.08 * jumps - 0.8 * Math.expm1(-0.08));
      total += chance * black({ ...option, forward, volatility: Math.sqrt(0.0225 + 0.04 * jumps) }).price;
    }
    expect(prices[i].price).toBeCloseTo(total, 13);
  });
});

test('Greeks without volOfVol are those of Black and Scholes', () => {
  const option = { right: 'call', strike: 105, expiry: 2 };
  const { greeks } = hestonEuropean({ ...option, market, model: heston(0.04, 0, 0.04, 0, 0), greeks: true });
  const exact = blackScholes({ ...option, ...market, volatility: 0.2 });
  for (const name of ['delta', 'gamma', 'vega', 'theta', 'rho'])
    expect(greeks[name], name).toBeCloseTo(exact[name], 8);
});

test('a bad parameter is named', () => {
  const option = { market, right: 'call', strike: 100, expiry: 1 };
  expect(() => hestonEuropean({ ...option, model: { ...model, rho: -70 } })).toThrow(/model\.rho.*-0\.7/);
});

test.each([
  [
    'strikes too far apart to share a path',
    heston(0.04976, 0.0016, 0.0108, 0.025, -0.977),
    3.8,
    [0.38, 3.8, 4.2],
  ],
  ['a huge variance', heston(0.72, 7, 3.4, 10.6, -0.63), 17, [-1, 2.4, 3.6]],
  ['a sharply peaked law', heston(0.003, 0.015, 0.0004, 7, -0.93), 4.4, [-1.13, -0.5]],
])('a loose tolerance is met with %s', async (_, model, expiry, logStrikes) => {
  const options = logStrikes.map((k) => ({ right: k < 0 ? 'put' : 'call', strike: Math.exp(k), expiry }));
  const { prices } = await fourierPrices({ model, market: flat, options, tolerance: 1e-9 });
  options.forEach((option, i) => {
    const exact = hestonEuropean({ ...option, model, market: flat }).price;
    expect(Math.abs(prices[i].price / exact - 1)).toBeLessThan(1e-8);
  });
});

test('a characteristic function that decays only as a power: variance gamma', async () => {
  const [sigma, nu, theta] = [0.12, 0.2, -0.14];
  const logBase = (z) =>
    complex.log1p(complex.mul(-nu, z, complex.add(theta, complex.mul(sigma ** 2 / 2, z))));
  const characteristic = {
    parameters: [],
    logMoment: (z, expiry) =>
      complex.mul(mul(expiry, 1 / nu), complex.sub(complex.mul(z, logBase(1)), logBase(z))),
    isAnalytic: true,
  };
  const options = [{ right: 'call', strike: 90, expiry: 0.1 }];
  const request = { model: { characteristic, parameters: {} }, market: { spot: 100, rate: 0.1 }, options };
  // A gamma mixture of Black prices, by mpmath.
  expect((await fourierPrices(request)).prices[0].price).toBeCloseTo(10.993703186729055, 10);
});
