import { calibrationProblem } from '@kolmo/calibration';
import { loadOptimiser, trainOptimiser } from '@kolmo/calibration/learned';
import { differentialEvolution, nelderMead, percentile } from '@kolmo/math';
import { seededUniform } from '@kolmo/math/seeded';
import { beforeAll, describe, expect, test } from 'vitest';

const swaptions = [1, 2, 5, 10].flatMap((expiry) =>
  [1, 5, 10].map((tenor) => ({ expiry, tenor, volatility: 0.008 })),
);
const pattern = {
  model: 'g2',
  quotes: { quoting: { type: 'bachelier' }, swaptions },
  market: { rate: 0.03 },
};
const EVALUATIONS = 16;

describe('the learned optimiser', { timeout: 120_000 }, () => {
  let optimiser, problems;
  beforeAll(async () => {
    const size = { evaluations: EVALUATIONS, problems: 1024, units: 16, steps: 1000 };
    optimiser = await trainOptimiser({ ...pattern, ...size, threads: 1 });
    const [base, uniform] = [
      await calibrationProblem({ ...pattern, market: { rate: 0.02 } }),
      seededUniform(7),
    ];
    problems = [];
    while (problems.length < 30) {
      const truth = base.space.fromUnit(base.space.free.map(uniform));
      problems.push(await base.withVolatilities(await base.modelVolatilities(truth)));
    }
  }, 120_000);

  test('beats Nelder-Mead and differential evolution on unseen G2++ problems', async () => {
    const medianOf = async (search) => {
      const options = { optimiser: search, maxEvaluations: EVALUATIONS, polish: false };
      const fits = await Promise.all(problems.map((problem) => problem.solve(options)));
      return percentile(
        fits.map(({ sumOfSquares }) => sumOfSquares),
        0.5,
      );
    };
    const learned = await medianOf(optimiser);
    expect(learned).toBeLessThan(await medianOf(nelderMead));
    expect(learned).toBeLessThan(await medianOf(differentialEvolution));
  });

  test('keeps to the cube and the budget, and goes on past points that have no cost', async () => {
    const cube = problems[0].onUnitCube();
    const seen = [];
    const evaluate = async (point) => (seen.push(point) % 3 === 1 ? Infinity : cube.evaluate(point));
    const { x } = await optimiser({ ...cube, evaluate }, { maxEvaluations: 9, seed: 1 });
    expect(seen).toHaveLength(9);
    expect(seen.every((point) => point.every((u) => u >= 0 && u <= 1))).toBe(true);
    expect(seen.indexOf(x) % 3).toBeGreaterThan(0);
  });

  test('is the same after saving, and refuses another number of parameters', async () => {
    const loaded = await loadOptimiser(optimiser.toBytes());
    const fitBy = async (search) =>
      (await problems[0].solve({ optimiser: search, polish: false })).parameters;
    expect(await fitBy(loaded)).toEqual(await fitBy(optimiser));
    const fewer = await calibrationProblem({ ...pattern, fixed: { rho: 0 } });
    await expect(fewer.solve({ optimiser })).rejects.toThrow(/trained for 5 free parameters/);
  });
});
