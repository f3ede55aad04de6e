import { lbfgsb } from '@kolmo/math';
import fc from 'fast-check';
import { expect, test } from 'vitest';

function rosenbrock(x, gradient) {
  let value = 0;
  for (let i = 0; i + 1 < x.length; i++) {
    const valley = x[i + 1] - x[i] ** 2;
    value += 100 * valley ** 2 + (1 - x[i]) ** 2;
    gradient[i] += -400 * valley * x[i] - 2 * (1 - x[i]);
    gradient[i + 1] += 200 * valley;
  }
  return value;
}

test("finds the floor of Rosenbrock's valley in tens of evaluations", async () => {
  const { x, converged, evaluations } = await lbfgsb({ start: [-1.2, 1], evaluate: rosenbrock });
  expect([...x]).toEqual([expect.closeTo(1, 4), expect.closeTo(1, 4)]);
  expect(converged).toBe(true);
  expect(evaluations).toBeLessThan(70);
});

test('stops on a bound, and holds a fixed coordinate', async () => {
  const bounded = await lbfgsb({ start: [-1.2, 1], upper: [0.5, 9], evaluate: rosenbrock });
  expect([...bounded.x]).toEqual([0.5, expect.closeTo(0.25, 6)]);
  const fixed = await lbfgsb({ start: [0, 0], lower: [2, -9], upper: [2, 9], evaluate: rosenbrock });
  expect([...fixed.x]).toEqual([2, expect.closeTo(4, 6)]);
});

test('meets the optimality conditions of coupled quadratics in a box', async () => {
  const pulls = fc.array(fc.integer({ min: -40, max: 40 }), { minLength: 1, maxLength: 30 });
  const holds = fc.asyncProperty(pulls, async (pull) => {
    const evaluate = (x, gradient) => {
      expect(x.every((entry) => Math.abs(entry) <= 1)).toBe(true);
      const total = x.reduce((a, b) => a + b);
      x.forEach((entry, i) => (gradient[i] = (i + 1) * entry + total - pull[i]));
      return x.reduce((sum, entry, i) => sum + (entry * (gradient[i] - pull[i])) / 2, 0);
    };
    const [start, lower, upper] = [0, -1, 1].map((end) => pull.map(() => end));
    const { x, gradient } = await lbfgsb({ start, lower, upper, evaluate }, { tolerance: 0 });
    x.forEach((entry, i) => expect(Math.min(Math.max(entry - gradient[i], -1), 1)).toBeCloseTo(entry, 4));
  });
  await fc.assert(holds, { seed: 1, numRuns: 30 });
});

test('a search that inherits a history is shorter', async () => {
  const { history } = await lbfgsb({ start: [-1.2, 1], evaluate: rosenbrock });
  const near = { start: [0.98, 0.97], evaluate: rosenbrock };
  const [cold, warm] = [await lbfgsb(near), await lbfgsb(near, { history })];
  expect(warm.x[0]).toBeCloseTo(1, 4);
  expect(warm.evaluations).toBeLessThan(cold.evaluations);
});

test('steps back from where the objective is undefined', async () => {
  const evaluate = ([x], gradient) => ((gradient[0] = 100 - 1 / x), 100 * x - Math.log(x));
  expect((await lbfgsb({ start: [0.5], evaluate })).x[0]).toBeCloseTo(0.01, 6);
});

test('says so when the gradient is wrong, and refuses crossed bounds', async () => {
  const evaluate = ([x], gradient) => ((gradient[0] = -2 * x), x * x);
  expect(await lbfgsb({ start: [1], evaluate })).toMatchObject({ converged: false, reason: 'stalled' });
  await expect(lbfgsb({ start: [1], lower: [2], upper: [1], evaluate })).rejects.toThrow(/must not exceed/);
});
