// Dense algebra on one device, against plain loops and identities.
import * as m from '@kolmo/math';
import { describe, expect, test } from 'vitest';

export function filled(rows, columns, phase = 0) {
  const values = Float64Array.from({ length: rows * columns }, (_, i) => Math.sin(phase + i * i * 0.37));
  return { values, rows, columns };
}

const shapeOf = ({ rows, columns, transposed }) => (transposed ? [columns, rows] : [rows, columns]);
const entry = ({ values, columns, transposed }, i, j) =>
  values[transposed ? j * columns + i : i * columns + j];

export function naiveProduct(a, b) {
  const [[rows, depth], [, columns]] = [shapeOf(a), shapeOf(b)];
  const values = new Float64Array(rows * columns);
  for (let i = 0; i < rows; i++) {
    for (let k = 0; k < depth; k++) {
      for (let j = 0; j < columns; j++) values[i * columns + j] += entry(a, i, k) * entry(b, k, j);
    }
  }
  return { values, rows, columns };
}

export function expectNear(actual, expected, tolerance = 1e-12) {
  expect(shapeOf(actual)).toEqual(shapeOf(expected));
  const scale = expected.values.reduce((most, value) => Math.max(most, Math.abs(value)), 1);
  const wrong = expected.values.findIndex(
    (value, i) => !(Math.abs(actual.values[i] - value) <= tolerance * scale),
  );
  expect(wrong, `${actual.values[wrong]} should be ${expected.values[wrong]}`).toBe(-1);
}

/** A well-conditioned lower triangle with a positive diagonal. */
export function triangle(size) {
  const matrix = filled(size, size, 3);
  matrix.values.forEach((value, at) => {
    const [i, j] = [Math.floor(at / size), at % size];
    matrix.values[at] = j > i ? 0 : j < i ? value / Math.sqrt(size) : 2 + value / 2;
  });
  return matrix;
}

export function withNaNAbove({ values, rows, columns }) {
  return {
    values: values.map((value, at) => (at % rows > Math.floor(at / rows) ? NaN : value)),
    rows,
    columns,
  };
}

export function denseSuite(name, device) {
  describe(`dense algebra on ${name}`, { timeout: 120_000 }, () => {
    test.each([
      [67, 53, 41],
      [5, 2071, 9],
      [6, 21, 531],
      [131, 7, 529],
      [2021, 521, 5],
    ])('multiplies %i by %i by %i, either side transposed', async (rows, depth, columns) => {
      const [a, b] = [filled(rows, depth), filled(depth, columns, 1)];
      const [c, d] = [m.transpose(filled(depth, rows)), m.transpose(filled(columns, depth, 1))];
      expectNear(await m.multiply(a, d, { device }), naiveProduct(a, d));
      expectNear(m.multiplySync(c, b, { device }), naiveProduct(c, b));
    });

    test.each([
      [37, 281],
      [5003, 21],
      [2999, 56],
      [9001, 3],
      [1025, 64],
      [40_000, 1],
    ])('gives the Gram matrix of %i by %i, exactly symmetric', async (rows, columns) => {
      for (const x of [filled(rows, columns), m.transpose(filled(columns, rows))]) {
        const result = await m.gram(x, { device });
        expectNear(result, naiveProduct(m.transpose(x), x));
        const mirrored = m.transpose(result);
        expect(
          result.values.every(
            (value, at) => value === entry(mirrored, Math.floor(at / columns), at % columns),
          ),
        ).toBe(true);
      }
    });

    test.each([65, 301])(
      'recovers a triangle of %i from its square, reading only the lower half',
      async (size) => {
        const lower = triangle(size);
        const square = withNaNAbove(naiveProduct(lower, m.transpose(lower)));
        expectNear(await m.cholesky(square, { device }), lower);
      },
    );

    test.each([
      [7, 2001],
      [70, 33],
      [271, 13],
      [271, 1],
    ])('solves a triangle of %i for %i columns', async (size, count) => {
      const [lower, x] = [triangle(size), filled(size, count, 2)];
      const factor = withNaNAbove(lower);
      const upperProduct = naiveProduct(m.transpose(lower), x);
      expectNear(await m.solveTriangular(factor, naiveProduct(lower, x), { device }), x);
      expectNear(await m.solveTriangular(m.transpose(factor), upperProduct, { device }), x);
      expectNear(await m.solveCholesky(factor, naiveProduct(lower, upperProduct), { device }), x);
    });
  });
}
