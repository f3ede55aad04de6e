import { gaussHermite } from '@kolmo/math';
import { expect, test } from 'vitest';

const meanOf = (count, f) => {
  const { nodes, weights } = gaussHermite(count);
  return nodes.reduce((total, x, k) => total + weights[k] * f(x), 0);
};

test('Gauss-Hermite gives the moments of a normal', () => {
  expect(meanOf(1, () => 1)).toBe(1);
  expect(meanOf(4, (x) => x ** 6)).toBeCloseTo(15, 12);
  expect(meanOf(5, (x) => x ** 3)).toBeCloseTo(0, 13);
  // The outermost weights carry this one.
  expect(meanOf(128, (x) => Math.exp(12 * x - 72))).toBeCloseTo(1, 11);
});
