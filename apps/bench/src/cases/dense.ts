// Dense algebra on matrices whose answers are known in closed form.
import { chooseDevice } from '@kolmo/kernel';
import { cholesky, type DenseOptions, gram, type Matrix, multiply, solveTriangular } from '@kolmo/math';
import { type Case, largestDistance, trial } from '../case.js';

type Entry = (row: number, column: number) => number;

const GRAM_COLUMNS = 64;
const RHO = 0.99;

const matrixOf = (rows: number, columns: number, entry: Entry): Matrix => ({
  rows,
  columns,
  values: new Float64Array(rows * columns).map((_, k) => entry(Math.floor(k / columns), k % columns)),
});

const flipped =
  (entry: Entry): Entry =>
  (i, j) =>
    entry(j, i);
const identity: Entry = (i, j) => Number(i === j);
/** The cosine transform's columns, which are orthonormal. */
const cosines =
  (rows: number): Entry =>
  (i, j) =>
    Math.sqrt((j === 0 ? 1 : 2) / rows) * Math.cos((Math.PI * (i + 0.5) * j) / rows);
/** The correlations of an autoregression, and their Cholesky factor. */
const correlation: Entry = (i, j) => RHO ** Math.abs(i - j);
const factor: Entry = (i, j) => (j > i ? 0 : RHO ** (i - j) * (j === 0 ? 1 : Math.sqrt(1 - RHO ** 2)));

interface Problem {
  readonly operations: number;
  readonly answer: Entry;
  solve(options: DenseOptions): Promise<Matrix>;
}

const dense = (
  name: string,
  summary: string,
  usual: number,
  pose: (size: number) => Problem,
): [string, Case<'size'>] => [
  name,
  {
    summary,
    sizes: { size: usual },
    float64Only: true,
    peerCase: name,
    prepare({ size }, options) {
      const { operations, answer, solve } = pose(size);
      // A matrix does not say what made it, so `auto` is settled here.
      const device = chooseDevice(options, operations);
      return trial(
        () => solve({ ...options, device }),
        ({ values, rows, columns }) => ({
          value: values.reduce((trace, x, k) => (k % (columns + 1) === 0 ? trace + x : trace), 0),
          error: largestDistance(values, matrixOf(rows, columns, answer).values),
          runtime: { device: device.name, features: device.features },
        }),
      );
    },
  },
];

export const denseCases = Object.fromEntries([
  dense('matrix-product', 'The product of two square matrices', 1000, (n) => {
    const [left, right] = [matrixOf(n, n, cosines(n)), matrixOf(n, n, flipped(cosines(n)))];
    return { operations: 2 * n ** 3, answer: identity, solve: (options) => multiply(left, right, options) };
  }),
  dense('gram', `X'X of a tall matrix with ${GRAM_COLUMNS} columns`, 100_000, (n) => {
    const columns = Math.min(n, GRAM_COLUMNS);
    const tall = matrixOf(n, columns, cosines(n));
    return { operations: n * columns ** 2, answer: identity, solve: (options) => gram(tall, options) };
  }),
  dense('cholesky', 'The factor of a correlation matrix', 1000, (n) => {
    const matrix = matrixOf(n, n, correlation);
    return { operations: n ** 3 / 3, answer: factor, solve: (options) => cholesky(matrix, options) };
  }),
  dense('triangular-solve', 'A triangular system with a square right side', 1000, (n) => {
    const [lower, right] = [matrixOf(n, n, factor), matrixOf(n, n, correlation)];
    return {
      operations: n ** 3,
      answer: flipped(factor),
      solve: (options) => solveTriangular(lower, right, options),
    };
  }),
]);
