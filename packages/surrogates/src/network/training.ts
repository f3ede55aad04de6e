import { mean } from '@kolmo/math';
import {
  cosine,
  train,
  trainGaussNewton,
  type Fit,
  type GaussNewtonFit,
  type Rows,
  type TrainOptions,
} from '@kolmo/nn';
import { foldsOf } from '../split.js';
import { indices, spreadIndices } from '../statistics.js';
import type { TableTraining } from '../table-fit.js';
import type { Losses, Shape } from './losses.js';
import type { NetworkTable } from './table.js';

export interface AdamSettings {
  /** Adam's steps. By default 100 passes over the rows, but from 1,000 to 20,000 steps. */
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

const FEWEST_ROWS_TO_CHECK = 50;
const MOST_CHECKED = 8192;
const PASSES = 100;
const FEWEST_STEPS = 100;
const MOST_STEPS = 20_000;
/** Gauss-Newton takes most of its steps on this many labels, or on 8 a weight if that is more. */
const FIRST_LABELS = 6144;
const LATER_ITERATIONS = 10;
/** If Gauss-Newton cuts Adam's checked loss to this share, noise is not what limits the fit. */
const CLEAR_GAIN = 0.25;

interface Split {
  readonly fitted: Uint32Array;
  readonly checked: Uint32Array;
}

/** A fifth of the rows, the latest if they have dates, tell when to stop. */
function splitOf({ table, training }: Task): Split {
  const folds = table.rows >= FEWEST_ROWS_TO_CHECK ? foldsOf(training).rows : [];
  const last = folds.length > 2 ? folds.at(-1)! : new Uint32Array(0);
  const checked = spreadIndices(last.length, MOST_CHECKED).map((k) => last[k]);
  const skipped = new Set(checked);
  return { checked, fitted: indices(table.rows).filter((row) => !skipped.has(row)) };
}

const rateOf = ({ rate, start }: Task): number => rate ?? (start ? 0.002 : 0.01);

async function adam(task: Task, { fitted, checked }: Split, share: number): Promise<Fit> {
  const { table, batch = 256, start } = task;
  const data = {
    ...table.points(fitted),
    validation: checked.length > 0 ? table.points(checked) : undefined,
  };
  const run = (steps: number): Promise<Fit> =>
    train(task.losses.objective(task.shape), {
      ...data,
      ...task.options,
      steps,
      batch,
      start,
      rate: cosine(rateOf(task)),
      onProgress: ({ step }) => task.report((share * step) / steps),
    });
  let fit = await run(
    task.steps ?? Math.min(Math.max(Math.ceil((PASSES * table.rows) / batch), 1000), MOST_STEPS),
  );
  // An early best means that noise was fitted later. A shorter schedule reaches that point with its rate run down.
  while (
    fit.validation &&
    fit.validation.step < 0.6 * fit.losses.length &&
    fit.losses.length > FEWEST_STEPS
  ) {
    const shorter = await run(Math.ceil(Math.max(1.3 * fit.validation.step, fit.losses.length / 8)));
    if (shorter.validation!.loss >= fit.validation.loss) break;
    fit = shorter;
  }
  return fit;
}

function outcomeOf({ table }: Task, { weights, losses, loss, validation }: Fit): Outcome {
  const midway = mean(losses.subarray(losses.length >> 1, Math.ceil(0.6 * losses.length) + 1));
  const isSettled = midway < 1.1 * loss || (validation?.step ?? Infinity) < 0.8 * losses.length;
  const residual = Math.sqrt(((validation?.loss ?? loss) * table.rows) / table.labelCount);
  return { weights, residual, isSettled, steps: losses.length };
}

/** Adam alone. A fit that was still improving, as on exact labels, goes on for the most steps. */
export async function byAdam(task: Task): Promise<Outcome> {
  const split = splitOf(task);
  const mayGoOn = task.steps === undefined;
  const first = outcomeOf(task, await adam(task, split, mayGoOn ? 0.2 : 1));
  if (first.isSettled || !mayGoOn) return first;
  const longer = { ...task, start: first.weights, steps: MOST_STEPS, rate: rateOf(task) };
  const second = outcomeOf(task, await adam(longer, split, 1));
  return second.residual < first.residual ? { ...second, steps: first.steps + second.steps } : first;
}

/** Adam, unless there is a start, then Gauss-Newton steps for as long as they help on the checked rows. */
export async function byGaussNewton(task: Task): Promise<Outcome> {
  const { table, options, iterations, tolerance } = task;
  const split = splitOf(task);
  const residuals = task.losses.residuals(task.shape);
  const validation = split.checked.length > 0 ? table.labels(split.checked, 4 * MOST_CHECKED) : undefined;
  const first = task.start ? undefined : await adam(task, split, 0.1);
  let outcome: Outcome = { weights: task.start ?? first!.weights, residual: NaN, isSettled: false, steps: 0 };

  const refine = async (rows: Rows, most: number, checks: Rows | undefined): Promise<GaussNewtonFit> => {
    const fit = await trainGaussNewton(residuals, {
      ...rows,
      ...options,
      start: outcome.weights,
      iterations: Math.min(iterations, most),
      validation: checks,
      tolerance,
      onProgress: ({ step }) =>
        task.report(0.1 + (0.9 * (outcome.steps + step)) / (iterations + LATER_ITERATIONS)),
    });
    const isSettled = fit.reason !== 'iterations' || outcome.isSettled;
    outcome = {
      weights: fit.weights,
      residual: Math.sqrt(fit.loss),
      isSettled,
      steps: outcome.steps + fit.iterations,
    };
    return fit;
  };
  const few = Math.max(FIRST_LABELS, 8 * residuals.size);
  const isLarge = table.labelCount > 2 * few;
  const fit = await refine(table.labels(split.fitted, isLarge ? few : Infinity), iterations, validation);
  const isClean = fit.validationLoss! < CLEAR_GAIN * fit.startLoss!;
  if (isLarge && (isClean || task.start || fit.validationLoss! < fit.startLoss!))
    await refine(table.labels(split.fitted), LATER_ITERATIONS, validation);
  else if (isClean) await refine(table.labels(indices(table.rows)), LATER_ITERATIONS, undefined);
  return outcome;
}
