import { expect } from 'vitest';

export const QUICK = { trainingPaths: 8192, paths: 16_384, outerPaths: 64, innerPaths: 64 };

export const evenTimes = (horizon: number, count: number, first = 1) =>
  Array.from({ length: count + 1 - first }, (_, k) => (horizon * (k + first)) / count);

/** The bounds hold `known` within 4 standard errors, and are less than `gap` of it apart. */
export function expectBounds({ lower, lowerError, upper, upperError }, known: number, gap = 0.005) {
  expect(lower - 4 * lowerError).toBeLessThan(known);
  expect(upper + 4 * upperError).toBeGreaterThan(known);
  expect(upper - lower).toBeLessThan(gap * Math.abs(known));
}
