import { expect, test } from 'vitest';
import { dependenceCases } from '../src/cases/dependence.js';

// What dcor 0.7 and minepy 1.2.6 give on the same points.
test.each([
  ['dependence-dcor', 0.4327350913],
  ['dependence-mic', 0.69763748584],
])('%s solves the problem that its peers solve', { timeout: 60_000 }, async (name, value) => {
  const trial = dependenceCases[name].prepare(dependenceCases[name].sizes);
  expect(trial.judge(await trial.work()).value).toBeCloseTo(value, 10);
});
