import { discountFactor, forward } from '@kolmo/market';
import { blackScholes, monteCarlo, monteCarloAtSpots, price } from '@kolmo/pricing';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { expectGreeks, expectPrice, expectWithin } from './within.js';

vi.setConfig({ testTimeout: 120_000 });

const market = { spot: 100, rate: 0.05, dividendYield: 0.02 };
const curved = { ...market, rate: { times: [0.2, 1], rates: [-0.01, 0.06] } };
const three = { ...market, spot: [100, 50, 200] };
const model = { type: 'black-scholes', volatility: 0.25, correlation: 0.5 };
const heston = { type: 'heston', v0: 0.04, kappa: 1.5, theta: 0.04, volOfVol: 0.5, rho: -0.7 };
const option = (type, right, strike, more) => ({ type, right, strike, expiry: 1, ...more });
const note = { type: 'autocallable', expiry: 1, observations: 4, initial: 100, coupon: 0.02 };
const phoenix = { ...note, couponBarrier: 0.9, memory: true, knockInBarrier: 0.8 };

const priced = (product, more) => monteCarlo({ model, market, product, paths: 20_000, ...more });
/** The mean over the same few paths, whatever the product. */
const onPaths = async (product, more) =>
  (await priced(product, { paths: 500, controlVariates: false, ...more })).price;

describe('a product and its formulas agree on every path', () => {
  test.each(
    [
      [
        option('asian', 'put', 'floating', { fixings: 4, pastFixings: [90, 120] }),
        { fixings: 4, payoff: 'max((210 + total(S)) / 6 - S, 0)' },
      ],
      [
        option('asian', 'call', 99, { pastFixings: { average: 104, count: 4 } }),
        { payoff: 'max((416 + total(S)) / 16 - 99, 0)' },
      ],
      [
        option('lookback', 'call', 'floating', { monitoring: [0.2, 0.7], extreme: 97 }),
        { fixings: [0.2, 0.7], payoff: 'max(S - min(lowest(S), 97), 0)' },
      ],
      [option('lookback', 'call', 90, { monitoring: 12 }), { payoff: 'max(highest(S) - 90, 0)' }],
      [
        option('barrier', 'call', 95, {
          barrier: 110,
          barrierType: 'up-and-out',
          monitoring: [0.3, 0.6],
          rebate: 3,
          rebateAt: 'hit',
        }),
        { fixings: [0.3, 0.6], stop: 'S >= 110', cashFlow: '3 * (S >= 110)', payoff: 'max(S - 95, 0)' },
        curved,
      ],
      [
        option('basket', 'put', 60, { weights: [1, -2, 0.25] }),
        { fixings: 1, payoff: 'max(60 - dot([1, -2, 0.25], S), 0)' },
        three,
      ],
      [
        option('best-of', 'call', 1.1, { initial: [90, 50, 210], notional: 7 }),
        { fixings: 1, payoff: '7 * max(max(S / [90, 50, 210]) - 1.1, 0)' },
        three,
      ],
      [
        {
          ...phoenix,
          initial: three.spot,
          notional: 100,
          autocallBarrier: [null, 1, 0.95, 0.92],
          unpaidCoupons: 0.04,
          monitoring: 4,
          strike: 0.95,
        },
        {
          fixings: 4,
          parameters: { call: [99, 1, 0.95, 0.92], initial: three.spot },
          state: { worst: 1, owed: 4 },
          update: { worst: 'min(S / initial)', owed: '2 + (fixing > 0 && worst >= 0.9 ? 0 : owed)' },
          cashFlow: 'owed * (worst >= 0.9) + 100 * (worst >= call[fixing])',
          stop: 'worst >= call[fixing]',
          payoff: '100 * (lowest(worst) < 0.8 ? min(worst / 0.95, 1) : 1)',
        },
        three,
      ],
    ].map(([product, formulas, where = market]) => [product, formulas, where]),
  )('%j', async (product, formulas, where) => {
    const written = await onPaths({ type: 'path', expiry: 1, ...formulas }, { market: where });
    expect(written).toBeGreaterThan(1);
    expect(await onPaths(product, { market: where })).toBeCloseTo(written, 9);
  });
});

test('cash flows are discounted from their own dates, and summaries run up to each', async () => {
  const fixings = [0.25, 0.5, 0.9];
  const result = await priced(
    { type: 'path', expiry: 1, fixings, cashFlow: 'average(S)' },
    { market: curved },
  );
  const flows = fixings.map((time, i) => {
    const total = fixings.slice(0, i + 1).reduce((sum, earlier) => sum + forward(curved, earlier), 0);
    return (discountFactor(curved, time) * total) / (i + 1);
  });
  expectPrice(result, flows[0] + flows[1] + flows[2]);
});

test('a continuous arithmetic Asian has the value in the table of Linetsky (2004)', async () => {
  const setting = { model: { ...model, volatility: 0.5 }, market: { spot: 2, rate: 0.05 } };
  expectPrice(await priced(option('asian', 'call', 2, { fixings: 'continuous' }), setting), 0.2464156905);
});

test('an Asian with all its fixings taken is a fixed payment', async () => {
  const product = option('asian', 'call', 100, { fixings: [], pastFixings: [100, 121] });
  expectPrice(await priced(product), 10.5 * Math.exp(-0.05));
  expectPrice(
    await price({ model, market, product: { ...product, average: 'geometric' } }),
    10 * Math.exp(-0.05),
  );
});

describe('dates', () => {
  const today = { ...market, date: '2027-03-01' };
  const valueOf = async (product) => (await price({ model, market: today, product })).price;
  const asian = option('asian', 'call', 100, { expiry: '2027-05-15', average: 'geometric' });
  const fixings = { start: '2026-12-15', every: '1M' };

  test('that have passed give way to what the product says of them', async () => {
    const inYears = { expiry: 75 / 365, fixings: [14 / 365, 45 / 365, 75 / 365] };
    const pastFixings = [97, 104];
    expect(await valueOf({ ...asian, fixings, pastFixings })).toBe(
      await valueOf({ ...asian, ...inYears, pastFixings }),
    );
    const lookback = option('lookback', 'call', 100, { expiry: '2027-05-15', extreme: 104 });
    expect(await valueOf({ ...lookback, monitoring: ['2027-02-15', '2027-03-15'] })).toBe(
      await valueOf({ ...lookback, monitoring: [14 / 365] }),
    );
  });

  test.each([
    [{ ...asian, fixings }, /product.fixings .*"2027-01-15".* needs pastFixings/],
    [{ ...asian, fixings, pastFixings: [97] }, /2 dates that have passed, but pastFixings has 1/],
    [
      { ...note, observations: ['2027-02-01', '2027-08-01'] },
      /observations\[0\] must not be before market.date/,
    ],
  ])('that have passed are otherwise refused: %j', async (product, message) => {
    await expect(valueOf(product)).rejects.toThrow(message);
  });
});

test('a continuous lookback under Heston changes little with the steps', async () => {
  const product = option('lookback', 'put', 90);
  const coarse = await priced(product, { model: heston, steps: 16 });
  const fine = await priced(product, { model: heston, steps: 128, seed: 2 });
  expectWithin(coarse.price, Math.hypot(coarse.standardError, fine.standardError), fine.price);
});

test.each([
  { type: 'bachelier', volatility: 20 },
  { type: 'cev', volatility: 5, beta: 0.5 },
  { type: 'cir', kappa: 1, theta: 100, volatility: 4 },
  { type: 'merton', volatility: 0.2, jumpIntensity: 1, jumpMean: -0.1, jumpVol: 0.1 },
])('the lowest price is below a level as often as a barrier there is hit: %j', async (other) => {
  const more = { model: other, steps: 8, controlVariates: false };
  const [above, below] = await Promise.all(
    [80.05, 79.95].map((strike) => priced(option('lookback', 'put', strike), more)),
  );
  const touch = await priced(
    { type: 'barrier', expiry: 1, payoff: '1', barrier: 80, barrierType: 'down-and-in' },
    more,
  );
  expectWithin((above.price - below.price) / 0.1, touch.standardError, touch.price);
});

test.each([{ antithetic: true }, { sobol: true }, { multilevel: true, tolerance: 0.05, paths: undefined }])(
  'continuous watching keeps its price under %j',
  async (sampling) => {
    for (const product of [
      option('lookback', 'call', 110),
      option('asian', 'put', 'floating', { average: 'geometric', fixings: 'continuous' }),
    ]) {
      const more = { market, model: { ...heston, v0: 0.0625, theta: 0.0625, volOfVol: 0 }, scheme: 'euler' };
      expectPrice(
        await priced(product, { ...more, paths: 4096, ...sampling }),
        (await price({ model, market, product })).price,
      );
    }
  },
);

describe('an autocallable', () => {
  const plain = (right, strike, expiry, cash) =>
    blackScholes({ ...market, volatility: 0.25, right, strike, expiry, cash });
  const sumOf = (parts) =>
    Object.fromEntries(
      ['price', 'delta', 'gamma', 'vega', 'theta', 'rho'].map((name) => [
        name,
        parts.reduce((total, [weight, part]) => total + weight * part[name], 0),
      ]),
    );

  test('that is never called is a bond and digitals less a put, Greeks included', async () => {
    const product = { ...phoenix, memory: false, autocallBarrier: [null, null, null, null], coupon: 0.05 };
    const { price: value, ...greeks } = sumOf([
      [1, plain('call', 1e-9, 1, 1)],
      ...[0.25, 0.5, 0.75, 1].map((time) => [0.05, plain('call', 90, time, 1)]),
      [-0.01, plain('put', 80, 1)],
      [-0.2, plain('put', 80, 1, 1)],
    ]);
    const result = await priced(product, { greeks: true });
    expectPrice(result, value);
    expectGreeks(result, greeks);
    expect(result.greeks.delta).toBeGreaterThan(10 * result.greekErrors.delta);
  });

  test('with one call date is a digital on it, paid when the note says', async () => {
    const product = { ...note, observations: [0.5, 0.9], autocallBarrier: [1, null], paymentTimes: [0.6, 1] };
    const called = plain('call', 100, 0.5, 1).price * Math.exp(0.025);
    expectPrice(await priced(product), 1.02 * called * Math.exp(-0.03) + (1 - called) * Math.exp(-0.05));
  });

  test('gains from memory and lower barriers, and loses from closer watching', async () => {
    const level = fc.integer({ min: 50, max: 100 }).map((percent) => percent / 100);
    const property = fc.asyncProperty(
      level,
      level,
      fc.constantFrom(-0.02, 0, 0.1),
      async (couponBarrier, knockInBarrier, rate) => {
        const of = (change) =>
          onPaths({ ...phoenix, couponBarrier, knockInBarrier, ...change }, { market: { ...market, rate } });
        const value = await of({});
        for (const worse of [
          { memory: false },
          { monitoring: 4 },
          { knockedIn: true },
          { knockInBarrier: knockInBarrier + 0.05 },
        ]) {
          expect(await of(worse)).toBeLessThanOrEqual(value + 1e-12);
        }
        expect(value).toBeLessThanOrEqual(1.08 * Math.max(Math.exp(-rate), 1));
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });
});

test.each(
  [
    [option('asset-digital', 'put', 101), 100],
    [option('asian', 'call', 93, { average: 'geometric', fixings: 'continuous' }), 7],
    [option('asian', 'call', 93, { fixings: 'continuous', pastFixings: { average: 98, years: 1 } }), 5],
    [option('asian', 'call', 'floating', { fixings: 1, pastFixings: [90] }), 5],
    [option('barrier', 'call', 93, { barrier: 90, barrierType: 'down-and-in', rebate: 2 }), 2],
    [
      option('barrier', 'call', 93, { barrier: 100, barrierType: 'up-and-out', rebate: 2, rebateAt: 'hit' }),
      2,
    ],
    [option('lookback', 'put', 'floating', { extreme: 111 }), 11],
    [option('lookback', 'call', 93), 7],
    [option('spread', 'call', 3), 7, [100, 90]],
    [option('worst-of', 'put', 93), 3, [100, 90]],
    [{ ...phoenix, unpaidCoupons: 0.04 }, 1.06],
    [phoenix, 0.7, [100, 70]],
  ].map(([product, value, spot = 100]) => [product, value, spot]),
)('at expiry a price is the payoff: %j', async (product, value, spot) => {
  const result = await price({ model, market: { ...market, spot }, product: { ...product, expiry: 0 } });
  expect(result).toMatchObject({ price: expect.closeTo(value, 10), standardError: 0 });
});

test.each([option('lookback', 'put', 'floating', { extreme: 104 }), phoenix])(
  'many spots match one at a time: %j',
  async (product) => {
    const request = { model: heston, product, steps: 8, paths: 500 };
    const { prices } = await monteCarloAtSpots({ ...request, market, spots: [90, 110] });
    expect(prices[1]).toBeCloseTo(
      (await monteCarlo({ ...request, market: { ...market, spot: 110 } })).price,
      8,
    );
  },
);

test.each([
  [
    option('basket', 'call', 100, { weights: [1, 1] }),
    /product.weights must have one entry for each of the 3/,
  ],
  [option('spread', 'call', 0), /2 assets for a spread/],
  [option('lookback', 'call', 100), /several assets/],
  [option('lookback', 'call', 'flaoting'), /number or "floating"/],
  [option('asian', 'call', 100, { fixings: 'continous' }), /must be "continuous"/],
  [option('asian', 'call', 100, { fixings: [] }), /unless there are pastFixings/],
  [option('asian', 'call', 100, { fixings: [0.5, 0.2] }), /fixings\[1\] must be later/],
  [option('asian', 'call', 100, { fixings: 'continuous', pastFixings: [99] }), /average, years/],
  [option('barrier', 'call', 100, { barrier: 90, barrierType: 'down-and-in', rebateAt: 'hit' }), /knock-in/],
  [{ ...note, initial: [100, 50] }, /product.initial must have one entry/],
  [{ ...note, knockInBarrier: 70 }, /such as 0.7/],
  [{ ...note, coupon: 2 }, /such as 0.02/],
  [{ ...note, observations: 1e9 }, /at most/],
  [{ ...note, autocallBarrier: [1, 0.9] }, /each of the 4 observations/],
  [{ ...note, paymentTimes: [0.5, 0.6, 0.8, 1] }, /paymentTimes\[0\].*before the next/],
  [{ type: 'path', expiry: 1, cashFlow: 'S' }, /product.cashFlow gives 3 values/],
  [{ type: 'path', expiry: 1 }, /unless there is a cashFlow/],
])('refuses %j', async (product, message) => {
  await expect(price({ model, market: three, product })).rejects.toThrow(message);
});
