import type { Runtime } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { pauser } from '@kolmo/kernel/pause';
import { checkSettings, wholeNumber } from '@kolmo/kernel/settings';
import { NotFiniteError } from './not-finite.js';
import { ADAM_SETTINGS } from './adam.js';
import { batchesOf, checkedColumns } from './batches.js';
import { checkpointOf, checkSame, checksumOf, restore, type Run, type Validated } from './checkpoint.js';
import { checkRows, ENGINE_SETTINGS, type Measured, type Rows } from './engine.js';
import { MAX_STEPS, type Objective } from './objective.js';
import type { Model, Parts } from './parts.js';
import { Trainer, type TrainerOptions } from './trainer.js';

export interface TrainProgress extends Measured {
  /** Steps taken. */
  readonly step: number;
  readonly steps: number;
}

export interface TrainOptions extends TrainerOptions, Partial<Rows> {
  /** Rows in a step. Default 256. */
  readonly batch?: number;
  /** Rows to check on, of a table or simulated. The weights that do best on them are the ones returned. */
  readonly validation?: Rows;
  /** Steps between checks. Default: a fiftieth of `steps`. */
  readonly checkEvery?: number;
  /** Stops after this many checks with no new best. Default: never. */
  readonly patience?: number;
  /** Receives all that `resume` needs, every `checkpointEvery` steps. */
  readonly onCheckpoint?: (checkpoint: Uint8Array<ArrayBuffer>) => void | Promise<void>;
  /** Default: a tenth of `steps`. */
  readonly checkpointEvery?: number;
  /** A checkpoint of a run with the same objective, data and options. It ends with the bits that run would have. */
  readonly resume?: Uint8Array | ArrayBuffer;
  /** Called for every step, with the loss of its batch. A GPU takes many steps before it reports them. */
  readonly onProgress?: (progress: TrainProgress) => void;
}

export interface Fit<P extends Parts = Parts> extends Model<P> {
  /** The mean loss of each step's batch, before that step. */
  readonly losses: Float64Array;
  /** The mean of the last twentieth of them. */
  readonly loss: number;
  readonly validation?: Validated;
  readonly stoppedEarly: boolean;
  readonly runtime: Runtime;
}

// oxfmt-ignore
const SETTINGS = [
  'rows', 'columns', 'parameters', 'batch', 'steps', 'rate', 'start', 'validation', 'checkEvery', 'patience',
  'onCheckpoint', 'checkpointEvery', 'resume', 'onProgress', ...ADAM_SETTINGS, ...ENGINE_SETTINGS,
];

function settingsOf(options: TrainOptions, steps: number): Record<string, unknown> {
  const { rate, rows, patience, columns, parameters, validation } = options;
  const rates =
    typeof rate === 'function' ? [0, steps >> 1, steps - 1].map((step) => rate(step, steps)) : rate;
  return {
    rate: rates,
    rows,
    patience,
    ...Object.fromEntries(ADAM_SETTINGS.map((name) => [name, options[name]])),
    ...((options.onCheckpoint ?? options.resume) && {
      columns: checksumOf(columns),
      parameters: checksumOf(parameters),
      'validation.columns': checksumOf(validation?.columns),
    }),
  };
}

/**
 * Minimises an objective with Adam. With `columns` and `rows`, each step takes a batch of that table. Either way its
 * random streams are fresh in every step.
 */
export async function train<P extends Parts>(
  objective: Objective<P>,
  options: TrainOptions = {},
): Promise<Fit<P>> {
  checkSettings('train', options, SETTINGS);
  const {
    columns,
    parameters,
    batch = 256,
    seed = 1,
    validation,
    patience,
    onCheckpoint,
    onProgress,
  } = options;
  const trainer = new Trainer(objective, options);
  const { parts, weights, steps, state } = trainer;
  const every = (field: 'checkEvery' | 'checkpointEvery', times: number): number =>
    wholeNumber(field, options[field] ?? Math.ceil(steps / times), 1, MAX_STEPS);
  const [checkEvery, checkpointEvery] = [every('checkEvery', 50), every('checkpointEvery', 10)];
  checkRows('batch', batch);
  if (patience !== undefined) checkRows('patience', patience);
  if (patience !== undefined && !validation) refuse('patience', 'needs validation rows');
  if (!columns && options.rows !== undefined)
    refuse('rows', 'counts the rows of columns; a simulated loss takes batch');
  const batches = {
    parameters,
    ...(columns ? batchesOf(columns, options.rows!, batch, seed) : { rows: batch }),
  };
  const checked = validation && {
    ...validation,
    columns: checkedColumns(validation.columns ?? {}, validation.rows),
    parameters: { ...parameters, ...validation.parameters },
  };

  const run: Run = {
    state,
    losses: new Float64Array(steps),
    bestWeights: new Float64Array(validation ? weights.length : 0),
    settings: {
      parts,
      steps,
      batch,
      seed,
      checkEvery,
      validation: validation?.rows,
      ...settingsOf(options, steps),
    },
  };
  if (options.resume) restore(run, options.resume);
  const check = async (): Promise<void> => {
    const measured = await trainer.measure(checked!);
    if (!Number.isFinite(measured.loss))
      throw new NotFiniteError(`The validation loss is ${measured.loss} at step ${state.step}.`);
    if (run.best && measured.loss >= run.best.loss) return;
    run.best = { ...measured, step: state.step };
    run.bestWeights.set(weights);
  };
  const isPatient = (): boolean => state.step - (run.best?.step ?? 0) < (patience ?? Infinity) * checkEvery;

  const until = (isWanted: unknown, period: number): number =>
    isWanted ? period - (state.step % period) : Infinity;

  const pause = pauser(options.signal);
  for (let isFirst = true; state.step < steps && isPatient(); isFirst = false) {
    const before = state.step;
    const most = Math.min(steps - before, until(checked, checkEvery), until(onCheckpoint, checkpointEvery));
    const taken = await trainer.advance(batches, most);
    if (isFirst && run.runtime) checkSame(run.runtime, trainer.runtime!);
    const { step } = state;
    run.runtime = trainer.runtime;
    taken.forEach(({ loss }, k) => (run.losses[before + k] = loss));
    if (checked && (step % checkEvery === 0 || step === steps)) await check();
    if (onCheckpoint && step % checkpointEvery === 0) await onCheckpoint(checkpointOf(run));
    if (onProgress) taken.forEach((measured, k) => onProgress({ ...measured, step: before + k + 1, steps }));
    await pause();
  }
  const losses = run.losses.slice(0, state.step);
  const last = losses.subarray(-Math.ceil(losses.length / 20));
  return {
    parts,
    weights: run.best ? run.bestWeights : weights,
    losses,
    loss: last.reduce((a, b) => a + b) / last.length,
    validation: run.best,
    stoppedEarly: state.step < steps,
    runtime: run.runtime!,
  };
}

/** Trains `members` models that differ in their seed alone: `seed`, `seed + 1` and so on. */
export async function trainEnsemble<P extends Parts>(
  objective: Objective<P>,
  { members, seed = 1, ...options }: Omit<TrainOptions, 'resume'> & { readonly members: number },
): Promise<Fit<P>[]> {
  checkRows('members', members);
  const fits: Fit<P>[] = [];
  while (fits.length < members) fits.push(await train(objective, { ...options, seed: seed + fits.length }));
  return fits;
}
