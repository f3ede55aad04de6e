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

export function extentOf(values: Float64Array): [low: number, high: number] {
  let [low, high] = [Infinity, -Infinity];
  for (let k = 0; k < values.length; k++) {
    low = Math.min(low, values[k]);
    high = Math.max(high, values[k]);
  }
  return [low, high];
}
