import { defaultThreads } from '#threads';
import { InputError } from '../errors.js';
import { checkThreads } from '../executor/pool.js';
import type { Precision } from '../graph/node.js';
import type { Kernel } from '../kernel.js';
import { builtInDevice, simdSupport, type BuiltInName } from '../targets/built-in.js';
import { planCall, shapeOf, type Call } from './call.js';
import type { Device, DeviceChooser, Runtime } from './device.js';
import { runtimeOn, Job, type RunResult } from './job.js';
import { complete, completeStep, type SharingOptions } from './sharing.js';
import { codeSizeOf } from './work.js';

export interface DeviceOptions {
  /** `auto`, the default, is `wasm` where that is allowed and `js` elsewhere. */
  readonly device?: 'auto' | BuiltInName | Device | DeviceChooser;
  readonly precision?: Precision;
}

export interface RunOptions extends DeviceOptions, SharingOptions {}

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
  return async (call) => {
    check(settled);
    const job = jobOf(kernel, call, settled, finished.length > 1 ? finished.shift() : undefined);
    await completeStep(job, settled);
    finished.push(job);
    return job.result();
  };
}
