import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { example, folder, json, kolmo } from './kolmo.js';

const read = (name) => readFileSync(join(folder, name), 'utf8');
const logistic = {
  type: 'bsde',
  dimension: 1,
  horizon: 1,
  x0: 0,
  diffusion: '1',
  terminal: '1 / (1 + exp(-1 - x))',
};

function jobFile(name, fields) {
  writeFileSync(join(folder, name), JSON.stringify({ ...logistic, ...fields }, null, 2));
  return name;
}

describe('kolmo solve on a BSDE', { timeout: 120_000 }, () => {
  test('solves, saves and plots an equation on a grid', async () => {
    const files = ['--out', 'rates.kolmo', '--report', 'rates.html'];
    const { value, converged } = await json('solve', example('equations/two-rates.json'), ...files);
    expect([value, converged]).toEqual([expect.closeTo(2.958454, 3), true]);
    expect(read('rates.html').match(/<svg/g)).toHaveLength(2);
    expect(read('rates.kolmo')).toContain('bsde-cubes');
  });

  test('solves in 100 dimensions, and refuses to save values alone', async () => {
    const job = example('equations/default-risk.json');
    const { value, standardError, seed } = await json('solve', job, '--seed', '7', '--device', 'wasm');
    expect(seed).toBe(7);
    expect(Math.abs(value - 57.29)).toBeLessThan(4 * standardError);
    const picard = jobFile('picard.json', { method: { type: 'picard' } });
    const { code, stderr } = await kolmo(['solve', picard, '--out', 'risk.kolmo']);
    expect([code, stderr]).toEqual([2, expect.stringContaining('no function to keep')]);
  });

  test('solves, saves and plots by networks beyond six dimensions', async () => {
    const method = { type: 'deep-bsde', steps: 4, hidden: [8], iterations: 100 };
    const job = jobFile('square.json', { dimension: 8, terminal: 'dot(x, x)', method });
    const { value, error } = await json('solve', job, '--out', 'square.kolmo', '--report', 'square.html');
    expect(Math.abs(value - 8)).toBeLessThan(Math.min(2 * error, 0.1));
    expect(read('square.html').match(/<svg/g)).toHaveLength(2);
    expect(read('square.kolmo')).toContain('bsde-networks');
  });

  test('gives values at the points of the job', async () => {
    const job = jobFile('points.json', { driver: 'z * (y - 1.5)', evaluateAt: [[1], { t: 0.5, x: -0.5 }] });
    expect((await json('solve', job)).values).toEqual([expect.closeTo(0.731059, 4), expect.closeTo(0.5, 4)]);
  });

  test('points at a fault in a formula', async () => {
    const { code, stderr } = await kolmo(['solve', jobFile('typo.json', { driver: '-rate * y' })]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/typo\.json.*line 8[^]*Unknown name "rate"/)]);
  });
});
