import { defaultThreads, pause } from '#threads';
import { InputError } from '../errors.js';
import { inOrder, type Executor, type TaskResult } from '../executor/executor.js';
import { checkThreads, threadExecutor } from '../executor/pool.js';
import type { Precision } from '../graph/node.js';
import type { Kernel } from '../kernel.js';
import { builtInDevice, isBuiltIn, simdSupport, type BuiltInName } from '../targets/built-in.js';
import { VERSION } from '../version.js';
import { batchOf, planCall, rowsOf, shapeOf, type Call, type Plan } from './call.js';
import type { Device, DeviceChooser, Runtime } from './device.js';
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

export interface RunResult<Output extends string, Sum extends string> {
  /** Row by row. */
  readonly outputs: Record<Output, Float64Array>;
  readonly sums: Record<Sum, Float64Array>;
  readonly runtime: Runtime;
}

/** Less than this is done before threads could help. */
const INLINE_SECONDS = 0.002;
const WORKER_SECONDS = 0.01;
/** Batches are short, so that progress shows and cancelling is quick. */
const BATCH_SECONDS = 0.025;
/** Threads that are waiting for it can share a call as short as this. */
const WARM_SECONDS = 2e-5;
const BATCH_VALUES = 2 ** 23;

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

/** The state of one call: its device, and the results so far. */
class Job {
  readonly plan: Plan;
  readonly device: Device;
  readonly precision: Precision;
  readonly outputs: Float64Array[];
  /** The sums of each group of rows, one group after another. */
  readonly totals: Float64Array;
  readonly groups: number;

  /** It may overwrite the arrays of a `finished` job. */
  constructor(kernel: Kernel, call: Call, options: DeviceOptions, finished?: Job) {
    this.plan = planCall(kernel, call, finished?.plan);
    const { rows, rowWork, shape, groupRows } = this.plan;
    this.device = chooseDevice(options, rows * rowWork, kernel);
    this.precision = precisionOf(options);
    const arrayOf = (length: number, spare?: Float64Array): Float64Array =>
      spare?.length === length ? spare : new Float64Array(length);
    this.outputs = shape.outputs.map((size, k) => arrayOf(rows * size, finished?.outputs[k]));
    this.groups = Math.max(Math.ceil(rows / groupRows), 1);
    this.totals = arrayOf(this.groups * shape.sumCount, finished?.totals.fill(0));
  }

  /** An estimate, for one thread. */
  get seconds(): number {
    return (this.plan.rows * this.plan.rowWork) / this.device.speed;
  }

  /** Row ranges of whole blocks. `sharers` threads each take whole ranges, which shrink so that all end together. */
  *ranges(threads: number, sharers: number): Generator<[start: number, end: number]> {
    const { rows, rowWork, rowValues, blockRows, groupRows } = this.plan;
    const longest = Math.min(
      (threads * BATCH_SECONDS * this.device.speed) / rowWork,
      BATCH_VALUES / rowValues,
    );
    for (let start = 0; start < rows;) {
      const fairShare = sharers > 1 ? (rows - start) / (2 * sharers) : Infinity;
      const blocks = Math.ceil(Math.max(Math.min(longest, fairShare), threads * blockRows) / blockRows);
      const groupEnd = this.device.sumsWholeBatch ? start - (start % groupRows) + groupRows : rows;
      const end = Math.min(rows, groupEnd, start + blocks * blockRows);
      yield [start, end];
      start = end;
    }
  }

  outputsOf(start: number, end: number): Float64Array[] {
    return rowsOf(this.outputs, this.plan.shape.outputs, start, end);
  }

  addSums(start: number, blocks: Float64Array): void {
    const { totals } = this;
    const { blockRows, groupRows, shape } = this.plan;
    for (let k = 0, first = start; k < blocks.length; first += blockRows) {
      let at = Math.floor(first / groupRows) * shape.sumCount;
      for (const end = at + shape.sumCount; at < end; at++) totals[at] += blocks[k++];
    }
  }

  runHere(start: number, end: number): void {
    const executable = this.device.compile(this.plan.kernel, this.precision);
    this.addSums(start, executable.run(batchOf(this.plan, start, end), this.outputsOf(start, end)));
  }

  result<Output extends string, Sum extends string>(): RunResult<Output, Sum> {
    const { kernel, shape } = this.plan;
    const { name, features } = this.device;
    let end = 0;
    const sums = shape.sums.map((size) => {
      end += size;
      if (this.groups === 1) return this.totals.subarray(end - size, end);
      const all = new Float64Array(size * this.groups);
      for (let group = 0, at = end; group < this.groups; group++, at += shape.sumCount)
        all.set(this.totals.subarray(at - size, at), group * size);
      return all;
    });
    const named = (names: object, arrays: Float64Array[]): Record<string, Float64Array> =>
      Object.fromEntries(Object.keys(names).map((key, k) => [key, arrays[k]]));
    return {
      outputs: named(kernel.outputs, this.outputs),
      sums: named(kernel.sums, sums),
      runtime: { device: name, precision: this.precision, features, version: VERSION },
    };
  }
}

/** Runs a kernel on the calling thread. It gives the same bits as `run`. */
export function runSync<Output extends string, Sum extends string>(
  kernel: Kernel<Output, Sum>,
  call: Call,
  options: DeviceOptions = {},
): RunResult<Output, Sum> {
  const job = new Job(kernel, call, options);
  for (const [start, end] of job.ranges(1, 1)) job.runHere(start, end);
  return job.result();
}

/** `isRepeated` says that more such calls will follow at once. */
async function complete(job: Job, options: RunOptions, isRepeated = false): Promise<void> {
  const { threads = defaultThreads(), signal, onProgress } = options;
  checkThreads(threads);
  signal?.throwIfAborted();
  const { plan, device, precision, seconds } = job;
  const reached = (end: number): void => {
    onProgress?.(end / plan.rows);
    signal?.throwIfAborted();
  };

  const workers = isBuiltIn(device) ? Math.min(threads, Math.floor((2 * seconds) / WORKER_SECONDS)) : 1;
  const executor = options.executor ?? (workers > 1 ? threadExecutor(workers) : undefined);
  if (executor) {
    const runRange = async ([start, end]: number[]): Promise<TaskResult & { start: number; end: number }> => {
      const batch = batchOf(plan, start, end);
      return {
        start,
        end,
        ...(await executor.run({ kernel: plan.kernel, device: device.name, precision, batch })),
      };
    };
    for await (const done of inOrder(
      job.ranges(1, executor.parallelism),
      runRange,
      2 * executor.parallelism,
    )) {
      job.outputsOf(done.start, done.end).forEach((output, k) => output.set(done.outputs[k]));
      job.addSums(done.start, done.sums);
      reached(done.end);
    }
    return;
  }

  const executable = device.compile(plan.kernel, precision);
  if (isRepeated && executable.runNow && job.groups === 1 && plan.rows > 0 && seconds < BATCH_SECONDS) {
    executable.runNow(plan, job.outputs, job.totals, seconds > WARM_SECONDS ? threads : 1);
    return reached(plan.rows);
  }
  const parallel = seconds > INLINE_SECONDS ? executable.runParallel : undefined;
  const batchThreads = parallel && device.threaded ? threads : 1;
  for (const [start, end] of job.ranges(batchThreads, 1)) {
    if (parallel)
      job.addSums(start, await parallel(batchOf(plan, start, end), job.outputsOf(start, end), threads));
    else {
      if (start > 0) await pause();
      job.runHere(start, end);
    }
    reached(end);
  }
}

/** Runs a kernel on all cores. Memory does not grow with the rows, outputs aside. */
export async function run<Output extends string, Sum extends string>(
  kernel: Kernel<Output, Sum>,
  call: Call,
  options: RunOptions = {},
): Promise<RunResult<Output, Sum>> {
  const job = new Job(kernel, call, options);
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
  return async (call) => {
    const job = new Job(kernel, call, settled, finished.length > 1 ? finished.shift() : undefined);
    await complete(job, settled, true);
    finished.push(job);
    return job.result();
  };
}
