import { createHash } from 'node:crypto';
import { sobolPoints } from '@kolmo/math';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';

vi.setConfig({ testTimeout: 60_000 });

const digest = (values) => createHash('sha256').update(values).digest('hex');

// The answers are from scipy.stats.qmc.Sobol(d, scramble=False) in SciPy 1.17.1.
test('unscrambled points are those of SciPy', async () => {
  const points = await sobolPoints({ count: 2, first: 4, dimension: 5, scramble: false });
  expect([...points]).toEqual([0.375, 0.375, 0.625, 0.875, 0.375, 0.875, 0.875, 0.125, 0.375, 0.875]);
  const all = { dimension: 1024, scramble: false };
  expect(digest(await sobolPoints({ ...all, count: 1024 }))).toBe(
    'ad52614bcc65f9eae177d39856731a6b2daccb94110a21e39ef781e72d5a711f',
  );
  // The Gray code of this number has all 24 bits set, so it uses every direction number.
  expect(digest(await sobolPoints({ ...all, count: 4, first: 0xaaaaaa }))).toBe(
    'b0ff3562ce7d3ef81a058efdd6959d41c05a2f6beee4ac7febddbc418537b4a2',
  );
});

test('scrambling keeps one point in every box of the first two dimensions', async () => {
  const property = fc.asyncProperty(fc.integer(), fc.nat(8), fc.nat(1000), async (seed, across, block) => {
    const points = await sobolPoints({ count: 256, first: 256 * block, dimension: 2, seed });
    const boxOf = (k) =>
      `${Math.floor(points[2 * k] * 2 ** across)} ${Math.floor(points[2 * k + 1] * 2 ** (8 - across))}`;
    expect(new Set(Array.from({ length: 256 }, (_, k) => boxOf(k))).size).toBe(256);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("the error of a mean has the variance of Owen's scrambling, in each dimension separately", async () => {
  const [count, seeds] = [64, 400];
  const errors = [];
  for (let seed = 0; seed < seeds; seed++) {
    const points = await sobolPoints({ count, dimension: 2, seed });
    // One uniform point in each of n equal cells gives a variance of 1 / (12 n³).
    const errorIn = (d) => points.reduce((sum, u, k) => sum + (k % 2 === d ? u - 0.5 : 0), 0) / count;
    errors.push([0, 1].map((d) => errorIn(d) * Math.sqrt(12 * count ** 3)));
  }
  const meanOf = (f) => errors.reduce((sum, pair) => sum + f(...pair), 0) / seeds;
  const noise = 4 / Math.sqrt(seeds);
  expect(Math.abs(meanOf((a) => a))).toBeLessThan(noise);
  expect(Math.abs(meanOf((a, b) => a * b))).toBeLessThan(noise);
  expect(Math.abs(meanOf((a, b) => (a * a + b * b) / 2) - 1)).toBeLessThan(noise);
});

test('float32 and the interpreter give the same points, strictly inside the cube', async () => {
  const options = { count: 64, first: 2 ** 24 - 64, dimension: 7 };
  const points = await sobolPoints(options);
  expect(await sobolPoints({ ...options, device: 'js' })).toEqual(points);
  (await sobolPoints({ ...options, precision: 'float32' })).forEach((u, k) => {
    expect(u).toBeCloseTo(points[k], 6);
    expect(u > 0 && u < 1).toBe(true);
  });
});

test.each([{ dimension: 1025 }, { dimension: 0 }, { count: 2 ** 24 + 1 }, { first: -1 }])(
  'refuses %j',
  async (change) => {
    const refusal = sobolPoints({ count: 8, dimension: 2, ...change });
    await expect(refusal).rejects.toThrow(`${Object.keys(change)[0]} must be a whole number`);
  },
);
