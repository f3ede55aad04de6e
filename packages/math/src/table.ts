// Columns of numbers that are stored row by row.

/** The number at one position of every row. */
export function columnOf(rows: Float64Array, width: number, at: number): Float64Array {
  const column = new Float64Array(rows.length / width);
  for (let row = 0; row < column.length; row++) column[row] = rows[row * width + at];
  return column;
}

/** Each of the `width` columns. */
export const columnsOf = (rows: Float64Array, width: number): Float64Array[] =>
  Array.from({ length: width }, (_, at) => columnOf(rows, width, at));

/** The rows at these positions, in their order. */
export function rowsAt(rows: Float64Array, width: number, positions: ArrayLike<number>): Float64Array {
  const picked = new Float64Array(positions.length * width);
  for (let row = 0; row < positions.length; row++)
    for (let i = 0; i < width; i++) picked[row * width + i] = rows[positions[row] * width + i];
  return picked;
}

export function joined(parts: readonly ArrayLike<number>[]): Float64Array {
  const all = new Float64Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((at, part) => (all.set(part, at), at + part.length), 0);
  return all;
}

export function extentOf(values: Float64Array): [low: number, high: number] {
  let [low, high] = [Infinity, -Infinity];
  for (let k = 0; k < values.length; k++) {
    low = Math.min(low, values[k]);
    high = Math.max(high, values[k]);
  }
  return [low, high];
}
