import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chebyshev } from '@kolmo/surrogates';
import { toOnnx } from '@kolmo/surrogates/onnx';
import { expect, test } from 'vitest';
import { folder, json } from './kolmo.js';

test('surrogate train writes a model that surrogate predict reads', { timeout: 60_000 }, async () => {
  const rows = Array.from(
    { length: 50 },
    (_, spot) => `${spot},${spot % 7},${2 * Math.max(20 - spot, 0) + 1}`,
  );
  writeFileSync(join(folder, 'puts.csv'), ['spot,other,<b>price', ...rows].join('\n'));
  writeFileSync(join(folder, 'new.csv'), 'spot\n10.5\n30\n');
  const flags = [
    '--target',
    '<b>price',
    '--learner',
    'least-squares',
    '--inputs',
    'spot',
    '--held-out',
    '10%',
  ];
  const more = ['--set', 'basis=["max(20 - spot, 0)"]', '--out', 'puts.kolmo', '--report', 'puts.html'];
  const trained = await json('surrogate', 'train', 'puts.csv', ...flags, ...more);
  expect(trained).toMatchObject({
    learner: 'least-squares',
    validation: { points: 5 },
    files: { model: 'puts.kolmo' },
  });
  expect(readFileSync(join(folder, 'puts.html'), 'utf8')).not.toContain('<b>price');
  const { values } = await json('surrogate', 'predict', 'puts.kolmo', 'new.csv');
  expect(values).toEqual([expect.closeTo(20, 10), expect.closeTo(1, 10)]);
});

test('surrogate export writes what the library does', { timeout: 60_000 }, async () => {
  const surrogate = await chebyshev().fit({
    domain: { spot: [80, 120] },
    pricer: ({ spot }) => Math.log(spot),
  });
  await surrogate.save(join(folder, 'log.kolmo'));
  const exported = await json('surrogate', 'export', 'log.kolmo');
  expect(exported).toMatchObject({ inputs: ['spot'], precision: 'float64', files: { model: 'log.onnx' } });
  expect(new Uint8Array(readFileSync(join(folder, 'log.onnx')))).toEqual(toOnnx(surrogate));
});
