import { levenbergMarquardt } from '@kolmo/math';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const rosenbrock = {
  residualCount: 2,
  start: [-1.2, 1],
  evaluate([x, y], residuals, jacobian) {
    residuals.set([10 * (y - x * x), 1 - x]);
    jacobian.set([-20 * x, -1, 10, 0]);
  },
};

const linear = (columns, targets) => ({
  residualCount: targets.length,
  start: columns.map(() => 0),
  evaluate(x, residuals, jacobian) {
    residuals.set(targets.map((y, i) => columns.reduce((sum, column, j) => sum + column[i] * x[j], -y)));
    jacobian.set(columns.flat());
  },
});

test("follows Rosenbrock's valley", async () => {
  const fit = await levenbergMarquardt(rosenbrock);
  expect(fit.converged).toBe(true);
  expect(fit.x[0]).toBeCloseTo(1, 8);
  expect(fit.x[1]).toBeCloseTo(1, 8);
  expect(fit.evaluations).toBeLessThan(40);
});

test('ends exactly on a bound and never evaluates beyond it', async () => {
  const fit = await levenbergMarquardt({
    ...rosenbrock,
    upper: [0.5, Infinity],
    async evaluate(x, residuals, jacobian) {
      expect(x[0]).toBeLessThanOrEqual(0.5);
      rosenbrock.evaluate(x, residuals, jacobian);
    },
  });
  expect(fit).toMatchObject({ converged: true, atBound: ['upper', undefined] });
  expect(fit.x[1]).toBeCloseTo(0.25, 6);
});

test('keeps a fixed parameter and ignores its derivatives', async () => {
  const fit = await levenbergMarquardt({
    ...rosenbrock,
    fixed: [true, false],
    evaluate(x, residuals, jacobian) {
      rosenbrock.evaluate(x, residuals, jacobian);
      jacobian.fill(NaN, 0, 2);
    },
  });
  expect(fit.x[0]).toBe(-1.2);
  expect(fit.x[1]).toBeCloseTo(1.44, 5);
  expect([...fit.normalMatrix]).toEqual([0, 0, 0, 100]);
});

test('meets the optimality conditions of bounded linear problems', async () => {
  const column = fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 6, maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(fc.array(column, { minLength: 1, maxLength: 8 }), column, async (columns, targets) => {
      const fit = await levenbergMarquardt({
        ...linear(columns, targets),
        lower: columns.map(() => 0),
        upper: columns.map(() => 0.4),
      });
      expect(fit.converged).toBe(true);
      columns.forEach((entries, j) => {
        const slope = entries.reduce((sum, entry, i) => sum + entry * fit.residuals[i], 0);
        if (fit.atBound[j] !== 'lower') expect(slope).toBeLessThan(5e-3);
        if (fit.atBound[j] !== 'upper') expect(slope).toBeGreaterThan(-5e-3);
      });
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('takes the same path in any units', async () => {
  const unit = 2 ** 40;
  const plain = await levenbergMarquardt(rosenbrock);
  const scaled = await levenbergMarquardt({
    residualCount: 2,
    start: [-1.2 * unit, 1],
    evaluate([x, y], residuals, jacobian) {
      rosenbrock.evaluate([x / unit, y], residuals, jacobian);
      jacobian[0] /= unit;
      jacobian[1] /= unit;
    },
  });
  expect(scaled.evaluations).toBe(plain.evaluations);
  expect(scaled.x[0] / unit).toBe(plain.x[0]);
});

test("converges with large residuals: Jennrich and Sampson's function", async () => {
  const fit = await levenbergMarquardt({
    residualCount: 10,
    start: [0.3, 0.4],
    evaluate([a, b], residuals, jacobian) {
      for (let i = 1; i <= 10; i++) {
        residuals[i - 1] = 2 + 2 * i - Math.exp(i * a) - Math.exp(i * b);
        jacobian[i - 1] = -i * Math.exp(i * a);
        jacobian[i + 9] = -i * Math.exp(i * b);
      }
    },
  });
  expect(fit.converged).toBe(true);
  expect(fit.sumOfSquares).toBeCloseTo(124.362, 3);
});

test("converges to a singular root at the origin: Powell's function", async () => {
  const [r5, r10] = [Math.sqrt(5), Math.sqrt(10)];
  const fit = await levenbergMarquardt({
    residualCount: 4,
    start: [3, -1, 0, 1],
    evaluate([a, b, c, d], residuals, jacobian) {
      const [u, w] = [b - 2 * c, a - d];
      residuals.set([a + 10 * b, r5 * (c - d), u * u, r10 * w * w]);
      jacobian.set([1, 0, 0, 2 * r10 * w, 10, 0, 2 * u, 0, 0, r5, -4 * u, 0, 0, -r5, 0, -2 * r10 * w]);
    },
  });
  expect(fit.converged).toBe(true);
  expect(fit.sumOfSquares).toBeLessThan(1e-20);
});

test('shortens a step that leaves the region where residuals exist', async () => {
  const fit = await levenbergMarquardt({
    residualCount: 1,
    start: [100],
    evaluate([x], residuals, jacobian) {
      residuals[0] = Math.log(x);
      jacobian[0] = 1 / x;
    },
  });
  expect(fit.converged).toBe(true);
  expect(fit.x[0]).toBeCloseTo(1, 8);
});

test('does not claim convergence with a wrong Jacobian or a spent budget', async () => {
  const wrong = await levenbergMarquardt({
    residualCount: 1,
    start: [3],
    evaluate([x], residuals, jacobian) {
      residuals[0] = x;
      jacobian[0] = -1;
    },
  });
  expect(wrong).toMatchObject({ converged: false, reason: 'stalled', sumOfSquares: 9 });
  const short = await levenbergMarquardt(rosenbrock, { maxEvaluations: 3 });
  expect(short).toMatchObject({ converged: false, reason: 'evaluations', evaluations: 3 });
});

test('refuses a bad start and stops when aborted', async () => {
  await expect(levenbergMarquardt({ ...rosenbrock, lower: [0, 0] })).rejects.toThrow(/start\[0\].*-1.2/);
  await expect(levenbergMarquardt(linear([[1]], [NaN]))).rejects.toThrow(/not finite at the start/);
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await expect(levenbergMarquardt(rosenbrock, options)).rejects.toMatchObject({ name: 'AbortError' });
});

test('is not stopped by the scale of a wild start', async () => {
  const fit = await levenbergMarquardt({
    residualCount: 1,
    start: [60],
    evaluate([x], residuals, jacobian) {
      residuals[0] = Math.exp(x) - 2;
      jacobian[0] = Math.exp(x);
    },
  });
  expect(fit.converged).toBe(true);
  expect(fit.x[0]).toBeCloseTo(Math.LN2, 8);
});

test('does not take a steep slope on a bound for convergence of the other parameters', async () => {
  const { x } = await levenbergMarquardt({
    residualCount: 2,
    start: [1, 0],
    lower: [1, -10],
    evaluate([steep, other], residuals, jacobian) {
      residuals.set([1 + 1e20 * (steep - 1), other - 3]);
      jacobian.set([1e20, 0, 0, 1]);
    },
  });
  expect([...x]).toEqual([1, expect.closeTo(3, 4)]);
});
