// Exact conditioning: Rasmussen and Williams, algorithm 2.1, with the trend of their section 2.7.
import { InputError } from '@kolmo/kernel/errors';
import { joined, cholesky, dot, gram, multiply, NotPositiveDefiniteError, solveCholesky } from '@kolmo/math';
import { solveTriangular, transpose, type DenseOptions, type Matrix } from '@kolmo/math';
import { priorVariance } from './families.js';
import { columnOf, covarianceMatrix, rowAt, rowsBetween, trendMatrix, zeros } from './matrices.js';
import type { Prior } from './process.js';

/** Points of the unit cube, with a standardised label and its noise variance for each. */
export interface Observations {
  readonly points: Matrix;
  readonly targets: Float64Array;
  readonly noise: Float64Array;
}

export interface Factored {
  readonly factor: Matrix;
  /** No variance on the diagonal is less than this share of the prior's. */
  readonly jitter: number;
}

export interface Exact extends Factored {
  /** The trend's monomials, solved with the factor, and the factor of their own Gram matrix. */
  readonly basis: Matrix;
  readonly basisFactor: Matrix;
  readonly weights: Float64Array;
  readonly logLikelihood: number;
}

/** Less gives huge weights of either sign, whose rounding shows in bumped Greeks. */
export const LEAST_JITTER = 1e-10;
/** The factor of this many takes 100 MB in a model file. */
export const MOST_CENTRES = 5000;
const MOST_JITTER = 1e-4;

async function noisyCovariance(
  { terms }: Prior,
  { points, noise }: Omit<Observations, 'targets'>,
  jitter: number,
  options: DenseOptions,
): Promise<Matrix> {
  const matrix = await covarianceMatrix(terms, points, undefined, options);
  const least = jitter * priorVariance(terms);
  noise.forEach((variance, i) => (matrix.values[i * (points.rows + 1)] += Math.max(variance, least)));
  return matrix;
}

/** Raises the jitter until the covariance of the labels can be factored. */
export async function factorise(
  prior: Prior,
  data: Omit<Observations, 'targets'>,
  jitter: number,
  options: DenseOptions,
): Promise<Factored> {
  try {
    return { factor: await cholesky(await noisyCovariance(prior, data, jitter, options), options), jitter };
  } catch (cause) {
    if (!(cause instanceof NotPositiveDefiniteError)) throw cause;
    if (jitter < MOST_JITTER) return factorise(prior, data, 10 * Math.max(jitter, LEAST_JITTER), options);
    throw new InputError(
      'The covariance of the labels is singular. Give a larger noise.',
      { field: 'noise' },
      { cause },
    );
  }
}

/** The factor of all the data from that of its first rows, in time proportional to the rows added. */
export async function extendFactor(
  prior: Prior,
  data: Observations,
  { factor: old, jitter }: Factored,
  options: DenseOptions,
): Promise<Factored> {
  const { rows } = data.points;
  const fresh = { points: rowsBetween(data.points, old.rows), noise: data.noise.subarray(old.rows) };
  const cross = await covarianceMatrix(
    prior.terms,
    fresh.points,
    rowsBetween(data.points, 0, old.rows),
    options,
  );
  const known = await solveTriangular(old, transpose(cross), options);
  const rest = await noisyCovariance(prior, fresh, jitter, options);
  (await gram(known, options)).values.forEach((explained, at) => (rest.values[at] -= explained));
  let corner: Matrix;
  try {
    corner = await cholesky(rest, options);
  } catch (error) {
    if (error instanceof NotPositiveDefiniteError) return factorise(prior, data, jitter, options);
    throw error;
  }
  const factor = zeros(rows, rows);
  for (let i = 0; i < old.rows; i++) {
    factor.values.set(rowAt(old, i), i * rows);
    rowAt(known, i).forEach((entry, j) => (factor.values[(old.rows + j) * rows + i] = entry));
  }
  for (let j = 0; j < corner.rows; j++) factor.values.set(rowAt(corner, j), (old.rows + j) * rows + old.rows);
  return { factor, jitter };
}

/** The trend takes its generalised least-squares coefficients, which are also those of greatest likelihood. */
export async function condition(
  prior: Prior,
  { points, targets }: Observations,
  { factor, jitter }: Factored,
  options: DenseOptions,
): Promise<Exact> {
  const whitened = await solveTriangular(factor, columnOf(targets), options);
  const basis = await solveTriangular(factor, trendMatrix(prior, points), options);
  const basisFactor = await cholesky(await gram(basis, options), options);
  const trend = await solveCholesky(
    basisFactor,
    await multiply(transpose(basis), whitened, options),
    options,
  );
  const residual = (await multiply(basis, trend, options)).values.map((fit, i) => whitened.values[i] - fit);
  const { values } = await solveTriangular(transpose(factor), columnOf(residual), options);
  let logLikelihood = -(dot(residual, residual) + points.rows * Math.log(2 * Math.PI)) / 2;
  for (let i = 0; i < points.rows; i++) logLikelihood -= Math.log(factor.values[i * (points.rows + 1)]);
  return { factor, jitter, basis, basisFactor, weights: joined([values, trend.values]), logLikelihood };
}
