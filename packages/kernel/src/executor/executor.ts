import type { Precision } from '../graph/node.js';
import type { Kernel } from '../kernel.js';
import type { Batch } from '../runtime/device.js';

/** Plain data, with its seeds among the parameters: it gives the same bits wherever and however often it runs. */
export interface Task {
  readonly kernel: Kernel;
  readonly device: string;
  /** The device's. A machine with others must refuse the task. */
  readonly features: string;
  readonly precision: Precision;
  readonly batch: Batch;
}

export interface TaskResult {
  readonly outputs: readonly Float64Array[];
  /** The sums of each block, one block after another. */
  readonly sums: Float64Array;
}

/** Somewhere to run tasks. */
export interface Executor {
  /** How many tasks can run at once. */
  readonly parallelism: number;
  /** On `signal` it may drop a task that has not finished. */
  run(task: Task, signal?: AbortSignal): Promise<TaskResult>;
}

/** Results in the order of `items`, with at most `window()` of them started and not yet taken. */
export async function* inOrder<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  start: (item: Item) => Promise<Result>,
  window: () => number,
): AsyncGenerator<Result> {
  const started: Promise<Result>[] = [];
  for await (const item of items) {
    const result = start(item);
    // A failure is thrown when its turn comes, or is moot because an earlier one was.
    result.catch(() => {});
    started.push(result);
    while (started.length >= window()) yield await started.shift()!;
  }
  for (const result of started) yield await result;
}
