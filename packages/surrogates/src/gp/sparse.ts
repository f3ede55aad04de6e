// The sparse form is a linear regression on the process's values at a few centres. What they cannot explain at a
// point counts as its noise (Snelson and Ghahramani's FITC).
import { joined, cholesky, dot, gram, multiply, solveTriangular, transpose } from '@kolmo/math';
import type { DenseOptions, Matrix } from '@kolmo/math';
import { factorise, type Factored, type Observations } from './exact.js';
import { priorVariance } from './families.js';
import { columnAt, columnOf, crossMatrix, rowAt, rowsBetween, trendMatrix, zeros } from './matrices.js';
import type { Prior } from './process.js';
import { pickRows, squaredGap } from './sites.js';

export interface Sparse extends Factored {
  readonly centres: Matrix;
  /** The factor of the coefficients' precision. */
  readonly precision: Matrix;
  /** Its transpose times the coefficients' mean. */
  readonly moment: Float64Array;
}

const CENTRE_JITTER = 1e-11;
/** A share of the precision's diagonal, which keeps rounding from making it singular. */
const RIDGE = 1e-13;
const BLOCK_ROWS = 2048;

/** Each next centre is the point farthest, in length scales, from those before it. */
export function spreadCentres({ terms }: Prior, points: Matrix, count: number): Matrix {
  const factors = terms.flatMap((term) => term.factors);
  const rates = factors[0].rates.map((_, i) => factors.reduce((sum, factor) => sum + factor.rates[i], 0));
  const gaps = new Float64Array(points.rows).fill(Infinity);
  const chosen = [0];
  while (chosen.length < Math.min(count, points.rows)) {
    const last = chosen[chosen.length - 1];
    let farthest = 0;
    for (let i = 0; i < gaps.length; i++) {
      gaps[i] = Math.min(gaps[i], squaredGap(points, i, last, rates));
      if (gaps[i] > gaps[farthest]) farthest = i;
    }
    if (gaps[farthest] === 0) break;
    chosen.push(farthest);
  }
  return pickRows(points, chosen);
}

/** A column for each point: features whose coefficients are independent standard normals a priori, then the trend. */
export async function featuresAt(
  prior: Prior,
  { centres, factor }: Pick<Sparse, 'centres' | 'factor'>,
  points: Matrix,
  by: readonly number[],
  options: DenseOptions,
): Promise<Matrix> {
  const cross = await crossMatrix(prior, points, centres, by, options);
  const own = await solveTriangular(factor, transpose(cross), options);
  const trend = trendMatrix(prior, points, by);
  const features = zeros(own.rows + trend.columns, points.rows);
  features.values.set(own.values);
  for (let m = 0; m < trend.columns; m++) rowAt(features, own.rows + m).set(columnAt(trend, m));
  return features;
}

/** Before any data. The trend's coefficients have no prior, so their precision starts at 0. */
export async function sparsePrior(prior: Prior, centres: Matrix, options: DenseOptions): Promise<Sparse> {
  const factored = await factorise(
    prior,
    { points: centres, noise: new Float64Array(centres.rows) },
    CENTRE_JITTER,
    options,
  );
  const size = centres.rows + trendMatrix(prior, rowsBetween(centres, 0, 0)).columns;
  const precision = zeros(size, size);
  for (let i = 0; i < centres.rows; i++) precision.values[i * (size + 1)] = 1;
  return { ...factored, centres, precision, moment: new Float64Array(size) };
}

/** Takes in more data, a block at a time, in memory that does not grow with them. */
export async function absorb(
  prior: Prior,
  sparse: Sparse,
  { points, targets, noise }: Observations,
  options: DenseOptions & { step(): Promise<void> },
): Promise<Sparse> {
  const variance = priorVariance(prior.terms);
  const precision = await gram(transpose(sparse.precision), options);
  const moment = await multiply(sparse.precision, columnOf(sparse.moment), options);
  for (let top = 0; top < points.rows; top += BLOCK_ROWS) {
    await options.step();
    const features = await featuresAt(prior, sparse, rowsBetween(points, top, top + BLOCK_ROWS), [], options);
    const unexplained = new Float64Array(features.columns).fill(variance);
    for (let j = 0; j < sparse.centres.rows; j++) {
      const row = rowAt(features, j);
      for (let i = 0; i < row.length; i++) unexplained[i] -= row[i] * row[i];
    }
    const weights = unexplained.map(
      (left, i) => 1 / Math.sqrt(noise[top + i] + Math.max(left, sparse.jitter * variance)),
    );
    const weighted = weights.map((weight, i) => weight * targets[top + i]);
    for (let j = 0; j < features.rows; j++) {
      const row = rowAt(features, j);
      for (let i = 0; i < row.length; i++) row[i] *= weights[i];
      moment.values[j] += dot(row, weighted);
    }
    const { values } = await gram(transpose(features), options);
    for (let at = 0; at < values.length; at++) precision.values[at] += values[at];
  }
  for (let i = 0; i < precision.rows; i++) precision.values[i * (precision.rows + 1)] *= 1 + RIDGE;
  const factor = await cholesky(precision, options);
  return { ...sparse, precision: factor, moment: (await solveTriangular(factor, moment, options)).values };
}

/** The weights of the centres and the trend, for coefficients given in the form of `moment`. */
export async function weightsOf(
  { factor, precision }: Sparse,
  moment: Float64Array,
  options: DenseOptions,
): Promise<Float64Array> {
  const { values } = await solveTriangular(transpose(precision), columnOf(moment), options);
  const own = await solveTriangular(transpose(factor), columnOf(values.subarray(0, factor.rows)), options);
  return joined([own.values, values.subarray(factor.rows)]);
}
