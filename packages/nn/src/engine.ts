import { chooseDevice, estimateWork, run } from '@kolmo/kernel';
import type { Call, Kernel, RunOptions, RunResult } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { DEFAULT_PREFIX } from './bind.js';
import { stepParameters, VALIDATION_STEP, type Objective } from './objective.js';
import { checkWeights, viewsOf } from './weights.js';

/** Runs one of an objective's kernels on one batch, as `run` does. */
export type Engine = (kernel: Kernel, call: Call, options: RunOptions) => Promise<RunResult<string, string>>;

export interface EngineOptions extends Omit<RunOptions, 'onProgress'> {
  /** Default: `run`, on `device`. */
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

export type Runner = (kernel: Kernel, rows: Rows, step: number) => Promise<RunResult<string, string>>;

export function checkRows(field: string, rows: number): void {
  if (!(Number.isInteger(rows) && rows > 0))
    refuse(field, `must be a positive whole number, got ${quote(rows)}`);
}

/** Runs an objective's kernels on whatever `weights` holds. The device is chosen once, for about `calls` like the first. */
export function runnerOf(
  objective: Objective,
  weights: Float64Array,
  options: EngineOptions,
  calls: number,
): Runner {
  const { engine = run, seed = 1, precision = 'float32', threads, executor, signal } = options;
  checkWeights(objective, weights, 'weights');
  const tensors = viewsOf(objective, weights, `${DEFAULT_PREFIX}.`);
  let chosen: RunOptions | undefined;
  return (kernel, { rows, columns, parameters }, step) => {
    checkRows('rows', rows);
    const call = { rows, columns, parameters: { ...parameters, ...tensors, ...stepParameters(seed, step) } };
    chosen ??= {
      device: chooseDevice(options, calls * estimateWork(kernel, call), kernel),
      precision,
      threads,
      executor,
      signal,
    };
    return engine(kernel, call, chosen);
  };
}

export function meansOf({ metrics }: Objective, sums: Record<string, Float64Array>, rows: number): Measured {
  return {
    loss: sums.loss[0] / rows,
    metrics: Object.fromEntries(metrics.map((name) => [name, sums[name][0] / rows])),
  };
}

/** The mean loss of some weights, with dropout off and on random draws that no training step uses. */
export async function measure(
  objective: Objective,
  weights: Float64Array,
  options: Rows & EngineOptions,
): Promise<Measured> {
  const { sums } = await runnerOf(
    objective,
    weights,
    options,
    1,
  )(objective.lossKernel, options, VALIDATION_STEP);
  return meansOf(objective, sums, options.rows);
}
