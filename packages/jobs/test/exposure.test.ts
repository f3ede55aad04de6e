import { exposureJob } from '@kolmo/jobs/exposure';
import { price } from '@kolmo/pricing';
import { describe, expect, test } from 'vitest';

const cell = (value) =>
  `"${(typeof value === 'object' ? JSON.stringify(value) : String(value ?? '')).replaceAll('"', '""')}"`;

/** Each product has a counterparty of its own, unless it names one. */
async function exposuresOf(products, job) {
  const rows = products.map((product, k) => ({ counterparty: `party ${k}`, ...product }));
  const names = [...new Set(rows.flatMap(Object.keys))];
  const table = [names, ...rows.map((row) => names.map((name) => cell(row[name])))].join('\n');
  return exposureJob({ trades: 'trades.csv', ...job }, { read: () => table });
}

function expectDiscounted(
  { discountedExposure, expectedExposure, standardError, standInError },
  exact,
  noise = 0,
) {
  const error = Math.hypot((standardError * discountedExposure) / expectedExposure, noise);
  expect(Math.abs(discountedExposure - exact)).toBeLessThan(4 * error + standInError);
}

const curve = { times: [0.5, 2, 6], rates: [0.02, 0.03, 0.04] };

describe.each([
  { type: 'hull-white', a: 0.05, sigma: 0.012 },
  { type: 'g2', a: 0.5, sigma: 0.012, b: 0.05, eta: 0.01, rho: -0.6 },
  { type: 'cir-short-rate', r0: 0.03, kappa: 0.4, theta: 0.04, sigma: 0.1 },
])('under $type', (model) => {
  test('swaps, swaptions and caps are owed what their closed forms say', { timeout: 60_000 }, async () => {
    const market = model.r0 ? undefined : { rate: curve };
    const swap = { type: 'swap', side: 'payer', strike: 0.035, tenor: 4 };
    const swaption = { type: 'swaption', side: 'receiver', strike: 0.04, expiry: 1, tenor: 3 };
    const cap = { type: 'cap', strike: 0.03, tenor: 2 };
    const { counterparties, failures } = await exposuresOf(
      [swap, { ...swap, quantity: -1 }, swaption, { ...swaption, quantity: -1 }, cap],
      { market, model, times: [0.6, 1, 1.6, 2], paths: 8000 },
    );
    expect(failures).toEqual([]);
    const [payer, receiver, bought, sold, capped] = counterparties.map(({ profile }) => profile);
    const priceOf = async (product) => (await price({ market, model, product })).price;
    for (const [k, product] of [
      [0, swap],
      [2, swaption],
      [4, cap],
    ])
      expect(counterparties[k].presentValue).toBeCloseTo(await priceOf(product), 10);

    expectDiscounted(payer[3], await priceOf({ ...swap, type: 'swaption', expiry: 2, tenor: 2 }));
    expectDiscounted(bought[0], await priceOf(swaption));
    expectDiscounted(capped[2], await priceOf({ ...cap, start: 1.5, tenor: 0.5 }));
    // Between two payments, what is owed less what one owes is a martingale.
    const net = (long, short) => ({
      ...long,
      discountedExposure: long.discountedExposure - short.discountedExposure,
    });
    const within = (long, short, exact) =>
      expect(Math.abs(net(long, short).discountedExposure - exact)).toBeLessThan(
        4 * (long.standardError + short.standardError),
      );
    within(payer[2], receiver[2], await priceOf({ ...swap, start: 1, tenor: 3 }));
    within(bought[2], sold[2], await priceOf(swaption));
  });
});

const market = { spot: 100, rate: 0.05, dividendYield: 0.02 };
const model = { type: 'black-scholes', volatility: 0.3 };
const call = { right: 'call', strike: 100, expiry: 1 };

test.each([
  [{ type: 'european', ...call }, { rate: curve }],
  [{ type: 'barrier', ...call, barrier: 88, barrierType: 'down-and-out' }],
  [{ type: 'barrier', ...call, barrier: 125, barrierType: 'up-and-in', rebate: 2 }],
  [{ type: 'barrier', ...call, barrier: 92, barrierType: 'down-and-out', monitoring: [0.25, 0.5] }],
  [{ type: 'lookback', ...call, strike: 110 }],
  [{ type: 'lookback', ...call, strike: 'floating', extreme: 90 }],
  [{ type: 'lookback', ...call, right: 'put', strike: 'floating', monitoring: [0.25, 0.5] }],
  [{ type: 'asian', ...call, fixings: 4, pastFixings: [90, 95] }],
  [{ type: 'asian', ...call, strike: 'floating', fixings: 4 }],
  [{ type: 'asian', ...call, right: 'put', average: 'geometric', fixings: 'continuous' }],
])('the discounted value of %j is a martingale', { timeout: 60_000 }, async (product, changes = {}) => {
  const job = {
    market: { ...market, ...changes },
    model,
    method: product.monitoring && { type: 'monte-carlo', paths: 20_000 },
  };
  const { counterparties, failures } = await exposuresOf([product], { ...job, times: [0.4, 0.9] });
  expect(failures).toEqual([]);
  const today = await price({ ...job, product });
  expect(counterparties[0].presentValue).toBeCloseTo(today.price, 9);
  for (const point of counterparties[0].profile) expectDiscounted(point, today.price, today.standardError);
});

/** Today's value of what a put that is still held at `time` is then worth, on a binomial tree. */
function heldValue(time, canExercise, steps = 1000) {
  const up = Math.exp(0.3 / Math.sqrt(steps));
  const chance = (Math.exp(0.03 / steps) - 1 / up) / (up - 1 / up);
  const gain = (step, k) => Math.max(100 - 100 * up ** (2 * k - step), 0);
  const back = (next) =>
    next.slice(1).map((high, k) => Math.exp(-0.05 / steps) * (chance * high + (1 - chance) * next[k]));
  let values = Array.from({ length: steps + 1 }, (_, k) => gain(steps, k));
  let held = values;
  for (let step = steps - 1; step >= 0; step--) {
    const kept = back(values);
    const isExercised = (k) => canExercise(step) && gain(step, k) > kept[k];
    values = kept.map((value, k) => (isExercised(k) ? gain(step, k) : value));
    held = (step >= time * steps ? values : back(held)).map((value, k) => (isExercised(k) ? 0 : value));
  }
  return held[0];
}

test('options that have been exercised leave no exposure', { timeout: 60_000 }, async () => {
  const put = { ...call, right: 'put' };
  const products = [
    { type: 'american', ...put },
    { type: 'bermudan', ...put, exerciseTimes: 4 },
  ];
  const { counterparties } = await exposuresOf(products, { market, model, times: [0.4, 0.8] });
  [() => true, (step) => step % 250 === 0 && step > 0].forEach((canExercise, k) => {
    for (const point of counterparties[k].profile)
      expectDiscounted(point, heldValue(point.time, canExercise));
  });
});

test('two assets move with their correlation', async () => {
  const underlyings = { A: { spot: 100, volatility: 0.3 }, B: { spot: 100, volatility: 0.2 } };
  const forward = { type: 'european', right: 'call', strike: 1e-6, expiry: 1, counterparty: 'Fund' };
  const products = [
    { ...forward, underlying: 'A', quantity: 1 },
    { ...forward, underlying: 'B', quantity: -1, counterparty: 'FUND ' },
  ];
  const job = { market: { rate: 0.05 }, underlyings, times: [0.5] };
  await expect(exposuresOf(products, job)).rejects.toThrow(/correlation must say how "A" and "B" move/);
  const { counterparties } = await exposuresOf(products, { ...job, correlation: 0.7 });
  const exchange = await price({
    market: { spot: [100, 100], rate: 0.05 },
    model: { type: 'black-scholes', volatility: [0.3, 0.2], correlation: 0.7 },
    product: { type: 'spread', right: 'call', expiry: 0.5 },
  });
  expect(counterparties).toHaveLength(1);
  expectDiscounted(counterparties[0].profile[0], exchange.price);
});

test('trades net within their netting set, which has the credit of its counterparty', async () => {
  const held = (counterparty, set, quantity) => ({
    type: 'european',
    ...call,
    counterparty,
    'netting set': set,
    quantity,
  });
  const products = [held('Fund', '1-12', 1), held('fund', '11-2', -1), held('Bank', '1-12', 1)];
  const credit = { Fund: { spread: 0.01 }, Bank: { spread: 0 } };
  const { counterparties, notes } = await exposuresOf(products, { market, model, credit, paths: 100 });
  expect(counterparties.map(({ name, cva }) => [name, cva.value > 0])).toEqual([
    ['Fund / 1-12', true],
    ['Fund / 11-2', false],
    ['Bank / 1-12', false],
  ]);
  expect(notes).toContain('Read "fund" as "Fund".');
});

test('rows that cannot be followed are listed, and there is no total', async () => {
  const products = [
    { type: 'european', ...call },
    { type: 'european', ...call, strike: 'high' },
    { type: 'swap', side: 'payer', strike: 0.03, tenor: 5 },
    { type: 'path', expiry: 1, payoff: 'S' },
  ];
  const result = await exposuresOf(products, { market, model, credit: { spread: 0.01 }, paths: 200 });
  expect(result).toMatchObject({ complete: false, counterparties: [{ name: 'party 0' }] });
  expect(result.cva).toBeUndefined();
  expect(result.failures.map(({ line }) => line)).toEqual([3, 4, 5]);
  expect(result.failures[1].reason).toMatch(/short-rate model/);
  expect(result.failures[2].reason).toMatch(/cannot follow this path/);
});
