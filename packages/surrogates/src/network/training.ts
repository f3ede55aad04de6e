import { mean } from '@kolmo/math';
import { cosine, train, trainGaussNewton, type TrainOptions } from '@kolmo/nn';
import { foldsOf } from '../split.js';
import { indices, spreadIndices } from '../statistics.js';
import type { TableTraining } from '../table-fit.js';
import type { Losses, Shape } from './losses.js';
import type { NetworkTable } from './table.js';

export interface AdamSettings {
  /** Adam's steps. By default 500 before Gauss-Newton, and otherwise 100 passes over the rows, from 2,000 to 20,000. */
  readonly steps?: number;
  /** Rows in one of Adam's steps. Default 256. */
  readonly batch?: number;
  /** The peak of Adam's cosine schedule. Default 0.01, and a fifth of that from a `start`. */
  readonly rate?: number;
}

/** The training of one member. */
export interface Task extends AdamSettings {
  readonly training: TableTraining;
  readonly table: NetworkTable;
  readonly shape: Shape;
  readonly losses: Losses;
  readonly start: Float64Array | undefined;
  readonly iterations: number;
  /** On the root mean square residual, in the labels' standard deviations. */
  readonly tolerance: number;
  readonly options: Pick<TrainOptions, 'seed' | 'device' | 'threads' | 'executor' | 'signal'>;
  report(share: number): void;
}

export interface Outcome {
  readonly weights: Float64Array;
  /** The root mean square of the weighted residuals, in the labels' standard deviations. */
  readonly residual: number;
  /** Whether more training would change little. */
  readonly isSettled: boolean;
  readonly steps: number;
}

const FEWEST_ROWS_TO_STOP = 50;
const MOST_ROWS_TO_CHECK = 8192;
const PASSES = 100;
/** Gauss-Newton takes most of its steps on this many labels, or on 8 a weight if that is more. */
const FIRST_LABELS = 6144;
const ITERATIONS_ON_ALL = 10;

const scheduleOf = ({ rate, start }: Task): TrainOptions['rate'] => cosine(rate ?? (start ? 0.002 : 0.01));

/** Adam alone. It keeps the weights that do best on a fifth of the rows, the latest if they have dates. */
export async function byAdam(task: Task): Promise<Outcome> {
  const { table, batch = 256, start } = task;
  const folds = table.rows >= FEWEST_ROWS_TO_STOP ? foldsOf(task.training).rows : [];
  const last = folds.length > 2 ? folds.at(-1)! : new Uint32Array(0);
  const checked = spreadIndices(last.length, MOST_ROWS_TO_CHECK).map((k) => last[k]);
  const skipped = new Set(checked);
  const fit = await train(task.losses.objective(task.shape), {
    ...table.points(indices(table.rows).filter((row) => !skipped.has(row))),
    ...task.options,
    ...(checked.length > 0 && { validation: table.points(checked), patience: 20 }),
    steps: task.steps ?? Math.min(Math.max(Math.ceil((PASSES * table.rows) / batch), 2000), 20_000),
    rate: scheduleOf(task),
    batch,
    start,
    onProgress: ({ step, steps }) => task.report(step / steps),
  });
  const { weights, losses, loss, validation, stoppedEarly } = fit;
  const midway = mean(losses.subarray(losses.length >> 1, Math.ceil(0.6 * losses.length) + 1));
  const isSettled = stoppedEarly || midway < 1.1 * loss || (validation?.step ?? Infinity) < 0.8 * losses.length;
  const residual = Math.sqrt(((validation?.loss ?? loss) * table.rows) / table.labelCount);
  return { weights, residual, isSettled, steps: losses.length };
}

/** A little Adam to leave the random start, then Gauss-Newton steps. */
export async function byGaussNewton(task: Task): Promise<Outcome> {
  const { table, shape, losses, options, iterations, tolerance, steps = 500, batch } = task;
  const warmUp = { ...options, steps, batch, rate: scheduleOf(task) };
  const start =
    task.start ?? (await train(losses.objective(shape), { ...table.points(indices(table.rows)), ...warmUp })).weights;
  const residuals = losses.residuals(shape);
  const few = Math.max(FIRST_LABELS, 8 * residuals.size);
  const counts = table.labelCount > 2 * few ? [few, table.labelCount] : [table.labelCount];
  let outcome: Outcome = { weights: start, residual: NaN, isSettled: false, steps: 0 };
  for (const [stage, count] of counts.entries()) {
    const fit = await trainGaussNewton(residuals, {
      ...table.labels(spreadIndices(table.labelCount, count)),
      ...options,
      start: outcome.weights,
      iterations: stage === 0 ? iterations : Math.min(iterations, ITERATIONS_ON_ALL),
      tolerance,
      onProgress: (progress) => task.report((stage + progress.step / progress.steps) / counts.length),
    });
    const isSettled = fit.reason !== 'iterations' || outcome.isSettled;
    outcome = { weights: fit.weights, residual: Math.sqrt(fit.loss), isSettled, steps: outcome.steps + fit.iterations };
  }
  return outcome;
}
