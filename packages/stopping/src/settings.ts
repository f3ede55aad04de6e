// The settings of a solver, as jobs and callers give them.
import { validate } from '@kolmo/market';
import { LIMITS } from '@kolmo/sde';
import { runFields } from '@kolmo/sde/engine';
import type { Learner, LearnerChoice } from '@kolmo/surrogates';
import * as z from 'zod';

export const ALGORITHMS = [
  'longstaff-schwartz',
  'tsitsiklis-van-roy',
  'regress-later',
  'bundling',
  'dynamic-chebyshev',
  'deep-stopping',
  'neural-boundary',
] as const;
const DESIGNS = ['paths', 'sequential', 'sobol', 'halton', 'latin-hypercube', 'grid'] as const;

/** Where the training rows lie on each date. Each starts paths of its own. */
export interface Design {
  /** By default `sobol` with a `domain`, and otherwise `paths`. `sequential` crowds them near the boundary. */
  readonly type?: (typeof DESIGNS)[number] | undefined;
  /** `[low, high]` for variables by name, which covers all of a vector's elements. By default where the paths go. */
  readonly domain?: Readonly<Record<string, readonly number[]>> | undefined;
  /** Distinct states. */
  readonly count?: number | undefined;
  /** Paths from each state, whose mean is its label. */
  readonly replicates?: number | undefined;
  /** Fits between which a sequential design grows. */
  readonly rounds?: number | undefined;
}

/** The networks of `deep-stopping` and `neural-boundary`, and their training on each date. */
export interface NetworkSettings {
  readonly hidden?: readonly number[] | undefined;
  readonly steps?: number | undefined;
  readonly batch?: number | undefined;
  /** The peak of Adam's learning rate. */
  readonly rate?: number | undefined;
}

export interface TrainingSettings {
  readonly algorithm?: (typeof ALGORITHMS)[number] | undefined;
  readonly trainingPaths?: number | undefined;
  /** Formulas of the states to regress on. A vector gives one feature for each element. */
  readonly features?: readonly string[] | undefined;
  /** The total degree of a plain polynomial. */
  readonly degree?: number | undefined;
  /** In place of `degree`: the most terms that the default polynomial may have. */
  readonly terms?: number | undefined;
  /** In place of the polynomial. */
  readonly learner?: LearnerChoice | undefined;
  /** How many dates a label follows its path before it takes the fitted value. By default all; 1 is Tsitsiklis-van Roy. */
  readonly lookAhead?: number | undefined;
  readonly design?: Design | undefined;
  /** For `bundling`: cells along each state. */
  readonly bundles?: number | undefined;
  /** For `dynamic-chebyshev`: nodes along each state. */
  readonly nodes?: number | undefined;
  readonly network?: NetworkSettings | undefined;
  /** How many moving averages of the model's variables the policy sees. By default none in a Markov model. */
  readonly history?: number | undefined;
  /** Default true. */
  readonly controlVariates?: boolean | undefined;
}

export interface LowerSettings {
  /** Fresh paths for the lower bound. */
  readonly paths?: number | undefined;
  /** Default true. It takes a rule that knows its value everywhere. */
  readonly controlVariates?: boolean | undefined;
}

export interface DualSettings extends Pick<LowerSettings, 'controlVariates'> {
  readonly outerPaths?: number | undefined;
  /** From each date of an outer path on which there is a choice. Rounded up to a power of two from 64. */
  readonly innerPaths?: number | undefined;
  /**
   * `nested` inner paths follow the policy to the last date. `one-step` ones take its fitted value on the next date,
   * which is far cheaper and needs a good fit. By default `one-step` where there are several regimes.
   */
  readonly dual?: 'nested' | 'one-step' | undefined;
}

export interface SolveSettings extends TrainingSettings, LowerSettings, DualSettings {
  /** False leaves out the upper bound. */
  readonly upperBound?: boolean | undefined;
}

export const isNeural = ({ algorithm }: TrainingSettings): boolean =>
  algorithm === 'deep-stopping' || algorithm === 'neural-boundary';

const whole = (least: number, most: number): z.ZodOptional<z.ZodInt> =>
  z.int().min(least).max(most).optional();

const range = z
  .array(z.number())
  .length(2)
  .refine(([low, high]) => low < high, 'must be [low, high] with low below high');

const learnerSchema = z.custom<LearnerChoice>(
  (given) =>
    typeof given === 'string' ||
    typeof (given as { type?: unknown })?.type === 'string' ||
    typeof (given as Learner)?.fit === 'function',
  'must be the name of a learner, or an object with that name as its type',
);

/** For a job's own schema. */
export const solveFields = {
  algorithm: z.enum(ALGORITHMS).optional(),
  trainingPaths: whole(2, 2 ** 26),
  features: z.array(z.string()).min(1).optional(),
  degree: whole(0, 12),
  terms: whole(2, 700),
  learner: learnerSchema.optional(),
  lookAhead: whole(1, LIMITS.steps),
  design: z
    .strictObject({
      type: z.enum(DESIGNS).optional(),
      domain: z.record(z.string(), range).optional(),
      count: whole(2, 2 ** 20),
      replicates: whole(1, 2 ** 16),
      rounds: whole(1, 100),
    })
    .optional(),
  bundles: whole(1, 4096),
  nodes: whole(3, 1025),
  network: z
    .strictObject({
      hidden: z.array(z.int().min(1).max(1024)).max(8).optional(),
      steps: whole(1, 100_000),
      batch: whole(1, 2 ** 20),
      rate: z.number().positive().max(1).optional(),
    })
    .optional(),
  history: whole(0, 10),
  controlVariates: z.boolean().optional(),
  paths: whole(2, LIMITS.paths),
  outerPaths: whole(2, 2 ** 20),
  innerPaths: whole(1, 2 ** 20),
  dual: z.enum(['nested', 'one-step']).optional(),
  upperBound: z.boolean().optional(),
  seed: z.int().optional(),
};

export const workFields: typeof runFields = {
  ...runFields,
  precision: z.literal('float64', 'must be "float64", which a regression needs').optional(),
};

const schema = /* @__PURE__ */ z.strictObject({ ...solveFields, ...workFields });

export function checkSettings(settings: object): void {
  validate(schema, settings);
}
