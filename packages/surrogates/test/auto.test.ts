import { auto, designPoints, loadSurrogate } from '@kolmo/surrogates';
import { learnerConformance } from '@kolmo/surrogates/conformance';
import { describe, expect, test } from 'vitest';

const options = { threads: 1 };
const slow = { timeout: 120_000 };
const square = { x: [0, 1], y: [0, 1] };
const smooth = ({ x, y }) => Math.exp(x * y) * Math.sin(3 * x);
const cheap = ['chebyshev', 'least-squares', 'ridge', 'piecewise-linear'];
const truth = async (fit, pricer) => (await fit.validate({ pricer }, { seed: 77, count: 2000 })).validation;

/** Seeded noise with mean 0 and variance 1. */
function noiseSource(state = 1) {
  return () => Math.sqrt(12) * ((state = (state * 48_271) % 2_147_483_647) / 2_147_483_647 - 0.5);
}

describe('auto', () => {
  for (const { name, run } of learnerConformance(auto({ learners: cheap }), { tolerance: 1e-3 }))
    test(name, run, 60_000);
});

test('it meets a target, and measures that on points that came after the choice', slow, async () => {
  const calls = [];
  const pricer = (point) => (calls.push(`${point.x} ${point.y}`), smooth(point));
  const fit = await auto({ targetError: 1e-8 }).fit({ domain: square, pricer }, options);
  const { search } = (await loadSurrogate(fit.toBytes())).diagnostics;
  expect(search).toMatchObject({ learner: 'chebyshev', met: true, stopped: 'target', labels: calls.length });
  expect(search.leaderboard.length).toBeGreaterThan(3);
  expect((await truth(fit, smooth)).maxError).toBeLessThan(1e-8);
  const earlier = new Set(calls.slice(0, -fit.validation.points));
  const again = calls.slice(-fit.validation.points).filter((point) => earlier.has(point));
  expect(again.every((point) => /^[01] [01]$/.test(point))).toBe(true);
});

test('it keeps to its labels, and says when the target was missed', slow, async () => {
  let calls = 0;
  const pricer = ({ x, y }) => (calls++, Math.abs(x - 0.7 * y - 0.1));
  const fit = await auto({ targetError: 1e-6, maxLabels: 300 }).fit({ domain: square, pricer }, options);
  expect(calls).toBeLessThanOrEqual(300);
  expect(fit.diagnostics).toMatchObject({ converged: false, search: { met: false, stopped: 'labels' } });
  expect(fit.diagnostics.warnings.at(-1)).toMatch(/not met.*Raise maxLabels/);
});

test('it finds noise that the pricer does not report, and fits through it', slow, async () => {
  const noise = noiseSource();
  const pricer = (point) => smooth(point) + 0.1 * noise();
  const fit = await auto({ targetError: 0.02, learners: cheap }).fit({ domain: square, pricer }, options);
  const { search } = fit.diagnostics;
  expect(search).toMatchObject({ metric: 'rmse', met: true });
  expect(Math.abs(search.labelNoise - 0.1)).toBeLessThan(0.05);
  expect((await truth(fit, smooth)).rmse).toBeLessThan(search.error);
});

test('it warns of noise that all the labels share', slow, async () => {
  const pricer = (point) => ({ value: smooth(point) + 0.1, standardError: 0.1 });
  const fit = await auto({ learners: cheap }).fit({ domain: square, pricer }, options);
  expect(fit.diagnostics.warnings[0]).toMatch(/share a standard error of about 0.1/);
});

test('a time budget ends the search, and a fault in the pricer is not swallowed', slow, async () => {
  const timed = await auto({ seconds: 0.2 }).fit({ domain: square, pricer: ({ x, y }) => +(x > y) }, options);
  expect(timed.diagnostics.search.stopped).toBe('time');
  let calls = 0;
  const pricer = (point) => (++calls > 500 ? NaN : smooth(point));
  await expect(auto().fit({ domain: square, pricer }, options)).rejects.toThrow(/pricer returned NaN/);
});

test('on a table the held-out labels have no say in the choice', slow, async () => {
  const inputs = await designPoints({ ...square, z: [0, 1] }, { count: 250 });
  const values = inputs.x.map((x, row) => (x > 0.4 ? 2 : 0) * (inputs.z[row] > 0.7 ? 1 : -1));
  const dates = values.map((_, row) => row);
  const learner = auto({ learners: ['ridge', 'boosting'] });
  const fit = await learner.fit({ inputs, values, dates }, options);
  const spoiled = values.map((value, row) => (row < 200 ? value : 9));
  const other = await learner.fit({ inputs, values: spoiled, dates }, options);
  expect(fit.kind).toBe('boosting');
  expect(other.diagnostics.search.leaderboard).toEqual(fit.diagnostics.search.leaderboard);
  expect(other.validation.rmse).toBeGreaterThan(6);
  const withGreeks = await auto({ learners: ['ridge', 'boosting'], smooth: true }).fit(
    { inputs, values },
    options,
  );
  expect(withGreeks.derivativeOrder).toBe(2);
});

test('a winner that had no time for all the rows says so', slow, async () => {
  const inputs = await designPoints(square, { count: 5000 });
  const fit = await auto({ learners: ['ridge'], seconds: 1e-6 }).fit({ inputs, values: inputs.x }, options);
  expect(fit.diagnostics.warnings).toEqual([
    expect.stringMatching(/only 1000 of the 4000 training rows.*seconds/),
  ]);
});

test('a miss that only fresh points show is put down to the function, not to the target', slow, async () => {
  const heldOut = { inputs: { x: [0.123], y: [0.5] }, values: [9] };
  const fit = await auto({ learners: cheap }).fit({ domain: square, pricer: smooth, heldOut }, options);
  expect(fit.diagnostics.search).toMatchObject({ met: false, stopped: 'target' });
  expect(fit.diagnostics.warnings[0]).toMatch(/found a jump/);
});

test('if every learner refuses, the reason is passed on', async () => {
  const data = { domain: { ...square, z: [0, 1], w: [0, 1] }, pricer: smooth };
  await expect(auto({ learners: ['spline'] }).fit(data)).rejects.toThrow(/No learner.*1 to 3 inputs/);
});

test('bad settings are named', () => {
  expect(() => auto({ target: 1 })).toThrow(/no setting "target"/);
  expect(() => auto({ learners: ['boostng'] })).toThrow(/boosting/);
});
