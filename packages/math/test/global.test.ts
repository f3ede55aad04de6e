import { anneal, differentialEvolution, nelderMead } from '@kolmo/math';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const box = (size, reach) => ({ lower: Array(size).fill(-reach), upper: Array(size).fill(reach) });
const rosenbrock = ([x, y]) => (1 - x) ** 2 + 100 * (y - x * x) ** 2;
const rastrigin = (x) => x.reduce((total, u) => total + u * u + 10 - 10 * Math.cos(2 * Math.PI * u), 0);

test.each([nelderMead, differentialEvolution])(
  "%o finds the floor of Rosenbrock's valley",
  async (search) => {
    const found = await search(
      { ...box(2, 3), start: [-1.2, 1], evaluate: rosenbrock },
      { maxEvaluations: 5000 },
    );
    expect(found.converged).toBe(true);
    expect([...found.x]).toEqual([expect.closeTo(1, 6), expect.closeTo(1, 6)]);
  },
);

test.each([differentialEvolution, anneal])(
  "%o mostly finds the lowest of Rastrigin's 121 minima",
  async (search) => {
    let hits = 0;
    for (let seed = 1; seed <= 20; seed++) {
      const found = await search({ ...box(2, 5.12), start: [4, -3], evaluate: rastrigin }, { seed });
      hits += Number(found.value < 0.01);
    }
    expect(hits).toBeGreaterThanOrEqual(15);
  },
);

describe.each([nelderMead, differentialEvolution, anneal])('%o', (search) => {
  test('keeps to its box and its budget, and reports the best point that it saw', async () => {
    const cases = fc.tuple(fc.integer({ min: 1, max: 120 }), fc.nat(1000));
    const property = fc.asyncProperty(cases, async ([maxEvaluations, seed]) => {
      const seen = [];
      const evaluate = (x) => {
        expect(x[0] >= -1 && x[0] <= 0.3 && x[1] === 2).toBe(true);
        seen.push(x[2] > 0.8 ? NaN : (x[0] - 1) ** 2 + x[2] ** 2);
        return seen.at(-1);
      };
      const found = await search(
        { lower: [-1, 2, -1], upper: [0.3, 2, 1], evaluate },
        { maxEvaluations, seed },
      );
      expect(found.evaluations).toBe(seen.length);
      expect(seen.length).toBeLessThanOrEqual(maxEvaluations);
      expect(found.value).toBe(Math.min(...seen.filter(Number.isFinite)));
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });

  test('reaches a minimum on a bound', async () => {
    const { x } = await search({ ...box(2, 1), evaluate: ([a, b]) => (a - 2) ** 2 + (b - a / 2) ** 2 });
    expect([...x]).toEqual([expect.closeTo(1, 2), expect.closeTo(0.5, 2)]);
  });

  test('refuses an open box, and can be stopped', async () => {
    await expect(search({ lower: [0], upper: [Infinity], evaluate: rastrigin })).rejects.toThrow(/finite/);
    const signal = AbortSignal.abort();
    await expect(search({ ...box(1, 1), evaluate: rastrigin }, { signal })).rejects.toThrow(/abort/i);
  });
});
