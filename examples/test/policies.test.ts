import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { solveJob } from '@kolmo/jobs/solve';
import { expect, onTestFinished, test } from 'vitest';

const jobOf = (name) =>
  JSON.parse(readFileSync(new URL(`../policies/${name}.json`, import.meta.url), 'utf8'));
const slow = { timeout: 120_000 };
const method = { type: 'direct', hidden: [8], iterations: 300, batch: 128, rate: 0.03 };
const options = { threads: 1 };

test.each([
  ['portfolio', { steps: 8, method }],
  ['robust-portfolio', { method }],
  ['execution', { method }],
  ['collateral', { steps: 10, method }],
  ['market-making', { steps: 100, horizon: 0.5, method: { ...method, type: 'actor-critic' } }],
])('policies/%s.json beats its baseline', slow, async (name, smaller) => {
  const { result } = await solveJob({ ...jobOf(name), ...smaller, paths: 8192 }, options);
  expect(result.baseline.advantage.value).toBeGreaterThan(3 * result.baseline.advantage.standardError);
});

test.each(['interbank', 'interbank-mean-field'])('policies/%s.json settles', slow, async (name) => {
  const { result } = await solveJob({ ...jobOf(name), steps: 5, method, paths: 4096 }, options);
  expect(result.gains[0].value).toBeGreaterThan(0.1);
  expect(result.converged).toBe(true);
});

test('a saved policy earns the same again, and has a report', slow, async () => {
  const folder = mkdtempSync(join(tmpdir(), 'kolmo-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [job, policy] = [{ ...jobOf('portfolio'), steps: 4, paths: 512 }, join(folder, 'policy.kolmo')];
  const learned = await solveJob({ ...job, method: { ...method, iterations: 20 } }, options);
  await learned.solution.save(policy);
  const again = await solveJob({ ...job, policy }, options);
  expect(again.result.value).toBe(learned.result.value);
  expect((await again.report('portfolio.json')).match(/<svg/g)).toHaveLength(3);
});
