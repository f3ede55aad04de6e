import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import {
  atWork,
  inspect,
  kolmo,
  leftOver,
  localServer,
  localWorkers,
  output,
  printed,
  simulation,
  until,
} from './support.js';

const JOB = simulation(3e5);
let expected;
beforeAll(async () => {
  expected = await output(...JOB, '--threads', '1');
});

/** A job on a server of its own, at the moment when every worker holds one of its tasks. */
async function midRun(count, query = '') {
  const server = await localServer();
  const [redis, workers] = [inspect(server), await localWorkers(count, server.url, '--device', 'wasm')];
  const job = kolmo([...JOB, '--cluster', server.url + query]);
  await atWork(redis, count);
  return { server, redis, workers, job };
}

test.concurrent('a killed worker, and one that is asked to stop, change no bit', async () => {
  const { redis, workers, job } = await midRun(3);
  const [, stopped] = await Promise.all([workers[0].stop('SIGKILL'), workers[1].stop()]);
  expect(stopped.code).toBe(0);
  expect(await printed(job)).toBe(expected);
  await until(() => leftOver(redis), []);
});

test.concurrent('a worker outlives the process behind its thread', async () => {
  const { workers, job } = await midRun(1);
  const { pid } = workers[0].child;
  process.kill(parseInt(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8')), 'SIGKILL');
  expect(await printed(job)).toBe(expected);
  expect(JSON.parse((await workers[0].stop()).stdout).failed).toBe(0);
});

test.concurrent('a server that restarts empty changes no bit', async () => {
  const { server, redis, workers, job } = await midRun(2);
  await server.stop('SIGKILL');
  await workers[0].says(/Lost the server/);
  expect(job.child.exitCode).toBe(null);
  await localServer([], server.port);
  expect(await printed(job)).toBe(expected);
  await until(() => leftOver(redis), []);
});

test.concurrent('a job says so when its workers all vanish, and takes its tasks back', async () => {
  const { redis, workers, job } = await midRun(1, '?wait=2');
  await workers[0].stop('SIGKILL');
  const { code, stderr } = await job.ended;
  expect({ code, stderr }).toEqual({
    code: 1,
    stderr: expect.stringMatching(/^kolmo: All workers have left.*kolmo worker.*\n$/),
  });
  expect(await leftOver(redis)).toEqual([]);
});

test.concurrent.each(['SIGKILL', 'SIGSTOP'])('a job says so when its server gets %s', async (signal) => {
  const { server, workers, job } = await midRun(1, '?wait=2');
  server.child.kill(signal);
  const { code, stderr } = await job.ended;
  expect({ code, stderr }).toEqual({
    code: 1,
    stderr: expect.stringMatching(/^kolmo: Gave up after 2 s on the server.*\n$/),
  });
  expect((await workers[0].stop()).code).toBe(0);
});

test.concurrent('what a killed coordinator leaves expires', async () => {
  const { redis, job } = await midRun(1);
  await job.stop('SIGKILL');
  await until(async () => (await leftOver(redis)).filter((key) => !key.startsWith('kolmo:run:')), []);
  const left = await leftOver(redis);
  expect(left).not.toEqual([]);
  for (const key of left) expect(await redis.ttl(key)).toSatisfy((seconds) => seconds >= 0 && seconds <= 60);
});
