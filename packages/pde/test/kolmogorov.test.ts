import { loadSolution, solveKolmogorov } from '@kolmo/pde';
import { chebyshev } from '@kolmo/surrogates';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const solve = (request) => solveKolmogorov({ threads: 1, ...request });
const loose = { type: 'quadratic', tolerance: 0.01 };
const rough = { ...loose, tolerance: 0.03 };
const heat = { dimension: 3, horizon: 1, domain: [0, 1], diffusion: 'sqrt(2)', terminal: 'dot(x, x)' };

describe('solveKolmogorov', { timeout: 120_000 }, () => {
  test('finds cross terms and correlation, and stops at the quadratic when that is enough', async () => {
    const equation = { ...heat, diffusion: 1, correlation: 0.5, terminal: '4 + x[0] * x[1] + x[2]^2' };
    const { solution, chosen, converged } = await solve({
      ...equation,
      method: { type: 'auto', tolerance: 0.01 },
    });
    expect([chosen, converged]).toEqual(['quadratic', true]);
    const unit = fc.double({ min: 0, max: 1, noNaN: true });
    const matches = ([a, b, c]) => Math.abs(solution.value([a, b, c]) - (5.5 + a * b + c * c)) < 0.02;
    fc.assert(fc.property(fc.tuple(unit, unit, unit), matches), { seed: 1 });
    expect(solution.gradient([0.2, 0.7, 0.5]).x).toEqual(
      [0.7, 0.2, 1].map((slope) => expect.closeTo(slope, 3)),
    );
  });

  test('adds a network for a family that no quadratic fits, and saves it', async () => {
    const { solution, chosen, validation, convergence } = await solve({
      dimension: 1,
      horizon: 1,
      domain: [-2, 2],
      ranges: { t: [0, 1], sigma: [0.5, 1] },
      diffusion: 'sigma',
      terminal: '2 + cos(2 * x)',
      exact: '2 + cos(2 * x) * exp(-2 * sigma^2 * (T - t))',
      method: { type: 'auto', tolerance: 0.02, hidden: [16, 16], steps: 1000, batch: 128 },
    });
    expect(chosen).toBe('quadratic and network');
    expect(convergence[0].relativeL2).toBeGreaterThan(0.1);
    expect(validation.relativeL2).toBeLessThan(0.02);
    const point = { x: 0, t: 0.5, sigma: 0.75 };
    const decay = Math.exp(-(0.75 ** 2));
    expect(solution.gradient(point).t).toBeCloseTo(2 * 0.75 ** 2 * decay, 0.7);
    expect(solution.gradient(point).sigma).toBeCloseTo(-1.5 * decay, 0.7);
    const loaded = await loadSolution(solution.toBytes());
    expect([loaded.value(point), loaded.validation]).toEqual([solution.value(point), validation]);
  });

  test('trains on for the corners, where a quadratic that is good on average is far off', async () => {
    const { chosen, solution, warnings } = await solve({
      ...heat,
      dimension: 8,
      diffusion: 0.3,
      terminal: 'exp(sum(x) / 3)',
      method: { type: 'auto', tolerance: 0.01, hidden: [16, 16], steps: 1500, batch: 128 },
    });
    expect([chosen, warnings]).toEqual(['quadratic and network', []]);
    for (let highs = 0; highs <= 8; highs++) {
      const corner = Array.from({ length: 8 }, (_, i) => Number(i >= 8 - highs));
      expect(Math.abs(solution.value(corner) / Math.exp(highs / 3 + 0.04) - 1)).toBeLessThan(0.03);
    }
  });

  test('steps a stiff equation, with discounting and income, to second order', async () => {
    const { validation, method } = await solve({
      dimension: 1,
      horizon: 1,
      domain: [1, 2],
      drift: '20 * (1 - x)',
      diffusion: 0.3,
      discount: '0.4 * t',
      running: 'x * exp(0.2 * t^2)',
      terminal: 'x^2',
      exact: '1 + (x - 1) / 20 + exp(-0.2) * (1 + 0.09 / 40)',
      method: loose,
    });
    expect(method.timeSteps).toBeGreaterThan(8);
    expect(validation.relativeMax).toBeLessThan(2e-3);
  });

  test('counts a volatility and an income that jump between the steps’ midpoints', async () => {
    const during = '(t > 0.5) * (t < 0.515)';
    const burst = { dimension: 1, diffusion: `1 + 2 * ${during}`, running: `10 * ${during}` };
    const { value } = await solve({ ...heat, ...burst, method: rough });
    expect(value).toBeCloseTo(0.25 + 1.12 + 0.15, 1);
  });

  test('takes a matrix of loadings', async () => {
    const equation = { ...heat, dimension: 2, diffusion: 1, loadings: '[1, 2, 0, 1]', terminal: 'x[0]^2' };
    expect((await solve({ ...equation, method: rough })).value).toBeCloseTo(5.25, 1);
  });

  test('drops derivative labels across a jump', async () => {
    const digital = { ...heat, dimension: 1, terminal: 'x > 0.5', exact: 'normalCdf((x - 0.5) / sqrt(2))' };
    const { method, validation, warnings } = await solve({ ...digital, method: loose });
    expect([method.derivatives, warnings.length]).toEqual([false, 1]);
    expect(validation.relativeL2).toBeLessThan(0.005);
  });

  test('reports the true error of a poor fit, and simulates the points that it misses', async () => {
    const wave = {
      ...heat,
      dimension: 1,
      domain: [-3, 3],
      diffusion: 0.5,
      terminal: '2 + cos(2 * x)',
      method: loose,
    };
    const [own, told] = [await solve(wave), await solve({ ...wave, exact: '2 + cos(2 * x) * exp(-0.5)' })];
    expect(own.converged).toBe(false);
    expect(own.validation.relativeL1 / told.validation.relativeL1).toBeCloseTo(1, 1.5);
    expect(Math.abs(own.fitted - own.value)).toBeGreaterThan(0.1);
    expect(Math.abs(own.value - 2 - Math.exp(-0.5))).toBeLessThan(4 * own.error);
  });

  test('keeps small differences on a large level', async () => {
    const { solution, runtime } = await solve({ ...heat, terminal: '1e8 + dot(x, x)', method: loose });
    expect(runtime.precision).toBe('float64');
    expect(solution.value(1) - solution.value(0)).toBeCloseTo(3, 1);
  });

  test.each([
    ['least-squares', { learner: 'least-squares', settings: { degree: 2 }, points: 256 }],
    ['chebyshev', { learner: chebyshev({ nodes: 3 }) }],
  ])('takes the learner %s', async (name, settings) => {
    const method = { type: 'regression', tolerance: 0.02, paths: 20_000, ...settings };
    const { solution, chosen } = await solve({ ...heat, method });
    expect(chosen).toBe(name);
    expect(solution.value([0, 0.5, 1])).toBeCloseTo(7.25, 0.7);
    expect((await loadSolution(solution.toBytes())).value(0.3)).toBe(solution.value(0.3));
  });

  test("trains the paper's network on plain labels", async () => {
    const small = { ...heat, diffusion: 0.1, terminal: '2 * sum(x) - 3' };
    const { method, convergence } = await solve({
      ...small,
      method: { type: 'paper', steps: 300, batch: 128, tolerance: 0.1 },
    });
    expect(method).toMatchObject({ antithetic: false, derivatives: false });
    expect(convergence.at(-1).rmse).toBeLessThan(convergence[0].rmse / 1.25);
  });

  test('repeats its bits on any number of threads', async () => {
    const [one, two] = [
      await solve({ ...heat, method: rough }),
      await solve({ ...heat, method: rough, threads: 2 }),
    ];
    expect(two.solution.toBytes()).toEqual(one.solution.toBytes());
  });

  test.each([
    [{ domain: [1, 0] }, /domain must go from lower to higher/],
    [{ domain: [[0, 0], 1] }, /has 2 numbers, but the dimension is 3/],
    [{ ranges: { t: [0, 2] } }, /ranges.t must be two times/],
    [{ ranges: { a: [0, 1] }, parameters: { a: 1 } }, /Give it once/],
    [{ ranges: { a: [0, 1] }, evaluateAt: [0.5] }, /needs a value for each of x, a/],
    [{ evaluateAt: [{ x: 0.5, t: 0.5 }] }, /Give t an entry in ranges/],
    [{ terminal: 'log(x[0])' }, /not finite/],
    [{ loadings: 'x' }, /list of 9 values/],
    [{ method: { type: 'regression', learner: 'forrest' } }, /forest/],
  ])('refuses %j', async (change, message) => {
    await expect(solve({ ...heat, ...change })).rejects.toThrow(message);
  });
});
