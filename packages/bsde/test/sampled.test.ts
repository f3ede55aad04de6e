import { rawBfstTheorem, solveBsde } from '@kolmo/bsde';
import { gaussHermite } from '@kolmo/math';
import { expect, test, vi } from 'vitest';
import { americanPut, AT_THE_MONEY, distance, exchange, logistic, manufactured } from './equations.js';

vi.setConfig({ testTimeout: 120_000 });
const by = (type, settings) => ({ method: { type, ...settings }, threads: 1 });

test('the theorem gives the slides’ 4,320 log(1 / h) samples in five dimensions', () => {
  const { samples, threshold } = rawBfstTheorem(5, 3, 10);
  expect(samples).toBe(Math.ceil(4320 * Math.log(10)));
  expect(threshold).toBeLessThan(1 - Math.sqrt(1963.3333 / 2160));
});

test('RawBfst approaches the exact value of its time scheme as cubes shrink, and misses without the driver', async () => {
  const errors = [];
  for (const edge of [2.4, 1.7, 0.85]) {
    const { value, cubes } = await solveBsde({ ...logistic(2), ...by('rawbfst', { steps: 10, edge }) });
    expect(cubes.truncated).toBe(0);
    errors.push(distance(value, 0.5080893));
  }
  expect(errors).toEqual(errors.toSorted((a, b) => b - a));
  expect(errors[2]).toBeLessThan(2e-4);
  const linear = await solveBsde({ ...logistic(2), driver: 0, ...by('rawbfst', { steps: 4 }) });
  expect(distance(linear.value, 0.5080893)).toBeGreaterThan(0.1);
});

test('one step with the theorem’s cubes and samples has an error of order h in its weighted expectation', async () => {
  const { nodes, weights } = gaussHermite(24);
  const errorAt = async (h) => {
    const step = {
      dimension: 1,
      horizon: h,
      x0: 0,
      drift: 'cos(x)',
      diffusion: '1 + sin(x) / 2',
      terminal: 'sin(2 * x)',
    };
    // The edge is 2 h^(3 / (2 Q + 2)), in deviations of the step.
    const settings = { steps: 1, edge: (2 * h ** (3 / 8)) / Math.sqrt(h), ...rawBfstTheorem(1, 3, 1 / h) };
    const { solution } = await solveBsde({ ...step, domain: [-3, 3], ...by('rawbfst', settings) });
    let squares = 0;
    for (let x = -3; x < 3; x += 0.02) {
      const later = (w) => Math.sin(2 * (x + h * Math.cos(x) + (1 + Math.sin(x) / 2) * Math.sqrt(h) * w));
      const exact = nodes.reduce((total, w, k) => total + (weights[k] * w * later(w)) / Math.sqrt(h), 0);
      squares += (solution.z(0, x)[0] - exact) ** 2;
    }
    return Math.sqrt(squares / 300);
  };
  const order = Math.log((await errorAt(2 ** -6)) / (await errorAt(2 ** -12))) / Math.log(2 ** 6);
  expect(order).toBeGreaterThan(0.9);
  expect(order).toBeLessThan(1.3);
});

test('truncated cubes are counted, and warned of', async () => {
  const { cubes, warnings } = await solveBsde({
    ...logistic(2),
    ...by('rawbfst', { steps: 4, samples: 64, threshold: 0.6 }),
  });
  expect(cubes.truncated).toBeGreaterThan(0);
  expect(cubes.truncated).toBeLessThan(cubes.total);
  expect(warnings[0]).toContain(`${cubes.truncated} of ${cubes.total} cubes`);
});

test('RawBfst is first order when drift and diffusion move with the state', async () => {
  const { convergence } = await solveBsde({ ...manufactured, ...by('rawbfst', { steps: 40, edge: 0.4 }) });
  const errors = convergence.map(({ value }) => value - Math.sin(0.5));
  expect(errors[1] / errors[2]).toBeCloseTo(2, 0);
});

test('second-order weights price an uncertain volatility, and an obstacle the American put', async () => {
  const driver = '0.5 * (0.2^2 - 0.18^2) * x^2 * max(gamma, 0)';
  const uncertain = {
    dimension: 1,
    horizon: 1,
    x0: 100,
    diffusion: '0.18 * x',
    driver,
    terminal: 'max(x - 100, 0)',
  };
  const settings = by('rawbfst', { steps: 40, edge: 0.3, samples: 2048 });
  expect(distance((await solveBsde({ ...uncertain, ...settings })).value, AT_THE_MONEY)).toBeLessThan(0.02);
  expect(distance((await solveBsde({ ...americanPut, ...settings })).value, 0.060904)).toBeLessThan(3e-4);
});

test('RawBfst takes correlated assets', async () => {
  const { value } = await solveBsde({ ...exchange, ...by('rawbfst', { steps: 5, edge: 0.8 }) });
  expect(distance(value, AT_THE_MONEY)).toBeLessThan(0.05);
});

test('stratified regression solves the logistic equation, roughly, and misses without the driver', async () => {
  const settings = by('stratified', { steps: 8, samples: 16_384 });
  const { value, z } = await solveBsde({ ...logistic(1), ...settings });
  // The time scheme's own error is 0.006, and Z's noise about 0.015.
  expect(distance(value, 0.5)).toBeLessThan(0.025);
  expect(distance(z[0], 0.25)).toBeLessThan(0.06);
  expect(distance((await solveBsde({ ...logistic(1), driver: 0, ...settings })).value, 0.5)).toBeGreaterThan(
    0.15,
  );
});
