import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadTable } from '@kolmo/io';
import { expect, test, vi } from 'vitest';
import { example, folder, json, kolmo } from './kolmo.js';

vi.setConfig({ testTimeout: 120_000 });

const pricing = (table) => ['price', example('market.json'), '--trades', table];

test('the example table is priced into Parquet', async () => {
  const result = await json(...pricing(example('trades.csv')), '--out', 'priced.parquet');
  const table = await loadTable(readFileSync(join(folder, 'priced.parquet')));
  const [prices, quantities] = ['price', 'Qty'].map((name) => table.column(name).numbers());
  expect(result).toMatchObject({ rows: 6, priced: 6, files: { table: 'priced.parquet' } });
  expect(result.presentValue).toBeCloseTo(
    prices.reduce((sum, price, row) => sum + price * quantities[row], 0),
    8,
  );
});

test('a failed row is written with its reason, and sets the exit code', async () => {
  writeFileSync(join(folder, 'bad.csv'), 'cp,strike,expiry\nC,100,1\nC,,1\n');
  const { code, stdout, stderr } = await kolmo([...pricing('bad.csv'), '--out', 'bad-out.csv', '--json']);
  expect(code).toBe(2);
  expect(stderr).toContain('no price for 1');
  expect(JSON.parse(stdout)).toMatchObject({ priced: 1, failures: [{ line: 3 }] });
  const table = await loadTable(readFileSync(join(folder, 'bad-out.csv')));
  expect(table.column('price').cells[1]).toBe('');
  expect(table.column('reason').cells[1]).toContain('strike');
});

test.each([
  [[...pricing(example('trades.csv')), '--out', example('trades.csv')], 'would overwrite'],
  [[...pricing(example('trades.csv')), '--out', 'priced.xlsx'], '.csv or .parquet'],
  [['price', example('jobs/swaption.json'), '--out', 'priced.csv'], 'needs --trades'],
])('a wrong --out is refused (%#)', async (args, cause) => {
  expect(await kolmo(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});

test('a swaption shows its par rate, and is plotted against the curve', async () => {
  const { stdout } = await kolmo(['price', example('jobs/swaption.json'), '--report', 'swaption.html']);
  expect(stdout).toMatch(/Par rate +3\.\d+%/);
  expect(readFileSync(join(folder, 'swaption.html'), 'utf8')).toContain('Price against the curve');
});
