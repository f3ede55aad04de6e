import {
  discountFactor,
  dividendsOf,
  dividendValue,
  forward,
  forwardRate,
  instantaneousForward,
  marketSchema,
  resolveMarket,
  shiftRate,
  validate,
  yearFraction,
  yearsTo,
  zeroRate,
} from '@kolmo/market';
import { InputError } from '@kolmo/kernel/errors';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const date = '2027-01-04';
const times = [date, '2027-04-05', '2028-01-04', '2029-01-03', '2032-01-04', '2037-01-03'];
const rates = [0.03, 0.031, 0.036, 0.0365, 0.034, 0.038];
const discountFactors = times.map((time, i) => Math.exp(-rates[i] * yearFraction(date, time, 'Act/Act')));

describe('curves', () => {
  // From QuantLib 1.29: ZeroCurve, MonotonicCubicZeroCurve and DiscountCurve, at 0.1, 0.7, 1.5, 3, 8 and 12 years.
  test.each([
    [
      'linear',
      { rates },
      [0.9969645065646006, 0.9764796777147915, 0.9470759023976549, 0.8985297889436319, 0.7473582799075448],
    ],
    [
      'cubic',
      { rates, interpolation: 'monotone-cubic' },
      [
        0.996969032173007, 0.9761757215175888, 0.9468098226438884, 0.8979917539961548, 0.7517237426155358,
        0.6183430610880905,
      ],
    ],
    [
      'discount',
      { discountFactors },
      [
        0.996904800038679, 0.9756007467574641, 0.9469578478565341, 0.9000313189259552, 0.743782481278039,
        0.628753947751285,
      ],
    ],
  ])('a %s curve on dates agrees with a peer', (_, curve, expected) => {
    const market = { date, dayCount: 'Act/Act', rate: { times, ...curve } };
    for (const [i, value] of expected.entries()) {
      expect(discountFactor(market, [0.1, 0.7, 1.5, 3, 8, 12][i])).toBeCloseTo(value, 14);
    }
  });

  test('rates keep their own compounding and day count', () => {
    const at = (quoting) => discountFactor({ date, rate: { times, rates, ...quoting } }, times[3]);
    expect(at({ compounding: 'semiannual', dayCount: 'Act/360' })).toBeCloseTo(0.9292786691263318, 14);
    expect(at({ compounding: 'simple' })).toBeCloseTo(1 / (1 + 2 * 0.0365), 14);
  });

  const steps = fc.array(fc.tuple(fc.integer({ min: 1, max: 40 }), fc.integer({ min: -50, max: 50 })), {
    minLength: 1,
  });
  const through = (nodes, interpolation) => {
    let [time, rate] = [0, 0];
    return {
      times: nodes.map(([width]) => (time += width / 10)),
      rates: nodes.map(([, rise]) => (rate += rise / 1e4)),
      interpolation,
    };
  };
  const someTime = fc.integer({ min: 0, max: 300 }).map((count) => count / 10 + 0.013);

  test('pass through their nodes, shift in parallel, and have the forward rate of their discount factors', () => {
    const interpolation = fc.constantFrom('linear', 'log-linear', 'monotone-cubic');
    fc.assert(
      fc.property(steps, interpolation, someTime, (nodes, kind, time) => {
        const curve = through(nodes, kind);
        for (const [i, node] of curve.times.entries())
          expect(zeroRate(curve, node)).toBeCloseTo(curve.rates[i], 14);
        expect(zeroRate(shiftRate(curve, 0.01), time)).toBeCloseTo(zeroRate(curve, time) + 0.01, 12);
        expect(instantaneousForward(curve, time)).toBeCloseTo(
          forwardRate(curve, time - 1e-6, time + 1e-6),
          7,
        );
      }),
      { seed: 1 },
    );
  });

  test('a cubic through rising rates never falls', () => {
    fc.assert(
      fc.property(steps, someTime, (nodes, time) => {
        const curve = through(
          nodes.map(([width, rise]) => [width, Math.abs(rise)]),
          'monotone-cubic',
        );
        const inside = time % curve.times.at(-1);
        expect(instantaneousForward(curve, inside) - zeroRate(curve, inside)).toBeGreaterThan(-1e-14);
      }),
      { seed: 1 },
    );
  });

  test('a cubic follows a node that is bumped in place', () => {
    const curve = { times: [1, 2, 3], rates: [0.01, 0.02, 0.04], interpolation: 'monotone-cubic' };
    zeroRate(curve, 1.5);
    curve.rates[2] = 0.03;
    expect(zeroRate(curve, 1.5)).toBeCloseTo(0.015, 15);
  });

  test('are not read before their dates are years', () => {
    expect(() => zeroRate({ times, rates }, 1)).toThrow(/resolveMarket/);
    expect(() => zeroRate({ times: [1], rates: [0.1], compounding: 'annual' }, 1)).toThrow(/resolveMarket/);
  });
});

describe('cash dividends', () => {
  const dividends = ['2028-01-04', '2026-10-01', date, '2027-03-18'].map((exDate) => ({ exDate, amount: 2 }));
  const market = { date, spot: 100, rate: 0.05, dividendYield: 0.01, dividends };

  test('come out of the forward on their ex-date, unless that has passed', () => {
    expect(forward(market, '2027-03-17')).toBeCloseTo(100 * Math.exp((0.04 * 72) / 365), 12);
    expect(forward(market, '1Y')).toBeCloseTo((100 * Math.exp(0.008) - 2) * Math.exp(0.032) - 2, 12);
    expect(dividendValue(market, 0.5, 2)).toBeCloseTo(2 * Math.exp(-0.02), 14);
  });

  test('come before a morning expiry on their day', () => {
    const evening = { ...market, date: `${date}T17:00` };
    expect(dividendsOf(evening, '2027-03-18T09:30')).toHaveLength(1);
    expect(dividendsOf(evening, '2027-03-17T18:00')).toHaveLength(0);
  });

  test('belong to one asset', () => {
    const pair = { spot: [100, 50], rate: 0, dividends: [{ time: '6M', amount: 3, asset: 1 }] };
    expect([forward(pair, 1, 0), forward(pair, 1, 1)]).toEqual([100, 47]);
  });

  test('are refused where they would be ignored, or exceed the spot', () => {
    expect(() => validate(marketSchema, market, 'market')).toThrow(/market.dividends cannot be used/);
    expect(() => forward({ ...market, spot: 3 }, 1)).toThrow(/less than the spot/);
  });

  test('survive a second check, and JSON', () => {
    const once = resolveMarket({ ...market, rate: { times, discountFactors } });
    expect(resolveMarket(JSON.parse(JSON.stringify(once)))).toEqual(once);
  });
});

test('the hour of expiry does not move the nodes of a curve', () => {
  const market = { date: `${date}T10:00`, expiryTime: '16:00', rate: { times: [date, '1Y'], rates: [0, 0] } };
  expect(resolveMarket(market).rate.times).toEqual([0, 1]);
  expect(yearsTo(market, '1Y')).toBeCloseTo(1 + 0.25 / 365, 14);
});

test('a market without a spot discounts, but has no forward', () => {
  expect(discountFactor(resolveMarket({ rate: -0.01 }), '2Y')).toBeCloseTo(Math.exp(0.02), 15);
  expect(() => forward({ rate: 0 }, 1)).toThrow(/market.spot is missing/);
});

test.each([
  [{ rate: { times, rates } }, /rate.times\[0\] needs market.date/],
  [{ rate: { times: ['1Y', '12M'], rates: [0, 0] } }, /times\[1\] must be later than.*"1Y"/],
  [{ rate: { times: [1] } }, /rates or discountFactors/],
  [{ rate: { times: [1], rates: [0], discountFactors: [1] } }, /got both/],
  [{ rate: { times: [1], discountFactors: [97] } }, /discountFactors\[0\] must imply a rate/],
  [{ rate: { times: [0, 1], discountFactors: [0.9, 0.8] } }, /must be 1 for today/],
  [{ rate: { times: [1], discountFactors: [0.9], compounding: 'annual' } }, /compounding.*rates/],
  [{ rate: { times: ['1Y'], rates: [0.1], dayCount: 'Act/360' } }, /dayCount needs market.date/],
  [{ rate: { times: [1], rates: [0], interpolation: 'loglinear' } }, /Did you mean "log-linear"/],
  [{ rate: 0, spot: [1, 2], dividends: [{ time: 1, amount: 0.1 }] }, /dividends\[0\].asset is missing/],
  [{ rate: 0, spot: 1, dividends: [{ amount: 0.1 }] }, /either a time or an exDate/],
  [{ rate: 0, dividends: [{ time: 1, amount: 0.1 }] }, /needs market.spot/],
  [{ rate: 0, calendar: { holidays: ['25/12/2027'] } }, /holidays\[0\] must be a date/],
])('refuses %j', (market, message) => {
  expect(() => resolveMarket(market)).toThrow(InputError);
  expect(() => resolveMarket(market)).toThrow(message);
});

test.each([
  // It is still the evening before in New York.
  [{ date: '2027-03-18T01:00Z', timeZone: 'America/New_York' }, '2027-03-19', 1],
  [{ date: '2027-03-18T05:00Z', timeZone: 'America/New_York' }, '2027-03-19', 0],
  // The morning of the ex-date in Sydney is the day before in UTC.
  [{ date: '2027-03-01T12:00Z', expiryTime: '10:00 Australia/Sydney' }, '2027-03-18', 1],
  [{ date: '2027-03-01T12:00Z', expiryTime: '20:00 America/Los_Angeles' }, '2027-03-17', 0],
])("an ex-date starts on the exchange's clock: %j", (dating, expiry, paid) => {
  const market = { ...dating, spot: 100, rate: 0, dividends: [{ exDate: '2027-03-18', amount: 1 }] };
  expect(forward(market, expiry)).toBe(100 - paid);
});

test('0D is the rest of the day, where hours count', () => {
  expect(yearsTo({ date: '2027-01-04T10:00', expiryTime: '16:00' }, '0D') * 365 * 24).toBeCloseTo(6, 10);
  expect(yearsTo({ date: '2027-01-04T10:00' }, '0D')).toBe(0);
});
