import { discountFactor, shiftRate } from '@kolmo/market';
import { levenbergMarquardt } from '@kolmo/math';
import { price, RateBook, rateDetails, rateVolatility } from '@kolmo/pricing';
import fc from 'fast-check';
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

const valueOf = async (model, product, on = market) => (await price({ model, market: on, product })).price;
const expectClose = (found, expected, tolerance) =>
  expect(Math.abs(found - expected), `${found} against ${expected}`).toBeLessThanOrEqual(tolerance);
const slow = { timeout: 60_000 };

describe('known values', slow, () => {
  test('Hull-White and G2++ swaptions', async () => {
    for (const { model, product, value } of referenceCases)
      expectClose(await valueOf(model, product), value, 1e-13);
  });

  // The textbook formula in 80 digits.
  test.each([
    [1e-7, 0.6167242683325149],
    [1e-8, 0.6167242197654975],
    [0, Math.exp(-0.5 + 0.1 / 6)],
    [0.001, 0.6172623905928555],
    [0.0499, 0.6403096991445191],
    [0.0501, 0.6403919184263467],
    [-0.03, 0.5991544309934144],
    [-0.2, 0.43223986910486895],
    [2, 0.7335317659467075],
  ])('a Vasicek bond at a reversion of %d', async (kappa, expected) => {
    const model = { type: 'vasicek', r0: 0.05, kappa, theta: 0.03, sigma: 0.01 };
    expectClose(
      (await price({ model, product: { type: 'zero-bond', maturity: 10 } })).price,
      expected,
      4e-16,
    );
  });

  // The formula of Cox, Ingersoll and Ross with SciPy's noncentral chi-square.
  test.each([
    [0.03, 0.3, 0.05, 0.1, 2, 7, 0.82, 0.00851876175776084],
    [0.01, 0.1, 0.02, 0.5, 5, 10, 0.97, 0.01272700858389264],
    [0.0001, 0.05, 0.001, 0.3, 10, 11, 0.9999, 7.476422001018168e-5],
    [0.05, 5, 0.04, 0.05, 10, 20, 0.67, 0.0002596185118071692],
  ])(
    'a CIR bond option with r0 %d, kappa %d, theta %d, sigma %d',
    async (r0, kappa, theta, sigma, ...terms) => {
      const [expiry, maturity, strike, expected] = terms;
      const product = { type: 'bond-option', right: 'call', expiry, maturity, strike };
      expectClose(await valueOf({ ...cir, r0, kappa, theta, sigma }, product), expected, 1e-12);
    },
  );

  test('a short CIR option is that of a Gaussian rate with the same local volatility', async () => {
    const product = swaption(1e-4, 5);
    const model = { ...cir, sigma: 0.002 };
    const gaussian = await valueOf({ ...vasicek, sigma: model.sigma * Math.sqrt(model.r0) }, product);
    expectClose((await valueOf(model, product)) / gaussian, 1, 1e-4);
  });

  test("Vasicek is Hull-White on Vasicek's curve", async () => {
    const times = [1, 2, 3, 4, 5, 6, 7];
    const bonds = new RateBook({
      model: vasicek,
      products: times.map((maturity) => ({ type: 'zero-bond', maturity })),
    });
    const own = { rate: { times, discountFactors: [...(await bonds.prices(vasicek)).prices] } };
    const fitted = { type: 'hull-white', a: vasicek.kappa, sigma: vasicek.sigma };
    expectClose(await valueOf(vasicek, swaption(2, 5)), await valueOf(fitted, swaption(2, 5), own), 1e-14);
  });
});

/** A payer swaption under G2++ from the textbook: given x, the value in y has one root. */
function bruteForce({ a, sigma, b, eta, rho }, { expiry, tenor, strike }, on) {
  const B = (k, t) => (k === 0 ? t : -Math.expm1(-k * t) / k);
  const [xx, yy, xy] = [
    sigma ** 2 * B(2 * a, expiry),
    eta ** 2 * B(2 * b, expiry),
    rho * sigma * eta * B(a + b, expiry),
  ];
  const flows = Array.from({ length: tenor }, (_, k) => {
    const onU = B(a, k + 1) * Math.sqrt(xx) + (B(b, k + 1) * xy) / Math.sqrt(xx);
    const onV = B(b, k + 1) * Math.sqrt(yy - xy ** 2 / xx);
    return { value: (strike + (k === tenor - 1)) * discountFactor(on, expiry + k + 1), onU, onV };
  });
  const cash = discountFactor(on, expiry);
  const density = (z) => Math.exp(-0.5 * z * z) / Math.sqrt(2 * Math.PI);
  let total = 0;
  for (let u = -9; u < 9; u += 0.02) {
    const given = flows.map(({ value, onU, onV }) => value * Math.exp(-onU * u - (onU ** 2 + onV ** 2) / 2));
    const payoff = (v) => given.reduce((rest, value, k) => rest - value * Math.exp(-flows[k].onV * v), cash);
    let [low, high] = [-9, 9];
    while (high - low > 1e-9) {
      const middle = (low + high) / 2;
      [low, high] = payoff(middle) > 0 ? [low, middle] : [middle, high];
    }
    // Simpson's rule from the root.
    const h = (9 - low) / 300;
    for (let k = 1; k < 300; k++)
      total += 0.02 * density(u) * (h / 3) * (k % 2 ? 4 : 2) * density(low + k * h) * payoff(low + k * h);
  }
  return total;
}

describe('hard cases', slow, () => {
  test.each([
    ['negative forwards and strike', g2, swaption(2, 5, -0.006), negativeMarket],
    ['a strike far below zero', { ...g2, sigma: 0.03, eta: 0.02 }, swaption(5, 10, -0.03), negativeMarket],
    ['a correlation of -1', { ...g2, rho: -1 }, swaption(5, 10, 0.04), market],
    ['a correlation of 1', { ...g2, rho: 1 }, swaption(10, 5, 0.05), market],
    ['opposite reversions', { ...g2, a: 0.05, b: -0.05 }, swaption(5, 10, 0.04), market],
    [
      'a payoff that turns back',
      { type: 'g2', a: 0.3, sigma: 0.159342, b: 0.02, eta: 0.04, rho: -1 },
      swaption(0.1, 20, 0.0408),
      { rate: 0.04 },
    ],
    [
      'a payoff that all but has a kink',
      { type: 'g2', a: 0.05, sigma: 0.058939, b: 0, eta: 0.04, rho: -1 },
      swaption(0.1, 20, 0.0408),
      { rate: 0.04 },
    ],
    ['no reversion', { ...g2, b: 0 }, swaption(5, 10, 0.04), market],
    [
      'factors that cancel',
      { type: 'g2', a: 0.3, sigma: 0.0473, b: 0.02, eta: 0.02, rho: -1 },
      swaption(0.1, 10, 0.0397),
      market,
    ],
  ])('G2++ with %s', async (_, model, product, on) => {
    const expected = bruteForce(model, product, on);
    expectClose(await valueOf(model, product, on), expected, 1e-6 * expected + 1e-10);
  });

  test.each([-1, -0.3, 1])('G2++ with a = b and rho %d is Hull-White', async (rho) => {
    for (const [a, eta] of [
      [0.1, 0.004],
      [0, 0.004],
      [-0.02, 0.012],
      [0.1, 0.012],
    ]) {
      const sigma = Math.sqrt(Math.max(0.012 ** 2 + eta ** 2 + 2 * rho * 0.012 * eta, 0));
      const expected = await valueOf({ type: 'hull-white', a, sigma }, swaption(5, 8, 0.04));
      expectClose(
        await valueOf({ type: 'g2', a, sigma: 0.012, b: a, eta, rho }, swaption(5, 8, 0.04)),
        expected,
        1e-12,
      );
    }
  });

  test.each([hullWhite, g2])('$type is smooth through zero reversion', async (model) => {
    const at = (a) =>
      price({ model: { ...model, a }, market, product: swaption(5, 8), greeks: ['parameters'] });
    const { price: centre, greeks } = await at(0);
    for (const a of [1e-12, -1e-8, 1e-8]) {
      const near = await at(a);
      expectClose(near.price, centre + a * greeks.parameters.a, 1e-14);
      expectClose(near.greeks.parameters.a, greeks.parameters.a, 1e-7);
    }
  });

  const quotes = [
    { type: 'black', volatility: 0.2 },
    { type: 'bachelier', volatility: 0.01 },
  ];
  test.each([hullWhite, g2, vasicek, cir, ...quotes])(
    '$type gives the payoff at expiry, or with no volatility',
    async (model) => {
      const still = Object.fromEntries(
        Object.entries(model).map(([name, x]) => [
          name,
          /sigma|eta$|vol/.test(name) && name !== 'theta' ? 0 : x,
        ]),
      );
      for (const [used, expiry] of [
        [model, 0],
        [still, 3],
      ]) {
        for (const offset of [-0.01, 0, 0.01]) {
          const { parRate, annuity } = rateDetails({ model: used, market, product: swaption(expiry, 7) });
          const found = await valueOf(used, swaption(expiry, 7, parRate + offset));
          expectClose(found, annuity * Math.max(-offset, 0), 1e-14);
        }
      }
      expect(await valueOf(model, { type: 'zero-bond', maturity: 0, notional: 5 })).toBe(5);
    },
  );

  test('a model too volatile to price is refused', async () => {
    await expect(valueOf({ ...hullWhite, a: -0.5 }, swaption(20, 20))).rejects.toThrow(/deviation below 15/);
  });
});

const between = (min, max) => fc.integer({ min: 0, max: 1000 }).map((k) => min + ((max - min) * k) / 1000);
const models = fc.oneof(
  fc.record({ type: fc.constant('hull-white'), a: between(-0.05, 2), sigma: between(0, 0.03) }),
  fc.record({
    type: fc.constant('g2'),
    a: between(-0.05, 2),
    sigma: between(0, 0.03),
    b: between(-0.05, 0.3),
    eta: between(0, 0.03),
    rho: between(-1, 1),
  }),
  fc.record({
    type: fc.constant('vasicek'),
    r0: between(-0.02, 0.1),
    kappa: between(-0.02, 2),
    theta: between(-0.02, 0.1),
    sigma: between(0, 0.02),
  }),
  fc.record({
    type: fc.constant('cir-short-rate'),
    r0: between(0, 0.1),
    kappa: between(0, 2),
    theta: between(0, 0.1),
    sigma: between(0, 0.5),
  }),
  fc.record({ type: fc.constant('bachelier'), volatility: between(0, 0.03) }),
);
const trades = fc.record({
  model: models,
  on: fc.constantFrom(market, negativeMarket, { rate: 0 }),
  start: between(0, 10),
  tenor: between(4.1, 8),
  strike: between(-0.03, 0.12),
});

describe('properties', slow, () => {
  test('parity, order and bounds hold, and a batch agrees with single prices', async () => {
    const holds = async ({ model, on, start, tenor, strike }) => {
      const leg = { start, tenor, strike, every: '1Y' };
      const products = [
        swaption(start, tenor, strike),
        swaption(start, tenor, strike, 'receiver'),
        { type: 'swap', side: 'payer', ...leg },
        { type: 'cap', ...leg },
        { type: 'floor', ...leg },
        swaption(start, tenor, strike + 0.005),
        swaption(start, tenor, strike + 0.01),
      ];
      const { prices, rejected } = await new RateBook({ model, market: on, products }).prices(model);
      expect(rejected).toEqual([]);
      const [payer, receiver, swap, cap, floor, higher, highest] = prices;
      const slack = 1e-10;
      expectClose(payer - receiver, swap, slack);
      expectClose(cap - floor, swap, slack);
      expect(payer).toBeGreaterThanOrEqual(Math.max(swap - slack, 0));
      expect(receiver).toBeGreaterThanOrEqual(0);
      expect(higher).toBeLessThanOrEqual(payer + slack);
      expect(2 * higher).toBeLessThanOrEqual(payer + highest + slack);
      // One quoted volatility for a swap and its periods is not one model.
      if (model.type !== 'bachelier') expect(payer).toBeLessThanOrEqual(cap + slack);
      expectClose(await valueOf(model, products[0], on), payer, 1e-12);
    };
    await fc.assert(fc.asyncProperty(trades, holds), { seed: 1, numRuns: 150 });
  });

  test('a quote converts to a price and back', async () => {
    const quoting = fc.constantFrom(
      [{ type: 'black' }, 1, market],
      [{ type: 'black', shift: 0.03 }, 0.5, negativeMarket],
      [{ type: 'bachelier' }, 0.02, negativeMarket],
    );
    const holds = async ([convention, scale, on], share, offset, start, type) => {
      const leg = { start, tenor: 6, notional: 1e6 };
      const terms =
        type === 'swaption' ? { type, side: 'receiver', expiry: start, ...leg } : { type, ...leg };
      const { parRate } = rateDetails({ market: on, product: { ...terms, strike: 0 } });
      const product = { ...terms, strike: parRate + offset };
      const value = await valueOf({ ...convention, volatility: scale * share }, product, on);
      expectClose(
        rateVolatility({ market: on, product, price: value, quoting: convention }),
        scale * share,
        1e-9,
      );
    };
    const types = fc.constantFrom('swaption', 'cap', 'floor');
    const property = fc.asyncProperty(
      quoting,
      between(0.2, 1),
      between(-0.005, 0.01),
      between(1, 10),
      types,
      holds,
    );
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe('sensitivities', slow, () => {
  const product = { ...swaption(3, 7.5, 0.045), start: 3.25, notional: 100 };
  const quotes = [
    { type: 'black', volatility: 0.2, shift: 0.01 },
    { type: 'bachelier', volatility: 0.01 },
  ];

  test.each([hullWhite, g2, vasicek, cir, ...quotes])('$type against differences', async (model) => {
    const { price: centre, greeks } = await price({ model, market, product, greeks: true });
    for (const [name, slope] of Object.entries(greeks.parameters)) {
      const at = (h) => valueOf({ ...model, [name]: model[name] + h }, product);
      expectClose(slope, ((await at(1e-6)) - (await at(-1e-6))) / 2e-6, 1e-6 * (1 + Math.abs(slope)));
    }
    expect(greeks.vega).toBe(greeks.parameters.sigma ?? greeks.parameters.volatility);
    if (model === cir) return;
    const shifted = (h) =>
      model === vasicek
        ? valueOf({ ...model, r0: model.r0 + h, theta: model.theta + h }, product)
        : valueOf(model, product, { rate: shiftRate(market.rate, h) });
    const [up, down] = [await shifted(1e-5), await shifted(-1e-5)];
    expectClose(greeks.rho / ((up - down) / 2e-5), 1, 1e-6);
    expectClose(greeks.gamma / ((up - 2 * centre + down) / 1e-10), 1, 1e-5);
  });

  test('a shift under CIR discounts the option and raises its strike', async () => {
    const call = { type: 'bond-option', right: 'call', expiry: 2, maturity: 7, strike: 0.8 };
    const { price: centre, greeks } = await price({ model: cir, product: call, greeks: ['rho', 'gamma'] });
    const shifted = async (h) =>
      Math.exp(-7 * h) * (await valueOf(cir, { ...call, strike: 0.8 * Math.exp(5 * h) }));
    const [up, down] = [await shifted(1e-5), await shifted(-1e-5)];
    expectClose(greeks.rho / ((up - down) / 2e-5), 1, 1e-6);
    expectClose(greeks.gamma / ((up - 2 * centre + down) / 1e-10), 1, 1e-4);
  });

  test.each(quotes)('$type has its gamma exactly at the money', async (model) => {
    const at = async (strike) =>
      (await price({ model, market, product: swaption(3, 7, strike), greeks: true })).greeks;
    const { parRate } = rateDetails({ market, product: swaption(3, 7) });
    const [exact, near] = [await at(parRate), await at(parRate + 1e-10)];
    expectClose(exact.rho, near.rho, 1e-6);
    expectClose(exact.gamma, near.gamma, 1e-5);
  });
});

describe('a book', slow, () => {
  test('refines only the rows that need it, derivatives included', async () => {
    const model = { type: 'g2', a: 0.05, sigma: 0.058939, b: 0, eta: 0.04, rho: -1 };
    const book = new RateBook({
      market: { rate: 0.04 },
      products: [swaption(5, 20), swaption(0.1, 20, 0.0408), swaption(1, 17)],
    });
    const [chosen, fixed] = [
      await book.prices(model, { greeks: ['vega'] }),
      await book.prices(model, { greeks: ['vega'], nodes: 4096 }),
    ];
    for (const row of [0, 1, 2]) {
      expect(chosen.errors[row]).toBeLessThan(1e-11);
      expectClose(chosen.prices[row], fixed.prices[row], 1e-11);
      expectClose(chosen.greeks.vega[row], fixed.greeks.vega[row], 1e-7);
    }
  });

  test.each([
    ['positive', market],
    ['negative', negativeMarket],
  ])('gives the Jacobian that fits G2++ to normal volatilities, at %s forwards', async (_, on) => {
    const products = [1, 3, 10].flatMap((expiry) =>
      [1, 2, 5, 8].map((tenor) => swaption(expiry, tenor, 'at-the-money')),
    );
    const book = new RateBook({ market: on, products });
    const { volatilities } = book.volatilities((await book.prices(g2)).prices, { type: 'bachelier' });
    const { prices: quotes } = await book.prices({ type: 'bachelier', volatility: volatilities });
    const names = ['a', 'sigma', 'b', 'eta', 'rho'];
    const fit = await levenbergMarquardt({
      residualCount: quotes.length,
      start: [0.3, 0.01, 0.1, 0.008, -0.5],
      lower: [0, 0, 0, 0, -1],
      upper: [5, 1, 5, 1, 1],
      async evaluate(x, residuals, jacobian) {
        const model = { type: 'g2', ...Object.fromEntries(names.map((name, j) => [name, x[j]])) };
        const { prices, greeks } = await book.prices(model, { greeks: ['parameters'], nodes: 3 });
        residuals.set(prices.map((value, i) => value / quotes[i] - 1));
        jacobian.set(
          names.flatMap((name) => Array.from(greeks.parameters[name], (slope, i) => slope / quotes[i])),
        );
      },
    });
    names.forEach((name, j) => expectClose(fit.x[j], g2[name], 1e-7));
  });

  test('lists bad products, and prices the others', async () => {
    const products = [
      swaption(1, 5),
      { ...swaption(1, 5), strik: 0 },
      null,
      swaption(1, 5, -0.05),
      { type: 'zero-bond', maturity: 2 },
    ];
    const book = new RateBook({ market, products });
    const { prices, rejected } = await book.prices({
      type: 'black',
      volatility: Float64Array.of(0.2, 0, 0, 0.2, 0),
    });
    expect(rejected.map(({ row }) => row)).toEqual([1, 2, 3]);
    expect(rejected[0].reason).toMatch(/Did you mean "strike"/);
    expect(rejected[2].reason).toMatch(/Give a shift above 0.05000/);
    expect([...prices].map(Number.isNaN)).toEqual([false, true, true, true, false]);
    const quoted = book.volatilities(prices, { type: 'black' });
    expectClose(quoted.volatilities[0], 0.2, 1e-13);
    expect(quoted.rejected.at(-1).reason).toMatch(/Only swaptions, caps and floors/);
    await expect(book.prices(vasicek)).rejects.toThrow(/makes its own curve/);
    expect((await new RateBook({ market, products: [] }).prices(g2)).prices).toHaveLength(0);
  });

  test('gives the same prices when it splits into kernels of several sizes', async () => {
    const products = Array.from({ length: 120 }, (_, k) => swaption(1 + (k % 7), k % 40 === 3 ? 20 : 1));
    const { prices } = await new RateBook({ market, products }).prices(hullWhite);
    for (const k of [0, 3, 43, 119]) expectClose(prices[k], await valueOf(hullWhite, products[k]), 1e-15);
  });

  test('names the bound that a price breaks', () => {
    const product = swaption(2, 5, 0.02);
    const { parRate, annuity } = rateDetails({ market, product });
    const invert = (value) => () =>
      rateVolatility({ market, product, price: value, quoting: { type: 'black' } });
    expect(invert(annuity * (parRate - 0.02))()).toBe(0);
    expect(invert(0.01)).toThrow(`must be at least ${(annuity * (parRate - 0.02)).toFixed(8)}`.slice(0, -1));
    expect(invert(1)).toThrow(`must be below ${(annuity * parRate).toFixed(8)}`.slice(0, -1));
  });
});
