// What passes between the pool and its workers, and what a worker does with it.
import type { Batch, Executable } from '../runtime/device.js';
import { loadPortable, type Portable } from '../targets/portable.js';
import type { TaskResult } from './executor.js';

export interface Request {
  readonly portable: Portable;
  readonly batch: Batch;
  readonly outputSizes: readonly number[];
}

export interface Thread {
  post(request: Request, transfer: ArrayBuffer[]): void;
  /** Only a busy thread keeps the process alive. */
  setBusy(busy: boolean): void;
  stop(): void;
}

export type StartThread = (
  onResult: (result: TaskResult) => void,
  onFailure: (error: Error) => void,
) => Thread;

export const buffersOf = (arrays: readonly Float64Array[]): ArrayBuffer[] =>
  arrays.map(({ buffer }) => buffer as ArrayBuffer);

const KEPT_KERNELS = 16;

/** A worker's handler of requests. */
export function serve(): (request: Request) => TaskResult {
  const loaded = new Map<number, Executable>();
  return ({ portable, batch, outputSizes }) => {
    const executable = loaded.get(portable.id) ?? loadPortable(portable);
    loaded.set(portable.id, executable);
    if (loaded.size > KEPT_KERNELS) loaded.delete(loaded.keys().next().value!);
    const outputs = outputSizes.map((size) => new Float64Array(batch.rows * size));
    return { outputs, sums: executable.run(batch, outputs) };
  };
}
