// What both solvers are asked, and what they give back.
import type { RunOptions, Runtime } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import type { Formula } from '@kolmo/sde';
import { formulaSchema } from '@kolmo/sde/engine';
import * as z from 'zod';
import type { Accuracy, Reference, Validation } from './accuracy.js';
import { pointSchema, type NamedPoint, type Point } from './box.js';
import type { Approximation, PdeSolution } from './solution.js';

export interface Request extends RunOptions {
  /** Points at which to give the value. */
  readonly evaluateAt?: readonly Point[] | undefined;
  /** The solution as a formula in `t` and `x`, if it is known. The reported errors use it; the solver does not. */
  readonly exact?: Formula | undefined;
  readonly seed?: number | undefined;
}

const MOST_POINTS = 100_000;

export const requestFields = {
  evaluateAt: z.array(pointSchema).max(MOST_POINTS).optional(),
  exact: formulaSchema.optional(),
  seed: z.int().optional(),
};

export interface Estimate {
  /** `fitted`, unless a simulation from this point showed that to be beyond the tolerance: then the simulation's. */
  readonly value: number;
  /** Its distance from `check` plus two standard errors, or else the root mean square error over the box. */
  readonly error: number;
  /** What `solution` gives. */
  readonly fitted: number;
  readonly check?: { readonly value: number; readonly standardError: number };
}

/** A fit on the way to the solution, measured on the points that make the choices. */
export interface Stage extends Accuracy {
  readonly name: string;
  /** Simulated paths or sampled points that training has used so far. */
  readonly samples: number;
}

/** `value` and `error` are those at the middle of the box. */
export interface PdeResult<Method> extends Estimate {
  /** For `evaluateAt`. */
  readonly points: readonly (Estimate & { readonly at: NamedPoint })[];
  /** At points that played no part in training or in any choice. */
  readonly validation: Validation;
  /** Whether `validation.netL2` and the checked values are within `tolerance`, by a check that is sharp enough to tell. */
  readonly converged: boolean;
  readonly tolerance: number;
  readonly method: Method;
  /** The name of the stage that gave the solution. */
  readonly chosen: string;
  readonly convergence: readonly Stage[];
  readonly warnings: readonly string[];
  readonly seed: number;
  readonly solution: PdeSolution;
  readonly runtime: Runtime;
}

export interface Outcome<Method> extends Pick<
  PdeResult<Method>,
  'method' | 'tolerance' | 'chosen' | 'convergence' | 'warnings' | 'runtime'
> {
  readonly approximation: Approximation;
  /** At each of the checked points. */
  readonly reference: Reference & Pick<Validation, 'against' | 'paths'>;
}

export function refuseNotFinite(what: string): never {
  return refuse(
    'The equation',
    `gives ${what} that are not finite. Look in its formulas for a root or logarithm of a negative number, or a ` +
      'division by zero: paths leave the box, so write sqrt(max(x, 0)) for sqrt(x)',
  );
}
