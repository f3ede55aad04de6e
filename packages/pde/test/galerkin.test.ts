import { loadSolution, solveGalerkin } from '@kolmo/pde';
import { describe, expect, test } from 'vitest';

const method = { hidden: [8, 8], steps: 500, batch: 64, rounds: 4 };
// Enough to tell an equation from its linear part.
const rough = { type: 'adam', hidden: [8, 8], steps: 500, batch: 64, rate: 0.03, rounds: 1 };
const solve = (request) => solveGalerkin({ threads: 1, method, ...request });
const missOf = ({ value }, known) => Math.abs(value / known - 1);

describe('solveGalerkin', { timeout: 180_000 }, () => {
  // With a quadratic cost the Riccati equation has a closed form.
  const control = {
    dimension: 1,
    horizon: 1,
    domain: [-1, 1],
    diffusion: 1,
    driver: '-dot(z, z) / 2',
    terminal: '1 + dot(x, x) / 2',
    exact: '1 + dot(x, x) / (2 * (1 + T - t)) + d * log(1 + T - t) / 2',
  };

  test('solves a Hamilton-Jacobi-Bellman equation at all times, and saves it', async () => {
    const { validation, solution } = await solve({ ...control, ranges: { t: [0, 1] } });
    expect(validation.relativeMax).toBeLessThan(0.005);
    expect(solution.gradient({ x: 0.6, t: 0.5 }).x[0]).toBeCloseTo(0.4, 1.7);
    const point = { x: -0.3, t: 0.2 };
    expect((await loadSolution(solution.toBytes())).value(point)).toBe(solution.value(point));
    const linear = await solve({ ...control, driver: 0, method: rough });
    expect(missOf(linear, 1.5)).toBeLessThan(0.03);
    expect(linear.validation.relativeL1).toBeGreaterThan(0.1);
  });

  test('solves it in 12 dimensions along random directions, and knows its error', async () => {
    const { exact: _, ...equation } = { ...control, dimension: 12 };
    const found = await solve({
      ...equation,
      method: { hidden: [16, 16], steps: 1500, batch: 128, rounds: 1 },
    });
    const known = 1 + 6 * Math.log(2);
    expect(missOf(found, known)).toBeLessThan(0.05);
    expect(Math.abs(found.check.value - known)).toBeLessThan(4 * found.check.standardError + 0.005 * known);
  });

  test('prices an American put, which is worth 9% more than the European', async () => {
    const payoff = 'max(1 - x, 0)';
    const european = {
      dimension: 1,
      horizon: 1,
      domain: [0.95, 1.05],
      drift: '0.05 * x',
      diffusion: '0.2 * x',
      driver: '-0.05 * y',
      terminal: payoff,
    };
    expect(missOf(await solve({ ...european, obstacle: payoff }), 0.060904)).toBeLessThan(0.005);
    expect(missOf((await solve({ ...european, method: rough })).check, 0.0557353)).toBeLessThan(0.02);
  });

  test('takes a driver in second derivatives: the worst volatility for a convex claim', async () => {
    const uncertain = {
      dimension: 1,
      horizon: 1,
      domain: [0.9, 1.1],
      diffusion: '0.2 * x',
      driver: 'x^2 * max(gamma, 0) * (0.3^2 - 0.2^2) / 2',
      terminal: 'x^2',
    };
    const found = await solve(uncertain);
    expect(missOf(found, Math.exp(0.09))).toBeLessThan(0.005);
    expect(missOf(found, Math.exp(0.04))).toBeGreaterThan(0.04);
  });

  test('refuses second derivatives in many dimensions', async () => {
    await expect(solve({ ...control, dimension: 20, driver: 'sum(gamma)' })).rejects.toThrow(
      /up to 10 dimensions/,
    );
  });
});
