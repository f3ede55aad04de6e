import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { example, folder, json, kolmo } from './kolmo.js';

const slow = { timeout: 120_000 };
const method = { type: 'direct', hidden: [8], iterations: 300, batch: 64, rate: 0.03 };

function smaller(name, change) {
  const job = JSON.parse(readFileSync(example(`policies/${name}`), 'utf8'));
  writeFileSync(join(folder, name), JSON.stringify({ ...job, paths: 4096, ...change }));
  return name;
}

test('kolmo solve learns, plots, saves and values a policy', slow, async () => {
  const flags = ['--out', 'sale.kolmo', '--report', 'sale.html', '--device', 'wasm'];
  const found = await json('solve', smaller('execution.json', { method }), ...flags);
  // Almgren and Chriss's closed form.
  expect(Math.abs(found.value - 1_275_360)).toBeLessThan(4 * found.standardError);
  expect(found.baseline.advantage.value).toBeGreaterThan(0);
  expect(readFileSync(join(folder, 'sale.html'), 'utf8')).toContain('Profit and loss');
  const saved = smaller('execution.json', { policy: 'sale.kolmo' });
  expect((await json('solve', saved, '--device', 'wasm')).value).toBe(found.value);

  writeFileSync(join(folder, 'sale.kolmo'), readFileSync(join(folder, 'sale.kolmo')).subarray(0, -8));
  const { code, stderr } = await kolmo(['solve', saved]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('truncated')]);
});

test('kolmo solve plays a game until little is gained', slow, async () => {
  const job = smaller('interbank-mean-field.json', { steps: 5, method });
  const { gains, converged, value } = await json('solve', job, '--device', 'wasm');
  expect(converged).toBe(true);
  expect(gains[0].value).toBeGreaterThan(0.05 * value);
  expect(Math.abs(gains.at(-1).value)).toBeLessThan(0.01 * value);
});
