// Covariance matrices and their derivatives, as kernels. A kernel's row is one point against a strip of centres.
import * as k from '@kolmo/kernel';
import type { Expr, Kernel } from '@kolmo/kernel';
import type { DenseOptions, Matrix } from '@kolmo/math';
import { Covariance } from './covariance.js';
import type { Term } from './families.js';
import { covarianceFormula, mapTerms } from './graph.js';
import type { Prior } from './process.js';
import { monomialAt, monomialsOf } from './trend.js';

/** An odd number of cache lines, so that rows do not compete for one place in the cache. */
const STRIP = 136;

export const zeros = (rows: number, columns: number): Matrix => ({
  values: new Float64Array(rows * columns),
  rows,
  columns,
});
export const columnOf = (values: Float64Array): Matrix => ({ values, rows: values.length, columns: 1 });
export const rowAt = ({ values, columns }: Matrix, i: number): Float64Array =>
  values.subarray(i * columns, (i + 1) * columns);

export function rowsBetween({ values, rows, columns }: Matrix, start: number, end: number = rows): Matrix {
  const part = values.subarray(start * columns, end * columns);
  return { values: part, rows: Math.min(end, rows) - start, columns };
}

export const columnAt = ({ values, rows, columns }: Matrix, j: number): Float64Array =>
  new Float64Array(rows).map((_, i) => values[i * columns + j]);

/** The numbers of a covariance, in the order of `mapTerms`. */
export function numbersOf(terms: readonly Term[]): number[] {
  const numbers: number[] = [];
  mapTerms(terms, (value) => numbers.push(value));
  return numbers;
}

const kernels = new Map<string, Kernel>();

function stripKernel(terms: readonly Term[], size: number, task: 'values' | 'slopes'): Kernel {
  const key = task + JSON.stringify(mapTerms(terms, () => 1));
  if (kernels.has(key)) return kernels.get(key)!;
  const numbers = numbersOf(terms).map((_, position) => k.parameter(`number_${position}`));
  const [point, centres] = [k.column('points', size), k.parameter('centres', STRIP * size)];
  const count = k.intParameter('count', { max: STRIP });
  const to = (j: Expr): Expr =>
    covarianceFormula(
      mapTerms(terms, (_, position) => numbers[position]),
      Array.from({ length: size }, (_, i) =>
        k.sub(k.gather(point, i), k.gather(centres, k.add(k.mul(j, size), i))),
      ),
    );
  const values = (): Expr =>
    k.loop({ count, state: k.unset(STRIP), step: (row, j) => k.scatter(row, j, to(j)) });
  const slopes = (): readonly Expr[] =>
    k.loop({
      count,
      state: numbers.map(() => 0),
      step(sums, j) {
        const { gradient } = k.gradient(k.mul(k.gather(k.column('weights', STRIP), j), to(j)), numbers);
        return sums.map((sum, position) => k.add(sum, gradient[position]));
      },
    });
  const kernel = k.defineKernel<string, string>(
    task === 'values' ? { outputs: { y: values() } } : { sums: { y: k.stack(slopes()) } },
  );
  kernels.set(key, kernel);
  return kernel;
}

function stripParameters(terms: readonly Term[], strip: Matrix): Record<string, number | Float64Array> {
  const centres = new Float64Array(STRIP * strip.columns);
  centres.set(strip.values);
  const numbers = numbersOf(terms).map((value, position) => [`number_${position}`, value]);
  return { ...Object.fromEntries(numbers), centres, count: strip.rows };
}

/** A row for each point and a column for each centre. Without `centres`, the lower triangle among the points. */
export async function covarianceMatrix(
  terms: readonly Term[],
  points: Matrix,
  centres: Matrix | undefined,
  options: DenseOptions,
): Promise<Matrix> {
  const kernel = stripKernel(terms, points.columns, 'values');
  const matrix = zeros(points.rows, (centres ?? points).rows);
  for (let left = 0; left < matrix.columns; left += STRIP) {
    const top = centres ? 0 : left;
    const [strip, { rows, values }] = [
      rowsBetween(centres ?? points, left, left + STRIP),
      rowsBetween(points, top),
    ];
    const call = { rows, parameters: stripParameters(terms, strip), columns: { points: values } };
    const { y } = (await k.run(kernel, call, options)).outputs;
    for (let i = 0; i < rows; i++)
      matrix.values.set(y.subarray(i * STRIP, i * STRIP + strip.rows), (top + i) * matrix.columns + left);
  }
  return matrix;
}

/** The derivatives of the sum of `(a a' - inverse) * K` over all entries, by each of the covariance's numbers. */
export async function contractedSlopes(
  terms: readonly Term[],
  points: Matrix,
  a: Float64Array,
  inverse: Float64Array,
  options: DenseOptions,
): Promise<number[]> {
  const kernel = stripKernel(terms, points.columns, 'slopes');
  const size = points.rows;
  const slopes = numbersOf(terms).fill(0);
  const weights = new Float64Array(size * STRIP);
  for (let left = 0; left < size; left += STRIP) {
    const [strip, { rows, values }] = [rowsBetween(points, left, left + STRIP), rowsBetween(points, left)];
    for (let i = 0; i < rows; i++) {
      // An entry below the strip's own square also stands for its mirror image.
      const [times, own, start] = [i < STRIP ? 1 : 2, a[left + i], (left + i) * size + left];
      for (let j = 0; j < strip.rows; j++)
        weights[i * STRIP + j] = times * (own * a[left + j] - inverse[start + j]);
    }
    const columns = { points: values, weights: weights.subarray(0, rows * STRIP) };
    const { sums } = await k.run(
      kernel,
      { rows, parameters: stripParameters(terms, strip), columns },
      options,
    );
    sums.y.forEach((slope, position) => (slopes[position] += slope));
  }
  return slopes;
}

/** The trend's monomials at each point, differentiated by the inputs at the positions `by`. */
export function trendMatrix({ trend }: Prior, points: Matrix, by: readonly number[] = []): Matrix {
  const monomials = monomialsOf(trend, points.columns);
  const matrix = zeros(points.rows, monomials.length);
  for (let i = 0, at = 0; i < points.rows; i++) {
    const u = rowAt(points, i);
    for (const monomial of monomials) matrix.values[at++] = monomialAt(monomial, u, by);
  }
  return matrix;
}

/** The covariances of a derivative at each point with the value at each centre. */
export async function crossMatrix(
  { terms }: Prior,
  points: Matrix,
  centres: Matrix,
  by: readonly number[],
  options: DenseOptions,
): Promise<Matrix> {
  if (by.length === 0) return covarianceMatrix(terms, points, centres, options);
  const [matrix, covariance] = [zeros(points.rows, centres.rows), new Covariance(terms, points.columns)];
  for (let i = 0, at = 0; i < points.rows; i++) {
    const u = rowAt(points, i);
    for (let j = 0; j < centres.rows; j++)
      matrix.values[at++] = covariance.derivative(u, centres.values, j * u.length, by);
  }
  return matrix;
}
