// The outermost iterate is a multilevel Monte Carlo sum. Each term gets samples by its variance and cost, and terms
// are added until the last is too small to matter.
import { chooseDevice, estimateWork, InputError, run, seedParameters, type Runtime } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { choleskySync, correlationFactor, invertCholeskySync, totalOf } from '@kolmo/math';
import { structureCache } from '@kolmo/sde/engine';
import * as z from 'zod';
import type { Equation } from '../equation.js';
import { stateAt } from '../forward.js';
import {
  NOT_FINITE,
  scaleOf,
  type Estimate,
  type Outcome,
  type Point,
  type Stage,
  type Task,
} from '../solver.js';
import { biasKernel, termKernel, type TermKernel } from './kernels.js';

const MOST_DEPTH = 7;

export const picardSchema = z.strictObject({
  type: z.literal('picard'),
  tolerance: z.number().positive().optional(),
  depth: z.int().min(2).max(MOST_DEPTH).optional(),
  branching: z.int().min(2).max(32).optional(),
  steps: z.int().min(1).max(256).optional(),
});
export type PicardMethod = z.infer<typeof picardSchema>;

const RELATIVE_TOLERANCE = 1e-3;
/** Operations for a point when the user sets neither depth nor tolerance, and when they do. */
const [USUAL_WORK, MOST_WORK] = [4e11, 1e13];
const [FEWEST_ROWS, FIRST_WORK, MOST_FIRST_ROWS] = [128, 1e8, 16_384];
const EULER_STEPS = 8;
/** A nested term in z of this many tolerances means more depth than the work allows. */
const STEEP = 8;
/** Z is far noisier than Y in many dimensions, and a nonlinear driver turns its noise into bias. */
const BRANCHING = { withZ: 16, withoutZ: 4 };

const kernels = structureCache<TermKernel>();
type Values = Record<string, number | ArrayLike<number>>;

/** The running mean of one term. */
class Term {
  rows = 0;
  runtime: Runtime | undefined;
  readonly cost: number;
  #sum = 0;
  #squares = 0;
  #zSquares = 0;
  #z: number[] = [];

  /** Sums are of the samples less `shift`, so that the variance keeps its digits. */
  constructor(
    readonly kernel: TermKernel,
    readonly values: Values,
    readonly shift = 0,
  ) {
    this.cost = estimateWork(kernel, { rows: 1, parameters: { ...values, shift } });
  }

  get firstRows(): number {
    return Math.ceil(Math.min(Math.max(FIRST_WORK / this.cost, FEWEST_ROWS), MOST_FIRST_ROWS));
  }

  get mean(): number {
    return this.shift + this.#sum / this.rows;
  }

  get variance(): number {
    return Math.max(this.#squares - this.#sum ** 2 / this.rows, 0) / (this.rows - 1);
  }

  get standardError(): number {
    return Math.sqrt(this.variance / this.rows);
  }

  get z(): number[] {
    return this.#z.map((sum) => sum / this.rows);
  }

  /** The variance of `z`, summed over its coordinates. */
  get zVariance(): number {
    return Math.max(this.#zSquares / this.rows - Math.hypot(...this.z) ** 2, 0) / (this.rows - 1);
  }

  async extendTo(rows: number, { options }: Task): Promise<this> {
    if (rows <= this.rows) return this;
    const call = {
      firstRow: this.rows,
      rows: rows - this.rows,
      parameters: { ...this.values, shift: this.shift },
    };
    const device = chooseDevice(options, call.rows * this.cost, this.kernel);
    const { sums, runtime } = await run(this.kernel, call, { ...options, device, onProgress: undefined });
    if (!Number.isFinite(sums.squares[0])) throw new InputError(NOT_FINITE);
    this.#sum += sums.y[0];
    this.#squares += sums.squares[0];
    this.#zSquares += sums.zSquares[0];
    this.#z = [...sums.z].map((sum, i) => sum + (this.#z[i] ?? 0));
    [this.rows, this.runtime] = [rows, runtime];
    return this;
  }
}

/**
 * What later terms may add: as much as the last. That may vanish at one point by symmetry or by chance, so the next
 * is also predicted from how the last two fell in size, slopes included.
 */
function tailOf(terms: readonly Term[], span: number): number {
  const sizes = terms.slice(-2).map((term) => {
    const slope = Math.hypot(...term.z) - 2 * Math.sqrt(term.zVariance);
    return Math.max(Math.abs(term.mean), slope * Math.sqrt(span));
  });
  const [before, last] = [sizes[0], sizes.at(-1)!];
  return Math.max(Math.abs(terms.at(-1)!.mean), last < before ? last ** 2 / before : last);
}

/** The sum of the terms, with `span` left to the horizon. */
function estimateOf(terms: readonly Term[], span: number, bias: number): Required<Estimate> {
  const standardError = Math.sqrt(totalOf(terms, (term) => term.standardError ** 2));
  const slopes = terms.map((term) => term.z);
  return {
    value: totalOf(terms, (term) => term.mean),
    z: slopes[0].map((_, i) => slopes.reduce((sum, slope) => sum + slope[i], 0)),
    error: 2 * standardError + tailOf(terms, span) + bias,
    zError: 2 * Math.sqrt(totalOf(terms, (term) => term.zVariance)) + Math.hypot(...slopes.at(-1)!),
    standardError,
  };
}

/** Brings the standard error down to `target` at the least cost, or as far as `budget` allows. */
async function allocate(terms: readonly Term[], target: number, budget: number, task: Task): Promise<void> {
  const effort = totalOf(terms, (term) => Math.sqrt(term.variance * term.cost));
  if (effort === 0) return;
  const multiplier = Math.min(effort / target ** 2, budget / effort);
  for (const term of terms)
    await term.extendTo(Math.min(Math.ceil(multiplier * Math.sqrt(term.variance / term.cost)), 1e9), task);
}

function precisionOf({ forward: { correlation, dimension } }: Equation): Values {
  if (!correlation) return {};
  if (!correlationFactor(correlation).triangular)
    refuse('correlation', 'is singular, so the method "picard" cannot estimate Z. Take "dbdp"');
  return {
    precision: invertCholeskySync(choleskySync({ values: correlation, rows: dimension, columns: dimension }))
      .values,
  };
}

interface AtPoint extends Pick<Outcome<PicardMethod>, 'method' | 'tolerance' | 'convergence' | 'runtime'> {
  readonly estimate: Estimate;
}

async function solveAt(
  task: Task,
  { t, x }: Point,
  method: PicardMethod,
  mayGiveUp: boolean,
  onProgress: (fraction: number) => void,
): Promise<AtPoint> {
  const { equation } = task;
  const { forward } = equation;
  const { branching = equation.usesZ ? BRANCHING.withZ : BRANCHING.withoutZ } = method;
  const span = forward.horizon - t;
  const steps = forward.isExact ? 1 : (method.steps ?? EULER_STEPS);
  const budget = method.tolerance === undefined && method.depth === undefined ? USUAL_WORK : MOST_WORK;
  const pairs = Array.from({ length: MOST_DEPTH }, (_, k) => [
    `pairs${k + 1}`,
    Math.min(Math.ceil(branching ** (k + 1) / 2), 2 ** 30),
  ]);
  const values: Values = {
    ...forward.values,
    ...precisionOf(equation),
    ...seedParameters(task.seed),
    ...Object.fromEntries(pairs),
    t,
    start: stateAt(forward, x),
  };
  const kernelOf = (level: number): TermKernel =>
    kernels(`${equation.key} ${level} ${steps}`, () => termKernel(equation, level, steps));
  const started = (term: Term): Promise<Term> => term.extendTo(term.firstRows, task);

  const { mean: guess } = await started(new Term(kernelOf(-1), values));
  const terms = [await started(new Term(kernelOf(-1), values, guess))];
  const tolerance = (): number =>
    method.tolerance ??
    RELATIVE_TOLERANCE * scaleOf(estimateOf(terms, span, 0), forward.horizon, Math.sqrt(terms[0].variance));
  const bias = forward.isExact
    ? undefined
    : await started(
        new Term(
          kernels(`${equation.key} bias ${steps}`, () => biasKernel(equation, steps)),
          { ...values, guess },
        ),
      );

  let hasGivenUp = false;
  for (let level = 0; level < (method.depth ?? MOST_DEPTH); level++) {
    const term = new Term(kernelOf(level), { ...values, guess });
    const firstWork = term.firstRows * term.cost;
    if (method.depth && firstWork > budget)
      refuse('method.depth', `is too great for a branching of ${branching}. Lower either`);
    if (level > 1 && firstWork > budget / 2) break;
    terms.push(await started(term));
    const isSteep =
      equation.usesZ && level > 1 && tailOf(terms, span) - 2 * term.standardError > STEEP * tolerance();
    hasGivenUp = mayGiveUp && isSteep;
    if (hasGivenUp) break;
    if (level > 1) await allocate(terms, tolerance() / 4, budget / 2, task);
    onProgress((level + 1) / (method.depth ?? MOST_DEPTH));
    // The first two terms may both vanish by symmetry, as a later one need not.
    if (!method.depth && level > 1 && tailOf(terms, span) <= tolerance() / 2) break;
  }
  // An iteration that ended within its first two terms has not had its samples yet.
  if (terms.length < 4 && !hasGivenUp) await allocate(terms, tolerance() / 4, budget / 2, task);
  if (bias) await allocate([bias], tolerance() / 16, budget / 8, task);
  const euler = bias ? 2 * (Math.abs(bias.mean) + bias.standardError) : 0;
  const convergence = terms.slice(1).map((term, k): Stage => {
    const { value, error } = estimateOf(terms.slice(0, k + 2), span, euler);
    return { level: k + 1, value, error, size: term.rows };
  });
  const used = { ...method, depth: terms.length - 1, branching, steps };
  return {
    estimate: estimateOf(terms, span, euler),
    method: used,
    tolerance: tolerance(),
    convergence,
    runtime: terms.at(-1)!.runtime!,
  };
}

/** With `mayGiveUp` it stops early on a steep driver, for a caller that has another method to try. */
export async function solveByPicard(
  task: Task,
  method: PicardMethod,
  mayGiveUp: boolean = false,
): Promise<Outcome<PicardMethod>> {
  const { equation, points, options } = task;
  if (equation.obstacle)
    refuse('obstacle', `is beyond the method "picard", which has no early exercise. Take "dbdp"`);
  if (equation.usesHessian)
    refuse(
      'driver',
      `has second derivatives, which are beyond the method "picard". Take "quadrature", which works in up to 6 dimensions`,
    );
  const found: AtPoint[] = [];
  for (const point of points) {
    const done = found.length;
    found.push(
      await solveAt(task, point, method, mayGiveUp, (fraction) =>
        options.onProgress?.((done + fraction) / points.length),
      ),
    );
  }
  const { estimate: _, ...first } = found[0];
  const tolerance = Math.max(...found.map((part) => part.tolerance));
  return { ...first, tolerance, estimates: found.map(({ estimate }) => estimate), warnings: [] };
}
