import { parseDate } from '@kolmo/io';
import {
  asOf,
  crossSectionalRanks,
  decayedMean,
  differences,
  directionLabels,
  exchange,
  forwardReturns,
  fractionalDifferences,
  knownTimes,
  logReturns,
  trailingZScores,
  walkForward,
} from '@kolmo/signals';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const DAY = 86_400_000;
const shown = (instant) => new Date(instant).toISOString().slice(0, 16);

test.each([
  ['2024-01-10 15:59', '2024-01-10T20:59'],
  ['2024-07-10 15:59', '2024-07-10T19:59'],
  ['2024-07-10 3:59 PM ET', '2024-07-10T19:59'],
  ['2024-07-10T09:00:00+09:00', '2024-07-10T00:00'],
  ['2024-07-10T12:00:00Z', '2024-07-10T12:00'],
  ['2024-07-10', '2024-07-11T04:00'],
  ['2024-07-10 00:00:00', '2024-07-11T04:00'],
  // The hour that comes twice, the hour that never comes, and times beside them.
  ['2024-11-03 01:30', '2024-11-03T06:30'],
  ['2024-03-10 02:30', '2024-03-10T07:30'],
  ['2024-03-10 03:30', '2024-03-10T07:30'],
  ['2024-11-02 12:00', '2024-11-02T16:00'],
])('%s in New York is known at %s UTC', (text, utc) => {
  expect(shown(knownTimes('America/New_York')(parseDate(text)))).toBe(utc);
});

test('a zone is never guessed', () => {
  expect(() => knownTimes()(parseDate('2024-07-10 12:00'))).toThrow('timeZone is missing');
  expect(() => knownTimes('UTC')(parseDate('2024-07-10 12:00 IST'))).toThrow('"IST"');
  expect(() => exchange('16:00')).toThrow('close must be a time and a zone');
});

test('closes follow summer time and half days', () => {
  const market = exchange('16:00 America/New_York', { '2024-05-01': '12:30' });
  const closes = ['2024-03-08', '2024-03-11', '2024-11-29', '2024-05-01'].map((date) =>
    shown(market.closeOn(parseDate(date).day)),
  );
  expect(closes).toEqual(['2024-03-08T21:00', '2024-03-11T20:00', '2024-11-29T18:00', '2024-05-01T16:30']);
  expect(exchange('15:30 Asia/Tokyo').dayOf(parseDate('2024-07-09T15:00Z'))).toBe(
    parseDate('2024-07-10').day,
  );
});

test.each(['US/Eastern', 'america/new_york'])('%s has the half days of New York', (zone) => {
  expect(shown(exchange(`16:00 ${zone}`).closeOn(parseDate('2024-07-03').day))).toBe('2024-07-03T17:00');
});

test.each([1, 10])('old news ends in no signal, at a half-life of %d days', (halfLife) => {
  const cutOffs = Array.from({ length: 900 }, (_, day) => (day + 1) * DAY);
  const scores = trailingZScores(decayedMean({ times: [0], values: [1] }, cutOffs, halfLife));
  expect(new Set(scores.subarray(10 * halfLife + 60))).toEqual(new Set([0]));
});

test('joins see only what came strictly before', () => {
  const events = { times: [2 * DAY, 0], values: [-1, 1] };
  const cutOffs = [0, DAY, 2 * DAY, 3 * DAY, 9 * DAY];
  expect([...asOf(events, cutOffs, 2)]).toEqual([NaN, 1, 1, -1, NaN]);
  expect([...decayedMean(events, cutOffs, 1)].slice(0, 4)).toEqual([
    NaN,
    0.5 / 1.5,
    0.25 / 1.25,
    (0.125 - 0.5) / 1.625,
  ]);
});

test('transforms and labels', () => {
  expect([...differences([1, 4, 9])]).toEqual([NaN, 3, 5]);
  expect(logReturns([100, 110])[1]).toBeCloseTo(Math.log(1.1), 14);
  expect([...fractionalDifferences([1, 4, 9], 1)]).toEqual([NaN, 3, 5]);
  expect([...fractionalDifferences([8, 4, 9], 0.5, 3)]).toEqual([NaN, NaN, 9 - 4 / 2 - 8 / 8]);
  expect(trailingZScores([50, 1, 2, 3], 3)[3]).toBeCloseTo(Math.sqrt(1.5), 14);
  expect(crossSectionalRanks([[5], [NaN], [2]]).map(([rank]) => rank)).toEqual([0.5, NaN, -0.5]);
  expect([...forwardReturns([4, 5, 2, NaN, 1], 2)]).toEqual([-0.5, NaN, -0.5, NaN, NaN]);
  expect([...directionLabels([0.02, -0.005, -0.02, NaN], 0.01)]).toEqual([1, 0, -1, NaN]);
});

test('no transform looks ahead', () => {
  const transforms = [
    differences,
    logReturns,
    (series) => fractionalDifferences(series, 0.4, 5),
    (series) => trailingZScores(series, 6),
  ];
  const values = fc.array(fc.oneof(fc.double({ min: 0.1, max: 100, noNaN: true }), fc.constant(NaN)), {
    maxLength: 30,
    size: 'max',
  });
  fc.assert(
    fc.property(values, values, (past, future) => {
      for (const transform of transforms)
        expect(transform([...past, ...future]).slice(0, past.length)).toEqual(transform(past));
    }),
    { seed: 1 },
  );
});

test('tests tile the sessions, and no training label reaches into one', () => {
  const small = fc.integer({ min: 1, max: 9 });
  fc.assert(
    fc.property(
      fc.nat(200),
      small,
      small,
      small,
      fc.boolean(),
      (sessions, size, horizon, embargo, rolling) => {
        let next = 20;
        for (const split of walkForward(sessions, { training: 20, test: size, horizon, embargo, rolling })) {
          expect(split.test[0]).toBe(next);
          expect(split.training[1] - 1 + horizon + embargo).toBeLessThan(next);
          expect(split.training[1] - split.training[0]).toBe((rolling ? 20 : next) - horizon - embargo);
          next = split.test[1];
        }
        expect(next).toBe(Math.max(sessions, 20));
      },
    ),
    { seed: 1 },
  );
});
