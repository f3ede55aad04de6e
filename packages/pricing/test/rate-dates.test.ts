import { price } from '@kolmo/pricing';
import { describe, expect, test } from 'vitest';
import { hullWhite, vasicek } from './rate-markets.js';

const market = {
  date: '2027-01-04',
  calendar: {
    holidays: ['2027-03-26', '2027-03-29', '2027-07-06', '2029-01-08', '2031-01-08', '2032-01-08'],
  },
  rate: {
    times: ['2027-07-06', '2029-01-04', '2032-01-05', '2037-01-05', '2047-01-04'],
    discountFactors: [0.988, 0.947, 0.852, 0.701, 0.478],
    interpolation: 'log-linear',
  },
};
const terms = { side: 'payer', tenor: '7Y', strike: 0.036, dayCount: '30/360', notional: 1e6 };
const swaption = { type: 'swaption', expiry: '2Y', settlementDays: 2, ...terms };
const cap = {
  type: 'cap',
  start: '2026-11-16',
  maturity: '2031-11-16',
  every: '6M',
  strike: 0.03,
  fixingDays: 2,
};
const seasonedCap = { ...cap, knownRates: 0.034, notional: 1e6 };
const bond = { type: 'bond', maturity: '2035-02-15', every: '6M', coupon: 0.04, notional: 100 };

describe('dated trades against QuantLib 1.29', { timeout: 60_000 }, () => {
  test.each([
    // QuantLib's search for the boundary stops at 1e-8.
    [hullWhite, swaption, 33081.79255369548, 1e-2],
    [{ type: 'black', volatility: 0.2, shift: 0.01 }, swaption, 36307.81745264252, 1e-7],
    [{ type: 'bachelier', volatility: 0.0085 }, swaption, 33542.82330581613, 1e-7],
    [{ type: 'black', volatility: 0.25 }, seasonedCap, 26795.38195571292, 1e-7],
    // Its analytic engine lets each caplet expire at the start of its period.
    [hullWhite, { ...seasonedCap, fixingDays: 0 }, 30105.523209749346, 1e-7],
  ])('%j', async (model, product, expected, tolerance) => {
    expect((await price({ model, market, product })).price - expected).toBeCloseTo(
      0,
      -Math.log10(2 * tolerance),
    );
  });

  test('a swap that starts after a holiday', async () => {
    const found = await price({ market, product: { type: 'swap', start: '2029-01-09', ...terms } });
    expect(found.price).toBeCloseTo(11258.630242619052, 7);
    expect(found.parRate).toBeCloseTo(0.03796125571560546, 14);
    expect(found.annuity).toBeCloseTo(5.740521316539981, 12);
  });

  test.each([
    ['2026-10-20', 104.6109740247733, 0.8260869565217321],
    ['2020-08-15', 105.32638036380752, 1.5434782608695574],
    [undefined, 105.32638036380752, 1.5434782608695574],
  ])('a bond issued on %s', async (start, dirty, accrued) => {
    const found = await price({ market, product: { ...bond, start } });
    expect(found.price).toBeCloseTo(dirty, 11);
    expect(found.accruedInterest).toBeCloseTo(accrued, 11);
  });
});

describe('schedules', { timeout: 60_000 }, () => {
  test('a list of dates gives what its rules do', async () => {
    const swap = { type: 'swap', side: 'receiver', strike: 0.03, dayCount: 'ACT/360' };
    const listed = { ...swap, dates: ['2029-01-09', '2030-01-09', '2031-01-09'] };
    const ruled = { ...swap, start: '2029-01-09', tenor: '2Y' };
    expect((await price({ market, product: listed })).price).toBe(
      (await price({ market, product: ruled })).price,
    );
  });

  test('tenors without a date are their nominal years', async () => {
    const at = (times) => price({ model: vasicek, product: { type: 'floor', strike: 0.04, ...times } });
    expect((await at({ start: '6M', maturity: '3Y' })).price).toBe(
      (await at({ start: 0.5, tenor: 2.5, every: 0.25 })).price,
    );
  });

  test('a bond pays no coupon today, unless it matures', async () => {
    const at = (maturity) =>
      price({ market: { date: market.date, rate: 0 }, product: { ...bond, maturity } });
    expect(await at('2028-01-04')).toMatchObject({ price: 104, accruedInterest: 0 });
    expect((await at('2027-01-04')).price).toBeCloseTo(102, 12);
  });

  test('an option on a coupon bond at par is a swaption', async () => {
    const leg = { expiry: 2, maturity: 7 };
    const put = { type: 'bond-option', right: 'put', strike: 1, coupon: 0.04, ...leg };
    const payer = { type: 'swaption', side: 'payer', strike: 0.04, ...leg };
    const [a, b] = await Promise.all(
      [put, payer].map((product) => price({ model: hullWhite, market, product })),
    );
    expect(a.price).toBeCloseTo(b.price, 15);
  });

  test.each([
    [cap, /knownRates must give the rate fixed on 2026-11-12/],
    [{ ...swaption, expiry: '2026-06-01' }, /expiry must not be before market.date/],
    [{ type: 'swap', start: '2026-06-01', ...terms }, /start must not be before market.date/],
    [{ ...swaption, settlementDays: undefined, start: '1Y' }, /expiry must not be after the swap's start/],
    [{ ...swaption, expiry: 2 }, /settlementDays needs market.date, and dates or tenors/],
    [{ ...swaption, tenor: 7.1 }, /dayCount needs market.date, and dates or tenors/],
    [{ ...swaption, maturity: '9Y' }, /tenor must be left out when maturity is given/],
    [{ ...swaption, strike: 3.6 }, /percentage, write 0.036/],
    [{ ...bond, every: '1D', maturity: '50Y' }, /at most 5000 periods/],
    [{ ...bond, maturity: '2026-02-15' }, /maturity must not be before/],
    [{ type: 'european', right: 'call', strike: 100, expiry: 1 }, /has a short rate r and no asset/],
  ])('%j is refused', async (product, message) => {
    await expect(price({ model: hullWhite, market, product })).rejects.toThrow(message);
  });

  test('the model must suit', async () => {
    await expect(price({ market, product: swaption })).rejects.toThrow(/model is missing/);
    const model = { type: 'black-scholes', volatility: 0.2 };
    await expect(price({ model, market, product: swaption })).rejects.toThrow(
      /^model.type must be one of "vasicek"/,
    );
    const basisPoints = { type: 'bachelier', volatility: 85 };
    await expect(price({ model: basisPoints, market, product: swaption })).rejects.toThrow(/0.0085/);
    expect((await price({ model: vasicek, market, product: swaption })).notes[0]).toMatch(
      /market.rate is not used/,
    );
  });
});

test.each([
  ['regular', ['2026-08-15', '2027-02-15', '2027-08-15', '2028-02-15'], [0.5, 0.5, 0.5], 142 / 368],
  [
    'moved to business days',
    ['2026-08-17', '2027-02-16', '2027-08-16', '2028-02-15'],
    [0.5, 0.5, 0.5],
    140 / 366,
  ],
  [
    'with two stubs',
    ['2026-10-20', '2027-02-15', '2027-08-15', '2027-11-15'],
    [118 / 368, 0.5, 92 / 368],
    76 / 368,
  ],
])("a bond's listed dates, %s, tell how often it pays", async (_, dates, accruals, accrued) => {
  const product = { type: 'bond', coupon: 0.04, dates };
  const found = await price({ market: { date: market.date, rate: 0 }, product });
  expect(found.price).toBeCloseTo(1 + 0.04 * accruals.reduce((a, b) => a + b), 14);
  expect(found.accruedInterest).toBeCloseTo(0.04 * accrued, 14);
});

test('a swaption says when its swap outlasts the curve', { timeout: 60_000 }, async () => {
  const notesOn = async (tenor, method?) =>
    (await price({ market, model: hullWhite, product: { ...swaption, tenor }, method })).notes;
  const note = 'market.rate ends at 20 years, and is extrapolated to 32.';
  expect(await notesOn('18Y')).toEqual([]);
  expect(await notesOn('30Y')).toEqual([note]);
  expect(await notesOn('30Y', { type: 'monte-carlo', paths: 1000 })).toEqual([note]);
});

test("a swaption that expires on a month's last weekend starts on the next business day", async () => {
  const product = { type: 'swaption', expiry: '2027-07-31', ...terms };
  const valueOf = async (more) =>
    (await price({ market, model: hullWhite, product: { ...product, ...more } })).price;
  expect(await valueOf({})).toBe(await valueOf({ start: '2027-08-02' }));
});

test('from a date, lengths in years are the same as tenors', async () => {
  const valueOf = async (lengths) =>
    (
      await price({
        market,
        model: hullWhite,
        product: { type: 'cap', start: '3M', strike: 0.03, ...lengths },
      })
    ).price;
  expect(await valueOf({ tenor: 5, every: 0.5 })).toBe(await valueOf({ tenor: '5Y', every: '6M' }));
});
