import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadTable } from '@kolmo/io';
import { writeCsv } from '@kolmo/io/write';
import { predictJob } from '@kolmo/jobs/predict';
import { chebyshev } from '@kolmo/surrogates';
import { beforeAll, expect, test } from 'vitest';
import { folder, json, kolmo } from './kolmo.js';

const model = await chebyshev({ nodes: 3 }).fit({ domain: { x: [0, 2000] }, pricer: ({ x }) => x * x });
beforeAll(() => model.save(join(folder, 'square.kolmo')));
const predict = ['surrogate', 'predict', 'square.kolmo'];

// Only the first rows show the decimal mark, and only the last have a text for an id and a cell without a column name.
const remark = 'a long remark '.repeat(30);
const rows = Array.from(
  { length: 4000 },
  (_, k) => `${k}\t${k < 30 ? `${k},5` : `1.${(k % 900) + 100}`}\t\t${remark}`,
);
const contents = ['id\tx\t\tremark', ...rows, `007\t5000\tlate\t${remark}`, 'Total\t9\t\t', ''].join('\n');

test('a streamed table gives what the whole one does', { timeout: 60_000 }, async () => {
  writeFileSync(join(folder, 'long.tsv'), contents);
  const whole = await predictJob(model, { name: 'long.tsv', contents }, { withTable: true });
  const { values, failures, notes } = await json(...predict, 'long.tsv', '--out', 'long.parquet');
  expect(values[3999]).toBeCloseTo(1499 ** 2, 6);
  expect(values).toEqual([...whole.values.subarray(0, -1), null]);
  expect(failures).toEqual([{ ...whole.failures[0], row: 4000, line: 4002 }]);
  expect(notes).toEqual(whole.notes);
  const { columns } = await loadTable(readFileSync(join(folder, 'long.parquet')));
  expect(writeCsv(new Map(columns.map(({ name, cells }) => [name, cells])))).toBe(writeCsv(whole.table));
});

test('a fault at the end of a long table leaves the folder as it was', { timeout: 60_000 }, async () => {
  writeFileSync(join(folder, 'broken.tsv'), `${contents}"1"2\t3\n`);
  writeFileSync(join(folder, 'kept.csv'), 'earlier');
  const before = readdirSync(folder);
  const { stderr } = await kolmo([...predict, 'broken.tsv', '--out', 'kept.csv']);
  expect(stderr).toMatch(/line 4004.*quotation mark/);
  expect(readFileSync(join(folder, 'kept.csv'), 'utf8')).toBe('earlier');
  expect(readdirSync(folder)).toEqual(before);
});
