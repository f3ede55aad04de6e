import { discountFactor, instantaneousForward } from '@kolmo/market';
import { monteCarlo, price } from '@kolmo/pricing';
import { simulate } from '@kolmo/sde';
import { describe, expect, test } from 'vitest';
import {
  cir,
  g2,
  hullWhite,
  market,
  negativeMarket,
  referenceCases,
  swaption,
  vasicek,
} from './rate-markets.js';
import { expectGreeks, expectPrice, expectWithin } from './within.js';

const method = { type: 'monte-carlo', paths: 40_000 };

function expectMean(sample, expected, label) {
  const mean = sample.reduce((a, b) => a + b) / sample.length;
  const variance = sample.reduce((total, x) => total + (x - mean) ** 2, 0) / (sample.length - 1);
  expectWithin(mean, Math.sqrt(variance / sample.length), expected, label);
}

describe('short rates by simulation', { timeout: 120_000 }, () => {
  test.each([
    { ...hullWhite, sigma: 0.02 },
    { ...hullWhite, a: 0 },
    { ...hullWhite, a: -0.03 },
    g2,
    { ...g2, a: 0.05, b: -0.05 },
    { ...g2, a: 0.05, rho: -1, sigma: 0.025 },
    { ...g2, a: 3, sigma: 0.1, b: 1e-9, rho: 1 },
    vasicek,
    { ...vasicek, kappa: 1e-8 },
    cir,
    { ...cir, sigma: 0.5 },
    { ...cir, kappa: 0, sigma: 0.002 },
  ])('discount factors and bonds reprice the curve in long steps under %j', async (model) => {
    const [times, paths] = [[0, 0.5, 7, 20], 20_000];
    const { values, steps } = await simulate({ model, market, times, paths, bonds: [0, 10] });
    expect(steps).toBe(times.length);
    const today = async (maturity) =>
      (await price({ model, market, product: { type: 'zero-bond', maturity } })).price;
    for (const [k, time] of times.entries()) {
      const at = (read) => Array.from({ length: paths }, (_, path) => read(path * times.length + k));
      expectMean(
        at((i) => values.discount[i] * values.bonds[2 * i]),
        await today(time),
        `discount to ${time}`,
      );
      expectMean(
        at((i) => values.discount[i] * values.bonds[2 * i + 1]),
        await today(time + 10),
        `bond at ${time}`,
      );
      // The discounted short rate has the mean -dP/dt.
      const slope = ((await today(time)) - (await today(time + 1e-7))) / 1e-7;
      expectMean(
        at((i) => values.discount[i] * values.r[i]),
        slope,
        `rate at ${time}`,
      );
    }
  });

  test.each([0.09, 0.11])('CIR discounts alike by series and in closed form, in steps of %d', async (dt) => {
    const model = { ...cir, sigma: 1e-6 };
    const { values } = await simulate({ model, times: [dt, 2 * dt], paths: 1 });
    const { price: expected } = await price({ model, product: { type: 'zero-bond', maturity: 2 * dt } });
    expect(values.discount[1]).toBeCloseTo(expected, 7);
  });

  test('a CIR rate that stands still discounts rightly in float32', async () => {
    const model = { ...cir, kappa: 0, sigma: 0 };
    const { values } = await simulate({ model, times: [5], paths: 1, precision: 'float32' });
    expect(values.discount[0]).toBeCloseTo(Math.exp(-5 * model.r0), 5);
  });

  test('the reference swaptions', async () => {
    for (const { model, product, value } of referenceCases) {
      expectPrice(await monteCarlo({ model, market, product, paths: 40_000 }), value);
    }
  });

  test.each([hullWhite, g2, vasicek, cir])(
    'every product agrees with its closed form under $type',
    async (model) => {
      const on = { ...negativeMarket, date: '2027-01-04' };
      const strike = 'r0' in model ? 0.04 : -0.005;
      for (const product of [
        { type: 'bond', maturity: '2033-05-15', coupon: 0.03, notional: 100 },
        { type: 'swap', side: 'receiver', start: '1Y', tenor: '5Y', strike },
        { type: 'floor', start: '2026-11-16', tenor: '4Y', strike, fixingDays: 2, knownRates: -0.01 },
        { type: 'bond-option', right: 'call', expiry: 2, maturity: 7, strike: 'r0' in model ? 0.8 : 1.02 },
        { ...swaption('3Y', '5Y', strike, 'receiver'), start: '5Y' },
      ]) {
        const exact = await price({ model, market: on, product });
        const simulated = await price({ model, market: on, product, method });
        expectPrice(simulated, exact.price);
        expect(simulated.parRate).toBe(exact.parRate);
      }
    },
  );

  test.each([hullWhite, cir])('Greeks agree with the closed form under $type', async (model) => {
    const request = { model, market, product: swaption(3, 5, 0.04), greeks: true };
    const { gamma: _, ...expected } = (await price(request)).greeks;
    const simulated = await price({ ...request, method: { ...method, paths: 20_000 } });
    expect(Object.keys(simulated.greeks).sort()).toEqual(['parameters', 'rho', 'vega']);
    expectGreeks(simulated, expected);
  });

  test("a user's formula in the short rate is discounted along its path", async () => {
    const found = await price({ model: g2, market, product: { type: 'european', expiry: 7.5, payoff: 'r' } });
    expectPrice(found, discountFactor(market, 7.5) * instantaneousForward(market.rate, 7.5));
  });

  test('a quoted volatility has no paths', async () => {
    const request = { model: { type: 'black', volatility: 0.2 }, market, product: swaption(1, 1), method };
    await expect(price(request)).rejects.toThrow(/method.type must be "closed-form"/);
  });
});
