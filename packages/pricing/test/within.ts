import { expect } from 'vitest';

/** Four standard errors, and room for rounding. */
export function expectWithin(value, error, expected, label = 'value') {
  const message = `${label} is ${value} ± ${error}, expected ${expected}`;
  expect(Math.abs(value - expected), message).toBeLessThanOrEqual(
    4 * error + 1e-6 * Math.abs(expected) + 1e-9,
  );
}

export const expectPrice = ({ price, standardError }, expected) =>
  expectWithin(price, standardError, expected);

function leaves(tree, path = '') {
  if (typeof tree === 'number') return [[path, tree]];
  return Object.entries(tree).flatMap(([key, part]) => leaves(part, `${path}.${key}`));
}

/** Every Greek in `expected`, however nested. */
export function expectGreeks({ greeks, greekErrors }, expected) {
  const [values, errors] = [greeks, greekErrors].map((tree) => new Map(leaves(tree)));
  for (const [path, value] of leaves(expected)) expectWithin(values.get(path), errors.get(path), value, path);
}
