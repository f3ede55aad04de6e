import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { example, folder, json, kolmo } from './kolmo.js';

const read = (name) => readFileSync(join(folder, name), 'utf8');
const data = process.env.KOLMO_MARKET_DATA;

test('kolmo solve trains, plots and saves a hedge', { timeout: 120_000 }, async () => {
  const job = JSON.parse(readFileSync(example('control/deep-hedge.json'), 'utf8'));
  const small = { ...job, rebalances: 6, paths: 4096, method: { iterations: 200 } };
  writeFileSync(join(folder, 'hedge.json'), JSON.stringify(small));
  const flags = ['--out', 'hedge.kolmo', '--report', 'hedge.html', '--device', 'wasm'];
  const { value, expectedPayoff, baselines } = await json('solve', 'hedge.json', ...flags);
  expect(value).toBeGreaterThan(expectedPayoff.value);
  expect(value).toBeLessThan(baselines['whalley-wilmott'].value);
  expect(read('hedge.kolmo')).toContain('control-policy');
  expect(read('hedge.html')).toContain('Profit and loss');
  mkdirSync(join(folder, 'later'));
  writeFileSync(
    join(folder, 'later/saved.json'),
    JSON.stringify({ ...small, policy: '../hedge.kolmo', baselines: {} }),
  );
  expect((await json('solve', 'later/saved.json', '--device', 'wasm')).value).toBe(value);
});

test('kolmo hedge-ratios refuses one day of quotes', { timeout: 60_000 }, async () => {
  const { code, stderr } = await kolmo(['hedge-ratios', example('chain.csv')]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('many days')]);
});

test.skipIf(!data)(
  'kolmo hedge-ratios tests on February what January taught',
  { timeout: 120_000 },
  async () => {
    const panel = join(data, 'spxw_panel_2018-01_2018-02.csv');
    const { periods, ratios } = await json('hedge-ratios', panel, '--test-from', '2018-02-01');
    expect([periods.validation.to < '2018-02-01', periods.test.from]).toEqual([true, '2018-02-01']);
    for (const { daily } of Object.values(ratios))
      expect(daily.filter(Number.isFinite)).toHaveLength(periods.test.days);
  },
);
