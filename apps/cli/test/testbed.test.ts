import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folder, json } from './kolmo.js';

test('kolmo testbed sets learners side by side, and writes its runs', { timeout: 60_000 }, async () => {
  const learners = ['least-squares:degree=1,least-squares:degree=4', 'picard'];
  const sizes = ['--training-size', '500', '--test-size', '100', '--threads', '1'];
  const { rows } = await json(
    'testbed',
    'black-scholes-calls',
    '--learner',
    ...learners,
    ...sizes,
    '--out',
    'runs.csv',
  );
  const [line, quartic, picard] = rows;
  expect(quartic.testError).toBeLessThan(line.testError / 5);
  expect(picard.reason).toMatch(/no method/);
  const csv = readFileSync(join(folder, 'runs.csv'), 'utf8').split('\n');
  expect(csv[2]).toContain(
    `surrogates,black-scholes-calls,least-squares:degree=4,1,500,100,${quartic.reference}`,
  );
});
