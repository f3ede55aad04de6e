import { expect } from 'vitest';

/** Matches an object whose numbers agree with these to `digits` decimals. */
export const near = (values, digits) =>
  Object.fromEntries(
    Object.entries(values).map(([name, value]) => [
      name,
      typeof value === 'number' ? expect.closeTo(value, digits) : value,
    ]),
  );
