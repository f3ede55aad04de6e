import { InputError, refuse } from '@kolmo/kernel/errors';
import { copyBlock, type Block } from './block.js';
import { gramOf } from './gram.js';
import { inverseOf } from './inverse.js';
import { blockOf, matrixOf, squareOf, zeros, type Matrix } from './matrix.js';
import { applyProduct } from './product.js';
import {
  finish,
  finishSync,
  type DenseOptions,
  type DenseSyncOptions,
  type Job,
  type Steps,
} from './steps.js';
import { clearUpper, factorLower, fromFarCorner, solveRows, type FailedPivot } from './triangular.js';

/** Cholesky met a pivot that is not positive. `pivot` counts from 0. */
export class NotPositiveDefiniteError extends InputError {
  readonly pivot: number;

  constructor({ index, value }: FailedPivot) {
    const advice = Number.isFinite(value)
      ? `Row ${index} repeats or contradicts the rows above it: remove it, or add a little to the diagonal.`
      : `Look for a NaN, an infinite or a huge entry in row ${index}.`;
    super(`matrix is not positive definite: pivot ${index} (counting from 0) is ${value}. ${advice}`, {
      field: 'matrix',
    });
    this.pivot = index;
  }
}

function productJob(left: Matrix, right: Matrix): Job<Matrix> {
  const [a, b] = [blockOf('left', left), blockOf('right', right)];
  if (a.columns !== b.rows)
    refuse('right', `must have a row for each of the ${a.columns} columns of left, got ${b.rows}`);
  const c = zeros(a.rows, b.columns);
  return {
    work: 2 * a.rows * a.columns * b.columns,
    steps: applyProduct(c, a, b, 'set'),
    result: matrixOf(c),
  };
}

function gramJob(matrix: Matrix): Job<Matrix> {
  const x = blockOf('matrix', matrix);
  const c = zeros(x.columns, x.columns);
  return { work: x.rows * x.columns ** 2, steps: gramOf(x, c), result: matrixOf(c) };
}

function* factorInPlace(a: Block): Steps {
  const failed = yield* factorLower(a, 0);
  if (failed) throw new NotPositiveDefiniteError(failed);
  clearUpper(a);
}

function factorJob(matrix: Matrix): Job<Matrix> {
  const a = squareOf('matrix', matrix);
  const factor = zeros(a.rows, a.rows);
  copyBlock(a, factor);
  return { work: a.rows ** 3 / 3, steps: factorInPlace(factor), result: matrixOf(factor) };
}

function* solveInPlace(lower: Block, x: Block, transposes: readonly boolean[]): Steps {
  for (const transposed of transposes) {
    if (transposed) yield* solveRows(x.transposed().mirrored(), fromFarCorner(lower));
    else yield* solveRows(x.transposed(), lower);
  }
}

/** The stored lower triangle of a factor that can be inverted. */
function lowerOf(factor: Matrix): Block {
  const given = squareOf('factor', factor);
  const lower = factor.transposed ? given.transposed() : given;
  const size = lower.rows;
  for (let i = 0; i < size; i++) {
    if (lower.data[i * size + i] === 0)
      refuse('factor', `is singular: diagonal entry ${i} (counting from 0) is 0`);
  }
  return lower;
}

function inverseJob(factor: Matrix): Job<Matrix> {
  const lower = lowerOf(factor);
  const inverse = zeros(lower.rows, lower.rows);
  return { work: lower.rows ** 3, steps: inverseOf(lower, inverse), result: matrixOf(inverse) };
}

/** Solves with the stored lower triangle once for each of `transposes`, which says whether to transpose it. */
function solveJob(factor: Matrix, right: Matrix, transposes: readonly boolean[]): Job<Matrix> {
  const [lower, b] = [lowerOf(factor), blockOf('right', right)];
  const size = lower.rows;
  if (b.rows !== size)
    refuse('right', `must have a row for each of the ${size} rows of factor, got ${b.rows}`);
  const x = zeros(size, b.columns);
  copyBlock(b, x);
  const work = transposes.length * size ** 2 * b.columns;
  return { work, steps: solveInPlace(lower, x, transposes), result: matrixOf(x) };
}

/** The product `left right`. */
export const multiply = async (left: Matrix, right: Matrix, options: DenseOptions = {}): Promise<Matrix> =>
  finish(productJob(left, right), options);
export const multiplySync = (left: Matrix, right: Matrix, options: DenseSyncOptions = {}): Matrix =>
  finishSync(productJob(left, right), options);

/** `X'X`, the inner products of the columns. It is exactly symmetric. */
export const gram = async (matrix: Matrix, options: DenseOptions = {}): Promise<Matrix> =>
  finish(gramJob(matrix), options);
export const gramSync = (matrix: Matrix, options: DenseSyncOptions = {}): Matrix =>
  finishSync(gramJob(matrix), options);

/** The lower triangular `L` with `L L' = matrix`. It reads only the lower triangle. */
export const cholesky = async (matrix: Matrix, options: DenseOptions = {}): Promise<Matrix> =>
  finish(factorJob(matrix), options);
export const choleskySync = (matrix: Matrix, options: DenseSyncOptions = {}): Matrix =>
  finishSync(factorJob(matrix), options);

/** The `X` with `factor X = right`, where `factor` is lower triangular or the `transpose` of such a matrix. */
export const solveTriangular = async (
  factor: Matrix,
  right: Matrix,
  options: DenseOptions = {},
): Promise<Matrix> => finish(solveJob(factor, right, [!!factor?.transposed]), options);
export const solveTriangularSync = (factor: Matrix, right: Matrix, options: DenseSyncOptions = {}): Matrix =>
  finishSync(solveJob(factor, right, [!!factor?.transposed]), options);

/** The `X` with `A X = right`, given the factor that `cholesky` made of `A`. */
export const solveCholesky = async (
  factor: Matrix,
  right: Matrix,
  options: DenseOptions = {},
): Promise<Matrix> => finish(solveJob(factor, right, [false, true]), options);
export const solveCholeskySync = (factor: Matrix, right: Matrix, options: DenseSyncOptions = {}): Matrix =>
  finishSync(solveJob(factor, right, [false, true]), options);

/** The inverse of `A`, exactly symmetric, given the factor that `cholesky` made of it. */
export const invertCholesky = async (factor: Matrix, options: DenseOptions = {}): Promise<Matrix> =>
  finish(inverseJob(factor), options);
export const invertCholeskySync = (factor: Matrix, options: DenseSyncOptions = {}): Matrix =>
  finishSync(inverseJob(factor), options);
