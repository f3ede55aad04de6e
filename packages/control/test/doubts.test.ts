// Problems on which a solver can go wrong without a sound.
import { evaluatePolicy, formulaPolicy, solveControl } from '@kolmo/control';
import { InputError } from '@kolmo/kernel/errors';
import { expect, test } from 'vitest';
import { merton, regulator } from './problems.js';

const quick = { threads: 1, paths: 2048 };
const slow = { timeout: 60_000 };
const once = { horizon: 1, steps: 1, state: { x: 0 }, noise: { z: 'normal' }, goal: 'maximise' };
const direct = { type: 'direct', batch: 2 };

test.each([
  ['just inside a bound that training overshoots', { min: 0, max: 10 }, 'sqrt(u) - u', 0.25],
  ['away from a middle that has no gradient', { min: -1, max: 1 }, 'u^2', 1],
])('finds a best control %s', slow, async (_, u, running, best) => {
  const { value } = await solveControl({ ...once, controls: { u }, running }, { ...quick, method: direct });
  expect(value).toBeCloseTo(best, 3);
});

test.each([
  ['the best control is nearer its bound than a nudge', 'actor-critic', 'sqrt(u) - u', /u a little lower/],
  [
    'no quote near the first is ever filled',
    'actor-critic',
    'u * (normalCdf(z) < exp(-9 * u))',
    /change nothing/,
  ],
  ['the reward starts far from the first control', 'direct', 'max(u - 9, 0)', /change nothing/],
])('warns where %s', slow, async (_, type, running, warning) => {
  const process = { ...once, controls: { u: { min: 0, max: 10 } }, running };
  const found = await solveControl(process, {
    ...quick,
    method: { type, hidden: [], batch: 16, rate: 0.03 },
  });
  expect(found).toMatchObject({ converged: false, warnings: [expect.stringMatching(warning)] });
});

test("a utility below float32's range gives Merton's share", slow, async () => {
  const rich = { ...merton, steps: 1, state: { W: 1e6 }, parameters: { ...merton.parameters, gamma: 8 } };
  const { controls } = await solveControl(rich, {
    ...quick,
    method: { type: 'direct', hidden: [], batch: 256 },
  });
  expect(controls.share.mean[0]).toBeCloseTo(0.06 / (8 * 0.2 ** 2), 2);
});

test('a formula that fails only where training goes is bad input', slow, async () => {
  const process = { ...once, controls: { u: { range: [0, 10] } }, running: '-sqrt(u)' };
  const error = await solveControl(process, { ...quick, method: direct }).catch((caught) => caught);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(/a min and a max/);
});

test('a step function cannot lose its reward by misnaming it', async () => {
  const process = {
    ...once,
    controls: { u: { min: 0, max: 1 } },
    step: ({ state }) => ({ state, reward: 1 }),
  };
  await expect(solveControl(process, quick)).rejects.toThrow(/step\(\).reward is not read/);
});

test('a policy that loses to its baseline has not converged', slow, async () => {
  const method = { ...direct, iterations: 1 };
  const found = await solveControl(regulator, { ...quick, method, baseline: { u: '-0.8 * x' } });
  expect(found.converged).toBe(false);
  expect(found.warnings).toContainEqual(expect.stringMatching(/baseline is better/));
});

test.each([
  [{ type: 'boosting' }, 1],
  [{ type: 'least-squares', degree: 2 }, 0],
])('the learner %o gets a second opinion', slow, async (learner, count) => {
  const method = { type: 'bellman', learner, samples: 256, passes: 1 };
  const { warnings } = await solveControl({ ...regulator, steps: 3 }, { ...quick, method });
  expect(warnings.filter((warning) => warning.includes('default learner'))).toHaveLength(count);
});

test.each([
  [{ type: 'entropic', aversion: 1 }, false],
  [{ type: 'entropic', aversion: 6 }, true],
  [{ type: 'cvar', level: 0.95 }, false],
  [{ type: 'cvar', level: 0.999 }, true],
])('a value under %o says whether it rests on a few paths', async (risk, isThin) => {
  const process = { ...once, controls: { u: { min: 0, max: 1 } }, running: 'z', risk };
  const { warnings } = await evaluatePolicy(process, formulaPolicy(process, { u: 0 }), quick);
  expect(warnings).toEqual(isThin ? [expect.stringMatching(/too hopeful/)] : []);
});
