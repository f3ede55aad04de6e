import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { priceFile } from '@kolmo/jobs';
import { jsonSchema, SCHEMA_KINDS } from '@kolmo/jobs/schemas';
import { solveFile } from '@kolmo/jobs/solve';
import { expect, test, vi } from 'vitest';
import { ROOT } from '../../scripts/workspace.js';
import { fits } from '../schemas.js';

vi.setConfig({ testTimeout: 60_000 });

/** By the first part of an example's path. Any other is the name of its kind. */
const KINDS = {
  jobs: 'price',
  products: 'product',
  surrogates: 'train',
  signals: 'backtest',
  control: 'solve',
  equations: 'solve',
  policies: 'solve',
};

const EXAMPLES = join(ROOT, 'examples');
const kindOf = (path) => path.split(/[/.]/, 1).map((first) => KINDS[first] ?? first)[0];
const example = (path) => JSON.parse(readFileSync(join(EXAMPLES, path), 'utf8'));
const examples = readdirSync(EXAMPLES, { withFileTypes: true })
  .filter(({ name }) => !/^(\.|node_modules|dist|package|tsconfig)/.test(name))
  .flatMap((entry) =>
    entry.isFile()
      ? entry.name
      : readdirSync(join(EXAMPLES, entry.name)).map((name) => `${entry.name}/${name}`),
  )
  .filter((path) => path.endsWith('.json'));

test('every kind has an example', () => expect(new Set(examples.map(kindOf))).toEqual(new Set(SCHEMA_KINDS)));

test.each(examples)('%s fits its schema, but not with a stray field or a later version', (path) => {
  const [kind, job] = [kindOf(path), example(path)];
  expect(fits(kind, job)).toBe(true);
  expect(fits(kind, { $schema: `./${kind}.json`, version: 1, ...job })).toBe(true);
  expect(fits(kind, { ...job, stray: 1 })).toBe(false);
  expect(fits(kind, { ...job, version: 2 })).toBe(false);
});

const call = example('jobs/black-scholes-call.json');
const asFile = (job) => ({ name: 'job.json', contents: JSON.stringify({ $schema: './price.json', ...job }) });
const changed = (job, part, fields) => ({ ...job, [part]: { ...job[part], ...fields } });
const dated = changed(call, 'market', { date: '2027-01-04', dayCount: 'Actual/365 (Fixed)' });
const asian = (fixings) =>
  changed(dated, 'product', { type: 'asian', expiry: '1Y', average: 'geometric', fixings });

test.each([
  changed(dated, 'product', { expiry: '2027-06-18' }),
  changed(dated, 'market', { rate: { times: ['3M', 2], rates: [0.03, 0.04] } }),
  ...[4, '3M', ['6M', '2027-09-01', 1], { every: '3M', stub: 'long-first' }].map(asian),
  { market: { rate: 0.03 }, product: { type: 'bond', coupon: 0.04, maturity: '5Y', every: '6M' } },
])('a job that prices fits: %j', async (job) => {
  expect((await priceFile(asFile({ ...job, greeks: false }))).price).toBeGreaterThan(0);
  expect(fits('price', job)).toBe(true);
});

const storage = example('control/gas-storage.json');

test.each([
  ['price', changed(call, 'product', { right: 'cal' })],
  ['price', changed(call, 'product', { strke: 100 })],
  ['price', changed(call, 'product', { expiry: undefined })],
  ['price', changed(call, 'product', { expiry: -1 })],
  ['price', changed(call, 'market', { spot: '100' })],
  ['price', changed(call, 'model', { type: 'heston' })],
  ['price', changed(call, 'model', { volatility: -0.2 })],
  ['price', changed(call, 'method', { type: 'monte-carlo', paths: 1.5 })],
  ['price', { ...call, greeks: ['detla'] }],
  ['price', { ...call, product: undefined }],
  ['price', asian({ evry: '3M' })],
  ['solve', call],
  ['solve', { ...storage, capacity: 0 }],
  ['solve', changed(storage, 'market', { rates: 0.03 })],
  ['solve', changed(storage, 'method', { algorithm: 'lsm' })],
  ['solve', { ...example('equations/two-rates.json'), threads: 2 }],
])('a %s job that Kolmo refuses does not fit (%#)', async (kind, job) => {
  const refusal = { price: priceFile, solve: solveFile }[kind](asFile(job));
  await expect(refusal).rejects.toMatchObject({ name: 'InputError' });
  expect(fits(kind, JSON.parse(JSON.stringify(job)))).toBe(false);
});

function* undescribed(schema, path) {
  if (typeof schema !== 'object' || schema === null) return;
  const { properties = {}, ...rest } = schema;
  for (const [name, field] of Object.entries(properties)) {
    const place = [...path, properties.type?.const, name].filter(Boolean);
    if (!field.description) yield place.join('.');
    yield* undescribed(field, place);
  }
  for (const part of Object.values(rest)) yield* undescribed(part, path);
}

test.each(SCHEMA_KINDS)('every field of the %s schema has a description', (kind) => {
  const missing = new Set(undescribed(jsonSchema(kind), []));
  expect([...missing], 'add them in packages/jobs/src/schemas/descriptions').toEqual([]);
});

/** A seed, a place in a list that is checked against it, and the weight of an average. */
const NO_SIZES = /(^|\.)(seed|asset|pastFixings\.count)$/;

function* unlimited(schema, path) {
  if (typeof schema !== 'object' || schema === null) return;
  const { properties = {}, ...rest } = schema;
  if (schema.type === 'integer' && !(schema.maximum <= 1e9) && !NO_SIZES.test(path)) yield path;
  for (const [name, field] of Object.entries(properties)) yield* unlimited(field, `${path}.${name}`);
  for (const part of Object.values(rest)) yield* unlimited(part, path);
}

test.each(SCHEMA_KINDS)('every count in the %s schema has a limit', (kind) => {
  expect([...new Set(unlimited(jsonSchema(kind), kind))]).toEqual([]);
});

test.each([
  [
    solveFile,
    changed(example('control/power-plant.json'), 'regimes', { off: { profit: 0, minimumPeriods: 1e15 } }),
  ],
  [priceFile, changed(example('jobs/swing.json'), 'product', { rights: 1e15 })],
])('an absurd count is refused with its limit (%#)', async (run, job) => {
  await expect(run(asFile(job))).rejects.toThrow(/at most 1,?000,?000/);
});
