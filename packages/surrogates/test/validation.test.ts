import { chebyshev, heldOutDesign } from '@kolmo/surrogates';
import { expect, test } from 'vitest';

const domain = { x: [0, 1] };
const zero = await chebyshev({ nodes: 2 }).fit({ domain, values: [0, 0] });

test('summarises known errors, counting corners only towards the worst', async () => {
  const inputs = { x: [0.1, 0.2, 0.3, 0.4, 1] };
  const { validation } = await zero.validate({ inputs, values: [1, -1, 3, 5, -9] });
  expect(validation).toEqual({
    points: 5,
    maxError: 9,
    rmse: 3,
    mae: 2.5,
    mape: 1,
    r2: expect.closeTo(1 - 9 / 5, 12),
    bias: -2,
    quantiles: { p50: 1, p90: 5, p99: 5, p999: 5 },
    worst: { point: { x: 1 }, predicted: 0, label: -9 },
  });
  expect(zero.validation).toBeUndefined();
});

test("matches the closed-form error of a parabola's chord", async () => {
  const { validation } = await zero.validate({ pricer: ({ x }) => x * (1 - x) }, { count: 4096 });
  expect(validation.maxError).toBeCloseTo(1 / 4, 6);
  expect(validation.mae).toBeCloseTo(1 / 6, 4);
  expect(validation.rmse).toBeCloseTo(Math.sqrt(1 / 30), 4);
  expect(validation.quantiles.p50).toBeCloseTo(3 / 16, 3);
});

test("tells label noise from the surrogate's error", async () => {
  let sign = 1;
  const pricer = () => ({ price: 0.3 + 0.4 * (sign = -sign), standardError: 0.4 });
  const { rmse, labelNoise } = (await zero.validate({ pricer })).validation;
  expect(rmse).toBeCloseTo(0.5, 12);
  expect(labelNoise.rms).toBeCloseTo(0.4, 12);
  expect(labelNoise.surrogateRmse).toBeCloseTo(0.3, 12);
});

test('a separate held-out pricer exposes biased training labels', async () => {
  const { validation } = await chebyshev().fit({
    domain,
    pricer: ({ x }) => x + 0.01,
    heldOut: { pricer: ({ x }) => x },
  });
  expect(validation.bias).toBeCloseTo(0.01, 12);
});

test('a bad held-out table is refused before any label is spent', async () => {
  const heldOut = { inputs: { x: [0.5, 2] }, values: [1, 1] };
  const fit = chebyshev().fit({ domain, heldOut, pricer: () => expect.unreachable() });
  await expect(fit).rejects.toThrow(/inputs\[1\]: x 2 is outside/);
});

test('the design has every corner, points on edges, and an even interior that depends on the seed', () => {
  const box = { a: [0, 1], b: [0, 1], c: [0, 1] };
  const { a, b, c } = heldOutDesign(box, { count: 1200 });
  const rows = [...a].map((_, row) => [a[row], b[row], c[row]]);
  const withEnds = (ends) => rows.filter((row) => row.filter(Number.isInteger).length === ends);
  expect(new Set(withEnds(3).map(String)).size).toBe(8);
  expect(withEnds(2)).toHaveLength(300);
  // Independent draws would miss the integral by about 0.005.
  expect(Math.abs(withEnds(0).reduce((sum, [x, y, z]) => sum + x * y * z, 0) / 900 - 1 / 8)).toBeLessThan(
    0.002,
  );
  expect(heldOutDesign(box, { count: 1200 }).a).toEqual(a);
  const other = new Set(heldOutDesign(box, { count: 1200, seed: 2 }).a);
  expect(a.filter((x) => other.has(x)).every(Number.isInteger)).toBe(true);
});
