import { choleskySync, invertCholeskySync } from '@kolmo/math';
import { expect, test } from 'vitest';

test.each([2, 7, 70, 541])(
  'the inverse of an autoregression of %i is tridiagonal',
  (size) => {
    const rho = 0.9;
    const entries = (entry) =>
      new Float64Array(size ** 2).map((_, k) => entry(Math.floor(k / size), k % size));
    const values = entries((i, j) => rho ** Math.abs(i - j));
    const exact = entries((i, j) => [i % (size - 1) ? 1 + rho ** 2 : 1, -rho][Math.abs(i - j)] ?? 0);
    const inverse = invertCholeskySync(choleskySync({ values, rows: size, columns: size })).values;
    expect(inverse.every((entry, k) => Math.abs(entry * (1 - rho ** 2) - exact[k]) < 1e-12)).toBe(true);
  },
  30_000,
);
