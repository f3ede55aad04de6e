// Who runs a job's batches: the calling thread, workers, a device's own threads or an executor. No choice changes a bit.
import { pause } from '#pause';
import { defaultThreads } from '#threads';
import { concurrently, isCluster } from '../executor/cluster.js';
import { inOrder, type Executor } from '../executor/executor.js';
import { threadExecutor } from '../executor/pool.js';
import { isBuiltIn } from '../targets/built-in.js';
import { batchOf } from './call.js';
import { FOR_CLUSTER, type Finished, type Job } from './job.js';

export interface SharingOptions {
  /** Default: all cores. Small calls stay on the calling thread whatever this says. */
  readonly threads?: number;
  /** Runs the batches in place of this machine's threads. */
  readonly executor?: Executor;
  readonly signal?: AbortSignal;
  readonly onProgress?: (fraction: number) => void;
}

/** Less than this is done before threads could help. */
export const INLINE_SECONDS = 0.002;
const WORKER_SECONDS = 0.01;
const REMOTE_SECONDS = 0.02;
/** Threads that are waiting for it can share a call as short as this. */
const WARM_SECONDS = 2e-5;
/** A warm worker repays its messages from this share on, if each number sent takes this many operations. */
const [WARM_WORKER_SECONDS, WORK_FOR_EACH_VALUE] = [5e-4, 50];
/** A number takes as long as this many operations to reach another machine. */
const WORK_FOR_EACH_REMOTE_VALUE = 500;
/** The calling thread takes no longer share than this. */
const SHARE_SECONDS = 0.1;
/** Short jobs start the workers once so many seconds of them have run that workers could have shared. */
const WORKER_START_SECONDS = 0.2;

/** Those seconds so far, and infinite once a long job has started the workers. */
let sharableSeconds = 0;

function report({ onProgress, signal }: SharingOptions, fraction: number): void {
  onProgress?.(fraction);
  signal?.throwIfAborted();
}

/** A job that is short, or mostly data, would take longer to send than to do. */
export function executorFor({ plan, seconds }: Job, { executor }: SharingOptions): Executor | undefined {
  const repays = seconds > REMOTE_SECONDS && plan.rowWork > WORK_FOR_EACH_REMOTE_VALUE * plan.rowValues;
  return isCluster(executor) && !repays ? undefined : executor;
}

function finishedOn(executor: Executor, job: Job, options: SharingOptions): AsyncGenerator<Finished> {
  const { parallelism } = executor;
  const start = ([first, end]: number[], signal?: AbortSignal): Promise<Finished> =>
    job.runOn(executor, first, end, signal);
  if (!isCluster(executor)) return inOrder(job.ranges(1, parallelism), start, () => 2 * parallelism);
  // Where a batch's sums are not kept apart, its size changes their bits.
  const ranges = job.device.sumsWholeBatch ? job.ranges(1, 1) : job.ranges(1, parallelism, FOR_CLUSTER);
  return concurrently(ranges, start, options);
}

/** Runs a short job here and on warm workers, or returns undefined if they would not help. */
function sharedWithWorkers(job: Job, threads: number): Promise<void> | undefined {
  const { plan, device, seconds } = job;
  const sharers = Math.min(threads, Math.floor(seconds / WARM_WORKER_SECONDS));
  const repays = isBuiltIn(device) && plan.rowWork > WORK_FOR_EACH_VALUE * plan.rowValues;
  if (!repays || sharers < 2 || seconds > sharers * SHARE_SECONDS) return undefined;
  const isWarm = sharableSeconds > WORKER_START_SECONDS;
  sharableSeconds += seconds;
  return isWarm ? job.shareWith(threadExecutor(sharers - 1)) : undefined;
}

async function completeOn(executor: Executor, job: Job, options: SharingOptions): Promise<void> {
  for await (const done of finishedOn(executor, job, options)) {
    job.take(done);
    report(options, done.end / job.plan.rows);
  }
}

export async function complete(job: Job, options: SharingOptions): Promise<void> {
  const { threads = defaultThreads() } = options;
  const { plan, device, precision, seconds } = job;
  const executor = executorFor(job, options);
  if (executor) return completeOn(executor, job, options);

  const workers = isBuiltIn(device) ? Math.min(threads, Math.floor((2 * seconds) / WORKER_SECONDS)) : 1;
  if (workers > 1) {
    sharableSeconds = Infinity;
    job.shareParameters();
    return completeOn(threadExecutor(workers), job, options);
  }
  const shared = seconds > INLINE_SECONDS ? sharedWithWorkers(job, threads) : undefined;
  if (shared) return shared.then(() => report(options, 1));

  const building = device.prepare?.(plan.kernel, precision, options.signal);
  if (building) await building;
  const executable = device.compile(plan.kernel, precision);
  const parallel = seconds > INLINE_SECONDS ? executable.runParallel : undefined;
  const batchThreads = parallel && device.threaded ? threads : 1;
  for (const [start, end] of job.ranges(batchThreads, 1)) {
    if (parallel)
      job.addSums(start, await parallel(batchOf(plan, start, end), job.outputsOf(start, end), threads));
    else {
      if (start > 0) await pause();
      job.runHere(start, end);
    }
    report(options, end / plan.rows);
  }
}

/** As `complete`, for one of many jobs in a row. */
export async function completeStep(job: Job, options: SharingOptions & { threads: number }): Promise<void> {
  const { threads } = options;
  const { plan, device, precision, seconds } = job;
  if (executorFor(job, options) || plan.rows === 0) return complete(job, options);
  const building = device.prepare?.(plan.kernel, precision, options.signal);
  if (building) await building;
  const { runNow } = device.compile(plan.kernel, precision);
  if (runNow && job.groups === 1) {
    const sharers = seconds > WARM_SECONDS ? threads : 1;
    for (const [start, end] of job.ranges(sharers, 1)) {
      if (start > 0) await pause();
      runNow(batchOf(plan, start, end), job.outputsOf(start, end), job.totals, sharers);
      report(options, end / plan.rows);
    }
    return;
  }
  const shared = sharedWithWorkers(job, threads);
  return shared ? shared.then(() => report(options, 1)) : complete(job, options);
}
