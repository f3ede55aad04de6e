// A control problem as plain data. At each date a policy looks, then acts, and only then is that step's noise drawn.
import { LIMITS, type Correlation, type Formula } from '@kolmo/sde';
import { correlationSchema, formulaSchema, named, parametersSchema } from '@kolmo/sde/engine';
import * as z from 'zod';
import type { Policy } from './policy.js';
import { riskSchema, type Risk } from './risk.js';

export type Numbers = number | readonly number[];
type ByName<Entry> = Readonly<Record<string, Entry>>;

export interface Control {
  /** Makes the control a list. */
  readonly size?: number | undefined;
  /** Formulas of the time and the state. A policy's choice is moved to the nearest one that meets them all. */
  readonly min?: Formula | undefined;
  readonly max?: Formula | undefined;
  readonly sum?: Formula | undefined;
  readonly maxSum?: Formula | undefined;
  /** Where solvers look. Networks start in its middle and may leave it. Default `[min, max]`, if those are numbers. */
  readonly range?: readonly [number, number] | undefined;
}

export interface Noise {
  readonly type: 'normal' | 'uniform';
  readonly size?: number | undefined;
}

/** One path at one date, for a simulator written in JavaScript. */
export interface StepInput {
  readonly k: number;
  readonly t: number;
  readonly dt: number;
  readonly state: ByName<Numbers>;
  readonly controls: ByName<Numbers>;
  /** The process's `noise`, drawn for this path and date. Use no other randomness. */
  readonly noise: ByName<Numbers>;
}

export interface StepOutput {
  readonly state: ByName<Numbers>;
  /** The step's cost, or its reward if the process maximises. Default 0. */
  readonly amount?: number;
}

/** Formulas may use the parameters, `t`, `dt`, the horizon `T`, the step `k` from 0, and `steps`. */
export interface ControlledProcess {
  readonly horizon: number;
  readonly steps: number;
  readonly parameters?: ByName<Numbers> | undefined;
  /** Starting values. A formula may use the noise, for a random start. */
  readonly state: ByName<Numbers | string>;
  readonly controls: ByName<Control>;
  /** Independent draws, fresh at each step. */
  readonly noise?: ByName<Noise | Noise['type']> | undefined;
  /** Named formulas, each of which may use those before it. */
  readonly define?: ByName<Formula> | undefined;
  /** What a policy sees besides the time. Default: the whole state. */
  readonly observe?: ByName<Formula> | undefined;
  /** Each state moves by `next`, or by an Euler step of `drift` and `diffusion`, or not at all. */
  readonly next?: ByName<Formula> | undefined;
  readonly drift?: ByName<Formula> | undefined;
  readonly diffusion?: ByName<Formula> | undefined;
  /** Between the Brownian motions of `diffusion`. */
  readonly correlation?: Correlation | undefined;
  /** A simulator in place of `next`, `drift`, `diffusion` and `running`. It must depend on its argument alone. */
  readonly step?: ((input: StepInput) => StepOutput) | undefined;
  /** Whether `running` and `terminal` are costs or rewards. */
  readonly goal: 'minimise' | 'maximise';
  /** The amount of one step. Multiply a rate by `dt`. */
  readonly running?: Formula | undefined;
  readonly terminal?: Formula | undefined;
  /** How a path's total is judged. Default: by its mean. */
  readonly risk?: Risk | undefined;
  /** Sets of parameters, of which the worst counts. A policy is not told which holds. */
  readonly scenarios?: readonly ByName<Numbers>[] | undefined;
  /** Fixed policies with one control, which formulas call on their observations, as in `rival(gap)`. */
  readonly policies?: ByName<Policy> | undefined;
}

export const MOST_STEPS = 10_000;
const size = z.int().min(1).max(LIMITS.assets).optional();
const formula = formulaSchema.optional();
const formulas = named(formulaSchema).optional();
const noiseType = z.enum(['normal', 'uniform']);

/** The fields that a job can hold. */
export const processFields = {
  horizon: z.number().positive(),
  steps: z.int().min(1).max(MOST_STEPS),
  parameters: parametersSchema.optional(),
  state: named(z.union([z.number(), z.string(), z.array(z.number()).min(1).max(LIMITS.assets)])),
  controls: named(
    z.strictObject({
      size,
      min: formula,
      max: formula,
      sum: formula,
      maxSum: formula,
      range: z.tuple([z.number(), z.number()]).optional(),
    }),
  ),
  noise: named(z.union([noiseType, z.strictObject({ type: noiseType, size })])).optional(),
  define: formulas,
  observe: formulas,
  next: formulas,
  drift: formulas,
  diffusion: formulas,
  correlation: correlationSchema.optional(),
  goal: z.enum(['minimise', 'maximise']),
  running: formula,
  terminal: formula,
  risk: riskSchema.optional(),
  scenarios: z.array(parametersSchema).min(1).max(64).optional(),
};

export const processSchema = z.strictObject({
  ...processFields,
  step: z
    .custom<ControlledProcess['step']>((step) => typeof step === 'function', 'must be a function')
    .optional(),
  policies: named(
    z.custom<Policy>((policy) => (policy as Policy)?.rule !== undefined, 'must be a policy'),
  ).optional(),
});

/** Solvers minimise, so rewards change sign on the way in and out. */
export const signOf = ({ goal }: Pick<ControlledProcess, 'goal'>): number => (goal === 'maximise' ? -1 : 1);
