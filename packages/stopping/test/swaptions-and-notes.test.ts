import { price } from '@kolmo/pricing';
import { priceByRegression, problemOf } from '@kolmo/stopping';
import { describe, expect, test, vi } from 'vitest';
import { expectBetween, QUICK } from './options.js';

vi.setConfig({ testTimeout: 120_000 });

describe('Bermudan swaptions', () => {
  const times = Array.from({ length: 11 }, (_, k) => k + 1);
  const market = { rate: { times, rates: times.map((t) => 0.04 - 0.02 * Math.exp(-t / 4)) } };
  const HULL_WHITE = { type: 'hull-white', a: 0.05, sigma: 0.01 } as const;
  const PAYER = {
    type: 'bermudan-swaption',
    side: 'payer',
    expiry: 1,
    tenor: 10,
    strike: 0.040601318652476855,
  };
  /** By backward quadrature. */
  const KNOWN = 0.054759073769337724;

  test('under Hull-White', async () => {
    const result = await priceByRegression({
      model: HULL_WHITE,
      market,
      product: PAYER,
      method: QUICK,
      threads: 1,
    });
    expectBetween(result, KNOWN);
    expect(result.parRate).toBeCloseTo(PAYER.strike, 12);
  });

  test('G2++ with one speed of reversion is Hull-White', async () => {
    const [sigma, eta] = [0.012, 0.008];
    const rho = (0.01 ** 2 - sigma ** 2 - eta ** 2) / (2 * sigma * eta);
    const model = { type: 'g2', a: 0.05, b: 0.05, sigma, eta, rho } as const;
    expectBetween(
      await priceByRegression({ model, market, product: PAYER, method: QUICK, threads: 1 }),
      KNOWN,
    );
  });

  test('one exercise date gives the European price and Greeks', async () => {
    const model = { type: 'g2', a: 0.5, sigma: 0.012, b: 0.05, eta: 0.01, rho: -0.7 } as const;
    const terms = { side: 'receiver', tenor: 10, strike: 0.04, notional: 100 } as const;
    const greeks = ['rho', 'vega'] as const;
    const known = await price({ model, market, product: { type: 'swaption', expiry: 1, ...terms }, greeks });
    const product = { type: 'bermudan-swaption', exerciseTimes: [1], ...terms };
    const found = await priceByRegression({
      model,
      market,
      product,
      greeks,
      method: { paths: 2 ** 16 },
      threads: 1,
    });
    expect(Math.abs(found.price - known.price)).toBeLessThan(4 * found.standardError);
    for (const name of greeks) {
      const [own, exact] = [found.greeks![name] as number, known.greeks![name] as number];
      expect(Math.abs(own - exact)).toBeLessThan(
        4 * (found.greekErrors![name] as number) + 2e-3 * Math.abs(exact),
      );
    }
  });

  const dated = (terms: object) =>
    problemOf({
      model: HULL_WHITE,
      market: { rate: 0.03, date: '2027-01-04', calendar: {} },
      product: { type: 'bermudan-swaption', side: 'payer', strike: 0.03, ...terms },
    });
  const days = (terms: object) => dated(terms).times.map((time) => Math.round(365 * time));

  test('notice is given business days before each period', () => {
    // Thursday 2028-01-06 starts the swap on Monday the 10th. Later periods start on Wednesday and Thursday.
    expect(days({ expiry: '2028-01-06', settlementDays: 2, tenor: '3Y' })).toEqual([367, 735, 1100]);
  });

  test('dates that have passed are left out', () => {
    const running = { start: '2026-06-15', maturity: '2029-06-15' };
    expect(days({ ...running, exerciseTimes: ['2026-06-11', '2027-06-11', '2028-06-13'] })).toEqual([
      158, 526,
    ]);
  });

  test.each([
    [{ tenor: 5 }, /expiry must give the first exercise date/],
    [{ tenor: 5, expiry: 1, exerciseTimes: [1] }, /expiry must be left out/],
    [{ tenor: 2, exerciseTimes: [1, 2.5] }, /must not be after the start of the last period/],
    [{ tenor: 5, exerciseTimes: [2, 1] }, /exerciseTimes\[1\] must be later/],
    [{ tenor: 5, expiry: 1, start: 2 }, /exerciseTimes must list the exercise dates/],
  ])('refuses %j', (terms, message) => expect(() => dated(terms)).toThrow(message));
});

describe('callable notes', () => {
  const model = { type: 'black-scholes', volatility: 0.2, correlation: 0.6 } as const;
  const TERMS = {
    expiry: 1,
    observations: 12,
    initial: 100,
    notional: 100,
    coupon: 0.07 / 12,
    knockInBarrier: 0.7,
  };

  test("Becker, Cheridito and Jentzen's reverse convertible on two assets", async () => {
    const drop = -Math.log(0.95);
    const dividendYield = {
      times: [0.499, 0.5, 1],
      rates: [0, 2 * drop, drop],
      interpolation: 'log-linear',
    } as const;
    const result = await priceByRegression({
      model,
      market: { spot: [100, 100], rate: 0, dividendYield },
      product: { type: 'callable-note', ...TERMS, monitoring: 252 },
      method: QUICK,
      threads: 1,
    });
    // Their 95% interval.
    expect(result.lower! - 4 * result.lowerError!).toBeLessThan(98.263);
    expect(result.upper! + 4 * result.upperError!).toBeGreaterThan(98.213);
    expect(result.upper! - result.lower!).toBeLessThan(0.3);
    expect(result.price).toBe(result.upper);
  });

  const market = { spot: [100, 95], rate: 0.04 };

  test('with no call it is the autocallable, paid after its last observation', async () => {
    const terms = {
      ...TERMS,
      observations: [0.3, 0.6, 0.9],
      coupon: 0.03,
      autocallBarrier: 1.05,
      couponBarrier: 0.9,
      memory: true,
    };
    const known = await price({ model, market, product: { type: 'autocallable', ...terms } });
    const product = { type: 'callable-note', ...terms, callPrice: [null, null, null] };
    const found = await priceByRegression({ model, market, product, method: QUICK, threads: 1 });
    expect(Math.abs(found.price - known.price)).toBeLessThan(
      4 * Math.hypot(found.standardError, known.standardError),
    );
  });

  test('a safe note with a high coupon is called on the first date allowed', async () => {
    const product = {
      type: 'callable-note',
      expiry: 3,
      observations: 3,
      initial: 100,
      coupon: 0.1,
      callPrice: [null, 1.01, 1],
    };
    const found = await priceByRegression({ model, market, product, method: QUICK, threads: 1 });
    expect(found.price).toBeCloseTo(0.1 * Math.exp(-0.04) + 1.11 * Math.exp(-0.08), 9);
  });
});
