import { mean, rootMeanSquare } from '@kolmo/math/mean';

/** The mean, and the standard deviation with n as its divisor. */
export function spreadOf(column: Float64Array): { mean: number; deviation: number } {
  const centre = mean(column);
  return { mean: centre, deviation: rootMeanSquare(column.map((value) => value - centre)) };
}

/** What standardises a column, or 0 if it varies by rounding alone. */
export const gainOf = ({ mean: centre, deviation }: ReturnType<typeof spreadOf>): number =>
  deviation > 1e-14 * Math.abs(centre) ? 1 / deviation : 0;

export function largestSize(values: Float64Array): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++) largest = Math.max(largest, Math.abs(values[i]));
  return largest;
}

export const entriesAt = (column: Float64Array, rows: ArrayLike<number>): Float64Array =>
  new Float64Array(rows.length).map((_, i) => column[rows[i]]);

export function indices(count: number): Uint32Array {
  return new Uint32Array(count).map((_, i) => i);
}

/** At most `most` of the numbers below `count`, spread with no stride that could fall in step with a grid. */
export function spreadIndices(count: number, most: number): Uint32Array {
  if (count <= most) return indices(count);
  return indices(most).map((k) => ((k + ((k * Math.SQRT2) % 1)) * count) / most);
}

/** The rows at each distinct point. */
export function groupRows(columns: readonly Float64Array[]): Uint32Array[] {
  const compare = (a: number, b: number): number => {
    for (const column of columns) if (column[a] !== column[b]) return column[a] - column[b];
    return 0;
  };
  const order = indices(columns[0].length).sort(compare);
  const groups: Uint32Array[] = [];
  for (let first = 0, end = 1; first < order.length; end++) {
    if (end < order.length && compare(order[first], order[end]) === 0) continue;
    groups.push(order.subarray(first, end));
    first = end;
  }
  return groups;
}
