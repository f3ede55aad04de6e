import { solveBsde } from '@kolmo/bsde';
import { expect, test, vi } from 'vitest';
import {
  AT_THE_MONEY,
  burst,
  distance,
  exchange,
  logistic,
  logisticSolution,
  manufactured,
} from './equations.js';

vi.setConfig({ testTimeout: 120_000 });
const picard = (settings) => ({ method: { type: 'picard', ...settings }, threads: 1 });

const control = {
  dimension: 100,
  horizon: 1,
  x0: 0,
  diffusion: 'sqrt(2)',
  parameters: { lambda: 10 },
  driver: '-lambda * dot(z, z) / 2',
  terminal: 'log((1 + dot(x, x)) / 2)',
};

test('a Hamilton-Jacobi-Bellman equation in 100 dimensions, with and without its driver', async () => {
  const { value } = await solveBsde({ ...control, ...picard({ depth: 3 }) });
  expect(distance(value, 4.4929295)).toBeLessThan(0.002 * value);
  const linear = await solveBsde({ ...control, parameters: { lambda: 0 }, ...picard({ depth: 2 }) });
  expect(distance(linear.value, 4.6002257)).toBeLessThan(4 * linear.standardError);
  expect(distance(linear.value, 4.4929295)).toBeGreaterThan(0.02 * value);
});

test('default risk in 100 dimensions takes this method by default, and misses without its driver', async () => {
  const risk = {
    dimension: 100,
    horizon: 1,
    x0: 100,
    drift: '0.02 * x',
    diffusion: '0.2 * x',
    terminal: 'min(x)',
    threads: 1,
  };
  const driver = '-y * min(max(0.2 - 0.009 * (y - 50), 0.02), 0.2) / 3 - 0.02 * y';
  const { value, method, converged, standardError, solution } = await solveBsde({ ...risk, driver });
  expect([method.type, converged, solution]).toEqual(['picard', true, undefined]);
  expect(distance(value, 57.29)).toBeLessThan(4 * standardError);
  const linear = await solveBsde(risk);
  expect(distance(linear.value, 60.7806853)).toBeLessThan(4 * linear.standardError);
});

test('two interest rates on 100 assets, and the linear price when they are one', async () => {
  const rates = (lend) => ({
    dimension: 100,
    horizon: 0.5,
    x0: 100,
    parameters: { lend },
    drift: '0.06 * x',
    diffusion: '0.2 * x',
    driver: '-0.06 * y + (0.06 - lend) * max(y - sum(z) / 0.2, 0)',
    terminal: 'max(max(x) - 120, 0) - 2 * max(max(x) - 150, 0)',
    ...picard({ depth: 3, tolerance: 0.06 }),
  });
  const [{ value, standardError }, linear] = [await solveBsde(rates(0.04)), await solveBsde(rates(0.06))];
  expect(distance(value, 21.174)).toBeLessThan(4 * standardError);
  expect(distance(linear.value, 21.0932)).toBeLessThan(4 * linear.standardError);
  expect(distance(linear.value, 21.174)).toBeGreaterThan(4 * linear.standardError);
});

test('Y and Z at other points and times, the horizon among them', async () => {
  const evaluateAt = [
    { t: 0.6, x: [0.3, -0.5, 0.1] },
    { t: 1, x: 0.2 },
  ];
  const { points } = await solveBsde({
    ...logistic(3),
    evaluateAt,
    ...picard({ depth: 3, tolerance: 8e-3 }),
  });
  for (const { t, x, value, z, error, zError } of points) {
    const y = logisticSolution(t, x);
    expect(distance(value, y)).toBeLessThan(2 * error + 1e-14);
    expect(distance(z[0], y * (1 - y))).toBeLessThan(Math.min(zError + 1e-14, 0.005));
  }
});

test('a digital payoff on correlated assets gets its Z from weights', async () => {
  const digital = { ...exchange, terminal: 'x[0] > x[1]' };
  const { value, z, standardError } = await solveBsde({ ...digital, ...picard({ tolerance: 0.01 }) });
  expect(distance(value, 0.5)).toBeLessThanOrEqual(4 * standardError);
  // The weight's deviation is about 0.5, over 16,384 samples.
  expect(distance(z[0], 0.39894)).toBeLessThan(0.016);
  expect(distance(z[1], -0.39894)).toBeLessThan(0.016);
  const option = await solveBsde({ ...exchange, ...picard({ tolerance: 0.1 }) });
  expect(distance(option.value, AT_THE_MONEY)).toBeLessThan(4 * option.standardError);
});

test('coefficients that move with the state take Euler steps, whose bias is part of the error', async () => {
  const { value, error, method } = await solveBsde({
    ...manufactured,
    ...picard({ depth: 3, branching: 4, tolerance: 0.02 }),
  });
  expect(method.steps).toBe(8);
  expect(distance(value, Math.sin(0.5))).toBeLessThan(error);
  const growth = { dimension: 1, horizon: 1, x0: 1, drift: 'x', diffusion: 0.1, terminal: 'x' };
  const biased = await solveBsde({ ...growth, ...picard({ depth: 2, tolerance: 0.02 }) });
  expect(biased.converged).toBe(false);
  expect(biased.error / distance(biased.value, Math.E)).toBeCloseTo(1, 0);
});

test('a term that vanishes at x0 by symmetry does not end the iteration', async () => {
  // Y0 is the mean of exp(∫ W dt), whose odd terms are zero. The first three add up to 7 / 6.
  const growth = { dimension: 1, horizon: 1, x0: 0, diffusion: 1, driver: 'x * y', terminal: 1 };
  const { value, error } = await solveBsde({ ...growth, ...picard({ branching: 2, tolerance: 0.01 }) });
  expect(distance(value, Math.exp(1 / 6))).toBeLessThan(Math.min(error, 0.01));
});

test('the Euler bias of income along the path is part of the error', async () => {
  const income = { dimension: 1, horizon: 1, x0: 1, drift: '-4 * x', diffusion: 1, driver: 'x', terminal: 0 };
  const { value, error } = await solveBsde({ ...income, ...picard({ depth: 2, tolerance: 0.005 }) });
  expect(error / distance(value, -Math.expm1(-4) / 4)).toBeCloseTo(1, 0);
});

test('a burst of volatility between the steps’ midpoints counts', async () => {
  const { value, standardError } = await solveBsde({ ...burst, ...picard({ depth: 2, tolerance: 0.1 }) });
  expect(distance(value, 1.32)).toBeLessThan(4 * standardError);
});
