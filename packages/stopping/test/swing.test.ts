import { priceByRegression, loadPolicy } from '@kolmo/stopping';
import { expect, test, vi } from 'vitest';
import { expectBetween, QUICK } from './options.js';
import { brownian, evenTimes, latticeValue } from './lattice.js';

vi.setConfig({ testTimeout: 120_000 });

const PUT = {
  type: 'swing',
  right: 'put',
  strike: 100,
  expiry: 1,
  exerciseTimes: 50,
  rights: 3,
  refraction: 0.1,
};
const swing = (terms = {}, method = {}) =>
  priceByRegression({
    model: { type: 'black-scholes', volatility: 0.3 },
    market: { spot: 100, rate: 0.05 },
    product: { ...PUT, ...terms },
    method: { ...QUICK, ...method },
    threads: 1,
  });

test("both duals hold Carmona and Touzi's three rights, as found by quadrature", async () => {
  expectBetween(await swing(), 28.093);
  expectBetween(await swing({}, { dual: 'nested', outerPaths: 8 }), 28.093, 0.02);
});

test('a poor basis shows in the one-step gap', async () => {
  const poor = await swing({}, { degree: 0, features: ['S'] });
  expect(poor.price + 4 * poor.standardError).toBeLessThan(28.093);
  expect(poor.upper + 4 * poor.upperError).toBeGreaterThan(28.093);
  expect(poor.converged).toBe(false);
});

test('an obligation with a wait, on uneven dates, agrees with a lattice', async () => {
  const times = evenTimes(1, 12).map((time) => time ** 1.5);
  const [rights, minimumRights, refraction] = [4, 3, 0.15];
  // Here a regime is the rights used and the date of the last use.
  const dates = times.length;
  const known = latticeValue({
    start: Math.log(100),
    law: brownian(0.05 - 0.045, 0.3),
    range: [2.6, 6.6],
    times,
    rate: 0.05,
    regimes: (rights + 1) * dates,
    regime: 0,
    terminal: (_, regime) => (regime < minimumRights * dates ? -1e6 : 0),
    moves(date, x, regime) {
      const used = Math.floor(regime / dates);
      const isFree = used < rights && (used === 0 || times[date] - times[regime % dates] >= refraction);
      const exercise = { reward: 2 * (Math.exp(x) - 100), regime: (used + 1) * dates + date };
      return [{ reward: 0, regime }, ...(isFree ? [exercise] : [])];
    },
  });
  expectBetween(
    await swing({ right: 'call', exerciseTimes: times, rights, minimumRights, refraction, volume: 2 }),
    known,
    0.02,
  );
});

test('a saved policy follows rights and waits', async () => {
  const policy = await loadPolicy((await swing()).policy.toBytes());
  const deep = { time: 0.5, state: { S: 55 } };
  expect(policy.decide(deep)).toMatchObject({ action: 'exercise', reward: 45, next: { used: 1, wait: 4 } });
  expect(policy.decide({ ...deep, regime: { used: 1, wait: 2 } })).toMatchObject({
    action: 'hold',
    next: { used: 1, wait: 1 },
  });
  expect(policy.decide({ ...deep, regime: { used: 2, wait: 0 } })).not.toHaveProperty('next');
  expect(() => policy.decide({ ...deep, regime: { used: 7 } })).toThrow(/such as \{"used":2/);
});

test.each([
  [{ minimumRights: 4 }, /minimumRights must be at most rights/],
  [{ rights: 20, minimumRights: 11 }, /at most 10, which is all that the dates and the refraction allow/],
  [{ refraction: '2027-01-04' }, /refraction must be years or a tenor/],
  [{ rights: 3000, exerciseTimes: 4000, refraction: 0 }, /must be at most 2048/],
])('refuses %o', (terms, message) => expect(swing(terms)).rejects.toThrow(message));
