import { readFileSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { atWork, example, inspect, kolmo, localServer, localWorkers } from './support.js';
import { output, printed, saved, scratch, until } from './support.js';

const job = {
  ...JSON.parse(readFileSync(example('risk/simulated.json'), 'utf8')),
  trades: example('risk/portfolio.csv'),
};
const RISK = ['risk', saved('risk.json', job), '--device', 'wasm', '--json'];

let server, redis, workers, expected;
const onCluster = (...flags) => kolmo([...RISK, '--cluster', server.url, ...flags]);

beforeAll(async () => {
  server = await localServer();
  redis = inspect(server);
  [expected, workers] = await Promise.all([
    output(...RISK, '--threads', '1'),
    localWorkers(3, server.url, '--device', 'wasm'),
  ]);
});

test('two threads and three workers give the bits of one thread', async () => {
  expect(await output(...RISK, '--threads', '2')).toBe(expected);
  expect(await printed(onCluster())).toBe(expected);
  expect(Number(await redis.get('kolmo:tasks:id'))).toBeGreaterThan(12);
});

test('so does a coordinator that is killed and resumed', async () => {
  const checkpoint = scratch('risk.checkpoint');
  const size = () => statSync(checkpoint).size;
  const first = onCluster('--checkpoint', checkpoint);
  await until(() => size() > 0, true);
  const empty = size();
  // Progress is saved once a second, which a quick machine might not reach.
  first.child.kill('SIGSTOP');
  await sleep(1100);
  first.child.kill('SIGCONT');
  await until(() => size() > empty, true);
  expect((await first.stop('SIGKILL')).code).toBe(null);
  expect(readFileSync(checkpoint, 'latin1')).not.toContain(server.url);
  expect(JSON.parse(await printed(onCluster('--checkpoint', checkpoint)))).toEqual({
    ...JSON.parse(expected),
    resumed: true,
  });
});

test('and a run that loses a worker and then its server', async () => {
  const run = onCluster();
  await atWork(redis, 3);
  await workers[0].stop('SIGKILL');
  await server.stop('SIGKILL');
  await localServer([], server.port);
  expect(await printed(run)).toBe(expected);
  expect(Number(await redis.get('kolmo:tasks:id'))).toBeGreaterThan(0);
});
