import { price } from '@kolmo/pricing';
import { expect, test } from 'vitest';
import { expectPrice } from './within.js';

const market = { spot: 100, rate: 0.02 };
const lognormal = { type: 'black-scholes', volatility: 0.2 };
const heston = { type: 'heston', v0: 0.04, kappa: 1.5, theta: 0.04, volOfVol: 0.5, rho: -0.7 };
const product = { type: 'european', right: 'call', strike: 100, expiry: 1 };

test('picks the most accurate method that suits the trade', async () => {
  expect(await price({ model: lognormal, market: { spot: 100, rate: 0.05 }, product })).toMatchObject({
    method: 'closed-form',
    price: expect.closeTo(10.450583572185565, 12),
    standardError: 0,
  });
  expect(await price({ model: heston, market, product })).toMatchObject({
    method: 'fourier',
    price: expect.closeTo(8.19503095274022, 10),
  });
  const asian = await price({ model: lognormal, market, product: { ...product, type: 'asian' } });
  expect(asian).toMatchObject({ method: 'monte-carlo', steps: 12 });
});

test('passes on the settings of a simulation', async () => {
  const method = { type: 'monte-carlo', paths: 20_000, steps: 50, seed: 3 };
  const result = await price({ model: heston, market, product, method, seed: 4 });
  expect(result).toMatchObject({ method: 'monte-carlo', paths: 20_000, steps: 50, seed: 4 });
  expectPrice(result, 8.19503095274022);
});

test('shapes Greeks alike for every method', async () => {
  const request = { model: lognormal, market: { ...market, spot: [100] }, product, greeks: ['delta', 'rho'] };
  for (const type of ['closed-form', 'monte-carlo']) {
    const { greeks } = await price({ ...request, method: { type } });
    expect(greeks).toEqual({ delta: [expect.closeTo(0.58, 1)], rho: expect.any(Number) });
  }
});

test('names the methods that suit when asked for another', async () => {
  const refusal = price({ model: heston, market, product, method: { type: 'closed-form' } });
  await expect(refusal).rejects.toThrow(/"fourier" or "cos" or "carr-madan" or "monte-carlo"/);
});
