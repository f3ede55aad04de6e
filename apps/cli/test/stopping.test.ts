import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { example, folder, json, kolmo } from './kolmo.js';

vi.setConfig({ testTimeout: 120_000 });

const SMALL = { type: 'regression', trainingPaths: 4000, paths: 8000, outerPaths: 32, innerPaths: 64 };
const MAX_CALL = JSON.parse(readFileSync(example('jobs/bermudan-max-call.json'), 'utf8'));
/** By quadrature. */
const MAX_CALL_VALUE = 13.902;

function jobFile(name, job) {
  writeFileSync(join(folder, name), JSON.stringify(job));
  return name;
}

test('price gives bounds, plots the policy and saves it', async () => {
  const job = jobFile('max-call.json', { ...MAX_CALL, method: SMALL, greeks: ['delta'] });
  const result = await json('price', job, '--report', 'max-call.html', '--out', 'max-call.kolmo');
  const { lower, lowerError, upper, upperError, interval } = result;
  expect(lower - 4 * lowerError).toBeLessThan(MAX_CALL_VALUE);
  expect(upper + 4 * upperError).toBeGreaterThan(MAX_CALL_VALUE);
  expect(interval).toEqual([
    expect.closeTo(lower - 1.96 * lowerError, 4),
    expect.closeTo(upper + 1.96 * upperError, 4),
  ]);
  expect(result.greeks.delta).toHaveLength(2);
  expect(result).not.toHaveProperty('policy');
  expect(readFileSync(join(folder, 'max-call.html'), 'utf8')).toMatch(
    /The exercise boundary.*The timing value/s,
  );
  expect(readFileSync(join(folder, 'max-call.kolmo'), 'latin1')).toContain('"kind":"policy"');
});

test('a table of trades takes regression for the rows that no grid can price', async () => {
  const model = { type: 'heston', v0: 0.0625, kappa: 5, theta: 0.16, volOfVol: 0.9, rho: 0.1 };
  const job = jobFile('heston.json', { market: { spot: 8, rate: 0.1 }, model, greeks: false });
  writeFileSync(
    join(folder, 'early.csv'),
    'type,right,strike,expiry,exerciseTimes\nbermudan,put,10,0.25,10\neuropean,put,10,0.25,',
  );
  const { trades } = await json('price', job, '--trades', 'early.csv');
  expect(trades.map(({ method }) => method)).toEqual(['regression', 'fourier']);
  // Fang and Oosterlee print three decimals.
  expect([trades[0].lower, trades[0].upper]).toEqual([expect.closeTo(1.982, 2), expect.closeTo(1.982, 2)]);
});

test('a payoff that reads the time takes regression, even on one asset', async () => {
  const product = { type: 'bermudan', expiry: 1, exerciseTimes: 4, payoff: 't * (1 - t)' };
  const job = jobFile('clock.json', { ...MAX_CALL, market: { spot: 100, rate: 0 }, product, greeks: false });
  expect(await json('price', job)).toMatchObject({ method: 'regression', price: expect.closeTo(0.25, 9) });
});

test('compare ranks learners on shared paths', async () => {
  const job = jobFile('compared.json', { ...MAX_CALL, method: { ...SMALL, degree: 0 } });
  const { learners } = await json(
    'compare',
    job,
    '--learners',
    'polynomial,tsitsiklis-van-roy',
    '--seeds',
    '2',
  );
  expect(learners.map(({ learner }) => learner)).toEqual(['tsitsiklis-van-roy', 'polynomial']);
  expect(learners[0].prices).toHaveLength(2);
  expect(Math.abs(learners[0].price - MAX_CALL_VALUE)).toBeLessThan(4 * learners[0].standardError);
  expect(learners[1].upper - learners[1].lower).toBeGreaterThan(0.5);
  expect(await kolmo(['compare', job, '--learners', 'splin'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"spline"'),
  });
});
