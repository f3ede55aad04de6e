import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folder, kolmo } from './kolmo.js';

test(
  'risk fails visibly on a bad trade, writes every row, and clears its checkpoint',
  { timeout: 60_000 },
  async () => {
    const job = {
      underlyings: { ACME: { spot: 100 } },
      trades: 'book.csv',
      horizon: '1D',
      scenarios: { file: 'moves.csv', shocks: 'relative' },
    };
    writeFileSync(join(folder, 'risk.json'), JSON.stringify(job));
    writeFileSync(join(folder, 'book.csv'), 'id,Type,Qty\ngood,Stock,2\nbad,Stock,many\n');
    writeFileSync(join(folder, 'moves.csv'), 'ACME\n-0.25\n0.1\n');
    const { code, stdout, stderr } = await kolmo([
      'risk',
      'risk.json',
      '--json',
      '--out',
      'parts.csv',
      '--checkpoint',
      'saved',
    ]);
    expect([code, stderr]).toEqual([
      2,
      "kolmo: 1 of the trades failed, so the portfolio's risk is unknown.\n",
    ]);
    expect(JSON.parse(stdout)).toMatchObject({
      valueAtRisk: null,
      expectedShortfall: null,
      failures: [{ id: 'bad', line: 3 }],
      withoutFailed: { valueAtRisk: 50 },
    });
    expect(readFileSync(join(folder, 'parts.csv'), 'utf8')).toMatch(
      /\ngood,2,ACME,200,50,50,.*\nbad,3,.*not a number/s,
    );
    expect(existsSync(join(folder, 'saved'))).toBe(false);
  },
);
