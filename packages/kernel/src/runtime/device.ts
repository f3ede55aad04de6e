import type { Precision } from '../graph/node.js';
import type { Kernel } from '../kernel.js';

/** Consecutive rows with their inputs, in the order of the kernel's signature. */
export interface Batch {
  readonly firstRow: number;
  readonly rows: number;
  /** Sums are kept apart for each block of this many rows, so that any split gives the same bits. */
  readonly blockRows: number;
  readonly parameters: Float64Array;
  readonly columns: readonly Float64Array[];
}

/** A compiled kernel. It fills `outputs` and returns the sums of each block, one block after another. */
export interface Executable {
  run(batch: Batch, outputs: readonly Float64Array[]): Float64Array;
  /** For batches that come in quick succession. It blocks, and adds the blocks' sums to `totals` in order. */
  readonly runNow?: (
    batch: Batch,
    outputs: readonly Float64Array[],
    totals: Float64Array,
    threads: number,
  ) => void;
  /** For devices that bring their own parallelism and leave the calling thread free. */
  readonly runParallel?: (
    batch: Batch,
    outputs: readonly Float64Array[],
    threads: number,
  ) => Promise<Float64Array>;
}

/** Moves `length` numbers within a chain's memory. Each end advances by its stride from one step to the next. */
export interface Copy {
  readonly from: number;
  readonly to: number;
  readonly length: number;
  readonly fromStride: number;
  readonly toStride: number;
}

/** A call whose parameters, columns, outputs and sums lie one after another in a chain's memory. */
export interface ChainStage {
  readonly kernel: Kernel;
  readonly precision: Precision;
  readonly firstRow: number;
  readonly rows: number;
  readonly parametersAt: number;
  readonly columnsAt: number;
  readonly sumsAt: number;
  /** These follow the call, in any order. */
  readonly copies: readonly Copy[];
}

/** Calls to repeat in one memory of float64 numbers. Positions count those numbers. */
export interface Chain {
  readonly length: number;
  readonly steps: number;
  readonly stages: readonly ChainStage[];
  /** Written before the first step, and read after the last. */
  readonly sent: readonly (readonly [at: number, values: Float64Array])[];
  readonly fetched: readonly (readonly [at: number, values: Float64Array])[];
}

/** Something that runs kernels. */
export interface Device {
  readonly name: string;
  /** Whatever about the machine can change the last bits of a result. */
  readonly features: string;
  /** Roughly how many operations one thread does in a second. It sizes batches, and is never measured. */
  readonly speed: number;
  /** Whether `runParallel` shares a batch among threads, so that batches should grow with their number. */
  readonly threaded?: boolean;
  /** Whether it returns one set of sums for a whole batch, and not one for each block. */
  readonly sumsWholeBatch?: boolean;
  compile(kernel: Kernel, precision: Precision): Executable;
  /** Does the slow part of `compile` and leaves the calling thread free. Undefined once there is nothing to wait for. */
  prepare?(kernel: Kernel, precision: Precision, signal?: AbortSignal): Promise<void> | undefined;
  /** For devices with memory of their own, where a round trip for each call would take longer than the call. */
  readonly runChain?: (chain: Chain) => Promise<void>;
}

/** Picks a device for a job of about `work` operations, whose code has about `codeSize` of them if that is known. */
export type DeviceChooser = (work: number, codeSize?: number) => Device;

/** What produced a result. Bits repeat wherever all four are the same. */
export interface Runtime {
  readonly device: string;
  readonly precision: Precision;
  readonly features: string;
  readonly version: string;
}

/** Remembers one value for each kernel and key, for as long as the kernel lives. */
export function perKernel<Key, Result>(
  make: (kernel: Kernel, key: Key) => Result,
): (kernel: Kernel, key: Key) => Result {
  const cache = new WeakMap<Kernel, Map<Key, Result>>();
  return (kernel, key) => {
    let results = cache.get(kernel);
    if (!results) cache.set(kernel, (results = new Map()));
    if (!results.has(key)) results.set(key, make(kernel, key));
    return results.get(key)!;
  };
}

/** An executable's `run`, from a function that runs rows `start` to `end` of a batch and writes their sums. */
export function blockByBlock(
  sumCount: number,
  runBlock: (
    batch: Batch,
    outputs: readonly Float64Array[],
    start: number,
    end: number,
    sums: Float64Array,
    at: number,
  ) => void,
): Executable {
  const none = new Float64Array(0);
  return {
    run(batch, outputs) {
      const { rows, blockRows } = batch;
      const sums = sumCount === 0 ? none : new Float64Array(Math.ceil(rows / blockRows) * sumCount);
      for (let start = 0, at = 0; start < rows; start += blockRows, at += sumCount) {
        runBlock(batch, outputs, start, Math.min(start + blockRows, rows), sums, at);
      }
      return sums;
    },
  };
}
