import { pause } from '#pause';
import { defaultThreads } from '#threads';
import { InputError } from '../errors.js';
import { concurrently, isCluster } from '../executor/cluster.js';
import { inOrder, type Executor } from '../executor/executor.js';
import { checkThreads, threadExecutor } from '../executor/pool.js';
import type { Precision } from '../graph/node.js';
import type { Kernel } from '../kernel.js';
import { builtInDevice, isBuiltIn, simdSupport, type BuiltInName } from '../targets/built-in.js';
import { batchOf, planCall, shapeOf, type Call } from './call.js';
import type { Device, DeviceChooser, Runtime } from './device.js';
import { runtimeOn, FOR_CLUSTER, Job, type Finished, type RunResult } from './job.js';
import { codeSizeOf } from './work.js';

export interface DeviceOptions {
  /** `auto`, the default, is `wasm` where that is allowed and `js` elsewhere. */
  readonly device?: 'auto' | BuiltInName | Device | DeviceChooser;
  readonly precision?: Precision;
}

export interface RunOptions extends DeviceOptions {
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
const [WARM_WORKER_SECONDS, WORK_FOR_EACH_VALUE] = [5e-4, 100];
/** A number takes as long as this many operations to reach another machine. */
const WORK_FOR_EACH_REMOTE_VALUE = 500;
/** The calling thread takes no longer share than this. */
const SHARE_SECONDS = 0.1;
/** A loop starts its workers once it has run this long without them. */
const WORKER_START_SECONDS = 0.2;

/** About how many operations a call takes. */
export const estimateWork = (kernel: Kernel, { rows, parameters = {} }: Call): number =>
  rows * shapeOf(kernel).rowWork(parameters);

export function chooseDevice({ device = 'auto' }: DeviceOptions, work: number, kernel?: Kernel): Device {
  if (typeof device === 'function') return device(work, kernel && codeSizeOf(kernel));
  if (typeof device === 'object') return device;
  if (device === 'auto') return builtInDevice(simdSupport() === 'none' ? 'js' : 'wasm');
  if (device === 'js' || device === 'wasm') return builtInDevice(device);
  throw new InputError(
    `device must be "auto", "js", "wasm" or a device such as those of @kolmo/native, got ${JSON.stringify(device)}.`,
    { field: 'device' },
  );
}

export function precisionOf({ precision = 'float64' }: DeviceOptions): Precision {
  if (precision === 'float64' || precision === 'float32') return precision;
  throw new InputError(`precision must be "float64" or "float32", got ${JSON.stringify(precision)}.`, {
    field: 'precision',
  });
}

/** What a result records of these options, without running anything. */
export const runtimeOf = (options: DeviceOptions): Runtime =>
  runtimeOn(chooseDevice(options, 0), precisionOf(options));

export function jobOf(kernel: Kernel, call: Call, options: DeviceOptions, finished?: Job): Job {
  const plan = planCall(kernel, call, finished?.plan);
  return new Job(
    plan,
    chooseDevice(options, plan.rows * plan.rowWork, kernel),
    precisionOf(options),
    finished,
  );
}

/** Runs a kernel on the calling thread. It gives the same bits as `run`. */
export function runSync<Output extends string, Sum extends string>(
  kernel: Kernel<Output, Sum>,
  call: Call,
  options: DeviceOptions = {},
): RunResult<Output, Sum> {
  const job = jobOf(kernel, call, options);
  for (const [start, end] of job.ranges(1, 1)) job.runHere(start, end);
  return job.result();
}

export function check({ threads, signal }: RunOptions): void {
  if (threads !== undefined) checkThreads(threads);
  signal?.throwIfAborted();
}

function report({ onProgress, signal }: RunOptions, fraction: number): void {
  onProgress?.(fraction);
  signal?.throwIfAborted();
}

/** A job that is short, or mostly data, would take longer to send than to do. */
export function executorFor({ plan, seconds }: Job, { executor }: RunOptions): Executor | undefined {
  const repays = seconds > REMOTE_SECONDS && plan.rowWork > WORK_FOR_EACH_REMOTE_VALUE * plan.rowValues;
  return isCluster(executor) && !repays ? undefined : executor;
}

function finishedOn(executor: Executor, job: Job, options: RunOptions): AsyncGenerator<Finished> {
  const { parallelism } = executor;
  const start = ([first, end]: number[], signal?: AbortSignal): Promise<Finished> =>
    job.runOn(executor, first, end, signal);
  if (!isCluster(executor)) return inOrder(job.ranges(1, parallelism), start, () => 2 * parallelism);
  // Where a batch's sums are not kept apart, its size changes their bits.
  const ranges = job.device.sumsWholeBatch ? job.ranges(1, 1) : job.ranges(1, parallelism, FOR_CLUSTER);
  return concurrently(ranges, start, options);
}

async function complete(job: Job, options: RunOptions): Promise<void> {
  const { threads = defaultThreads() } = options;
  const { plan, device, precision, seconds } = job;

  const workers = isBuiltIn(device) ? Math.min(threads, Math.floor((2 * seconds) / WORKER_SECONDS)) : 1;
  const executor = executorFor(job, options) ?? (workers > 1 ? threadExecutor(workers) : undefined);
  if (executor) {
    for await (const done of finishedOn(executor, job, options)) {
      job.take(done);
      report(options, done.end / plan.rows);
    }
    return;
  }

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

/** As `complete`, for one of many jobs in a row, which have taken `spent` seconds so far. */
async function completeStep(
  job: Job,
  options: RunOptions & { threads: number },
  spent: number,
): Promise<void> {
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
  const sharers = Math.min(threads, Math.floor(seconds / WARM_WORKER_SECONDS));
  const repaysWorkers = spent > WORKER_START_SECONDS && plan.rowWork > WORK_FOR_EACH_VALUE * plan.rowValues;
  if (!isBuiltIn(device) || sharers < 2 || !repaysWorkers || seconds > sharers * SHARE_SECONDS)
    return complete(job, options);
  await job.shareWith(threadExecutor(sharers - 1));
  report(options, 1);
}

/** Runs a kernel on all cores. Memory does not grow with the rows, outputs aside. */
export async function run<Output extends string, Sum extends string>(
  kernel: Kernel<Output, Sum>,
  call: Call,
  options: RunOptions = {},
): Promise<RunResult<Output, Sum>> {
  check(options);
  const job = jobOf(kernel, call, options);
  await complete(job, options);
  return job.result();
}

/**
 * `run` for the steps of a loop such as training: the same bits, but it reuses its arrays and keeps threads awake.
 * A result lasts until the call after the next one, so its outputs can be the next call's inputs.
 */
export function repeatedRun<Output extends string, Sum extends string>(
  kernel: Kernel<Output, Sum>,
  options: RunOptions = {},
): (call: Call) => Promise<RunResult<Output, Sum>> {
  const settled = { ...options, threads: options.threads ?? defaultThreads() };
  const finished: Job[] = [];
  let spent = 0;
  return async (call) => {
    check(settled);
    const job = jobOf(kernel, call, settled, finished.length > 1 ? finished.shift() : undefined);
    await completeStep(job, settled, spent);
    spent += job.seconds;
    finished.push(job);
    return job.result();
  };
}
