import { evaluatePolicy, formulaPolicy, loadPolicy, solveControl, solveGame } from '@kolmo/control';
import { nearestNeighbours } from '@kolmo/surrogates';
import { describe, expect, test } from 'vitest';
import { merton, regulator, riccati } from './problems.js';

const quick = { threads: 1, paths: 8192 };
const slow = { timeout: 120_000 };
const exact = riccati();
const withGains = { ...regulator, parameters: { gains: exact.gains } };
const baseline = { u: '-gains[k] * x' };
const small = { hidden: [8], iterations: 400, batch: 128, rate: 0.03 };

describe.each([
  { type: 'direct', ...small },
  { type: 'actor-critic', ...small },
  { type: 'bellman', samples: 1024 },
  { type: 'fitted-q', samples: 512, passes: 1 },
])('$type', (method) => {
  test('is within 1% of the regulator, saves, and cannot see the future', slow, async () => {
    const found = await solveControl(withGains, { ...quick, method, baseline });
    expect(Math.abs(found.value - exact.value)).toBeLessThan(4 * found.standardError + 0.002);
    expect(-found.baseline.advantage.value).toBeLessThan(0.01 * exact.value);
    expect(found.baseline.advantage.value).toBeLessThan(4 * found.baseline.advantage.standardError);
    expect(found.warnings).toEqual([]);

    const loaded = await loadPolicy(found.policy.toBytes());
    for (const t of [0, 0.5, 0.8])
      expect(loaded.decide(t, { x: 0.7 })).toEqual(found.policy.decide(t, { x: 0.7 }));

    // Two worlds whose shocks differ from step 2 on. The total is the control of one step, path by path.
    const controlsAt = async (step, later) => {
      const world = {
        ...regulator,
        diffusion: { x: `k < 2 ? 0.4 : ${later}` },
        running: `k == ${step} ? u : 0`,
        terminal: 0,
      };
      return (await evaluatePolicy(world, found.policy, { paths: 64 })).outcomes;
    };
    expect(await controlsAt(2, 0.4)).toEqual(await controlsAt(2, -0.4));
    expect(await controlsAt(3, 0.4)).not.toEqual(await controlsAt(3, -0.4));
  });

  test('learns no way to profit from a fair game', slow, async () => {
    // Knowing a step's noise in advance would earn about 0.8 a step.
    const fair = {
      horizon: 1,
      steps: 2,
      state: { last: 0 },
      controls: { bet: { min: -1, max: 1 } },
      noise: { z: 'normal' },
      next: { last: 'z' },
      goal: 'maximise',
      running: 'bet * z',
    };
    const brief = { ...method, ...(method.iterations && { iterations: 60 }) };
    const { value, standardError } = await solveControl(fair, { ...quick, method: brief });
    expect(Math.abs(value)).toBeLessThanOrEqual(4 * standardError + 1e-12);
  });
});

test('Bellman regression takes any learner', slow, async () => {
  const method = { type: 'bellman', learner: nearestNeighbours({ neighbours: 8 }), samples: 256, passes: 1 };
  const oneStep = { ...regulator, steps: 1, diffusion: undefined };
  // 1 + u² + (0.5 + u)² is least at u = -0.25.
  expect((await solveControl(oneStep, { ...quick, paths: 4, method })).value).toBeCloseTo(1.125, 1);
});

test('a step function is solved by actor-critic', slow, async () => {
  const { drift: _, diffusion: __, running: ___, ...rest } = withGains;
  const step = ({ dt, state: { x }, controls: { u }, noise: { z } }) => ({
    state: { x: x + (u - 0.5 * x) * dt + 0.4 * Math.sqrt(dt) * z },
    amount: (x * x + u * u) * dt,
  });
  const process = { ...rest, noise: { z: 'normal' }, step };
  const found = await solveControl(process, {
    ...quick,
    baseline,
    method: { type: 'actor-critic', ...small },
  });
  expect(Math.abs(found.baseline.value - exact.value)).toBeLessThan(4 * found.baseline.standardError);
  expect(-found.baseline.advantage.value).toBeLessThan(0.01 * exact.value);
  await expect(solveControl(process, { method: { type: 'direct' } })).rejects.toThrow(/no derivative/);
});

test('a control that moves a probability is not left to a pathwise gradient', slow, async () => {
  const sale = {
    horizon: 1,
    steps: 1,
    state: { x: 0 },
    controls: { price: { min: 0, max: 3 } },
    noise: { draw: 'uniform' },
    goal: 'maximise',
    running: 'price * (draw < exp(-price))',
  };
  await expect(solveControl(sale, { method: { type: 'direct' } })).rejects.toThrow(/jumps/);
  const { method, policy } = await solveControl(sale, quick);
  expect(method).toBe('actor-critic');
  expect(policy.decide(0, { x: 0 }).price).toBeCloseTo(1, 1);
});

test("the robust portfolio is Merton's for the worst drift", slow, async () => {
  const scenarios = [{ mu: 0.11 }, { mu: 0.05 }];
  const found = await solveControl(
    { ...merton, scenarios },
    { ...quick, method: { type: 'direct', ...small } },
  );
  expect(found.controls.share.mean[0]).toBeCloseTo(0.03 / (3 * 0.2 ** 2), 1);
  expect(found.value).toBe(found.scenarios[1].value);
});

test('where no scenario is always the worst, the policy balances them', slow, async () => {
  const aim = {
    horizon: 1,
    steps: 1,
    parameters: { target: 0, weight: 1 },
    scenarios: [{ target: -1, weight: 4 }, { target: 2 }, { target: 0.5 }],
    state: { x: 0 },
    controls: { u: { range: [0, 2] } },
    goal: 'minimise',
    running: 'weight * (u - target)^2',
  };
  const { policy } = await solveControl(aim, {
    ...quick,
    paths: 4,
    method: { type: 'direct', hidden: [], batch: 2 },
  });
  // 2 (u + 1) = 2 - u.
  expect(policy.decide(0, { x: 0 }).u).toBeCloseTo(0, 1);
});

const bet = {
  horizon: 1,
  steps: 1,
  state: { x: 0 },
  controls: { u: { range: [-2, 2] } },
  noise: { z: 'normal' },
  goal: 'maximise',
};

test.each([
  // A total of u - u²/2 + u z: each risk takes a known multiple of u² or |u| from the mean.
  [{ type: 'mean-variance', aversion: 0.5 }, 0.5, 0.25],
  [{ type: 'entropic', aversion: 1 }, 0.5, 0.25],
  [{ type: 'cvar', level: 0.5 }, 1 - Math.sqrt(2 / Math.PI), (1 - Math.sqrt(2 / Math.PI)) ** 2 / 2],
])('a normal bet under %o', slow, async (risk, stake, worth) => {
  const process = { ...bet, running: 'u - u^2 / 2 + u * z', risk };
  const found = await solveControl(process, {
    ...quick,
    method: { type: 'direct', hidden: [], iterations: 300 },
  });
  expect(found.controls.u.mean[0]).toBeCloseTo(stake, 1);
  expect(Math.abs(found.value - worth)).toBeLessThan(4 * found.standardError + 1e-3);
});

test('fictitious play finds the Cournot equilibrium', slow, async () => {
  const firm = { ...bet, controls: { u: { range: [0, 1] } }, running: 'u * (1 - u - rival(x))' };
  const method = { type: 'direct', hidden: [], iterations: 600, batch: 2, rate: 0.03 };
  const found = await solveGame(firm, { ...quick, rival: 'rival', rounds: 6, method });
  expect(Math.abs(found.controls.u.mean[0] - 1 / 3)).toBeLessThan(0.01);
  expect(found.converged).toBe(true);
});

test('rivals keep to their bounds', slow, async () => {
  const greedy = { ...bet, controls: { u: { min: 0, max: 1 } }, running: 'u - 10 * rival(x)' };
  const method = { type: 'direct', hidden: [], iterations: 400, batch: 2, rate: 0.1 };
  expect((await solveGame(greedy, { ...quick, rival: 'rival', rounds: 2, method })).value).toBe(-9);
});

test('fictitious play finds a mean field that agrees with itself', slow, async () => {
  const crowd = { ...bet, parameters: { m: 0 }, next: { x: 'u + z' }, terminal: '-(x - 1 + m[1] / 2)^2' };
  const method = { type: 'direct', hidden: [], iterations: 600, batch: 2, rate: 0.03 };
  const found = await solveGame(crowd, { ...quick, means: { m: 'x' }, rounds: 4, method });
  expect(found.states.x.mean[1]).toBeCloseTo(2 / 3, 1);
  expect(found.meanGap).toBeLessThan(0.05);
});

test('a range that cuts off the best control is reported', slow, async () => {
  const narrow = { ...regulator, steps: 1, controls: { u: { range: [0, 1] } } };
  const found = await solveControl(narrow, { ...quick, method: { type: 'bellman', samples: 64, passes: 1 } });
  expect(found.converged).toBe(false);
  expect(found.warnings[0]).toMatch(/Widen the range/);
});

test('standard errors allow for the mirrored paths', async () => {
  const process = { ...bet, running: 'z^2 + 100 * z' };
  const { standardError } = await evaluatePolicy(process, formulaPolicy(process, { u: 0 }), {
    paths: 20_000,
  });
  expect(standardError / Math.sqrt(2 / 10_000)).toBeCloseTo(1, 0.7);
});
