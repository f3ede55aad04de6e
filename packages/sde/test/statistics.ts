import { expect } from 'vitest';

/** One time's values from paths recorded at `count` times. */
export const atTime = (values, count, index) => values.filter((_, k) => k % count === index);

export const meanOf = (values) => values.reduce((a, b) => a + b) / values.length;

/** Within four standard errors. */
export function expectMean(values, expected, label = 'mean') {
  const mean = meanOf(values);
  const error = Math.sqrt(meanOf(values.map((x) => (x - mean) ** 2)) / (values.length - 1));
  const message = `${label} is ${mean} ± ${error}, expected ${expected}`;
  expect(Math.abs(mean - expected), message).toBeLessThan(4 * error + 1e-9);
}
