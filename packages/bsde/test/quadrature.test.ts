import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadSolution, solveBsde } from '@kolmo/bsde';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import {
  americanPut,
  AT_THE_MONEY,
  bergman,
  burst,
  distance,
  exchange,
  logistic,
  logisticSolution,
  manufactured,
} from './equations.js';

vi.setConfig({ testTimeout: 120_000 });
const inSteps = (steps) => ({ method: { type: 'quadrature', steps }, threads: 1 });
const between = (min, max) => fc.double({ min, max, noNaN: true });

test('the logistic equation is right at x0 and at 100 other points and times, and wrong without its driver', async () => {
  const { value, error, converged, method, solution } = await solveBsde({ ...logistic(2), threads: 1 });
  expect([method.type, converged]).toEqual(['quadrature', true]);
  expect(distance(value, 0.5)).toBeLessThan(Math.min(error, 1e-5));
  fc.assert(
    fc.property(between(0, 1), between(-1.4, 1.4), between(-1.4, 1.4), (t, ...x) => {
      const y = logisticSolution(t, x);
      expect(distance(solution.y(t, x), y)).toBeLessThan(1e-4);
      for (const z of solution.z(t, x)) expect(distance(z, y * (1 - y))).toBeLessThan(2e-4);
    }),
    { seed: 1, numRuns: 100 },
  );
  const linear = await solveBsde({ ...logistic(2), driver: 0, ...inSteps(4) });
  expect(distance(linear.value, 0.5)).toBeGreaterThan(0.1);
});

test('a quartic driver in four dimensions stays stable on a coarse grid', async () => {
  const driver = `(cos(sum(x)) + 0.2 * sin(sum(x))) * exp((T - t) / 2) - (exp(T - t) * sin(2 * sum(x)))^2 / 8
    + (y * sum(z))^2 / (2 * d)`;
  const cosine = {
    dimension: 4,
    horizon: 1,
    x0: 1,
    drift: '0.2 / d',
    diffusion: '1 / sqrt(d)',
    terminal: 'cos(sum(x))',
  };
  const { value, error } = await solveBsde({ ...cosine, driver, ...inSteps(6) });
  expect(distance(value, Math.exp(0.5) * Math.cos(4))).toBeLessThan(Math.min(error, 2e-3));
});

test("Bergman's two rates, and the Black-Scholes price when they are one", async () => {
  const { value, z, error, zError } = await solveBsde({ ...bergman, threads: 1 });
  expect(distance(value, 2.958454)).toBeLessThan(Math.min(error, 1e-3));
  expect(distance(z[0], 0.55326)).toBeLessThan(Math.min(zError, 1e-3));
  const linear = await solveBsde({ ...bergman, parameters: { lend: 0.01, borrow: 0.01 }, threads: 1 });
  expect(distance(linear.value, 2.7648542833)).toBeLessThan(linear.error);
});

test('the error falls at least as h² when drift and diffusion move with time and state', async () => {
  const { convergence } = await solveBsde({ ...manufactured, ...inSteps(32) });
  const errors = convergence.map(({ value }) => distance(value, Math.sin(0.5)));
  expect(errors[2]).toBeLessThan(1e-6);
  expect(errors[0] / errors[2]).toBeGreaterThan(12);
});

test('an obstacle gives the American put, and its Z is the payoff’s where it is exercised', async () => {
  const { value, error, solution } = await solveBsde({ ...americanPut, ...inSteps(512) });
  expect(distance(value, 0.060904)).toBeLessThan(Math.min(1.2 * error, 3e-5));
  expect(solution.y(0.5, 0.7)).toBeCloseTo(0.3, 8);
  expect(solution.z(0.5, 0.7)[0]).toBeCloseTo(-0.2 * 0.7, 8);
});

test('correlated assets give Margrabe’s price, with Z_i = diffusion_i ∂u/∂x_i', async () => {
  const { value, z } = await solveBsde({ ...exchange, ...inSteps(16) });
  expect(distance(value, AT_THE_MONEY)).toBeLessThan(5e-3);
  expect(distance(z[0], 20 * 0.5398278)).toBeLessThan(0.02);
  expect(distance(z[1], -20 * 0.4601722)).toBeLessThan(0.02);
  const together = await solveBsde({ ...exchange, correlation: 1, terminal: 'x[0] * x[1]', ...inSteps(8) });
  expect(together.value / 1e4).toBeCloseTo(Math.exp(0.04), 5);
});

test('second derivatives in the driver: a convex payoff takes the highest uncertain volatility', async () => {
  const uncertain = { dimension: 1, horizon: 1, x0: 100, diffusion: '0.18 * x', terminal: 'max(x - 100, 0)' };
  const driver = '0.5 * (0.2^2 - 0.18^2) * x^2 * max(gamma, 0)';
  expect(
    distance((await solveBsde({ ...uncertain, driver, ...inSteps(256) })).value, AT_THE_MONEY),
  ).toBeLessThan(3e-3);
  expect(distance((await solveBsde({ ...uncertain, ...inSteps(16) })).value, AT_THE_MONEY)).toBeGreaterThan(
    0.7,
  );
  // A cross derivative stands in for a correlation of 0.25.
  const crossed = {
    ...exchange,
    correlation: 0,
    terminal: 'x[0] * x[1]',
    driver: '0.01 * prod(x) * hessian[1]',
  };
  expect((await solveBsde({ ...crossed, ...inSteps(8) })).value / 1e4).toBeCloseTo(Math.exp(0.01), 5);
});

test('a coordinate without noise: the running integral of a Brownian motion', async () => {
  const integral = {
    dimension: 2,
    horizon: 1,
    x0: 0,
    drift: [0, 'x[0]'],
    diffusion: [1, 0],
    terminal: 'cos(x[1])',
  };
  expect(distance((await solveBsde({ ...integral, ...inSteps(12) })).value, Math.exp(-1 / 6))).toBeLessThan(
    1e-4,
  );
});

test('a square-root diffusion gives the Cox-Ingersoll-Ross bond', async () => {
  const [kappa, theta, sigma, rate] = [0.5, 0.04, 0.15, 0.03];
  const root = Math.sqrt(kappa ** 2 + 2 * sigma ** 2);
  const below = (root + kappa) * Math.expm1(2 * root) + 2 * root;
  const level = ((2 * root * Math.exp(kappa + root)) / below) ** ((2 * kappa * theta) / sigma ** 2);
  const bond = {
    dimension: 1,
    horizon: 2,
    x0: rate,
    parameters: { kappa, theta, sigma },
    terminal: 1,
    driver: '-x * y',
  };
  const motion = { drift: 'kappa * (theta - x)', diffusion: 'sigma * sqrt(max(x, 0))' };
  const { value, error } = await solveBsde({ ...bond, ...motion, threads: 1 });
  expect(distance(value, level * Math.exp((-2 * Math.expm1(2 * root) * rate) / below))).toBeLessThan(
    Math.min(error, 1e-4),
  );
});

test('a driver that acts as a strong drift widens the design and the grid', async () => {
  const line = { dimension: 1, horizon: 1, x0: 0, diffusion: 1 };
  // By Cole and Hopf's transform, this is −log E[exp(−5 X²)] / 10.
  const control = await solveBsde({
    ...line,
    diffusion: 'sqrt(2)',
    driver: '-5 * z^2',
    terminal: 'x^2 / 2',
    ...inSteps(128),
  });
  expect(control.value).toBeCloseTo(Math.log(21) / 20, 4);
  const pushed = await solveBsde({ ...line, driver: '9 * z', terminal: 'x > 9', ...inSteps(256) });
  expect(pushed.value).toBeCloseTo(0.5, 2);
});

test('a stiff equation outlives its coarse grids, and a value of zero converges', async () => {
  const line = { dimension: 1, horizon: 1, x0: 0, diffusion: 1, threads: 1 };
  expect((await solveBsde({ ...line, driver: '100 * (cos(x) - y)', terminal: 0 })).value).toBeCloseTo(
    100 / 100.5,
    5,
  );
  expect(await solveBsde({ ...line, terminal: 'x^2 - 1' })).toMatchObject({
    converged: true,
    value: expect.closeTo(0, 8),
  });
});

test('a jump near x0 is placed, and its error is owned up to', async () => {
  const digital = { dimension: 3, horizon: 1, x0: 0, diffusion: 1, terminal: 'x[0] > 0.13' };
  const { value, error, z, zError } = await solveBsde({ ...digital, ...inSteps(8) });
  expect(distance(value, 0.448283)).toBeLessThan(Math.min(error, 0.01));
  expect(Math.hypot(z[0] - 0.395585, z[1], z[2])).toBeLessThan(zError);
});

test.each([
  ['volatility', burst],
  ['driver', { ...burst, diffusion: 1, driver: '8 * (t > 0.51) * (t < 0.55)' }],
])('a %s that jumps between the dates of coarse grids is found', async (_, equation) => {
  const method = { type: 'quadrature', tolerance: 0.05 };
  const { value, error } = await solveBsde({ ...equation, method, threads: 1 });
  expect(distance(value, 1.32)).toBeLessThan(Math.min(error, 0.05));
});

test('evaluateAt and domain widen the solution, which refuses what it does not cover', async () => {
  const evaluateAt = [[4], { t: 0.5, x: -6 }];
  const { points, solution } = await solveBsde({
    ...logistic(1),
    evaluateAt,
    domain: [-3, 8],
    ...inSteps(16),
  });
  for (const { t, x, value } of points) expect(value).toBeCloseTo(logisticSolution(t, x), 5);
  expect([solution.contains(0, 8), solution.contains(0, 12), solution.contains(1.1, 0)]).toEqual([
    true,
    false,
    false,
  ]);
  expect(() => solution.y(0, 12)).toThrow(/does not cover t = 0, x = 12/);
  expect(() => solution.y(0, [1, 2])).toThrow(/x has 2 numbers, but the dimension is 1/);
  for (const x of [undefined, [null], '1'])
    expect(() => solution.y(0, x)).toThrow(/x must be a number or a list/);
});

test('points among the paths from x0 add no cubes', async () => {
  const request = { ...logistic(3), ...inSteps(4) };
  const asked = await solveBsde({ ...request, evaluateAt: [{ t: 1, x: [2, -1, 1] }] });
  expect(asked.cubes).toEqual((await solveBsde(request)).cubes);
});

test.each(['quadrature', 'rawbfst', 'stratified'])(
  'a %s solution repeats on two threads and from its file',
  async (type) => {
    const request = { ...americanPut, method: { type, steps: 6 } };
    const { solution } = await solveBsde({ ...request, threads: 1 });
    expect((await solveBsde({ ...request, threads: 2 })).solution.toBytes()).toEqual(solution.toBytes());
    const folder = await mkdtemp(join(tmpdir(), 'kolmo-'));
    try {
      await solution.save(join(folder, 'put.kolmo'));
      const loaded = await loadSolution(join(folder, 'put.kolmo'));
      expect([loaded.y(0.3, 1.1), loaded.z(0.9, 0.95)]).toEqual([
        solution.y(0.3, 1.1),
        solution.z(0.9, 0.95),
      ]);
    } finally {
      await rm(folder, { recursive: true });
    }
  },
);
