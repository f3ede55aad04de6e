import { correlationFactor, symmetricEigen } from '@kolmo/math';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const dot = (a, b) => a.reduce((sum, value, k) => sum + value * b[k], 0);
const square = (size, entry) =>
  Array.from({ length: size }, (_, i) => Array.from({ length: size }, (_, j) => entry(i, j)));
const uniform = (size, rho) => square(size, (i, j) => (i === j ? 1 : rho));

function reconstructionError(rows) {
  const { factor, size } = correlationFactor(rows);
  const row = (i) => factor.subarray(i * size, (i + 1) * size);
  return Math.max(...rows.flatMap((entries, i) => entries.map((c, j) => Math.abs(c - dot(row(i), row(j))))));
}

test('gives the Cholesky factor of a definite matrix', () => {
  const { factor, rank, triangular } = correlationFactor(uniform(2, 0.6));
  expect({ factor: [...factor], rank, triangular }).toEqual({
    factor: [1, 0, 0.6, 0.8],
    rank: 2,
    triangular: true,
  });
});

test('factors singular matrices and finds their rank', () => {
  expect(correlationFactor(uniform(5, 1)).rank).toBe(1);
  expect(correlationFactor(uniform(2, -1)).rank).toBe(1);
  expect(correlationFactor(uniform(5, -0.25)).rank).toBe(4);
  expect(reconstructionError(uniform(100, -1 / 99))).toBeLessThan(1e-12);
  const vector = fc.array(fc.double({ min: -1, max: 1, noNaN: true }), { minLength: 4, maxLength: 4 });
  const loadings = fc.array(
    vector.filter((v) => Math.hypot(...v) > 0.1),
    { minLength: 1, maxLength: 12 },
  );
  fc.assert(
    fc.property(loadings, (v) => {
      const rows = square(v.length, (i, j) => dot(v[i], v[j]) / Math.hypot(...v[i]) / Math.hypot(...v[j]));
      expect(reconstructionError(rows)).toBeLessThan(1e-10);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('matches the closed-form factor of a 500-variable autoregression', () => {
  const { factor } = correlationFactor(square(500, (i, j) => 0.9 ** Math.abs(i - j)));
  expect(factor[499 * 500 + 490]).toBeCloseTo(0.9 ** 9 * Math.sqrt(0.19), 13);
});

test.each([
  [uniform(3, -0.6), /not positive semi-definite.*row 2/],
  [square(3, (i, j) => (i * j === 2 ? -1 : 1)), /not positive semi-definite/],
  [uniform(2, 70), /\[1\]\[0\] must lie in.*percentage/],
  [square(2, () => 0.04), /must be 1.*covariance/],
  [square(2, (i, j) => (i < j ? 0 : 1)), /symmetric/],
  [uniform(2, NaN), /finite/],
  [[[1, 0], [0]], /row 1 has 1 entries/],
])('names what is wrong with a correlation matrix %#', (rows, message) => {
  expect(() => correlationFactor(rows)).toThrow(message);
});

test('finds the modes of the second-difference matrix', () => {
  const rows = square(7, (i, j) => [2, -1][Math.abs(i - j)] ?? 0);
  const { values, vectors } = symmetricEigen(Float64Array.from(rows.flat()));
  values.forEach((value, k) => {
    expect(value).toBeCloseTo(2 - 2 * Math.cos(((k + 1) * Math.PI) / 8), 13);
    const mode = rows.map((_, i) => Math.sin(((i + 1) * (k + 1) * Math.PI) / 8) / 2);
    expect(Math.abs(dot(mode, vectors[k]))).toBeCloseTo(1, 13);
  });
});
