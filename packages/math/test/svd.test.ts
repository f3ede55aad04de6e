import { multiplySync, singularValues, transpose } from '@kolmo/math';
import { expect, test } from 'vitest';

const wide = { values: Float64Array.of(3, 2, 2, 2, 3, -2), rows: 2, columns: 3 };
const tall = { values: Float64Array.of(3, 2, 2, 3, 2, -2), rows: 3, columns: 2 };

test.each([
  [wide, wide],
  [tall, tall],
  [transpose(wide), tall],
])('singular values and vectors rebuild the matrix %#', (matrix, stored) => {
  const { left, values, right } = singularValues(matrix);
  expect([...values]).toEqual([expect.closeTo(5, 12), expect.closeTo(3, 12)]);
  const scaled = { ...left, values: left.values.map((value, at) => value * values[at % 2]) };
  expect([...multiplySync(scaled, transpose(right)).values]).toEqual(
    Array.from(stored.values, (value) => expect.closeTo(value, 12)),
  );
});
