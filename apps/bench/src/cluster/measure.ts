// A simulation on one worker and on two, and what a task costs the coordinator and the server.
import { connectCluster } from '@kolmo/cluster';
import { chooseDevice, concurrently, defineKernel, parameter, type Executor } from '@kolmo/kernel';
import { deviceByName } from '@kolmo/native';
import { monteCarlo } from '@kolmo/pricing';
import { Redis } from 'ioredis';
import { localServer, localWorker, LOOPBACK, stopAll } from './local.js';

export interface ClusterTimes {
  readonly device: 'wasm' | 'native';
  readonly paths: number;
  /** Without a cluster. */
  readonly oneThread: number;
  readonly oneWorker: number;
  readonly twoWorkers: number;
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
  { device: 'wasm', paths: 1_500_000 },
  { device: 'native', paths: 6_000_000 },
] as const;
const [ROUNDS, EMPTY_TASKS] = [2, 2000];

const rounded = (x: number): number => Number(x.toPrecision(4));

/** The best time of each job, and its price. */
async function timeJobs(
  options: { executor?: Executor; threads?: number },
  rounds = ROUNDS,
): Promise<[number, number][]> {
  const found: [number, number][] = [];
  for (const { device, paths } of JOBS) {
    const simulate = (count: number): Promise<{ price: number }> =>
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
    await simulate(paths / 10);
    let [seconds, price] = [Infinity, NaN];
    for (let round = 0; round < rounds; round++) {
      const start = performance.now();
      ({ price } = await simulate(paths));
      seconds = Math.min(seconds, (performance.now() - start) / 1000);
    }
    found.push([rounded(seconds), price]);
  }
  return found;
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
  const alone = await timeJobs({ threads: 1 }, 1);
  try {
    const { url, port } = await localServer();
    const withOneMore = async <Result>(use: (executor: Executor) => Promise<Result>): Promise<Result> => {
      await localWorker(url);
      const executor = await connectCluster(url);
      return use(executor).finally(() => executor.close());
    };
    const one = await withOneMore((executor) => timeJobs({ executor }));
    const [two, task] = await withOneMore(
      async (executor) => [await timeJobs({ executor }), await taskCosts(executor, port)] as const,
    );
    const runs = JOBS.map(({ device, paths }, k) => {
      if (one[k][1] !== alone[k][1] || two[k][1] !== alone[k][1])
        throw new Error(`The prices on ${device} differ.`);
      return { device, paths, oneThread: alone[k][0], oneWorker: one[k][0], twoWorkers: two[k][0] };
    });
    return { runs, task };
  } finally {
    await stopAll();
  }
}
