// Levenberg-Marquardt steps with Transtrum and Sethna's geodesic acceleration (2012), under a penalty on the
// weights that MacKay's evidence rule (1992) sets from the data.
import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { pauser } from '@kolmo/kernel/pause';
import { checkSettings, wholeNumber } from '@kolmo/kernel/settings';
import {
  cholesky,
  dot,
  invertCholesky,
  NotPositiveDefiniteError,
  rootMeanSquare,
  solveCholesky,
} from '@kolmo/math';
import type { DenseOptions, Matrix } from '@kolmo/math';
import { NotFiniteError } from './not-finite.js';
import { checkedColumns } from './batches.js';
import type { EngineOptions, Rows } from './engine.js';
import { Linearisation, type Residuals } from './least-squares.js';
import { MAX_STEPS } from './objective.js';
import type { Model, Parts } from './parts.js';
import { startingWeights } from './weights.js';

export interface GaussNewtonOptions extends Rows, Omit<EngineOptions, 'engine' | 'precision'> {
  /** Weights to start from, best those of a short `train`. They are copied. */
  readonly start?: ArrayLike<number>;
  /** Default 100. */
  readonly iterations?: number;
  /** Stops once the root mean square residual is this small. Default 0. */
  readonly tolerance?: number;
  /** On the sum of the squared weights, beside that of the residuals. By default the data set it. */
  readonly penalty?: number;
  /** Rows to check on after every step. The weights that do best on them, `start` included, are returned. */
  readonly validation?: Rows;
  /** Stops after this many steps with no new best. Default 12. */
  readonly patience?: number;
  readonly onProgress?: (progress: { step: number; steps: number; loss: number }) => void;
}

export interface GaussNewtonFit<P extends Parts = Parts> extends Model<P> {
  /** The mean squared residual. */
  readonly loss: number;
  /** The same on the validation rows, for these weights and for `start`. */
  readonly validationLoss?: number;
  readonly startLoss?: number;
  readonly penalty: number;
  readonly iterations: number;
  /** `settled`: further steps change the fit by less than the residuals' noise does. */
  readonly reason: 'tolerance' | 'settled' | 'patience' | 'iterations';
}

/** Steps between updates of the penalty, and between checks on progress. */
const ROUND = 5;
/** The share of a step at which the residuals' curvature along it is measured. */
const PROBE = 0.1;
const LARGEST_BEND = 0.75;
const MOST_RETRIES = 12;

interface Point {
  readonly weights: Float64Array;
  readonly residuals: Float64Array;
  readonly squares: number;
}

const moved = (from: Float64Array, by: number, step: Float64Array): Float64Array =>
  from.map((value, i) => value + by * step[i]);

/** Undefined if rounding has left the matrix indefinite. */
async function factorOf(
  normal: Float64Array,
  shift: number,
  options: DenseOptions,
): Promise<Matrix | undefined> {
  const [values, size] = [normal.slice(), Math.sqrt(normal.length)];
  for (let k = 0; k < values.length; k += size + 1) values[k] += shift;
  return cholesky({ values, rows: size, columns: size }, options).catch((error: unknown) => {
    if (!(error instanceof NotPositiveDefiniteError)) throw error;
    return undefined;
  });
}

/** The residuals' variance over the weights' variance, each counting only the weights that the data determine. */
async function evidencePenalty(
  here: Point,
  normal: Float64Array,
  penalty: number,
  options: DenseOptions,
): Promise<number> {
  const factor = await factorOf(normal, penalty, options);
  if (!factor) return penalty;
  const { values, rows: size } = await invertCholesky(factor, options);
  let determined = size;
  for (let k = 0; k < values.length; k += size + 1) determined -= penalty * values[k];
  const variance = here.squares / Math.max(here.residuals.length - determined, 1);
  const next = (variance * determined) / dot(here.weights, here.weights);
  return next > 0 && next < Infinity ? next : penalty;
}

/** Minimises a sum of squares over up to a few thousand weights, in float64. */
export async function trainGaussNewton<P extends Parts>(
  residuals: Residuals<P>,
  options: GaussNewtonOptions,
): Promise<GaussNewtonFit<P>> {
  const own = [
    'rows',
    'columns',
    'parameters',
    'start',
    'iterations',
    'tolerance',
    'penalty',
    'validation',
    'patience',
    'onProgress',
  ];
  checkSettings('trainGaussNewton', options, [...own, 'seed', 'device', 'threads', 'executor', 'signal']);
  const {
    rows,
    parameters,
    iterations = 100,
    tolerance = 0,
    seed = 1,
    validation,
    patience = 12,
    onProgress,
    ...rest
  } = options;
  wholeNumber('iterations', iterations, 1, MAX_STEPS);
  wholeNumber('patience', patience, 1, MAX_STEPS);
  for (const [field, value] of Object.entries({ tolerance, penalty: options.penalty ?? 0 }))
    if (!(value >= 0 && value < Infinity)) refuse(field, `must be 0 or more, got ${quote(value)}`);
  const columns = checkedColumns(options.columns ?? {}, rows);
  const problem = new Linearisation(residuals, { rows, columns, parameters }, { ...rest, seed }, iterations);
  const dense = problem.options;
  const visit = async (weights: Float64Array): Promise<Point> => {
    const values = await problem.values(weights);
    return { weights, residuals: values, squares: dot(values, values) };
  };
  let here = await visit(startingWeights(residuals.parts, options.start, seed));
  if (!Number.isFinite(here.squares))
    throw new NotFiniteError('A residual is not finite. Check the data and the formula.');
  let penalty = options.penalty ?? here.squares / rows + Number.MIN_VALUE;
  let damping = here.squares;
  const costOf = ({ weights, squares }: Point): number => squares + penalty * dot(weights, weights);

  const tryStep = async (normal: Float64Array, slope: Float64Array): Promise<Point | undefined> => {
    const factor = await factorOf(normal, penalty + damping, dense);
    if (!factor) return undefined;
    const solve = async (values: Float64Array): Promise<Float64Array> =>
      (await solveCholesky(factor, { values, rows: values.length, columns: 1 }, dense)).values;
    const step = await solve(slope);
    const [ahead, behind] = [
      await problem.values(moved(here.weights, -PROBE, step)),
      await problem.values(moved(here.weights, PROBE, step)),
    ];
    const curvature = here.residuals.map((r, row) => (ahead[row] + behind[row] - 2 * r) / PROBE ** 2);
    const bend = await solve(await problem.product(here.weights, curvature));
    if (!(dot(bend, bend) <= LARGEST_BEND ** 2 * dot(step, step))) return undefined;
    const next = await visit(moved(moved(here.weights, -1, step), -0.5, bend));
    return costOf(next) < costOf(here) ? next : undefined;
  };

  // Another seed, so that a residual that simulates is checked on other paths.
  const checked =
    validation &&
    new Linearisation(
      residuals,
      { ...validation, parameters: { ...parameters, ...validation.parameters } },
      { ...dense, seed: -1 - seed },
      1,
    );
  const validate = async (): Promise<number | undefined> =>
    checked && rootMeanSquare(await checked.values(here.weights)) ** 2;

  const pause = pauser(options.signal);
  let [done, before] = [0, here];
  const startLoss = await validate();
  let best = { point: here, step: 0, validationLoss: startLoss };
  const stop = (reason: GaussNewtonFit['reason']): GaussNewtonFit<P> => {
    const { point, validationLoss } = best;
    const loss = point.squares / rows;
    return {
      parts: residuals.parts,
      weights: point.weights,
      loss,
      validationLoss,
      startLoss,
      penalty,
      iterations: done,
      reason,
    };
  };
  while (here.squares > rows * tolerance ** 2) {
    if (done - best.step >= patience) return stop('patience');
    if (done === iterations) return stop('iterations');
    const normal = await problem.normal(here.weights);
    if (done % ROUND === 0) {
      // A fall of 1 in chi-squared is within the noise.
      const isSettled = done >= 2 * ROUND && costOf(before) - costOf(here) < here.squares / rows;
      const last = penalty;
      penalty = options.penalty ?? (await evidencePenalty(here, normal, penalty, dense));
      if (isSettled && Math.abs(penalty - last) <= 0.2 * last) return stop('settled');
      before = here;
    }
    const slope = moved(await problem.product(here.weights, here.residuals), penalty, here.weights);
    let next: Point | undefined;
    for (let tries = 0; !(next = await tryStep(normal, slope)); tries++) {
      if (tries === MOST_RETRIES) return stop('settled');
      damping *= 3 * 2 ** tries;
    }
    [here, damping] = [next, damping / 2.5];
    done++;
    const validationLoss = await validate();
    if (!checked || validationLoss! < best.validationLoss!)
      best = { point: here, step: done, validationLoss };
    onProgress?.({ step: done, steps: iterations, loss: here.squares / rows });
    await pause();
  }
  return stop('tolerance');
}
