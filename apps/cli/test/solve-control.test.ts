import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { example, folder, json, kolmo } from './kolmo.js';

const method = { trainingPaths: 2048, paths: 8192, outerPaths: 16, innerPaths: 64 };

/** An example on fewer dates and paths. */
function smaller(name, fields) {
  const job = { ...JSON.parse(readFileSync(example(`control/${name}`), 'utf8')), method, ...fields };
  writeFileSync(join(folder, name), JSON.stringify(job, null, 2));
  return name;
}

describe('kolmo solve on control problems', { timeout: 180_000 }, () => {
  test('values, saves and plots a forest', async () => {
    const files = ['--out', 'forest.kolmo', '--report', 'forest.html'];
    const { value, standardError, today } = await json('solve', smaller('forest.json', {}), ...files);
    // By quadrature.
    expect(Math.abs(value - 0.41771)).toBeLessThan(4 * standardError + 0.002);
    expect(today.action).toBe('wait');
    expect(readFileSync(join(folder, 'forest.html'), 'utf8').match(/<svg/g)).toHaveLength(3);
    expect(readFileSync(join(folder, 'forest.kolmo'), 'utf8')).toContain('harvest');
  });

  test.each([
    ['gas-storage.json', { times: '1M' }, 'with an inventory of 250000'],
    ['power-plant.json', { times: 8, steps: 32 }, 'The policy in the regime'],
  ])('bounds and plots %s', async (name, fields, heading) => {
    const { value, lower, upper } = await json('solve', smaller(name, fields), '--report', `${name}.html`);
    expect(value).toBe(lower);
    expect(upper / lower).toBeCloseTo(1.005, 2);
    expect(readFileSync(join(folder, `${name}.html`), 'utf8')).toContain(heading);
  });

  test('points at a fault in a formula', async () => {
    const { code, stderr } = await kolmo(['solve', smaller('forest.json', { terminal: 'timbre - 1' })]);
    expect([code, stderr]).toEqual([
      2,
      expect.stringMatching(/forest\.json.*line \d+[^]*Did you mean "timber"/),
    ]);
  });
});
