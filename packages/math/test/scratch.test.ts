import { choleskySync, multiply, multiplySync, solveCholesky, solveCholeskySync } from '@kolmo/math';
import { expect, test } from 'vitest';

const square = (size, entry) => ({
  rows: size,
  columns: size,
  values: new Float64Array(size ** 2).map((_, k) => entry(Math.floor(k / size), k % size)),
});

test(
  'jobs that overlap, or follow one full of NaN, do not disturb each other',
  { timeout: 60_000 },
  async () => {
    const matrices = [301, 283].map((size) => square(size, (i, j) => (200 / size) ** Math.abs(i - j)));
    const factors = matrices.map((matrix) => choleskySync(matrix));
    const alone = matrices.flatMap((a, i) => [multiplySync(a, a), solveCholeskySync(factors[i], a)]);
    const spoilt = square(400, () => NaN);
    multiplySync(spoilt, spoilt);
    const together = await Promise.all(
      matrices.flatMap((a, i) => [multiply(a, a), solveCholesky(factors[i], a)]),
    );
    together.forEach(({ values }, i) => expect(values.every((x, k) => x === alone[i].values[k])).toBe(true));
  },
);
