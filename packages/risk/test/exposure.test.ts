import { exposure } from '@kolmo/risk';
import { expect, test } from 'vitest';

const [rate, volatility, expiry] = [0.04, 0.3, 2];
const setting = { market: { rate }, assets: { ACME: { volatility } } };
const inputs = { spot: { value: 100, factor: 'ACME' }, left: { value: expiry, decays: true } };
const strike = 100 * Math.exp(rate * expiry);
const forward = {
  id: 'forward',
  inputs,
  pricer: async ({ spot, left }) => spot - strike * Math.exp(-rate * left),
};

/** 2 N(x) - 1, by its series. */
function centralChance(x) {
  let [term, sum] = [x, x];
  for (let k = 1; k < 40; k++) sum += term *= (x * x) / (2 * k + 1);
  return (2 * sum * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI);
}
/** A forward struck at the money is owed what a call at the money is worth. */
const discountedAt = (time) => 100 * centralChance((volatility * Math.sqrt(time)) / 2);
const integral = (f, end, steps = 4000) =>
  Array.from({ length: steps }, (_, k) => (f(((k + 0.5) * end) / steps) * end) / steps).reduce(
    (a, b) => a + b,
  );

test(
  "a forward's profile, averages and adjustments match their closed forms",
  { timeout: 30_000 },
  async () => {
    const [credit, ownCredit] = [{ spread: 0.03 }, { spread: 0.01, recovery: 0.5 }];
    const result = await exposure({
      ...setting,
      trades: [forward],
      credit,
      ownCredit,
      times: [0.25, '18M', 3],
      paths: 40_000,
    });
    const [{ profile, presentValue, expectedPositiveExposure, effectivePositiveExposure }] =
      result.counterparties;
    expect(presentValue).toBeCloseTo(0, 10);
    expect(profile.map(({ time }) => time)).toEqual([0.25, 1.5, 3]);
    expect(profile.pop()).toMatchObject({ expectedExposure: 0, potentialExposure: 0 });
    for (const { time, expectedExposure, standardError, discountedExposure, potentialInterval } of profile) {
      const growth = Math.exp(rate * time);
      expect(Math.abs(expectedExposure - growth * discountedAt(time))).toBeLessThan(4 * standardError);
      expect(discountedExposure * growth).toBeCloseTo(expectedExposure, 10);
      const quantile =
        100 * growth * Math.expm1(1.644854 * volatility * Math.sqrt(time) - (volatility ** 2 * time) / 2);
      const [low, high] = potentialInterval;
      expect(Math.abs((low + high) / 2 - quantile)).toBeLessThan(high - low);
    }
    for (const [found, spread, recovery] of [
      [result.cva, 0.03, 0.4],
      [result.dva, 0.01, 0.5],
    ]) {
      const exact = integral(
        (t) => spread * Math.exp((spread * t) / (recovery - 1)) * discountedAt(t),
        expiry,
      );
      expect(Math.abs(found.value - exact)).toBeLessThan(4 * found.standardError);
    }
    const meanUntil = (end) => integral((t) => Math.exp(rate * t) * discountedAt(t), end) / end;
    const share = (4 * result.cva.standardError) / result.cva.value;
    expect(Math.abs(expectedPositiveExposure / meanUntil(expiry) - 1)).toBeLessThan(share);
    expect(Math.abs(effectivePositiveExposure / meanUntil(1) - 1)).toBeLessThan(share);
  },
);

test("the CVA's standard error is the scatter between seeds", { timeout: 30_000 }, async () => {
  const trades = [{ id: 'forward', inputs, formula: () => ({ key: 'spot', price: ({ spot }) => spot }) }];
  const exact = 100 * 0.6 * -Math.expm1((-0.02 * expiry) / 0.6);
  let squares = 0;
  for (let seed = 1; seed <= 30; seed++) {
    const { cva } = await exposure({ ...setting, trades, credit: { spread: 0.02 }, paths: 400, seed });
    squares += ((cva.value - exact) / cva.standardError) ** 2;
  }
  // The 0.1% and 99.9% points of chi-square with 30 degrees of freedom.
  expect(squares).toBeGreaterThan(11.6);
  expect(squares).toBeLessThan(59.7);
});

test('trades net within a counterparty and not across two', async () => {
  const trades = [
    { ...forward, counterparty: 'flat' },
    { ...forward, counterparty: 'flat', quantity: -1 },
    { ...forward, counterparty: 'long' },
    { ...forward, counterparty: 'short', quantity: -1 },
  ];
  const credit = { flat: { spread: 0.02 }, long: { spread: 0.02 }, short: { spread: 0.05 } };
  const { cva, counterparties } = await exposure({ ...setting, trades, credit, paths: 500 });
  const [flat, long, short] = counterparties;
  expect(flat.cva.value).toBeCloseTo(0, 9);
  expect(short.profile[5].expectedExposure).toBeCloseTo(long.profile[5].expectedNegativeExposure, 9);
  expect(cva.value).toBeCloseTo(long.cva.value + short.cva.value, 9);
});

test("a counterparty's CVA does not depend on the dates of others, or on what ends today", async () => {
  const owed = (counterparty, maturity, amount = 1) => ({
    id: 'claim',
    counterparty,
    maturity,
    inputs: {},
    formula: () => ({ key: 'claim', terms: { amount }, price: (names) => names.amount }),
  });
  const ends = [0.008, 0.7, 2.1];
  const trades = [
    ...ends.map((end) => owed(`${end}`, end)),
    owed('0.7', 0, 1000),
    ...Array.from({ length: 130 }, (_, k) => owed('busy', 3 + k / 50)),
  ];
  const { counterparties } = await exposure({
    market: { rate: 0 },
    trades,
    credit: { spread: 0.03 },
    paths: 100,
  });
  ends.forEach((end, k) => {
    expect(counterparties[k].cva.value).toBeCloseTo(-0.6 * Math.expm1(-0.05 * end), 12);
    expect(counterparties[k].effectivePositiveExposure).toBeCloseTo(1, 12);
  });
});

test('a trade that fails leaves its counterparty and the totals without figures', async () => {
  const fragile = { id: 'fragile', inputs, counterparty: 'B', pricer: ({ left }) => (left < 1 ? NaN : 1) };
  const result = await exposure({
    ...setting,
    trades: [{ ...forward, counterparty: 'A' }, fragile],
    credit: { spread: 0.02 },
    paths: 200,
  });
  expect(result).toMatchObject({
    complete: false,
    failures: [{ id: 'fragile', trade: 1 }],
    counterparties: [{ name: 'A' }],
  });
  expect(result.failures[0].reason).toMatch(/no value after 1\.0\d+ years.*NaN/);
  expect(result.cva).toBeUndefined();
});

test.each([
  [{ credit: { spread: 120 } }, /120 basis points is 0\.012/],
  [
    { credit: { Acme: { spread: 0.01 } }, trades: [{ ...forward, counterparty: 'Acne' }] },
    /entry for "Acne".*Acme/,
  ],
  [{ assets: { ACMEE: { volatility } } }, /got "ACME".*ACMEE/],
  [{ trades: [{ ...forward, inputs: { spot: inputs.spot } }] }, /maturity.*unless an input decays/],
  [{ rateModel: { type: 'vasicek', r0: 0.03, kappa: 1, theta: 0.03, sigma: 0.01 } }, /hull-white or g2/],
  [{ paths: 1e9 }, /paths/],
])('%j is refused', async (change, message) => {
  await expect(exposure({ ...setting, trades: [forward], ...change })).rejects.toThrow(message);
});
