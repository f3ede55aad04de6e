// Worker threads, started when first needed and shared by all calls.
import { pause } from '#pause';
import { startThread } from '#threads';
import { InputError } from '../errors.js';
import { shapeOf } from '../runtime/call.js';
import { portables, type BuiltInName } from '../targets/built-in.js';
import type { Executor, TaskResult } from './executor.js';
import { buffersOf, type Request, serve, type Thread } from './protocol.js';

interface Member {
  readonly thread: Thread;
  /** A worker answers in the order it was asked. */
  readonly pending: { resolve(result: TaskResult): void; reject(error: Error): void }[];
}

const MAX_THREADS = 1024;

export function checkThreads(threads: number): void {
  if (Number.isInteger(threads) && threads >= 1 && threads <= MAX_THREADS) return;
  throw new InputError(`threads must be a whole number in [1, ${MAX_THREADS}], got ${threads}.`, {
    field: 'threads',
  });
}

const members: Member[] = [];

function join(): Member {
  const pending: Member['pending'] = [];
  const thread = startThread(
    (result) => {
      pending.shift()?.resolve(result);
      if (pending.length === 0) thread.setBusy(false);
    },
    (error) => {
      if (members.includes(member)) members.splice(members.indexOf(member), 1);
      thread.stop();
      for (const task of pending.splice(0)) task.reject(error);
    },
  );
  const member = { thread, pending };
  members.push(member);
  return member;
}

function leastBusy(threads: number): Member {
  const [best] = members.slice(0, threads).toSorted((a, b) => a.pending.length - b.pending.length);
  return members.length < threads && best?.pending.length !== 0 ? join() : best;
}

function onWorker({ batch, ...request }: Request, threads: number): Promise<TaskResult> {
  return new Promise((resolve, reject) => {
    // Posting a view would copy the whole array behind it.
    const columns = batch.columns.map((values) => values.slice());
    const { thread, pending } = leastBusy(threads);
    thread.post({ ...request, batch: { ...batch, columns } }, buffersOf(columns));
    thread.setBusy(true);
    pending.push({ resolve, reject });
  });
}

/** Unknown until a task has ended. A bundler may have left out the worker's file, or a page may forbid workers. */
let canStartWorkers: boolean | undefined;
let answerHere: ReturnType<typeof serve> | undefined;

async function answer(request: Request, threads: number): Promise<TaskResult> {
  try {
    if (canStartWorkers !== false) {
      const result = await onWorker(request, threads);
      canStartWorkers = true;
      return result;
    }
  } catch (error) {
    if (canStartWorkers) throw error;
  }
  await pause();
  const result = (answerHere ??= serve())(request);
  canStartWorkers ??= false;
  return result;
}

/**
 * Runs `js` and `wasm` tasks on worker threads or Web Workers, and needs no shared memory. Where none can start, it
 * runs them on the calling thread, with the same bits.
 */
export function threadExecutor(threads: number): Executor {
  checkThreads(threads);
  return {
    parallelism: threads,
    async run({ kernel, device, precision, batch }) {
      if (!Object.hasOwn(portables, device)) {
        const advice = `Leave the executor out: "${device}" has threads of its own.`;
        throw new InputError(`threadExecutor runs only the devices "js" and "wasm". ${advice}`, {
          field: 'executor',
        });
      }
      const portable = portables[device as BuiltInName](kernel, precision);
      return answer({ portable, batch, outputSizes: shapeOf(kernel).outputs }, threads);
    },
  };
}
