import { discountFactor, forward } from '@kolmo/market';
import { black, fourierPrices, monteCarlo, price } from '@kolmo/pricing';
import { defineModel } from '@kolmo/sde';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { bumpedGreeks, expectCloseGreeks } from './bumped.js';
import reference from './jump-reference.json' with { type: 'json' };
import { expectGreeks, expectPrice } from './within.js';

vi.setConfig({ testTimeout: 120_000 });

const METHODS = ['fourier', 'cos', 'carr-madan'];
const [merton, bates, varianceGamma] = ['merton', 'bates', 'variance-gamma'].map(
  (type) => reference.find(({ model }) => model.type === type).model,
);
const market = { spot: 100, rate: 0.05, dividendYield: 0.01 };
const product = { type: 'european', right: 'put', strike: 95, expiry: 0.7 };

test.each(reference)('$name agrees with the reference', async ({ model, market, product, value }) => {
  const trade = { model, market, product };
  expect((await price(trade)).method).toBe('fourier');
  for (const type of METHODS) {
    expect(Math.abs((await price({ ...trade, method: { type } })).price - value), type).toBeLessThan(1e-8);
  }
  expectPrice(
    await monteCarlo({ ...trade, paths: 20_000, steps: Math.ceil(16 + 8 * product.expiry) }),
    value,
  );
});

describe.each([merton, bates, varianceGamma])('Greeks of $type', (model) => {
  const trade = { model, market, product };

  test('by each Fourier method match bumped prices', async () => {
    const bumped = await bumpedGreeks(trade);
    for (const type of METHODS)
      expectCloseGreeks(await price({ ...trade, method: { type }, greeks: true }), bumped);
  });

  test('by simulation match them too', async () => {
    const { greeks } = await price({ ...trade, greeks: true });
    expectGreeks(await monteCarlo({ ...trade, paths: 30_000, steps: 12, greeks: true }), greeks);
  });
});

test('Merton typed as formulas has the same price, and the same slope in the intensity', async () => {
  const { type: _, ...parameters } = merton;
  const model = defineModel({
    parameters,
    state: { S: 'spot' },
    drift: { S: '(r - q) * S' },
    diffusion: { S: 'volatility * S' },
    jumps: [
      { intensity: 'jumpIntensity', size: { S: 'S * expm1(jumpMean + jumpVol * Z)' }, compensated: true },
    ],
  });
  const exact = await price({ model: merton, market, product, greeks: ['delta', 'parameters'] });
  const found = await monteCarlo({
    model,
    market,
    product,
    paths: 20_000,
    steps: 64,
    greeks: ['delta', 'parameters'],
  });
  expectPrice(found, exact.price);
  expectGreeks(found, exact.greeks);
});

test('a barrier watched continuously sees jumps between the dates', async () => {
  // Any jump knocks out, and the diffusion never does.
  const model = { type: 'merton', volatility: 0.01, jumpIntensity: 1, jumpMean: -1, jumpVol: 0 };
  const terms = { type: 'barrier', barrierType: 'down-and-out', barrier: 80, payoff: '1', expiry: 1 };
  const found = await monteCarlo({ model, market: { spot: 100, rate: 0 }, product: terms, paths: 5000 });
  expect(found.steps).toBeGreaterThan(8);
  expectPrice(found, Math.exp(-1));
});

test('the contour method agrees with COS for jumps of any size and width', async () => {
  const logUniform = (low, high) => fc.nat(1000).map((n) => low * (high / low) ** (n / 1000));
  const jumps = fc.record({
    jumpIntensity: logUniform(0.01, 20),
    jumpMean: fc.integer({ min: -120, max: 40 }).map((n) => n / 100),
    jumpVol: fc.oneof(logUniform(0.005, 1), fc.constant(0)),
  });
  const property = fc.asyncProperty(
    fc.constantFrom(merton, bates),
    jumps,
    logUniform(0.02, 3),
    async (usual, drawn, expiry) => {
      const options = [25, 70, 97, 110, 200].map((strike) => ({ right: 'put', strike, expiry }));
      const request = { model: { ...usual, ...drawn }, market, options };
      const { prices } = await fourierPrices({ ...request, method: 'contour', tolerance: 1e-9 });
      (await fourierPrices(request)).prices.forEach((known, k) =>
        expect(prices[k].price).toBeCloseTo(known.price, 6),
      );
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 40 });
});

test('a long row of strikes has the prices of each alone', async () => {
  const options = Array.from({ length: 40 }, (_, k) => ({ right: 'put', strike: 20 + 5 * k, expiry: 0.5 }));
  const { prices } = await fourierPrices({ model: bates, market, options });
  for (const k of [0, 16, 39]) {
    const alone = await price({ model: bates, market, product: { type: 'european', ...options[k] } });
    expect(prices[k].price).toBeCloseTo(alone.price, 8);
  }
});

describe('a typed characteristic function', () => {
  const { type: _, ...parameters } = varianceGamma;
  const logCharacteristic = '-t / nu * log(1 - i * u * theta * nu + sigma^2 * nu * u^2 / 2)';
  const model = { type: 'characteristic', logCharacteristic, parameters };

  test.each([undefined, ...METHODS])('gives the built-in prices and Greeks by %s', async (type) => {
    for (const expiry of [0.1, 2]) {
      const trade = { market, product: { ...product, expiry }, greeks: true };
      const known = await price({ ...trade, model: varianceGamma });
      const found = await price({ ...trade, model, method: type && { type } });
      expect(found.price).toBeCloseTo(known.price, 8);
      expectCloseGreeks(found, known.greeks);
    }
  });

  test.each([
    [{ logCharacteristic: '-t * abs(u)' }, product, /logCharacteristic may apply only/],
    [{ logCharacteristic: '-t * w' }, product, /Unknown name "w"/],
    [{ logCharacteristic: 't * u^2' }, product, /finite and convex/],
    [{ logCharacteristic: 'exp(-t * u^2)' }, product, /must be 0 at u = 0/],
    [{}, { ...product, type: 'asian' }, /only European calls and puts/],
  ])('refuses %j', async (change, product, message) => {
    await expect(price({ model: { ...model, ...change }, market, product })).rejects.toThrow(message);
  });
});

const between = (min, max) => fc.integer({ min: 0, max: 1000 }).map((k) => min + ((max - min) * k) / 1000);
const jumps = { jumpIntensity: between(0, 20), jumpMean: between(-0.5, 0.3), jumpVol: between(0, 0.5) };
const named = (type, fields) => fc.record({ type: fc.constant(type), ...fields });
const mertons = named('merton', { volatility: between(0.02, 1), ...jumps });
const models = fc.oneof(
  mertons,
  named('bates', {
    v0: between(0.005, 0.3),
    kappa: between(0, 8),
    theta: between(0.005, 0.3),
    volOfVol: between(0, 2),
    rho: between(-0.95, 0.5),
    ...jumps,
  }),
  named('variance-gamma', { sigma: between(0.05, 0.6), nu: between(0.001, 1), theta: between(-0.6, 0.3) }),
);
const markets = fc.record({ spot: fc.constant(100), rate: fc.constantFrom(-0.02, 0, 0.07) });
const expiries = fc.constantFrom(0.02, 0.25, 1, 10);
const strikes = [30, 70, 96, 103, 140, 400];
const calls = (expiry) => strikes.map((strike) => ({ right: 'call', strike, expiry }));
const settings = { seed: 1, numRuns: 25 };

test("Merton's prices are his series of Black prices", async () => {
  const property = fc.asyncProperty(mertons, markets, expiries, async (model, market, expiry) => {
    const { volatility, jumpIntensity, jumpMean, jumpVol } = model;
    const [expected, gain] = [jumpIntensity * expiry, jumpMean + jumpVol ** 2 / 2];
    const options = strikes.map((strike) => ({ right: 'put', strike, expiry }));
    const { prices } = await fourierPrices({ model, market, options });
    options.forEach((option, k) => {
      let series = 0;
      for (
        let n = 0, chance = Math.exp(-expected);
        n < expected || chance > 1e-15;
        chance *= expected / ++n
      ) {
        const F = forward(market, expiry) * Math.exp(n * gain - expected * Math.expm1(gain));
        const variance = volatility ** 2 * expiry + n * jumpVol ** 2;
        series += chance * black({ ...option, forward: F, expiry: variance, volatility: 1 }).price;
      }
      expect(prices[k].price).toBeCloseTo(discountFactor(market, expiry) * series, 8);
    });
  });
  await fc.assert(property, { ...settings, endOnFailure: true });
});

test('the methods agree, and keep to parity, the bounds and the order of the strikes', async () => {
  const property = fc.asyncProperty(models, markets, expiries, async (model, market, expiry) => {
    const options = [...calls(expiry), { right: 'put', strike: strikes[2], expiry }];
    const [F, discount] = [forward(market, expiry), discountFactor(market, expiry)];
    const found = (await fourierPrices({ model, market, options })).prices.map((each) => each.price);
    const other = (await fourierPrices({ model, market, options, method: 'carr-madan' })).prices;
    expect(found[2] - found.at(-1)).toBeCloseTo(discount * (F - strikes[2]), 9);
    strikes.forEach((strike, k) => {
      expect(found[k]).toBeGreaterThanOrEqual(discount * Math.max(F - strike, 0) - 1e-12);
      expect(found[k]).toBeLessThanOrEqual((k > 0 ? found[k - 1] : discount * F) + 1e-10);
      expect(Math.abs(other[k].price - found[k])).toBeLessThan(other[k].error + 1e-8);
    });
  });
  await fc.assert(property, { ...settings, endOnFailure: true });
});
