// Each routine is a generator of kernel calls, so that one text serves the synchronous and the threaded form.
import { chooseDevice, estimateWork, run, runSync } from '@kolmo/kernel';
import type { Call, Device, Kernel, RunOptions, RunResult } from '@kolmo/kernel';
import { borrow, giveBack } from './scratch.js';

export type DenseOptions = Pick<RunOptions, 'device' | 'threads' | 'executor' | 'signal'>;
export type DenseSyncOptions = Pick<RunOptions, 'device'>;

interface Step {
  readonly kernel: (device: Device) => Kernel;
  /** Its parameters are copied at once, but its columns must stay as they are until `use` has been called. */
  readonly call: Call;
  /** Called in order, at the latest during the next yield, so that copying overlaps with the kernel. */
  use(result: RunResult<string, string>): void;
}

export type Steps<Result = void> = Generator<Step | 'wait', Result, void>;

/** A checked problem. `work` counts its operations, so that one device can be chosen for all its calls. */
export interface Job<Result> {
  readonly work: number;
  readonly steps: Steps;
  /** Complete once the steps have run. */
  readonly result: Result;
}

/** The step with borrowed arrays for its call, which go back once its result has been used. */
function onLoan(step: Step): Step {
  const lent: Float64Array[] = [];
  const allocate = (length: number): Float64Array => lent[lent.push(borrow(length)) - 1];
  const use: Step['use'] = (result) => {
    step.use(result);
    giveBack(...lent);
  };
  return { kernel: step.kernel, call: { ...step.call, allocate }, use };
}

export function runSteps<Result>(steps: Steps<Result>, work: number, options: DenseSyncOptions): Result {
  let next = steps.next();
  if (next.done) return next.value;
  const device = chooseDevice(options, work);
  for (; !next.done; next = steps.next()) {
    if (next.value === 'wait') continue;
    const step = onLoan(next.value);
    step.use(runSync(step.kernel(device), step.call, { device }));
  }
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
  let useLast: (() => Promise<void>) | undefined;
  for (let unbroken = 0; !next.done; next = steps.next()) {
    const useEarlier = useLast;
    useLast = undefined;
    if (next.value !== 'wait') {
      const step = onLoan(next.value);
      const kernel = step.kernel(device);
      const running = run(kernel, step.call, { device, threads, executor, signal });
      // Its failure is raised when it is awaited, unless an earlier one ends the job first.
      running.catch(() => {});
      useLast = async () => step.use(await running);
      unbroken += estimateWork(kernel, step.call);
    }
    await useEarlier?.();
    if (unbroken < WORK_BETWEEN_PAUSES) continue;
    await new Promise((resolve) => setTimeout(resolve));
    unbroken = 0;
  }
  return result;
}
