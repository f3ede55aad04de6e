import { loadSolution, solveBsde } from '@kolmo/bsde';
import { decodeModel, encodeModel } from '@kolmo/io/model-file';
import { describe, expect, test, vi } from 'vitest';
import { americanPut, distance, logistic, logisticSolution, manufactured } from './equations.js';

vi.setConfig({ testTimeout: 120_000 });
const SMALL = {
  'deep-bsde': { steps: 6, hidden: [8], iterations: 150, batch: 32, rate: 0.03 },
  dbdp: { steps: 6, hidden: [8], iterations: 30, batch: 64, rate: 0.01 },
};
const by = (type, tolerance, more) => ({ method: { type, ...SMALL[type], tolerance, ...more }, threads: 1 });

// With a strength of 0 the same kernels solve the equation without its driver.
const weighted = (strength) => ({
  ...logistic(2),
  parameters: { strength },
  driver: 'strength * sum(z) * (y - 1)',
});

describe.each(['deep-bsde', 'dbdp'])('%s', (type) => {
  test('solves the logistic equation at points and as a function, saves it, and misses without the driver', async () => {
    const evaluateAt = [
      { t: 0.3, x: [0.8, -0.3] },
      { t: 1, x: 0.2 },
    ];
    const found = await solveBsde({ ...weighted(1), evaluateAt, ...by(type, 0.02) });
    for (const { t, x, value, error, z, zError } of [{ ...found, t: 0, x: [0, 0] }, ...found.points]) {
      const y = logisticSolution(t, x);
      expect(distance(value, y)).toBeLessThan(Math.min(error + 1e-7, 0.005));
      expect(Math.hypot(...z.map((each) => each - y * (1 - y)))).toBeLessThan(Math.min(zError, 0.1));
    }
    const { solution } = found;
    expect(solution.rmse).toBeLessThan(0.03);
    const line = [-1, -0.5, 0, 0.5, 1].flatMap((a) => [-0.5, 0.5].map((b) => [a, b]));
    const misses = line.map((x) => solution.y(0.55, x) - logisticSolution(0.55, x));
    expect(Math.hypot(...misses) / Math.sqrt(line.length)).toBeLessThan(2 * solution.rmse);
    expect(() => solution.y(0.5, [9, 0])).toThrow(/does not cover/);

    const loaded = await loadSolution(solution.toBytes());
    const readings = (each) => [each.y(0.3, [0.1, 0.4]), each.z(0.97, [-1, 0]), each.rmse];
    expect(readings(loaded)).toEqual(readings(solution));
    const model = decodeModel(solution.toBytes());
    const cut = encodeModel({ ...model, scaling: { ...model.scaling, widths: [1] } });
    await expect(loadSolution(cut)).rejects.toThrow(/is corrupt/);

    const linear = await solveBsde({ ...weighted(0), ...by(type, 0.1, { steps: 2, iterations: 20 }) });
    expect(distance(linear.value, 0.5)).toBeGreaterThan(0.1);
  });
});

test('the bias of Euler steps is taken out, and the rest is within the error', async () => {
  const { value, error } = await solveBsde({ ...manufactured, ...by('deep-bsde', 0.02) });
  expect(distance(value, Math.sin(0.5))).toBeLessThan(Math.min(error, 0.01));
});

test('unequal weights, volatilities and starts keep the value and its error honest', async () => {
  const [x0, s, w] = [
    [0.8, -0.5, 0, 1],
    [0.3, 1.4, 0.7, 1],
    [0.6, 0.05, 0.3, -0.1],
  ];
  const control = {
    dimension: 4,
    horizon: 1,
    x0,
    parameters: { s, w },
    diffusion: 's',
    driver: '-dot(z, z) / 2',
    terminal: 'dot(w, x^2) / 2',
  };
  // Each coordinate has its own Riccati equation.
  const known = x0.reduce((total, x, i) => {
    const growth = 1 + w[i] * s[i] ** 2;
    return total + ((w[i] * x * x) / growth + Math.log(growth)) / 2;
  }, 0);
  const { value, error } = await solveBsde({ ...control, seed: 2, ...by('dbdp', 0.03, { steps: 4 }) });
  expect(distance(value, known)).toBeLessThan(Math.min(error, 0.015));
});

test('a domain is covered up to its corners', async () => {
  const heat = { dimension: 7, horizon: 1, x0: 0, diffusion: 1, terminal: 'dot(x, x)', domain: [-2, 2] };
  const { solution } = await solveBsde({ ...heat, ...by('dbdp', 1, { steps: 2, iterations: 90 }) });
  for (const corner of [-2, 2, [2, -2, 2, -2, 2, -2, 2]])
    expect(distance(solution.y(0, corner), 35)).toBeLessThan(2);
});

test('reflection gives the American put on a product of ten assets, far above the European', async () => {
  const payoff = 'max(1 - prod(x), 0)';
  const put = { ...americanPut, dimension: 10, terminal: payoff, obstacle: payoff, evaluateAt: [0.9] };
  const { value, error, points, solution } = await solveBsde({ ...put, ...by('dbdp', 0.008) });
  // The European is worth 0.0949.
  expect(distance(value, 0.129966)).toBeLessThan(Math.min(error, 0.004));
  for (const y of [points[0].value, solution.y(0, 0.9)]) expect(y).toBeCloseTo(1 - 0.9 ** 10, 12);
});
