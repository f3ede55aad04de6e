import { designPoints, gaussianProcess, inTail, nearLevel, sequential, spline } from '@kolmo/surrogates';
import { expect, test } from 'vitest';

const domain = { x: [0, 1], y: [0, 1] };
const options = { threads: 1 };

async function pointsAdded(learner, settings, f) {
  const calls = [];
  const pricer = (point) => (calls.push(point), f(point));
  const fit = await sequential(learner, { start: 30, rounds: 3, ...settings }).fit(
    { domain, pricer, design: { count: 60 } },
    options,
  );
  expect(fit.diagnostics.samples).toBe(60);
  expect(fit.validation.points).toBe(calls.length - 60);
  return calls.slice(30, 60);
}

test('a path design draws distinct states inside the domain', async () => {
  const states = { x: Float64Array.from({ length: 200 }, (_, i) => i / 100 + 0.005) };
  const { x } = await designPoints({ x: [0, 1] }, { states, count: 40, replicates: 2 });
  expect([x.length, new Set(x).size]).toEqual([80, 40]);
  expect(x.every((value) => value <= 1 && states.x.includes(value))).toBe(true);
  await expect(designPoints({ x: [5, 6] }, { states, count: 4 })).rejects.toThrow(/inside the domain/);
  await expect(designPoints({ x: [0, 1] }, { type: 'paths', count: 4 })).rejects.toThrow(/needs states/);
});

test('acquisition scores gather points on a contour and in a tail', { timeout: 60_000 }, async () => {
  const radius = ({ x, y }) => Math.hypot(x, y);
  const onContour = await pointsAdded(gaussianProcess(), { acquisition: nearLevel(0.7) }, radius);
  // The band holds 11% of the square.
  expect(onContour.filter((point) => Math.abs(radius(point) - 0.7) < 0.05).length).toBeGreaterThan(30 / 2);
  expect(() => inTail(0.1, 'top')).toThrow(/side must be one of/);
  const inCorner = await pointsAdded(spline({ segments: 2 }), { acquisition: inTail(0.1, 'upper') }, radius);
  expect(inCorner.filter((point) => radius(point) > 1).length).toBeGreaterThan(30 / 2);
});

test('points placed by uncertainty lower the largest error', { timeout: 60_000 }, async () => {
  const data = { domain, pricer: ({ x, y }) => Math.sin(9 * x) * (1 + y), design: { count: 48 } };
  const [even, placed] = [
    await gaussianProcess().fit(data, options),
    await sequential(gaussianProcess(), { rounds: 4 }).fit(data, options),
  ];
  expect(placed.validation.maxError).toBeLessThan(even.validation.maxError / 2);
});
