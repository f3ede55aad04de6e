// Solves a switching, storage or impulse problem that is given as plain data.
import { validate } from '@kolmo/market';
import * as z from 'zod';
import { type ImpulseControl, impulseProblem } from './impulse/impulse.js';
import type { DecisionProblem } from './problem.js';
import { solveFields, type SolveSettings } from './settings.js';
import type { Solution } from './solution.js';
import { solveDecisions } from './solve.js';
import { type Storage, storageProblem } from './switching/storage.js';
import { type Switching, switchingProblem } from './switching/switching.js';
import type { WorkOptions } from './work.js';

export type Control = Switching | Storage | ImpulseControl;

export type SwitchingRequest = Control & {
  readonly method?:
    | (SolveSettings & { readonly type?: 'regression' | undefined; readonly seed?: number | undefined })
    | undefined;
};

export interface SwitchingResult extends Omit<Solution, 'price'> {
  /** What the policy earns on fresh paths. */
  readonly value: number;
}

const schema = z.looseObject({
  type: z.enum(['switching', 'storage', 'impulse']),
  method: z.strictObject({ type: z.literal('regression').optional(), ...solveFields }).optional(),
});

function controlProblem(control: Control): DecisionProblem {
  validate(schema, control);
  if (control.type === 'switching') return switchingProblem(control);
  return control.type === 'storage' ? storageProblem(control) : impulseProblem(control);
}

export async function solveSwitching(
  request: SwitchingRequest,
  options: WorkOptions = {},
): Promise<SwitchingResult> {
  const { method = {}, ...control } = validate(schema, request);
  const { type: _, ...settings } = method;
  const problem = controlProblem(control as unknown as Control);
  const { price, ...solution } = await solveDecisions(problem, {
    ...settings,
    ...options,
    seed: options.seed ?? settings.seed,
  });
  return { value: price, ...solution };
}
