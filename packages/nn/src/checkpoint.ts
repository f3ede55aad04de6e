import { decodeKind, encodeModel, modelChecksum } from '@kolmo/io/model-file';
import type { Runtime } from '@kolmo/kernel';
import { InputError, refuse } from '@kolmo/kernel/errors';
import type { AdamState } from './adam.js';
import type { Measured, Rows } from './engine.js';
import { vectorIn } from './files.js';

const KIND = 'nn-checkpoint';
const NAME = 'The checkpoint';

/** The best check on the validation rows. */
export interface Validated extends Measured {
  /** Steps taken before it. */
  readonly step: number;
}

/** All that a run carries from one step to the next. */
export interface Run {
  readonly state: AdamState;
  readonly losses: Float64Array;
  readonly bestWeights: Float64Array;
  best?: Validated;
  runtime?: Runtime;
  /** What a resumed run must share with the first, as JSON. */
  readonly settings: Readonly<Record<string, unknown>>;
}

/** Tells a run's columns or parameters from others, without keeping them. */
export function checksumOf(named: Rows['columns'] = {}): string {
  const tensors = Object.entries(named).map(([name, values]) => {
    const data = new Float64Array(typeof values === 'number' ? [values] : (values ?? []));
    return [name, { shape: [data.length], data }] as const;
  });
  return modelChecksum({ kind: KIND, tensors: Object.fromEntries(tensors) });
}

function arraysOf({ state, losses, bestWeights }: Run): [string, Float64Array][] {
  const { weights, mean, square, step } = state;
  return Object.entries({ weights, mean, square, bestWeights, losses: losses.subarray(0, step) });
}

export function checkpointOf(run: Run): Uint8Array<ArrayBuffer> {
  const { state, best, runtime, settings } = run;
  return encodeModel({
    kind: KIND,
    diagnostics: { step: state.step, best, runtime, settings },
    tensors: Object.fromEntries(arraysOf(run).map(([name, data]) => [name, { shape: [data.length], data }])),
  });
}

export function checkSame(saved: object | undefined, present: object): void {
  for (const [field, value] of Object.entries(present)) {
    const [was, is] = [(saved as Record<string, unknown>)?.[field], value].map((x) => JSON.stringify(x));
    if (was === is) continue;
    const values = `${was}${is}`.length < 80 ? `: ${was} then, ${is} now` : '';
    refuse(
      'resume',
      `is of a run that differs in ${field}${values}. To change it, pass weights as start instead`,
    );
  }
}

export function restore(run: Run, checkpoint: Uint8Array | ArrayBuffer): void {
  const file = decodeKind(checkpoint, NAME, [KIND]);
  const saved = (file.diagnostics ?? {}) as Pick<Run, 'best' | 'runtime' | 'settings'> & { step: number };
  checkSame(saved.settings, run.settings);
  const isStep = (step: number, last: number): boolean => Number.isInteger(step) && step >= 0 && step <= last;
  const { step, best, runtime } = saved;
  const isBestSound = best === undefined || (isStep(best?.step, step) && Number.isFinite(best.loss));
  if (!isStep(step, run.losses.length) || !isBestSound || typeof runtime !== 'object')
    throw new InputError(`${NAME} is corrupt: its record of the steps taken is wrong.`);
  run.state.step = step;
  run.best = best;
  run.runtime = runtime;
  for (const [name, data] of arraysOf(run)) data.set(vectorIn(file, name, data.length, NAME));
  if (run.state.square.some((value) => value < 0))
    throw new InputError(`${NAME} is corrupt: its tensor square has a negative number.`);
}
