import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { example, folder, json, kolmo } from './kolmo.js';

const rows = Array.from({ length: 1000 }, (_, i) => [
  i / 999,
  Math.sin((10 * Math.PI * i) / 999) + i / 999,
  Math.sin(i * i),
  'ab'[i % 2],
]);
writeFileSync(join(folder, 'wave.csv'), ['x,y,<b>noise</b>,side', ...rows, '0.5,,1,a'].join('\n'));
const read = (name) => readFileSync(join(folder, name), 'utf8');

describe('signals', { timeout: 120_000 }, () => {
  test('dependence gives the known value, and says what it left out', async () => {
    const result = await json(
      'dependence',
      'wave.csv',
      '--x',
      'X',
      '--y',
      'y',
      '--measure',
      'MICe',
      '--draws',
      '0',
    );
    expect(result.value).toBeCloseTo(0.768926853415, 10);
    expect(result).toMatchObject({ rows: 1000, notes: [expect.stringContaining('line 1002')] });
  });

  test('without --x it ranks the columns, whose names stay text in the report', async () => {
    const { features } = await json(
      'dependence',
      'wave.csv',
      '--y',
      'y',
      '--independent-rows',
      '--report',
      'rank.html',
    );
    expect(features.map(({ isDiscovery }) => isDiscovery)).toEqual([true, false, false]);
    expect(features[0].name).toBe('x');
    expect(read('rank.html')).not.toContain('<b>noise');
  });

  test("backtest finds the example's planted signal, and writes its positions", async () => {
    const result = await json('backtest', example('signals/backtest.json'), '--out', 'positions.csv');
    expect(result.isFound).toBe(true);
    expect(read('positions.csv').trim().split('\n')).toHaveLength(3 * result.dates.length + 1);
  });

  test('backtest will not write over a file that its job reads', async () => {
    writeFileSync(
      join(folder, 'job.json'),
      JSON.stringify({ headlines: 'wave.csv', prices: 'wave.csv', close: '23:59 UTC' }),
    );
    expect((await kolmo(['backtest', 'job.json', '--out', 'wave.csv'])).stderr).toContain('--out');
    expect(read('wave.csv')).toContain('noise');
  });
});
