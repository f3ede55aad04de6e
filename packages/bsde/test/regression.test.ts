import { solveBsde } from '@kolmo/bsde';
import { expect, test } from 'vitest';

// Unequal coordinates, so that a mix-up of them shows. Y is the logistic function of t + x[0] + 2 x[1].
const equation = {
  dimension: 2,
  horizon: 1,
  x0: 0,
  diffusion: [1, 0.5],
  driver: 'sum(z) * (y - 1)',
  terminal: '1 / (1 + exp(-1 - x[0] - 2 * x[1]))',
  threads: 1,
};
const method = {
  type: 'regression',
  learner: 'piecewise-linear',
  steps: 8,
  trainingPaths: 2000,
  paths: 4000,
};

test('regression finds Y and Z, within its stated error', { timeout: 60_000 }, async () => {
  const { value, z, error, standardError } = await solveBsde({ ...equation, method });
  // Without the driver the value would be 0.675, and without the hedge the standard error 0.008.
  expect(standardError).toBeLessThan(0.003);
  expect(Math.abs(value - 0.5)).toBeLessThan(Math.min(error, 4 * standardError + 0.005));
  expect(z).toEqual([expect.closeTo(0.25, 1), expect.closeTo(0.25, 1)]);
});

test.each([
  [{ obstacle: '0' }, /obstacle/],
  [{ evaluateAt: [[1, 1]] }, /x0 alone/],
  [{ needsSolution: true }, /no function to keep/],
  [{ method: { ...method, paths: 1e9 } }, /at most/],
  [{ method: { ...method, learner: 'splines' } }, /Did you mean "spline"/],
])('regression refuses %j', (change, message) =>
  expect(solveBsde({ ...equation, method, ...change })).rejects.toThrow(message),
);
