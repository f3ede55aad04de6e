import { evaluatePolicy, formulaPolicy, loadPolicy, solveControl } from '@kolmo/control';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { merton, regulator } from './problems.js';

test.each([
  ['an observation', { observe: { peek: 'z' } }, {}, /observe.peek uses z, which is not known yet/],
  [
    'a definition',
    { define: { a: 'z', b: '2 * a' }, observe: { peek: 'b' } },
    {},
    /uses b, which is not known yet/,
  ],
  ['a constraint', { controls: { share: { min: 'z', range: [0, 1] } } }, {}, /controls.share.min uses z/],
  ['a baseline', {}, { baseline: { share: 'z > 0' } }, /baseline.share uses z/],
])('%s cannot look at the coming noise', async (_, change, options, message) => {
  await expect(solveControl({ ...merton, ...change }, options)).rejects.toThrow(message);
});

test('a random start does not reveal the first step', async () => {
  const process = { ...merton, steps: 1, state: { W: 'z' }, next: {}, running: 'share * z', terminal: 0 };
  const { value, standardError } = await evaluatePolicy(process, formulaPolicy(process, { share: 'W' }), {
    paths: 4096,
  });
  expect(Math.abs(value)).toBeLessThan(4 * standardError);
});

test.each(['sum', 'maxSum'])('controls go to the nearest point within bounds and a %s', (limit) => {
  const controls = { w: { size: 4, min: 0, max: 0.6, [limit]: 1 } };
  const policy = formulaPolicy(
    { horizon: 1, steps: 1, state: { x: [0, 0, 0, 0] }, controls, goal: 'minimise' },
    { w: 'x' },
  );
  const wishes = fc.array(fc.double({ min: -3, max: 3, noNaN: true }), { minLength: 4, maxLength: 4 });
  const nearest = fc.property(wishes, wishes, (x, other) => {
    const [w, rival] = [x, other].map((each) => policy.decide(0, { x: each }).w);
    const total = w.reduce((a, b) => a + b);
    expect(limit === 'sum' ? Math.abs(total - 1) : total - 1).toBeLessThan(1e-9);
    expect(w.every((each) => each >= 0 && each <= 0.6)).toBe(true);
    // The mark of a projection on a convex set: no allowed point lies further towards the wish.
    expect(w.reduce((sum, each, i) => sum + (x[i] - each) * (rival[i] - each), 0)).toBeLessThan(1e-9);
  });
  fc.assert(nearest, { seed: 1 });
});

test.each(['direct', 'bellman', 'actor-critic'])(
  '%s reaches a corner of the constraints',
  { timeout: 60_000 },
  async (type) => {
    const process = {
      horizon: 1,
      steps: 1,
      parameters: { wish: [0.9, 0.5, -0.4] },
      state: { x: 0 },
      controls: { w: { size: 3, min: 0, max: 1, sum: 1 } },
      goal: 'minimise',
      running: 'sum((w - wish)^2)',
    };
    const size =
      type === 'bellman'
        ? { samples: 256, passes: 1 }
        : { hidden: [], batch: 16, iterations: 400, rate: 0.03 };
    const { policy } = await solveControl(process, { method: { type, ...size }, paths: 4, threads: 1 });
    policy.decide(0, { x: 0 }).w.forEach((found, i) => expect(found).toBeCloseTo([0.7, 0.3, 0][i], 1));
  },
);

test('correlated diffusions have the variance of their sum', async () => {
  const process = {
    ...regulator,
    state: { x: 0, y: [0, 0] },
    drift: {},
    diffusion: { x: 1, y: 2 },
    correlation: 0.5,
    running: 0,
    terminal: '(x + sum(y))^2',
  };
  const { value, standardError } = await evaluatePolicy(process, formulaPolicy(process, { u: 0 }), {
    paths: 16_384,
  });
  expect(Math.abs(value - 17)).toBeLessThan(4 * standardError);
});

test('results repeat on any number of threads', { timeout: 60_000 }, async () => {
  const solved = (threads) =>
    solveControl(regulator, { threads, paths: 256, method: { type: 'direct', iterations: 20 } });
  expect((await solved(2)).outcomes).toEqual((await solved(1)).outcomes);
});

test.each([
  [{ controls: { u: {} } }, /controls.u needs a range/],
  [{ controls: { u: { size: 2, min: 0, max: 0.4, sum: 1 } } }, /cannot meet/],
  [{ controls: { u: { min: 'x', max: 0, range: [-1, 1] } } }, /constraints that cannot all be met/],
  [{ drift: { y: 'u' } }, /drift.y is not one of the states/],
  [{ next: { x: 'u' } }, /next.x is given beside a drift/],
  [{ parameters: { x: 1 } }, /state.x has a name that parameters already uses/],
  [{ running: '[u, u]' }, /running gives a list of 2/],
  [{ terminal: 'log(x)' }, /The terminal amount is NaN/],
  [{ parameters: { a: 1 }, scenarios: [{ b: 2 }] }, /scenarios\[0\].b is not one of the parameters/],
  [{ goal: 'minimize!' }, /goal/],
])('refuses %j', async (change, message) => {
  await expect(solveControl({ ...regulator, ...change })).rejects.toThrow(message);
});

test('between its dates a policy reads the step that it is in', () => {
  const policy = formulaPolicy({ ...regulator, parameters: { g: [1, 2, 3, 4, 5] } }, { u: 'g[k] + t' });
  expect(policy.decide(0.5, { x: 0 }).u).toBeCloseTo(3.5, 12);
  expect(policy.decide(0.6, { x: 0 }).u).toBeCloseTo(4.6, 12);
});

test('a policy refuses what it was not made for', async () => {
  const policy = await loadPolicy(formulaPolicy(regulator, { u: '-x * (T - t)' }).toBytes());
  expect(policy.decide(0.5, { x: 2 })).toEqual({ u: -1 });
  expect(() => policy.decide(1, { x: 2 })).toThrow(/horizon/);
  expect(() => policy.decide(0, { y: 2 })).toThrow(/state.y/);
  await expect(evaluatePolicy(merton, policy)).rejects.toThrow(/was made for the state x/);
  await expect(loadPolicy(policy.toBytes().slice(0, -1))).rejects.toThrow();
});
