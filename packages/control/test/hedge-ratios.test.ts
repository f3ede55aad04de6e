import { loadPolicy } from '@kolmo/control';
import { learnHedgeRatios } from '@kolmo/control/hedging';
import { seededUniform } from '@kolmo/math/seeded';
import { black } from '@kolmo/pricing';
import { expect, test } from 'vitest';

const SLOPE = -0.004;
const dateOf = (day) => new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10);
const volatilityAt = (forward) => 0.2 + SLOPE * (forward - 100);

/** Volatility falls as the forward rises, so the best ratio is delta plus vega times that slope. */
function chains(jumpFrom = Infinity) {
  const uniform = seededUniform(1);
  let forward = 100;
  return Array.from({ length: 41 }, (_, day) => {
    forward += 3 * (uniform() - 0.5) + (day >= jumpFrom ? 0.5 : 0);
    const entry = { expiry: (200 - day) / 365, expiryDate: dateOf(200), forward, discountFactor: 1 };
    const quotes = [85, 90, 95, 100, 105, 110, 115].flatMap((strike) =>
      ['call', 'put'].map((right) => {
        const { price } = black({
          right,
          strike,
          forward,
          expiry: entry.expiry,
          volatility: volatilityAt(forward),
        });
        return { ...entry, right, strike, unit: 'price', mid: price };
      }),
    );
    return { date: dateOf(day), quotes, rejected: [], expiries: [entry] };
  });
}

test('learns the ratio of least variance from earlier days alone', { timeout: 120_000 }, async () => {
  const options = { testFrom: dateOf(30), threads: 1 };
  const found = await learnHedgeRatios(chains().toReversed(), options);
  const changed = await learnHedgeRatios(chains(31), options);
  const terms = { forward: 100, strike: 105, expiry: 0.5, volatility: 0.2 };
  const { delta, vega } = black({ ...terms, right: 'call' });
  for (const name of ['regression', 'network']) {
    const { policy, gain } = found.ratios[name];
    const loaded = await loadPolicy(policy.toBytes());
    const [ofCall, ofPut] = [1, 0].map((isCall) => loaded.decide(0, { ...terms, isCall }).ratio);
    expect(Math.abs(ofCall - (delta + SLOPE * vega))).toBeLessThan(0.02);
    expect(ofCall - ofPut).toBeCloseTo(1, 12);
    expect(gain.value).toBeGreaterThan(0.8);
    expect(changed.ratios[name].policy.toBytes()).toEqual(policy.toBytes());
    expect(changed.ratios[name].daily).not.toEqual(found.ratios[name].daily);
  }
  expect([changed.chosen, found.periods.test.from]).toEqual([found.chosen, dateOf(30)]);
});

test('refuses too few days', async () => {
  await expect(learnHedgeRatios(chains().slice(0, 4))).rejects.toThrow(/at least 4 and 2/);
});
