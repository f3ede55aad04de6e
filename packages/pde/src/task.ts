// What both solvers are asked, where they are checked, and what they give back.
import { scalarFormula, type Forward } from '@kolmo/bsde/forward';
import type { RunOptions, Runtime } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { seededUniform } from '@kolmo/math/seeded';
import type { Formula } from '@kolmo/sde';
import { formulaSchema } from '@kolmo/sde/engine';
import * as z from 'zod';
import { accuracyOf, isWithin, partOf, type Accuracy, type Reference, type Validation } from './accuracy.js';
import { pointSchema, type Box, type NamedPoint, type OnBox, type Point } from './box.js';
import { evaluatorOf, PdeSolution, type Approximation } from './solution.js';

export interface Request extends RunOptions {
  /** Points at which to give the value. */
  readonly evaluateAt?: readonly Point[] | undefined;
  /** The solution as a formula in `t` and `x`, if it is known. The reported errors use it; the solver does not. */
  readonly exact?: Formula | undefined;
  readonly seed?: number | undefined;
}

const MOST_POINTS = 100_000;
/** This many of `evaluateAt` get a check of their own. */
const MOST_CHECKED = 64;

export const requestFields = {
  evaluateAt: z.array(pointSchema).max(MOST_POINTS).optional(),
  exact: formulaSchema.optional(),
  seed: z.int().optional(),
};

export interface Estimate {
  readonly value: number;
  /** Its distance from `check` plus that one's standard error, or else the root mean square error over the box. */
  readonly error: number;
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
  /** Whether `validation.netL2` is within `tolerance`, by a check that is sharp enough to tell. */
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

export interface Outcome<Method>
  extends Pick<PdeResult<Method>, 'method' | 'tolerance' | 'chosen' | 'convergence' | 'warnings' | 'runtime'> {
  readonly approximation: Approximation;
  /** At each of the checked points. */
  readonly reference: Reference & Pick<Validation, 'against' | 'paths'>;
}

/** The checked points: the middle, those asked for, some to make choices on, and as many to report on. */
export class Examination {
  readonly units: Float64Array;
  readonly count: number;
  readonly choosing: readonly [number, number];
  readonly #asked: number[][];
  readonly #exact: Float64Array | undefined;

  constructor(
    private readonly equation: OnBox,
    private readonly box: Box,
    forward: Forward,
    { evaluateAt = [], exact, seed }: Request & { readonly seed: number },
    private readonly perUse: number,
  ) {
    this.seed = seed;
    this.#asked = [box.middle, ...evaluateAt.map((point, k) => box.read(point, `evaluateAt[${k}]`))];
    const own = this.#asked.slice(0, MOST_CHECKED + 1);
    const uniform = seededUniform(seed ^ 0x5bd1e995);
    const drawn = Array.from({ length: 2 * perUse }, () => box.atShares(box.low.map(() => uniform())));
    this.units = box.unitsOf([...own, ...drawn]);
    this.count = own.length + drawn.length;
    this.choosing = [own.length, own.length + perUse];
    if (exact === undefined) return;
    const known = evaluatorOf(box.size, (unit) => {
      const { x, t, bound } = box.place(unit);
      return bound(scalarFormula(exact, { ...forward.scope, t, x }, 'exact'), t, x);
    });
    this.#exact = known({ ...forward.values, ...box.values }).values(this.units);
    if (!this.#exact.every(Number.isFinite)) refuse('exact', 'is not finite at some points of the box');
  }

  readonly seed: number;

  /** The accuracy on the points that make the choices. */
  judge(approximation: Pick<Approximation, 'values'>, reference: Reference): Accuracy {
    const [from, to] = this.choosing.map((row) => row * this.box.size);
    return accuracyOf(approximation.values(this.units.subarray(from, to)), partOf(reference, this.choosing));
  }

  resultOf<Method>({ approximation, reference, ...outcome }: Outcome<Method>): PdeResult<Method> {
    const { box, equation, seed } = this;
    const check = this.#exact
      ? ({ values: this.#exact, standardErrors: new Float64Array(this.count), against: 'exact', paths: 0 } as const)
      : reference;
    const [checked, from] = this.choosing;
    const found = approximation.values(this.units.subarray(from * box.size));
    const validation = {
      ...accuracyOf(found, partOf(check, [from])),
      against: check.against,
      points: this.perUse,
      paths: check.paths,
    };
    const estimates = Array.from(approximation.values(box.unitsOf(this.#asked)), (value, k): Estimate => {
      if (k >= checked) return { value, error: validation.rmse };
      const [other, standardError] = [check.values[k], check.standardErrors[k]];
      return { value, error: Math.abs(value - other) + standardError, check: { value: other, standardError } };
    });
    return {
      ...estimates[0],
      points: estimates.slice(1).map((estimate, k) => ({ at: box.pointOf(this.#asked[k + 1]), ...estimate })),
      validation,
      converged: isWithin(validation, outcome.tolerance),
      ...outcome,
      seed,
      solution: new PdeSolution(box, approximation, { equation, seed, validation }),
    };
  }
}

export function refuseNotFinite(what: string): never {
  return refuse(
    'The equation',
    `gives ${what} that are not finite. Look in its formulas for a root or logarithm of a negative number, or a ` +
      'division by zero: paths leave the box, so write sqrt(max(x, 0)) for sqrt(x)',
  );
}
