import { chooseDevice, estimateWork, repeatedRun } from '@kolmo/kernel';
import type { Call, Device, Kernel, Precision, RunOptions, RunResult } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { DEFAULT_PREFIX } from './bind.js';
import { stepParameters, VALIDATION_STEP, type Objective } from './objective.js';
import { checkWeights, viewsOf } from './weights.js';

/** Runs one of an objective's kernels on one batch, as `run` does. */
export type Engine = (kernel: Kernel, call: Call, options: RunOptions) => Promise<RunResult<string, string>>;

export interface EngineOptions extends Omit<RunOptions, 'onProgress'> {
  /** Default: the kernels run on `device`. */
  readonly engine?: Engine;
  /** Fixes the initial weights, the order of the rows and every random stream. Default 1. */
  readonly seed?: number;
}

export const ENGINE_SETTINGS = ['engine', 'seed', 'device', 'precision', 'threads', 'executor', 'signal'];

/** The rows that a loss is averaged over. A loss that simulates needs no columns. */
export type Rows = Pick<Call, 'rows' | 'columns' | 'parameters'>;

/** Means over the rows. */
export interface Measured {
  readonly loss: number;
  readonly metrics: Readonly<Record<string, number>>;
}

export function checkRows(field: string, rows: number): void {
  if (!(Number.isInteger(rows) && rows > 0))
    refuse(field, `must be a positive whole number, got ${quote(rows)}`);
}

/** Runs an objective's kernels on whatever `weights` holds. The device is chosen once, for about `calls` like the first. */
export class Runner {
  readonly #tensors: Record<string, Float64Array>;
  readonly #runs = new Map<Kernel, (call: Call) => Promise<RunResult<string, string>>>();
  #device: Device | undefined;

  constructor(
    objective: Objective,
    weights: Float64Array,
    private readonly options: EngineOptions,
    private readonly calls: number,
  ) {
    checkWeights(objective, weights, 'weights');
    this.#tensors = viewsOf(objective, weights, `${DEFAULT_PREFIX}.`);
  }

  get precision(): Precision {
    return this.options.precision ?? 'float32';
  }

  stepParameters(step: number): Record<string, number> {
    return stepParameters(this.options.seed ?? 1, step);
  }

  callOf({ rows, columns, parameters }: Rows, step: number): Call {
    checkRows('rows', rows);
    return {
      rows,
      columns,
      parameters: Object.assign({}, parameters, this.#tensors, this.stepParameters(step)),
    };
  }

  #deviceFor(kernel: Kernel, call: Call): Device {
    return (this.#device ??= chooseDevice(this.options, this.calls * estimateWork(kernel, call), kernel));
  }

  /** The device, if the kernels run straight on it and it can keep a model in memory of its own. */
  keeper(kernel: Kernel, rows: Rows): Device | undefined {
    this.options.signal?.throwIfAborted();
    if (this.options.engine ?? this.options.executor) return undefined;
    const device = this.#device ?? this.#deviceFor(kernel, this.callOf(rows, 0));
    return device.runChain && device;
  }

  /** The result lasts until the kernel's call after next. */
  run(kernel: Kernel, rows: Rows, step: number): Promise<RunResult<string, string>> {
    const call = this.callOf(rows, step);
    if (!this.#runs.has(kernel)) {
      const { engine, threads, executor, signal } = this.options;
      const settings = {
        device: this.#deviceFor(kernel, call),
        precision: this.precision,
        threads,
        executor,
        signal,
      };
      this.#runs.set(
        kernel,
        engine ? (each) => engine(kernel, each, settings) : repeatedRun(kernel, settings),
      );
    }
    return this.#runs.get(kernel)!(call);
  }

  /** Where to do arithmetic on weights that are in this machine's memory: on its processor. */
  get host(): RunOptions {
    const isHost = ['js', 'wasm', 'native'].includes(this.#device?.name ?? '');
    return { device: isHost ? this.#device : 'auto', threads: this.options.threads };
  }
}

export function meansOf(
  { metrics }: Objective,
  sums: Record<string, Float64Array>,
  rows: number,
  at = 0,
): Measured {
  return {
    loss: sums.loss[at] / rows,
    metrics: Object.fromEntries(metrics.map((name) => [name, sums[name][at] / rows])),
  };
}

/** The mean loss of some weights, with dropout off and on random draws that no training step uses. */
export async function measure(
  objective: Objective,
  weights: Float64Array,
  options: Rows & EngineOptions,
): Promise<Measured> {
  const runner = new Runner(objective, weights, options, 1);
  const { sums } = await runner.run(objective.lossKernel, options, VALIDATION_STEP);
  return meansOf(objective, sums, options.rows);
}
