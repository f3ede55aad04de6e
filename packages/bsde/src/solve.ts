import type { RunOptions, Runtime } from '@kolmo/kernel';
import { InputError, refuse } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import { DEFAULT_SEED, runFields, runOptionsOf } from '@kolmo/sde/engine';
import * as z from 'zod';
import { cubeMethodSchemas } from './cubes/methods.js';
import { solveOnCubes } from './cubes/refine.js';
import { deepMethodSchemas } from './deep/settings.js';
import { solveByNetworks } from './deep/solve.js';
import { bsdeFields, equationOf, type Bsde, type Equation } from './equation.js';
import { coordinatesSchema, perCoordinate, type Coordinates } from './forward.js';
import { picardSchema, solveByPicard } from './picard/solve.js';
import { regressionSchema, solveByRegression } from './regression/solve.js';
import type { BsdeSolution, Estimate, Outcome, Point, Task } from './solver.js';

const methodSchema = z.discriminatedUnion('type', [
  ...cubeMethodSchemas,
  picardSchema,
  ...deepMethodSchemas,
  regressionSchema,
]);
export type Method = z.infer<typeof methodSchema>;

export interface BsdeRequest extends Bsde, Omit<RunOptions, 'precision'> {
  /** By default chosen from the dimension. */
  readonly method?: Method | undefined;
  /** More points at which to give Y and Z. Bare coordinates are at time 0. */
  readonly evaluateAt?:
    | readonly (Coordinates | { readonly t: number; readonly x: Coordinates })[]
    | undefined;
  /** The lowest and highest corner of a box that the solution must cover from time 0 on. */
  readonly domain?: readonly [Coordinates, Coordinates] | undefined;
  /** Refuses, before any work, a method that gives values alone. */
  readonly needsSolution?: boolean | undefined;
  readonly seed?: number | undefined;
}

/** `value`, `z` and `error` are those at x0 and time 0. */
export interface BsdeResult extends Estimate, Omit<Outcome<Method>, 'estimates'> {
  /** Whether every `error` is within `tolerance`. */
  readonly converged: boolean;
  /** For `evaluateAt`. */
  readonly points: readonly (Point & Estimate)[];
  readonly seed: number;
  readonly solution?: BsdeSolution;
  readonly runtime: Runtime;
}

const MOST_POINTS = 10_000;
const { precision: _, ...deviceFields } = runFields;
const requestSchema = z.strictObject({
  ...bsdeFields,
  ...deviceFields,
  method: methodSchema.optional(),
  evaluateAt: z
    .array(
      z.union([coordinatesSchema, z.strictObject({ t: z.number().nonnegative(), x: coordinatesSchema })]),
    )
    .max(MOST_POINTS)
    .optional(),
  domain: z.tuple([coordinatesSchema, coordinatesSchema]).optional(),
  needsSolution: z.boolean().optional(),
  seed: z.int().optional(),
});
export const bsdeSchema: z.ZodType = requestSchema;

/** Beyond this, cubes cost more than they are worth. */
const MOST_GRID_DIMENSIONS = 5;

/** Picard iteration starts afresh at each point, where networks serve them all. */
const MOST_PICARD_POINTS = 16;

function defaultMethod({ equation, points }: Task, needsSolution: boolean): Method {
  const { forward, obstacle, usesHessian } = equation;
  const needsMore = needsSolution || usesHessian || obstacle !== undefined;
  if (forward.dimension <= MOST_GRID_DIMENSIONS + (needsMore ? 1 : 0)) return { type: 'quadrature' };
  return { type: needsMore || points.length > MOST_PICARD_POINTS ? 'dbdp' : 'picard' };
}

const largestError = ({ estimates }: Outcome<Method>): number =>
  Math.max(...estimates.map(({ error }) => error));

/** Picard iteration is quicker and more accurate where it works, and networks take over where it does not. */
async function solveByDefault(task: Task, needsSolution: boolean): Promise<Outcome<Method>> {
  const method = defaultMethod(task, needsSolution);
  if (method.type !== 'picard') return solveBy(method, task, needsSolution);
  const first = await solveByPicard(task, method, true).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    return undefined;
  });
  if (first && largestError(first) <= first.tolerance) return first;
  const second = await solveByNetworks(task, { type: 'dbdp' });
  const isWorse = first && largestError(second) > Math.max(largestError(first), second.tolerance);
  return isWorse ? first : second;
}

function solveBy(method: Method, task: Task, needsSolution: boolean): Promise<Outcome<Method>> {
  if (method.type === 'deep-bsde' || method.type === 'dbdp') return solveByNetworks(task, method);
  if (method.type !== 'picard' && method.type !== 'regression') return solveOnCubes(task, method);
  if (needsSolution)
    refuse(
      'method',
      `"${method.type}" gives values at points, and no function to keep. ${method.type === 'picard' ? 'List the points in evaluateAt, or take' : 'Take'} "dbdp"`,
    );
  return method.type === 'picard' ? solveByPicard(task, method) : solveByRegression(task, method);
}

function pointsOf(
  { evaluateAt = [], domain }: BsdeRequest,
  { forward, x0 }: Equation,
): Pick<Task, 'points' | 'domain'> {
  const checked = (field: string, given: Coordinates): number[] => {
    const x = perCoordinate(field, given, forward.dimension);
    if (forward.isLogarithmic && x.some((value) => value <= 0))
      refuse(field, 'must be positive, since the drift and diffusion keep X so');
    return x;
  };
  const points = evaluateAt.map((given, k) => {
    const { t, x } = typeof given === 'object' && 'x' in given ? given : { t: 0, x: given };
    if (t > forward.horizon)
      refuse(`evaluateAt[${k}].t`, `must be at most the horizon ${forward.horizon}, got ${t}`);
    return { t, x: checked(`evaluateAt[${k}]`, x) };
  });
  return {
    points: [{ t: 0, x: x0 }, ...points],
    domain: domain?.map((corner, k) => checked(`domain[${k}]`, corner)),
  };
}

/** Solves a backward stochastic differential equation, and says how wrong the answer may be. */
export async function solveBsde(request: BsdeRequest): Promise<BsdeResult> {
  const checked = validate(requestSchema, request);
  const equation = equationOf(z.object(bsdeFields).parse(checked));
  const { seed = DEFAULT_SEED } = checked;
  const needsSolution = checked.needsSolution === true || checked.domain !== undefined;
  const task = { equation, ...pointsOf(request, equation), seed, options: runOptionsOf(request) };
  const { estimates, ...outcome } = await (checked.method
    ? solveBy(checked.method, task, needsSolution)
    : solveByDefault(task, needsSolution));
  return {
    ...estimates[0],
    converged: estimates.every(({ error }) => error <= outcome.tolerance),
    points: estimates.slice(1).map((estimate, k) => ({ ...task.points[k + 1], ...estimate })),
    ...outcome,
    seed,
  };
}
