import { discountFactor, forward } from '@kolmo/market';
import { bachelier, black, impliedVolatility, monteCarlo, price, sabrVolatility } from '@kolmo/pricing';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { bumpedGreeks, expectCloseGreeks } from './bumped.js';
import { expectGreeks, expectPrice, expectWithin } from './within.js';

vi.setConfig({ testTimeout: 120_000 });

const flat = { spot: 100, rate: 0.06, dividendYield: 0.01 };
const curved = { spot: 100, rate: { times: [0.5, 3], rates: [-0.01, 0.08] }, dividendYield: 0.01 };
const call = { type: 'european', right: 'call', strike: 110, expiry: 2 };
const normal = { type: 'bachelier', volatility: 25 };
const cev = { type: 'cev', volatility: 10, beta: 0.4 };
const sabr = { type: 'sabr', alpha: 2, beta: 0.5, rho: -0.3, nu: 0.4 };

describe('closed forms', () => {
  test.each([
    [normal, call],
    [normal, { ...call, type: 'digital', strike: -5 }],
    [cev, call],
    [cev, { ...call, right: 'put', strike: 20 }],
  ])('%j prices %j as its exact simulation does, Greeks included', async (model, product) => {
    const trade = { model, market: flat, product, greeks: true };
    const exact = await price(trade);
    const simulated = await monteCarlo({ ...trade, paths: 100_000, greeks: product.strike > 0 });
    expect([exact.method, simulated.steps]).toEqual(['closed-form', 1]);
    expectPrice(simulated, exact.price);
    if (product.strike > 0) expectGreeks(simulated, exact.greeks);
  });

  test.each([normal, cev])('$type follows a curve', async (model) => {
    const trade = { model, market: curved, product: call };
    expectPrice(await monteCarlo({ ...trade, paths: 30_000, steps: 8 }), (await price(trade)).price);
  });

  test.each([
    [normal, 'closed-form'],
    [cev, 'closed-form'],
    [{ type: 'cev', volatility: 0.2, beta: 0.999 }, 'closed-form'],
    [sabr, 'hagan'],
  ])('%j has the Greeks of its bumped prices, and its payoff at expiry', async (model, type) => {
    const trade = { model, market: curved, product: call, method: { type } };
    expectCloseGreeks(await price({ ...trade, greeks: true }), await bumpedGreeks(trade));
    const expired = await price({ ...trade, product: { ...call, strike: 90, expiry: 0 }, greeks: true });
    expect(expired).toMatchObject({ price: 10, greeks: { delta: 1, gamma: 0 } });
  });

  test('CEV is an absorbed Brownian motion at beta 0, and tends to Black at 1', async () => {
    const terms = { right: 'call', forward: 100, strike: 110, expiry: 2 };
    const priced = async (volatility, beta) =>
      (
        await price({
          model: { type: 'cev', volatility, beta },
          market: { spot: 100, rate: 0 },
          product: call,
        })
      ).price;
    const [free, mirrored] = [100, -100].map(
      (F) => bachelier({ ...terms, forward: F, volatility: 70 }).price,
    );
    expect(await priced(70, 0)).toBeCloseTo(free - mirrored, 11);
    for (const gap of [0, 1e-9, 1e-6, 1e-4]) {
      const volatility = 0.2 * (100 * 110) ** (gap / 2);
      expect(await priced(volatility, 1 - gap)).toBeCloseTo(black({ ...terms, volatility: 0.2 }).price, 7);
    }
  });

  test('CEV keeps to parity, the bounds and the order of strikes and volatilities', async () => {
    const share = fc.integer({ min: 0, max: 100 }).map((k) => k / 100);
    const [rates, expiries] = [fc.constantFrom(-0.03, 0, 0.1), fc.constantFrom(0.003, 1, 30)];
    const property = fc.asyncProperty(
      share,
      share,
      share,
      rates,
      expiries,
      async (beta, level, place, rate, expiry) => {
        const [market, strike] = [{ spot: 100, rate }, 10 * 100 ** place];
        const at = async (right, strike, scale = 1) => {
          const model = { type: 'cev', volatility: scale * level * 100 ** (1 - beta), beta };
          return (await price({ model, market, product: { ...call, right, strike, expiry } })).price;
        };
        const [found, discount] = [await at('call', strike), discountFactor(market, expiry)];
        const intrinsic = discount * (forward(market, expiry) - strike);
        expect(found - (await at('put', strike))).toBeCloseTo(intrinsic, 8);
        expect(found).toBeGreaterThanOrEqual(Math.max(intrinsic - 1e-9, 0));
        expect(found).toBeLessThanOrEqual(100 + 1e-9);
        expect(await at('call', 1.1 * strike)).toBeLessThanOrEqual(found + 1e-9);
        expect(await at('call', strike, 1.1)).toBeGreaterThanOrEqual(found - 1e-9);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

describe("Hagan's volatility", () => {
  const { type: _, ...parameters } = sabr;
  const terms = { ...parameters, forward: 100, strike: 100, expiry: 0.25 };

  test.each([85, 100, 100 + 1e-9, 115])(
    'gives the simulated price of a short option at %d',
    async (strike) => {
      const trade = {
        model: sabr,
        market: { spot: 100, rate: 0 },
        product: { ...call, strike, expiry: 0.25 },
      };
      const { volatility, hasArbitrage } = sabrVolatility({ ...terms, strike });
      const expanded = black({ right: 'call', forward: 100, strike, expiry: 0.25, volatility }).price;
      const simulated = await price({ ...trade, method: { type: 'monte-carlo', paths: 40_000, steps: 32 } });
      expect(hasArbitrage).toBe(false);
      expect((await price({ ...trade, method: { type: 'hagan' } })).price).toBeCloseTo(expanded, 10);
      expectPrice(simulated, expanded);
    },
  );

  test('is the CEV volatility when nu is 0', async () => {
    const model = { type: 'cev', volatility: 2, beta: 0.5 };
    const option = { right: 'call', strike: 110, expiry: 0.25 };
    const exact = await price({ model, market: { spot: 100, rate: 0 }, product: { ...call, ...option } });
    const { volatility } = impliedVolatility({ ...option, forward: 100, price: exact.price });
    expect(sabrVolatility({ ...terms, strike: 110, nu: 0 }).volatility).toBeCloseTo(volatility, 7);
  });

  test.each([-0.95, 0.95])('says that it fails at 15 years with rho %d and nu above 1', async (rho) => {
    const wild = { rho, nu: 1.05 };
    expect(() => sabrVolatility({ ...terms, ...wild, expiry: 15 })).toThrow(/expansion fails/);
    const trade = { model: { ...sabr, ...wild }, market: flat, product: { ...call, expiry: 15 } };
    await expect(price({ ...trade, method: { type: 'hagan' } })).rejects.toThrow(/expansion fails/);
  });

  test('marks the negative density at low strikes, and takes a shift', () => {
    const rates = { alpha: 0.026, beta: 0.5, rho: -0.1, nu: 0.4, forward: 0.0488, expiry: 20 };
    expect(sabrVolatility({ ...rates, strike: 0.003 }).hasArbitrage).toBe(true);
    const shifted = sabrVolatility({ ...rates, forward: -0.0012, strike: -0.01, shift: 0.05 });
    expect(shifted.volatility).toBeCloseTo(sabrVolatility({ ...rates, strike: 0.04 }).volatility, 12);
    expect(() => sabrVolatility({ ...rates, strike: -0.01 })).toThrow(/larger shift/);
  });
});

describe('simulated Greeks', () => {
  const market = { spot: 100, rate: 0 };

  test('of a volatility grid are those of the CEV model that it tabulates', async () => {
    const spots = Array.from({ length: 200 }, (_, k) => 2 * (k + 1));
    const volatility = { times: [1], spots, values: [spots.map((S) => 2 / Math.sqrt(S))] };
    const request = { market: flat, product: { ...call, expiry: 0.5 }, greeks: ['delta', 'rho', 'theta'] };
    const exact = await price({ ...request, model: { type: 'cev', volatility: 2, beta: 0.5 } });
    const found = await monteCarlo({
      ...request,
      model: { type: 'local-volatility', volatility },
      paths: 20_000,
      steps: 32,
    });
    expectPrice(found, exact.price);
    expectGreeks(found, exact.greeks);
  });

  test('of fractional Brownian motion follow its variance, the Hurst index included', async () => {
    const model = { type: 'fractional-brownian', hurst: 0.3, volatility: 10 };
    const product = { type: 'path', expiry: 2, fixings: 6, payoff: 'max(S - 100, 0)' };
    const found = await monteCarlo({ model, market, product, paths: 20_000, greeks: true });
    const value = (10 * 2 ** 0.3) / Math.sqrt(2 * Math.PI);
    expectPrice(found, value);
    const parameters = { hurst: value * Math.LN2, volatility: value / 10 };
    expectGreeks(found, { delta: 0.5, theta: (-0.3 * value) / 2, parameters });
  });

  test('of rough Bergomi follow the second moment of its variance', async () => {
    const model = { type: 'rough-bergomi', forwardVariance: 0.04, hurst: 0.2, eta: 0.5, rho: -0.5 };
    const product = { type: 'european', expiry: 2, payoff: '(v / 0.04)^2' };
    const found = await monteCarlo({
      model,
      market,
      product,
      paths: 20_000,
      steps: 8,
      greeks: ['parameters'],
    });
    const exponent = 0.25 * 2 ** 0.4;
    const value = Math.exp(exponent);
    expectWithin(found.price, found.standardError, value);
    const parameters = {
      forwardVariance: 50 * value,
      eta: 4 * exponent * value,
      hurst: 2 * Math.LN2 * exponent * value,
    };
    expectGreeks(found, { parameters });
  });
});

describe('weak orders under stochastic volatility', () => {
  const trade = { market: { spot: 100, rate: 0 }, product: { ...call, expiry: 1 } };
  const pricesOn = (model, counts) =>
    Promise.all(
      counts.map(
        async (steps) => (await monteCarlo({ ...trade, model, steps, sobol: true, paths: 65_536 })).price,
      ),
    );

  test('QE is of more than first order', async () => {
    const model = { type: 'heston', v0: 0.04, kappa: 1.5, theta: 0.04, volOfVol: 0.5, rho: -0.7 };
    const exact = (await price({ ...trade, model })).price;
    const [coarse, fine] = await pricesOn(model, [1, 4]);
    expect(Math.log2((coarse - exact) / (fine - exact)) / 2).toBeCloseTo(2, 0);
  });

  test('the hybrid scheme is of first order from a Hurst index of 1/6', async () => {
    const model = { type: 'rough-bergomi', forwardVariance: 0.04, hurst: 0.25, eta: 1.2, rho: -0.6 };
    const [a, b, c] = await pricesOn(model, [4, 8, 16]);
    expect(Math.abs(Math.log2((a - b) / (b - c)) - 1)).toBeLessThan(0.2);
  });
});
