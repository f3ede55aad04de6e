// Takes tasks from a server until it is stopped. It outlasts the server's restarts.
import { randomUUID } from 'node:crypto';
import { availableParallelism, hostname } from 'node:os';
import { checkSettings, oneOf, wholeNumber } from '@kolmo/kernel/settings';
import { deviceNames, type DeviceName } from '@kolmo/native';
import { Worker } from 'bullmq';
import { addressOf } from '../address.js';
import { profileOf } from '../matching.js';
import { BEAT_MILLISECONDS, QUEUE, WORKER_MILLISECONDS, type Profile } from '../protocol.js';
import { announce, withdraw } from '../roster.js';
import { briefly, Server } from '../server.js';
import { Desk } from './desk.js';

export interface WorkerOptions {
  /** Tasks at once, each in a process of its own. Default: all cores. */
  readonly threads?: number | undefined;
  /** The fastest device to offer. The default, `auto`, is `native` if there is a compiler. */
  readonly device?: DeviceName | undefined;
  /** Hears, in a sentence, that the server was lost, is back or refuses the worker. */
  readonly onNotice?: ((sentence: string) => void) | undefined;
}

export interface RunningWorker {
  readonly profile: Profile;
  /** Host and port, without any password. */
  readonly server: string;
  /** Tasks answered so far, and how many of those with an error. */
  readonly counts: { readonly tasks: number; readonly failed: number };
  /** Takes no more tasks, and finishes those at work. With `now`, even after a first call, it leaves them to others. */
  stop(options?: { readonly now?: boolean }): Promise<void>;
}

const MAX_THREADS = 1024;
/** After this, BullMQ drops a ticket whose workers keep vanishing, and its coordinator counts a loss. */
const MOST_STALLS = 3;

function serve(
  server: Server,
  desk: Desk,
  profile: Profile,
  id: string,
  notice: (sentence: string) => void,
): RunningWorker {
  const { redis, address } = server;
  const atWork = new Set<Promise<unknown>>();
  const take = async ({ data }: { data: unknown }): Promise<void> => {
    const work = desk.take(data);
    atWork.add(work);
    await work.finally(() => atWork.delete(work));
  };
  const worker = new Worker(QUEUE.name, take, {
    connection: redis,
    prefix: QUEUE.prefix,
    concurrency: profile.threads,
    skipVersionCheck: true,
    // This process does no arithmetic, so it renews its locks on time. A task that runs twice does no harm.
    lockDuration: WORKER_MILLISECONDS,
    stalledInterval: BEAT_MILLISECONDS,
    maxStalledCount: MOST_STALLS,
    runRetryDelay: BEAT_MILLISECONDS,
    removeOnComplete: { count: 0 },
    removeOnFail: { count: 0 },
  });
  // Coordinators mend what a lost connection or lock costs. Missing rights last, so such a worker leaves the roster.
  let refusedAt = -Infinity;
  const isRefused = (): boolean => performance.now() - refusedAt < 2 * WORKER_MILLISECONDS;
  worker.on('error', (error) => {
    if (!/NOPERM|\bACL\b|can't (?:run|access)/.test(error.message)) return;
    if (!isRefused()) notice(server.failure(error, 'Cannot take tasks from the server').message);
    refusedAt = performance.now();
  });

  let hurry!: () => void;
  const hurried = new Promise<void>((resolve) => (hurry = resolve));
  let beating: Promise<unknown> | undefined;
  let [wasAway, unanswered] = [false, 0];
  const timer = setInterval(() => {
    const isAway = redis.status !== 'ready';
    if (isAway && !wasAway) notice(`Lost the server at ${address.label}. Waiting for it.`);
    if (wasAway && !isAway) notice(`The server at ${address.label} is back.`);
    wasAway = isAway;
    unanswered = beating ? unanswered + 1 : 0;
    // A frozen server keeps its connections and takes no replies. By now the tasks' locks have run out.
    if (desk.isStopping && unanswered * BEAT_MILLISECONDS > WORKER_MILLISECONDS) hurry();
    beating ??= Promise.allSettled([isRefused() || announce(redis, id, profile), desk.review()]).then(
      () => (beating = undefined),
    );
  }, BEAT_MILLISECONDS);

  const finish = async (): Promise<void> => {
    desk.isStopping = true;
    if (redis.status !== 'ready') hurry();
    redis.once('close', hurry);
    const closed = worker.close(redis.status !== 'ready');
    // BullMQ waits without end for a server that has stopped answering.
    await Promise.race([hurried, Promise.allSettled(atWork)]);
    clearInterval(timer);
    if (atWork.size > 0) desk.close();
    await briefly(Promise.all([closed, withdraw(redis, id)]));
    desk.close();
    server.close();
  };
  let stopped: Promise<void> | undefined;
  return {
    profile,
    server: address.label,
    counts: desk.counts,
    stop({ now = false } = {}) {
      if (now) hurry();
      return (stopped ??= finish());
    },
  };
}

/** Resolves once coordinators can see the worker. Throws a `ClusterError` if the server cannot be used. */
export async function startWorker(url: string, options: WorkerOptions = {}): Promise<RunningWorker> {
  checkSettings('startWorker', options, ['threads', 'device', 'onNotice']);
  const { threads = availableParallelism(), device = 'auto', onNotice = () => {} } = options;
  const address = await addressOf(url);
  const profile = profileOf(
    `${hostname()}:${process.pid}`,
    wholeNumber('threads', threads, 1, MAX_THREADS),
    oneOf('device', device, deviceNames),
  );
  const [server, id] = [new Server(address), randomUUID()];
  let desk: Desk | undefined;
  try {
    await server.open();
    desk = new Desk(server.redis, profile);
    await desk.ready();
    await server.promptly(announce(server.redis, id, profile));
    return serve(server, desk, profile, id, onNotice);
  } catch (error) {
    desk?.close();
    server.close();
    throw error;
  }
}
