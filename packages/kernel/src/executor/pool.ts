// Worker threads, started when first needed and shared by all calls.
import { startThread } from '#threads';
import { shapeOf } from '../runtime/call.js';
import { portables, type BuiltInName } from '../targets/built-in.js';
import type { Executor, TaskResult } from './executor.js';
import { buffersOf, type Thread } from './protocol.js';

interface Member {
  readonly thread: Thread;
  /** A worker answers in the order it was asked. */
  readonly pending: { resolve(result: TaskResult): void; reject(error: Error): void }[];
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

/** Runs `js` and `wasm` tasks on worker threads or Web Workers. It needs no shared memory. */
export function threadExecutor(threads: number): Executor {
  return {
    parallelism: threads,
    run: ({ kernel, device, precision, batch }) =>
      new Promise((resolve, reject) => {
        const portable = portables[device as BuiltInName](kernel, precision);
        // Posting a view would copy the whole array behind it.
        const columns = batch.columns.map((values) => values.slice());
        const { thread, pending } = leastBusy(threads);
        thread.post(
          { portable, batch: { ...batch, columns }, outputSizes: shapeOf(kernel).outputs },
          buffersOf(columns),
        );
        thread.setBusy(true);
        pending.push({ resolve, reject });
      }),
  };
}
