import {
  addTenor,
  adjustDate,
  DAY_COUNTS,
  resolveTimes,
  schedule,
  yearFraction,
  yearsTo,
} from '@kolmo/market';
import { InputError } from '@kolmo/kernel/errors';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const calendar = { holidays: ['2027-05-31', '2027-08-30', '2027-12-24'] };
const date = fc
  .integer({ min: 0, max: 30_000 })
  .map((day) => new Date(day * 864e5).toISOString().slice(0, 10));

describe('day counts', () => {
  test.each([
    // ISDA, "EMU and market conventions: recent developments" (1998).
    ['2003-11-01', '2004-05-01', 'Act/Act', 61 / 365 + 121 / 366],
    ['1999-07-01', '2000-07-01', 'Act/Act', 184 / 365 + 182 / 366],
    ['2002-08-15', '2003-07-15', 'Act/Act', 334 / 365],
    // By the rules of the 2006 ISDA Definitions, 4.16(f) and (g).
    ['2007-02-28', '2007-08-31', '30/360', 183 / 360],
    ['2007-02-28', '2007-08-31', '30E/360', 182 / 360],
    ['2006-08-31', '2007-02-28', '30/360', 178 / 360],
    ['2007-09-30', '2007-10-31', '30/360', 30 / 360],
    ['2024-01-01', '2025-01-01', 'Actual/365 (Fixed)', 366 / 365],
    ['2025-01-01', '2024-01-01', 'ACT/360', -366 / 360],
    ['2027-01-04', '2027-12-27', 'Business/252', 1],
  ])('%s to %s in %s', (start, end, dayCount, years) => {
    expect(yearFraction(start, end, dayCount, calendar)).toBeCloseTo(years, 15);
  });

  test('never fall as the end moves on, and add up where they count real days', () => {
    fc.assert(
      fc.property(fc.tuple(date, date, date), fc.constantFrom(...DAY_COUNTS), (dates, dayCount) => {
        const [a, b, c] = dates.toSorted();
        const years = (start, end) => yearFraction(start, end, dayCount, calendar);
        expect(years(a, c)).toBeGreaterThanOrEqual(years(a, b));
        expect(Math.abs(years(a, b) + years(b, c) - years(a, c))).toBeLessThan(
          dayCount === '30/360' ? 0.003 : 1e-13,
        );
      }),
      { seed: 1 },
    );
  });
});

test('conventions move a closed day', () => {
  const moved = ['following', 'modified-following', 'preceding', 'unadjusted'].map((convention) =>
    adjustDate('2027-05-29', { ...calendar, convention }),
  );
  expect(moved).toEqual(['2027-06-01', '2027-05-28', '2027-05-28', '2027-05-29']);
  expect(adjustDate('2027-05-01', { convention: 'modified-preceding' })).toBe('2027-05-03');
  expect(adjustDate('2027-01-01', { weekend: ['friday', 'saturday'] })).toBe('2027-01-03');
});

test.each([
  ['2028-01-31', '1M', {}, '2028-02-29'],
  ['2027-01-04', '1y6m', {}, '2028-07-04'],
  ['2027-01-04', '1.5 years', {}, '2028-07-04'],
  ['2027-02-28', '1M', { endOfMonth: true }, '2027-03-31'],
  ['2027-02-26', '1M', { endOfMonth: true }, '2027-03-26'],
  ['2027-02-26', '3M', { endOfMonth: true, calendar }, '2027-05-28'],
  ['2027-12-23', 'ON', { calendar }, '2027-12-27'],
  ['2027-06-01', '-2BD', { calendar }, '2027-05-27'],
])('%s plus %s with %j', (start, tenor, options, end) => {
  expect(addTenor(start, tenor, options)).toBe(end);
});

describe('schedules', () => {
  // From QuantLib 1.29, where a long stub is asked for by its date.
  test.each([
    ['01-15', '11-30', {}, '01-15 02-26 05-28 08-31 11-30'],
    ['01-15', '11-30', { stub: 'long-first', convention: 'following' }, '01-15 06-01 08-31 11-30'],
    ['02-26', '12-24', { stub: 'short-last' }, '02-26 05-26 08-26 11-26 12-27'],
    ['02-26', '12-24', { stub: 'long-last' }, '02-26 05-26 08-26 12-27'],
    [
      '01-31',
      '05-31',
      { every: '1M', stub: 'short-last', convention: 'unadjusted' },
      '01-31 02-28 03-31 04-30 05-31',
    ],
  ])('%s to %s with %j', (start, end, rules, days) => {
    expect(schedule({ start: `2027-${start}`, end: `2027-${end}`, every: '3M', calendar, ...rules })).toEqual(
      days.split(' ').map((day) => `2027-${day}`),
    );
  });

  test('the end-of-month rule moves the inner dates only', () => {
    const rules = { every: '3M', calendar, stub: 'short-last', endOfMonth: true };
    expect(schedule({ start: '2027-02-26', end: '2027-12-15', ...rules })).toEqual([
      '2027-02-26',
      '2027-05-28',
      '2027-08-31',
      '2027-11-30',
      '2027-12-15',
    ]);
  });

  test('a whole number of periods has no stub, from any start', () => {
    const stub = fc.constantFrom('short-first', 'long-first', 'short-last', 'long-last');
    const start = fc.oneof(date, fc.constantFrom('2028-02-29', '2027-08-31'));
    fc.assert(
      fc.property(start, stub, fc.integer({ min: 1, max: 9 }), (from, kind, periods) => {
        expect(schedule({ start: from, end: `${6 * periods}M`, every: '6M', stub: kind })).toHaveLength(
          periods + 1,
        );
      }),
      { seed: 1 },
    );
  });
});

describe('times to expiry', () => {
  const morning = { date: '2027-03-12T10:00', timeZone: 'America/New_York' };

  test.each([
    [morning, '2027-03-12 16:00', 6],
    [morning, '2027-03-12T21:00Z', 6],
    [morning, '2027-03-12T17:30 Europe/Berlin', 1.5],
    [{ ...morning, expiryTime: '16:00' }, '2027-03-12', 6],
    [{ ...morning, expiryTime: '08:00 UTC' }, '1D', 17],
    // New York loses an hour that Sunday.
    [morning, '2027-03-15T10:00', 71],
    [morning, '2027-03-15', 72],
    [{ date: '2027-03-12T10:00+09:00' }, '2027-03-11T22:00-05:00', 2],
    [{ date: '2027-03-12' }, '2027-03-12', 0],
    [{ date: '2027-04-30', calendar }, '1D', 72],
    [{}, '6M', 365 * 12],
  ])('from %j to %s', (market, time, hours) => {
    expect(yearsTo(market, time) * 365 * 24).toBeCloseTo(hours, 9);
  });

  test('a weekend adds no business time', () => {
    const market = { date: '2027-01-08T18:00', dayCount: 'Business/252' };
    expect(yearsTo(market, '2027-01-11T06:00') * 252).toBeCloseTo(0.5, 12);
  });

  test.each([
    [{}, '2027-03-12', /expiry needs market.date/],
    [morning, '2027-03-12', /no time of day.*expiryTime/],
    [{ date: '2027-03-12' }, '2027-03-12T16:00', /market.date needs a time of day/],
    [morning, '2027-03-12T09:00', /must not be before market.date/],
    [{ date: '2027-03-31', dayCount: '30E/360' }, '2027-03-30', /must not be before/],
    [morning, '2027-03-14T02:30', /a time that clocks in America\/New_York show/],
    [morning, '2027-11-07T01:30', /twice/],
    [morning, '2027-06-01T10:00 Europe/Berln', /time zone/],
    [{ date: '2027-03-12T10:00' }, '2027-03-12T21:00Z', /Set market.timeZone/],
    [{ ...morning, timeZone: 'EST' }, '1M', /market.timeZone must name/],
    [morning, '2027-02-30', /must be years, a tenor/],
    [morning, '03/04/2027', /must be years, a tenor/],
    [morning, '0.5', /quotation marks/],
  ])('from %j to %s is refused', (market, time, message) => {
    expect(() => yearsTo(market, time, 'expiry')).toThrow(InputError);
    expect(() => yearsTo(market, time, 'expiry')).toThrow(message);
  });
});

describe('the times of a product', () => {
  const market = { date: '2027-01-04', calendar: {} };
  const days = (...counts) => counts.map((count) => count / 365);

  test('become years, and nothing else changes', () => {
    const others = { monitoring: 'continuous', parameters: { start: '1M' }, payoff: 'S' };
    const product = { expiry: '2027-04-04', fixings: ['1W', 0.1], flows: [{ time: '1D' }], ...others };
    expect(resolveTimes(product, market)).toEqual({
      expiry: 90 / 365,
      fixings: [7 / 365, 0.1],
      flows: [{ time: 1 / 365 }],
      ...others,
    });
  });

  test('may be a schedule, which ends on the expiry as written', () => {
    expect(resolveTimes({ expiry: '2027-04-04', fixings: '1M' }, market).fixings).toEqual(days(31, 59, 90));
    expect(resolveTimes({ expiry: '1W', fixings: '1BD' }, market).fixings).toEqual(days(1, 2, 3, 4, 7));
    const exerciseTimes = { start: '1M', end: '2027-04-04', every: '1M' };
    expect(resolveTimes({ exerciseTimes }, market).exerciseTimes).toEqual(days(59, 91));
    expect(resolveTimes({ expiry: 1, fixings: '3M' }, {}).fixings).toEqual([0.25, 0.5, 0.75, 1]);
  });

  test('name their field when wrong', () => {
    const resolve = () => resolveTimes({ fixings: ['1M', '2026-12-31'] }, market);
    expect(resolve).toThrow(expect.objectContaining({ place: { field: 'product.fixings[1]' } }));
  });
});
