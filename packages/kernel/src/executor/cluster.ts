// Work for other machines that is coarser than one kernel.
import { refuse } from '../errors.js';
import type { RunOptions } from '../runtime/run.js';
import { inOrder, type Executor } from './executor.js';

export type RoutineOptions = Pick<RunOptions, 'device' | 'threads' | 'signal'>;

/** Work that a cluster's workers know by name. It takes and gives plain data, and the same data gives the same bits. */
export interface Routine<Shared extends object = never, Item = never, Result = unknown> {
  readonly name: string;
  /** Checks what all items share, once on each worker. The function that it gives checks and does one item. */
  prepare(
    shared: Shared,
    options: RoutineOptions,
  ): ((item: Item) => Promise<Result>) | Promise<(item: Item) => Promise<Result>>;
}

/** An executor on other machines. Its `parallelism` follows the workers that come and go. */
export interface Cluster extends Executor {
  /** One item of a routine. A `shared` object is sent once, so it must not change between calls. */
  perform(routine: string, shared: object, item: unknown, options?: RoutineOptions): Promise<unknown>;
}

export const isCluster = (executor: Executor | undefined): executor is Cluster =>
  executor !== undefined && 'perform' in executor;

/** Otherwise the function would run here in silence, while the workers stood idle. */
export function refuseFunctionOn(executor: Executor | undefined, field: string, instead: string): void {
  if (isCluster(executor))
    refuse(
      field,
      `is a JavaScript function, which a cluster cannot run. ${instead}, or leave out the cluster`,
    );
}

/** For each thread of a cluster: one item at work, and more for when an earlier one is slow. */
const ITEMS_UNDER_WAY = 3;

/**
 * Results in the order of `items`. They start one after another, or with a cluster enough at once to keep it busy.
 * Those still under way when the caller stops, or one fails, are aborted through the signal that `start` is given.
 */
export async function* concurrently<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  start: (item: Item, signal: AbortSignal) => Promise<Result>,
  { executor, signal }: Pick<RunOptions, 'executor' | 'signal'>,
): AsyncGenerator<Result> {
  const stopped = new AbortController();
  const either = signal ? AbortSignal.any([signal, stopped.signal]) : stopped.signal;
  const window = (): number => (isCluster(executor) ? ITEMS_UNDER_WAY * executor.parallelism : 1);
  const begin = (item: Item): Promise<Result> => {
    signal?.throwIfAborted();
    return start(item, either);
  };
  try {
    yield* inOrder(items, begin, window);
  } finally {
    stopped.abort();
  }
}

/** A routine's result for each item, in order: from the workers if the executor is a cluster, and else from here. */
export async function* spread<Shared extends object, Item, Result>(
  routine: Routine<Shared, Item, Result>,
  shared: Shared,
  items: Iterable<Item> | AsyncIterable<Item>,
  options: Omit<RunOptions, 'precision' | 'onProgress'> = {},
): AsyncGenerator<Result> {
  const { device, threads, executor } = options;
  const start = isCluster(executor)
    ? (item: Item, signal: AbortSignal) =>
        executor.perform(routine.name, shared, item, { device, signal }) as Promise<Result>
    : await routine.prepare(shared, { device, threads, signal: options.signal });
  yield* concurrently(items, start, options);
}
