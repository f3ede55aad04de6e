import { readFileSync } from 'node:fs';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { example, HESTON, inspect, kolmo, leftOver, localServer, localWorkers } from './support.js';
import { output, printed, saved, scratch, simulation, until } from './support.js';

let server, redis, workers;
beforeAll(async () => {
  server = await localServer();
  redis = inspect(server);
  workers = await localWorkers(3, server.url);
});
afterEach(() => until(() => leftOver(redis), []));

const tasksSoFar = async () => Number(await redis.get('kolmo:tasks:id'));

/** Runs a command on each number of threads and then on the cluster, and compares what `read` makes of its output. */
async function compare(args, { threads = [1], tasks, read = (text) => text }) {
  const results = [];
  for (const count of threads) results.push(read(await output(...args, '--threads', String(count))));
  const before = await tasksSoFar();
  const shared = read(await output(...args, '--cluster', server.url));
  for (const result of results) expect(shared).toEqual(result);
  expect((await tasksSoFar()) - before).toBeGreaterThanOrEqual(tasks);
}

const withModel = (text) => {
  const { speed: _, speedup: __, ...result } = JSON.parse(text);
  return [result, readFileSync(result.files.model).toString('base64')];
};

test('a simulation, in WebAssembly', () => compare(simulation(1e5), { threads: [1, 2], tasks: 6 }));

test('a simulation, in native code', () => compare(simulation(3e5, 'native'), { threads: [1, 2], tasks: 6 }));

test('two coordinators at once, one with its URL in the environment', async () => {
  const jobs = [simulation(6e4), [...simulation(6e4), '--seed', '2']];
  const alone = await Promise.all(jobs.map((job) => output(...job)));
  const together = [
    kolmo([...jobs[0], '--cluster', server.url]),
    kolmo(jobs[1], { KOLMO_CLUSTER: server.url }),
  ];
  expect(await Promise.all(together.map(printed))).toEqual(alone);
  expect(alone[0]).not.toEqual(alone[1]);
});

test.each([
  ['simulated', { type: 'monte-carlo', steps: 16 }],
  ['exact', undefined],
])('a surrogate of %s prices', (name, method) => {
  const job = {
    ...HESTON,
    method,
    domain: { spot: [80, 120] },
    design: { count: 48 },
    learner: 'least-squares',
  };
  const args = [
    'surrogate',
    'train',
    saved(`${name}.json`, job),
    '--out',
    scratch(`${name}.kolmo`),
    '--json',
  ];
  return compare(args, { tasks: 12, read: withModel });
});

test('a pricer learned from a chain', () => {
  const files = ['--product', example('products/put.json'), '--out', scratch('put.kolmo')];
  return compare(['learn', example('chain.csv'), ...files, '--json'], { tasks: 16, read: withModel });
});

test('a calibration history, with a day that fails', async () => {
  const rows = Array.from({ length: 40 }, (_, k) => {
    const date = new Date(Date.UTC(2027, 0, 1 + k)).toISOString().slice(0, 10);
    const smile = (strike) => 0.2 + 0.002 * k + (100 - strike) / 500 + (100 - strike) ** 2 / 2e4;
    return [80, 90, 100, 110, 120].map((strike) =>
      [date, k === 16 ? 3 : 90, strike, 100, smile(strike)].join(),
    );
  });
  const panel = saved('panel.csv', ['date,days,strike,forward,iv', ...rows.flat()].join('\n'));
  const args = ['calibrate', panel, '--model', 'sabr', '--json'];
  const before = await tasksSoFar();
  const [alone, shared] = await Promise.all([
    kolmo(args).ended,
    kolmo([...args, '--cluster', server.url]).ended,
  ]);
  expect(shared).toEqual(alone);
  expect(JSON.parse(shared.stdout).history).toMatchObject({
    days: { length: 39 },
    failures: [{ date: '2027-01-17' }],
  });
  expect((await tasksSoFar()) - before).toBe(3);
});

test('every worker took a share, and stops when asked', async () => {
  for (const { code, stdout } of await Promise.all(workers.map((worker) => worker.stop()))) {
    expect(code).toBe(0);
    expect(JSON.parse(stdout).failed).toBe(0);
    expect(JSON.parse(stdout).tasks).toBeGreaterThan(5);
  }
  expect(await redis.keys('kolmo:worker*')).toEqual([]);
});
