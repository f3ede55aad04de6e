import { chebyshevPoints, chebyshevTransform, gaussLegendre } from '@kolmo/math';
import { expect, test } from 'vitest';

test.each([1, 2, 3, 16, 33, 200, 2000])('%i Gauss-Legendre nodes integrate their top degree', (count) => {
  const { nodes, weights } = gaussLegendre(count, 0, 1);
  for (const power of [0, count, 2 * count - 1]) {
    const integral = nodes.reduce((sum, x, i) => sum + weights[i] * x ** power, 0);
    expect(integral * (power + 1)).toBeCloseTo(1, 11);
  }
  expect(nodes).toEqual(nodes.toSorted());
});

test('the transform recovers every Chebyshev polynomial, for any count', () => {
  for (let count = 1; count <= 40; count++) {
    const transform = chebyshevTransform(count);
    for (let k = 0; k < count; k++) {
      const data = chebyshevPoints(count).map((x) => Math.cos(k * Math.acos(x)));
      transform(data);
      expect(Math.max(...data.map((c, j) => Math.abs(c - Number(j === k))))).toBeLessThan(1e-13);
    }
  }
});

test('the transform touches only its own line', () => {
  const data = Float64Array.of(7, 1, 7, 0, 7, 1);
  chebyshevTransform(3)(data, 1, 2);
  [7, 0.5, 7, 0, 7, 0.5].forEach((value, i) => expect(data[i]).toBeCloseTo(value, 14));
});

test('bad counts are refused', () => {
  expect(() => gaussLegendre(0)).toThrow(/whole number from 1/);
  expect(() => chebyshevPoints(2.5)).toThrow(/got 2.5/);
});
