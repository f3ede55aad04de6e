import { expect, test } from 'vitest';
import { exactDelta, learnDelta } from '../src/noisy-delta.js';

test('the constrained delta rises from 0 to 1, close to the true one', { timeout: 120_000 }, async () => {
  const { free, constrained } = await learnDelta(1);
  const spots = Array.from({ length: 301 }, (_, i) => 26 + i / 10);
  const deltas = (fit, maturity) => spots.map((spot) => fit.gradient({ spot, maturity }).spot);
  const isSound = (curve) => curve.every((delta, i) => delta >= (curve[i - 1] ?? 0) && delta <= 1);
  expect(isSound(deltas(free, 0.3))).toBe(false);
  for (const maturity of [0.05, 0.11, 0.3, 0.5]) expect(isSound(deltas(constrained, maturity))).toBe(true);
  deltas(constrained, 0.3).forEach((delta, i) => expect(delta).toBeCloseTo(exactDelta(spots[i], 0.3), 1));
});
