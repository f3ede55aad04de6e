// The points at which a solution is checked: its landmarks, those asked for, some to make choices on, and as many to
// report on. In many dimensions no random point comes near the middle or a corner, so those are checked by name.
import { scalarFormula, type Forward } from '@kolmo/bsde/forward';
import { refuse } from '@kolmo/kernel/errors';
import { seededUniform } from '@kolmo/math/seeded';
import { accuracyOf, isWithin, partOf, sizesOf, type Accuracy, type Reference } from './accuracy.js';
import type { Box, OnBox } from './box.js';
import { evaluatorOf, PdeSolution, type Approximation } from './solution.js';
import type { Estimate, Outcome, PdeResult, Request } from './task.js';

/** At the corners that are checked, these shares of x's coordinates are at their highest and the others at their lowest. */
const CORNERS = [0, 1, 0.1, 0.3, 0.5, 0.9];
/** The middle, and then those corners. */
const LANDMARKS = 1 + CORNERS.length;
/** This many of `evaluateAt` get a check of their own. */
const MOST_CHECKED = 64;
/** A landmark's error earns a warning from this multiple of the tolerance. */
export const WARNING_FACTOR = 10;

export class Examination {
  readonly seed: number;
  readonly units: Float64Array;
  readonly count: number;
  readonly #choosing: readonly [number, number];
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
    const cornerOf = (share: number): number[] =>
      box.atShares(
        box.low.map((_, i) => (i < forward.dimension ? Number(i < share * forward.dimension) : 0.5)),
      );
    this.#asked = [
      box.middle,
      ...CORNERS.map(cornerOf),
      ...evaluateAt.map((point, k) => box.read(point, `evaluateAt[${k}]`)),
    ];
    const own = this.#asked.slice(0, LANDMARKS + MOST_CHECKED);
    const uniform = seededUniform(seed ^ 0x5bd1e995);
    const drawn = Array.from({ length: 2 * perUse }, () => box.atShares(box.low.map(() => uniform())));
    this.units = box.unitsOf([...own, ...drawn]);
    this.count = own.length + drawn.length;
    this.#choosing = [own.length, own.length + perUse];
    if (exact === undefined) return;
    const known = evaluatorOf(box.size, (unit) => {
      const { x, t, bound } = box.place(unit);
      return bound(scalarFormula(exact, { ...forward.scope, t, x }, 'exact'), t, x);
    });
    this.#exact = known({ ...forward.values, ...box.values }).values(this.units);
    if (!this.#exact.every(Number.isFinite)) refuse('exact', 'is not finite at some points of the box');
  }

  /** The accuracy on the points that make the choices. */
  judge(approximation: Approximation, reference: Reference): Accuracy {
    const [from, to] = this.#choosing.map((row) => row * this.box.size);
    return accuracyOf(approximation.values(this.units.subarray(from, to)), partOf(reference, this.#choosing));
  }

  /** The relative errors at the named points that the noise of their checks cannot explain. */
  #provenErrors(approximation: Approximation, { values, standardErrors }: Reference): Float64Array {
    const sizes = sizesOf(values);
    const fits = approximation.values(this.units.subarray(0, this.#choosing[0] * this.box.size));
    return fits.map((fit, k) => (Math.abs(fit - values[k]) - 2 * standardErrors[k]) / sizes[k]);
  }

  /** The largest of those: at the landmarks, and where values are reported. */
  misses(approximation: Approximation, reference: Reference): { landmarks: number; reported: number } {
    const errors = this.#provenErrors(approximation, reference);
    return {
      landmarks: Math.max(...errors.subarray(0, LANDMARKS)),
      reported: Math.max(errors[0], ...errors.subarray(LANDMARKS)),
    };
  }

  resultOf<Method>({ approximation, reference, ...outcome }: Outcome<Method>): PdeResult<Method> {
    const { box, equation, seed } = this;
    const { tolerance } = outcome;
    const check: typeof reference = this.#exact
      ? { values: this.#exact, standardErrors: new Float64Array(this.count), against: 'exact', paths: 0 }
      : reference;
    const [checked, from] = this.#choosing;
    const sizes = sizesOf(reference.values);
    const fits = approximation.values(box.unitsOf(this.#asked));
    const proven = this.#provenErrors(approximation, reference);
    const misses = this.misses(approximation, reference);
    const isSimulated = reference.against === 'simulation';

    const validation = {
      ...accuracyOf(approximation.values(this.units.subarray(from * box.size)), partOf(check, [from])),
      atLandmarks: Math.max(
        ...fits.subarray(0, LANDMARKS).map((fit, k) => Math.abs(fit - check.values[k]) / sizes[k]),
      ),
      against: check.against,
      points: this.perUse,
      paths: check.paths,
    };
    const [middle, ...others] = Array.from(fits, (fitted, k): Estimate => {
      if (k >= checked) return { value: fitted, error: validation.rmse, fitted };
      const value = isSimulated && proven[k] > tolerance ? reference.values[k] : fitted;
      const own = { value: check.values[k], standardError: check.standardErrors[k] };
      return { value, error: Math.abs(value - own.value) + 2 * own.standardError, fitted, check: own };
    });
    const warning =
      `The fitted function is off by ${(100 * validation.atLandmarks).toPrecision(2)}% at the middle or a corner of the box. ` +
      'If such points matter, shift or narrow the box, or list them in evaluateAt, which checks each.';
    const isWarned = misses.landmarks > WARNING_FACTOR * Math.max(tolerance, validation.relativeL2);
    return {
      ...middle,
      points: others
        .slice(LANDMARKS - 1)
        .map((estimate, k) => ({ at: box.pointOf(this.#asked[LANDMARKS + k]), ...estimate })),
      validation,
      converged: isWithin(validation, tolerance) && (isSimulated || misses.reported <= tolerance),
      ...outcome,
      warnings: [...outcome.warnings, ...(isWarned ? [warning] : [])],
      seed,
      solution: new PdeSolution(box, approximation, { equation, seed, validation }),
    };
  }
}
