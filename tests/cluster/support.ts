import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { afterAll, expect, vi } from 'vitest';
import { kolmo, localWorker, LOOPBACK, stopAll } from '../../apps/bench/src/cluster/local.js';
import { ROOT } from '../../scripts/workspace.js';

export * from '../../apps/bench/src/cluster/local.js';

export const example = (name) => join(ROOT, 'examples', name);
const folder = mkdtempSync(join(tmpdir(), 'kolmo-cluster-'));
export const scratch = (name) => join(folder, name);

const clients = [];

afterAll(async () => {
  for (const client of clients) client.disconnect();
  await stopAll();
  rmSync(folder, { recursive: true });
});

/** For looking at what is on a test's own server. */
export function inspect({ port }) {
  const client = new Redis({ host: LOOPBACK, port, maxRetriesPerRequest: null, retryStrategy: () => 50 });
  client.on('error', () => {});
  clients.push(client);
  return client;
}

export function saved(name, contents) {
  writeFileSync(scratch(name), typeof contents === 'string' ? contents : JSON.stringify(contents));
  return scratch(name);
}

export const HESTON = JSON.parse(readFileSync(example('jobs/heston-call.json'), 'utf8'));

/** The arguments that simulate a Heston call, in about 3 s of WebAssembly for a million paths. */
export function simulation(paths, device = 'wasm') {
  const method = { type: 'monte-carlo', paths, steps: 252, seed: 1 };
  return [
    'price',
    saved(`heston-${paths}.json`, { ...HESTON, method, greeks: false }),
    '--device',
    device,
    '--json',
  ];
}

/** The text that a successful command prints. JSON spells every bit of a number. */
export async function printed({ ended }) {
  const { code, stdout, stderr } = await ended;
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return stdout;
}

export const output = (...args) => printed(kolmo(args));

export const localWorkers = (count, url, ...flags) =>
  Promise.all(Array.from({ length: count }, () => localWorker(url, ...flags)));

export const until = (look, wanted) =>
  vi.waitFor(async () => expect(await look()).toEqual(wanted), { timeout: 120_000, interval: 10 });

export const atWork = (redis, count) => until(() => redis.llen('kolmo:tasks:active'), count);

/** Keys that belong to a run or a task, as against the queue's own few and the roster. */
export const leftOver = async (redis) =>
  (await redis.keys('*')).filter((key) => /^kolmo:(?:run:|tasks:.{36}-)/.test(key));
