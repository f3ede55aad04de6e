import type { Executor, TaskResult } from '../executor/executor.js';
import type { Precision } from '../graph/node.js';
import { VERSION } from '../version.js';
import { arrayFor, batchOf, rowsOf, type Plan } from './call.js';
import type { Device, Runtime } from './device.js';

export interface RunResult<Output extends string, Sum extends string> {
  /** Row by row. */
  readonly outputs: Record<Output, Float64Array>;
  readonly sums: Record<Sum, Float64Array>;
  readonly runtime: Runtime;
}

export interface Finished extends TaskResult {
  readonly start: number;
  readonly end: number;
}

/** The least and the most seconds of a batch, and into how many parts a sharer's share of the remaining rows is cut. */
interface Sizing {
  readonly least: number;
  readonly most: number;
  readonly parts: number;
}

/** Batches are short, so that progress shows and cancelling is quick. */
const FOR_THREADS: Sizing = { least: 0, most: 0.025, parts: 2 };
/** A cluster's are fewer and longer, since each costs milliseconds of messages. */
export const FOR_CLUSTER: Sizing = { least: 0.04, most: 0.5, parts: 1 };
const BATCH_VALUES = 2 ** 23;
const SHARED_PARAMETERS = 2 ** 15;

export const runtimeOn = ({ name, features }: Device, precision: Precision): Runtime => ({
  device: name,
  precision,
  features,
  version: VERSION,
});

/** The state of one call: its device, and the results so far. */
export class Job {
  readonly outputs: Float64Array[];
  /** The sums of each group of rows, one group after another. */
  readonly totals: Float64Array;
  readonly groups: number;
  #shared: Float64Array | undefined;

  /** It may overwrite the arrays of a `finished` job. */
  constructor(
    readonly plan: Plan,
    readonly device: Device,
    readonly precision: Precision,
    finished?: Job,
  ) {
    const { rows, shape, groupRows } = plan;
    this.outputs = shape.outputs.map((size, k) => arrayFor(plan, rows * size, finished?.outputs[k]));
    this.groups = Math.max(Math.ceil(rows / groupRows), 1);
    this.totals = arrayFor({}, this.groups * shape.sumCount, finished?.totals.fill(0));
  }

  /** An estimate, for one thread. */
  get seconds(): number {
    return (this.plan.rows * this.plan.rowWork) / this.device.speed;
  }

  /** Row ranges of whole blocks. `sharers` threads each take whole ranges, which shrink so that all end together. */
  *ranges(
    threads: number,
    sharers: number,
    { least, most, parts }: Sizing = FOR_THREADS,
  ): Generator<[start: number, end: number]> {
    const { rows, rowWork, rowValues, blockRows, groupRows } = this.plan;
    const longest = Math.min((threads * most * this.device.speed) / rowWork, BATCH_VALUES / rowValues);
    const shortest = (least * this.device.speed) / rowWork;
    for (let start = 0; start < rows;) {
      const fairShare = sharers > 1 ? Math.max((rows - start) / (parts * sharers), shortest) : Infinity;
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

  /** Lets the workers read large parameters in one place, where each task would otherwise bring a copy. */
  shareParameters(): void {
    const { parameters } = this.plan;
    if (parameters.length < SHARED_PARAMETERS || typeof SharedArrayBuffer !== 'function') return;
    this.#shared = new Float64Array(new SharedArrayBuffer(parameters.byteLength));
    this.#shared.set(parameters);
  }

  async runOn(executor: Executor, start: number, end: number, signal?: AbortSignal): Promise<Finished> {
    const { plan, device, precision } = this;
    const batch = { ...batchOf(plan, start, end), parameters: this.#shared ?? plan.parameters };
    const task = { kernel: plan.kernel, device: device.name, features: device.features, precision, batch };
    return { start, end, ...(await executor.run(task, signal)) };
  }

  take({ start, end, outputs, sums }: Finished): void {
    this.outputsOf(start, end).forEach((output, k) => output.set(outputs[k]));
    this.addSums(start, sums);
  }

  /** Runs a first share of the rows here while `executor` runs the others. */
  async shareWith(executor: Executor): Promise<void> {
    const { rows, blockRows } = this.plan;
    const share = blockRows * Math.ceil(rows / blockRows / (executor.parallelism + 1));
    const started: Promise<Finished>[] = [];
    for (let start = share; start < rows; start += share)
      started.push(this.runOn(executor, start, Math.min(start + share, rows)));
    const others = Promise.all(started);
    // Their failure is moot if this share fails.
    others.catch(() => {});
    this.runHere(0, Math.min(share, rows));
    for (const finished of await others) this.take(finished);
  }

  result<Output extends string, Sum extends string>(): RunResult<Output, Sum> {
    const { kernel, shape } = this.plan;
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
      runtime: runtimeOn(this.device, this.precision),
    };
  }
}
