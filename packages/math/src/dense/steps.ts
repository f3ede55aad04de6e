// Each routine is a generator of kernel calls, so that one text serves the synchronous and the threaded form.
import { chooseDevice, estimateWork, run, runSync } from '@kolmo/kernel';
import type { Call, Device, Kernel, RunOptions, RunResult } from '@kolmo/kernel';

export type DenseOptions = Pick<RunOptions, 'device' | 'threads' | 'executor' | 'signal'>;
export type DenseSyncOptions = Pick<RunOptions, 'device'>;

export type Steps<Result = void> = Generator<
  { kernel: (device: Device) => Kernel; call: Call },
  Result,
  RunResult<string, string>
>;

/** A checked problem. `work` counts its operations, so that one device can be chosen for all its calls. */
export interface Job<Result> {
  readonly work: number;
  readonly steps: Steps;
  /** Complete once the steps have run. */
  readonly result: Result;
}

export function runSteps<Result>(steps: Steps<Result>, work: number, options: DenseSyncOptions): Result {
  let next = steps.next();
  if (next.done) return next.value;
  const device = chooseDevice(options, work);
  while (!next.done) next = steps.next(runSync(next.value.kernel(device), next.value.call, { device }));
  return next.value;
}

export function finishSync<Result>({ work, steps, result }: Job<Result>, options: DenseSyncOptions): Result {
  runSteps(steps, work, options);
  return result;
}

/** Operations between two turns of the event loop, which is when a signal can fire. */
const WORK_BETWEEN_PAUSES = 1e9;

export async function finish<Result>(
  { work, steps, result }: Job<Result>,
  options: DenseOptions,
): Promise<Result> {
  const { threads, executor, signal } = options;
  signal?.throwIfAborted();
  let next = steps.next();
  if (next.done) return result;
  const device = chooseDevice(options, work);
  for (let unbroken = 0; !next.done;) {
    const [kernel, { call }] = [next.value.kernel(device), next.value];
    next = steps.next(await run(kernel, call, { device, threads, executor, signal }));
    unbroken += estimateWork(kernel, call);
    if (unbroken < WORK_BETWEEN_PAUSES) continue;
    await new Promise((resolve) => setTimeout(resolve));
    unbroken = 0;
  }
  return result;
}
