import { calibrateHistory, calibrationModel } from '@kolmo/calibration';
import { connectCluster, startWorker } from '@kolmo/cluster';
import { add, chooseDevice, column, defineKernel, intParameter, lookup, loop, mul } from '@kolmo/kernel';
import { repeatedRun, row, run, runSync, sin, toReal } from '@kolmo/kernel';
import { portfolioRisk } from '@kolmo/risk';
import { chebyshev } from '@kolmo/surrogates';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { atWork, inspect, leftOver, localServer, until } from './support.js';

let server, redis, worker, executor;
beforeAll(async () => {
  server = await localServer();
  redis = inspect(server);
  worker = await startWorker(server.url, { threads: 2, device: 'wasm' });
  executor = await connectCluster(server.url);
});
afterAll(async () => {
  await executor.close();
  await worker.stop();
});

const steps = intParameter('steps', { max: 2 ** 30 });
const walk = loop({ count: steps, state: toReal(row()), step: (x) => sin(add(x, lookup('table', row()))) });
const WALK = defineKernel({ outputs: { walk }, sums: { walk } });

const LINE = defineKernel({ outputs: { y: add(mul(column('x'), steps), lookup('table', 1)) } });
const batch = { firstRow: 0, rows: 2, blockRows: 64, columns: [Float64Array.of(1, 2)] };
const packed = (...values) => ({ parameters: Float64Array.from(values) });
/** The parameters are the steps, the table's place and its length less one, and the table. */
const GOOD = {
  kernel: LINE,
  device: 'wasm',
  features: chooseDevice({ device: 'wasm' }, 0).features,
  precision: 'float64',
  batch: { ...batch, ...packed(10, 3, 1, 0, 0.5) },
};
const withBatch = (changes) => ({ batch: { ...GOOD.batch, ...changes } });
const withNode = (op, changes) => ({
  kernel: { ...LINE, nodes: LINE.nodes.map((node) => (node.op === op ? { ...node, ...changes } : node)) },
});

test.each([
  ['a short column', withBatch({ columns: [Float64Array.of(1)] }), /x needs 2 values/],
  ['no column', withBatch({ columns: [] }), /columns must be 1/],
  ['a column of bytes', withBatch({ columns: [Uint8Array.of(1, 2)] }), /Float64Array/],
  ['too few parameters', withBatch(packed(10)), /parameters needs/],
  ['an integer out of range', withBatch(packed(-1, 3, 1, 0, 0.5)), /steps must be/],
  ['a table outside the parameters', withBatch(packed(10, 3, 1e6, 0, 0.5)), /outside the parameters/],
  ['negative rows', withBatch({ rows: -1 }), /rows must be/],
  ['empty blocks', withBatch({ blockRows: 0 }), /blockRows/],
  [
    'too much output',
    { kernel: defineKernel({ outputs: { row: row() } }), ...withBatch({ rows: 2 ** 30, columns: [] }) },
    /a task may have/,
  ],
  ['an unknown operation', withNode('mul', { op: 'print' }), /malformed/],
  ['text for a number', withNode('constant', { value: '1; x' }), /value/],
  ['a node that is not there', withNode('mul', { args: [0, 99] }), /missing node/],
  ['a missing operand', withNode('mul', { args: [0] }), /malformed/],
  ['a later format', { kernel: { ...LINE, version: 2 } }, /format version 2/],
  ['another precision', { precision: 'float16' }, /precision/],
  ['another device', { device: 'native' }, /has the devices js, wasm, and this job needs native/],
  ['other features', { features: 'wider' }, /wasm features ".*", and this job needs "wider"/],
])('a task with %s fails, and the worker goes on', async (_, changes, message) => {
  await expect(executor.run({ ...GOOD, ...changes })).rejects.toThrow(message);
  expect((await executor.run(GOOD)).outputs).toEqual([Float64Array.of(10.5, 20.5)]);
});

test('routines are those of a list, and check their data', async () => {
  for (const name of ['missing', 'constructor'])
    await expect(executor.perform(name, {}, [])).rejects.toThrow(/no routine/);
  const refused = { name: 'InputError', place: { field: 'jobs' } };
  await expect(executor.perform('price-jobs', {}, 'text')).rejects.toMatchObject(refused);
});

test('JavaScript functions are refused', async () => {
  await expect(executor.perform('price-jobs', { pricer: () => 1 }, [])).rejects.toThrow(
    /JavaScript function/,
  );
  await expect(executor.perform('price-jobs', {}, [], { device: () => 1 })).rejects.toThrow(
    /device is a function/,
  );
  const model = calibrationModel('heston');
  await expect(calibrateHistory({ model, days: [], executor })).rejects.toThrow(
    /model.pricer is a JavaScript function/,
  );
  const pricer = ({ spot }) => spot;
  const fit = chebyshev().fit({ domain: { spot: [1, 2] }, pricer }, { executor });
  await expect(fit).rejects.toThrow(/^pricer is a JavaScript function/);
  const trades = [{ id: 'A', inputs: { spot: 100 }, pricer }];
  const scenarios = { count: 1000, factors: { spot: { volatility: 0.2 } } };
  await expect(portfolioRisk({ trades, scenarios, horizon: 0.01 }, { executor })).rejects.toThrow(
    /pricer is a JavaScript function/,
  );
});

test.each([
  [
    (profile) => ({ versions: { ...profile.versions, '@kolmo/pricing': '99.0.0' } }),
    /other has @kolmo\/pricing version 99.0.0/,
  ],
  [() => ({ node: '18 on x64' }), /other has Node 18/],
])('a worker that differs is refused by name', async (changes, message) => {
  await redis.set(
    'kolmo:worker:other',
    JSON.stringify({ ...worker.profile, name: 'other', ...changes(worker.profile) }),
  );
  await redis.sadd('kolmo:workers', 'other');
  const another = await connectCluster(server.url);
  await redis.del('kolmo:worker:other');
  await expect(another.perform('price-jobs', {}, [])).rejects.toThrow(message);
  await another.close();
});

test('a large array is sent once, and again when it has changed', async () => {
  await until(() => executor.workers.length, 1);
  const table = Float64Array.from({ length: 250_000 }, (_, k) => 1 / (k + 1));
  const call = { rows: 2 ** 14, parameters: { steps: 2000, table } };
  const received = async () => Number(/total_net_input_bytes:(\d+)/.exec(await redis.info('stats'))[1]);
  const step = repeatedRun(WALK, { executor, precision: 'float32' });
  for (let round = 0; round < 3; round++) {
    table[0] = round;
    const [bytes, tasks] = [await received(), await redis.get('kolmo:tasks:id')];
    expect(await step(call)).toEqual(runSync(WALK, call, { precision: 'float32' }));
    expect((await redis.get('kolmo:tasks:id')) - tasks).toBeGreaterThan(1);
    expect(Math.round(((await received()) - bytes) / table.byteLength)).toBe(1);
  }
});

test('a signal removes queued tasks, and ends those at work', async () => {
  const stop = new AbortController();
  const call = { rows: 2 ** 12, parameters: { steps: 2 ** 30, table: [1] } };
  const running = run(WALK, call, { executor, signal: stop.signal });
  await atWork(redis, 2);
  await until(() => redis.exists('kolmo:tasks:wait'), 1);
  stop.abort(new Error('Enough'));
  await expect(running).rejects.toThrow('Enough');
  await until(() => redis.llen('kolmo:tasks:wait'), 0);
  await atWork(redis, 0);
  expect((await executor.run(GOOD)).outputs).toHaveLength(1);
});

test('a full server gives a message, and closing leaves nothing', async () => {
  await redis.config('SET', 'maxmemory', '1');
  await expect(executor.run(GOOD)).rejects.toThrow(/Raise its maxmemory/);
  await redis.config('SET', 'maxmemory', '0');
  await executor.close();
  await expect(executor.run(GOOD)).rejects.toThrow(/closed/);
  await until(() => leftOver(redis), []);
});
