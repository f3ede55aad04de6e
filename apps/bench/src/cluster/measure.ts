// A simulation on one worker and on two, and what a task costs the coordinator and the server.
import { connectCluster, type ConnectedCluster } from '@kolmo/cluster';
import {
  chooseDevice,
  concurrently,
  defineKernel,
  parameter,
  type Executor,
  type RunOptions,
} from '@kolmo/kernel';
import { deviceByName } from '@kolmo/native';
import { monteCarlo } from '@kolmo/pricing';
import { Redis } from 'ioredis';
import { localServer, localWorker, LOOPBACK, stopAll } from './local.js';

export interface ClusterTimes {
  readonly device: 'wasm' | 'native';
  readonly paths: number;
  readonly oneWorker: number;
  readonly twoWorkers: number;
  /** Without a cluster. */
  readonly twoThreads: number;
}

/** Seconds for each task. The first two are processor time. */
export interface TaskCosts {
  readonly coordinator: number;
  readonly server: number;
  readonly roundTrip: number;
}

export interface ClusterFigures {
  readonly runs: readonly ClusterTimes[];
  readonly task: TaskCosts;
}

const JOBS = [
  { device: 'wasm', paths: 1_200_000 },
  { device: 'native', paths: 5_000_000 },
] as const;
const [ROUNDS, EMPTY_TASKS] = [3, 2000];

const rounded = (x: number): number => Number(x.toPrecision(4));

/** The best time in each setting. They take turns, so that a slow spell of the machine falls on all. */
async function bestTimes(
  { device, paths }: (typeof JOBS)[number],
  settings: readonly RunOptions[],
): Promise<number[]> {
  const simulate = (count: number, options: RunOptions): Promise<{ price: number }> =>
    monteCarlo({
      market: { spot: 100, rate: 0.02 },
      model: { type: 'heston', v0: 0.04, kappa: 1.5, theta: 0.04, volOfVol: 0.5, rho: -0.7 },
      product: { type: 'european', right: 'call', strike: 100, expiry: 1 },
      paths: count,
      steps: 252,
      device: deviceByName(device),
      ...options,
    });
  // Every worker compiles the kernel here.
  for (const options of settings) await simulate(paths / 10, options);
  const [best, prices] = [settings.map(() => Infinity), new Set<number>()];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [k, options] of settings.entries()) {
      const start = performance.now();
      prices.add((await simulate(paths, options)).price);
      best[k] = Math.min(best[k], (performance.now() - start) / 1000);
    }
  }
  if (prices.size > 1) throw new Error(`The prices on ${device} differ.`);
  return best.map(rounded);
}

/** Tasks that compute next to nothing, so that all their time is the cluster's own. */
async function taskCosts(executor: Executor, port: number): Promise<TaskCosts> {
  const { name: device, features } = chooseDevice({ device: 'wasm' }, 0);
  const kernel = defineKernel({ sums: { x: parameter('x', 64) } });
  const batch = { firstRow: 0, rows: 64, blockRows: 64, parameters: new Float64Array(64), columns: [] };
  const send = (): Promise<unknown> =>
    executor.run({ kernel, device, features, precision: 'float64', batch });
  const redis = new Redis({ host: LOOPBACK, port });
  const used = async (): Promise<number[]> => {
    const spans = [...(await redis.info('cpu')).matchAll(/^used_cpu_(?:sys|user):(.*)/gm)];
    const { user, system } = process.cpuUsage();
    return [(user + system) / 1e6, spans.reduce((total, [, seconds]) => total + Number(seconds), 0)];
  };
  try {
    const start = performance.now();
    for (let k = 0; k < EMPTY_TASKS; k++) await send();
    const roundTrip = (performance.now() - start) / 1000;
    const before = await used();
    for await (const _ of concurrently(Array(EMPTY_TASKS).keys(), send, { executor }));
    const spent = (await used()).map((after, k) => after - before[k]);
    const each = [...spent, roundTrip].map((seconds) => rounded(seconds / EMPTY_TASKS));
    return { coordinator: each[0], server: each[1], roundTrip: each[2] };
  } finally {
    redis.disconnect();
  }
}

/** This process is the coordinator. Each worker is a `kolmo worker` with one thread. */
export async function measureCluster(): Promise<ClusterFigures> {
  const clusters: ConnectedCluster[] = [];
  try {
    const { url, port } = await localServer();
    // Each database is a pool of its own.
    await Promise.all([1, 2, 2].map((pool) => localWorker(`${url}/${pool}`)));
    for (const pool of [1, 2]) clusters.push(await connectCluster(`${url}/${pool}`));
    const settings = [...clusters.map((executor) => ({ executor })), { threads: 2 }];
    const runs: ClusterTimes[] = [];
    for (const job of JOBS) {
      const [oneWorker, twoWorkers, twoThreads] = await bestTimes(job, settings);
      runs.push({ ...job, oneWorker, twoWorkers, twoThreads });
    }
    return { runs, task: await taskCosts(clusters[1], port) };
  } finally {
    await Promise.all(clusters.map((cluster) => cluster.close()));
    await stopAll();
  }
}
