// Statistics of tables that are lists of rows.
import { joined, dot, gramSync, symmetricEigen, type Matrix } from '@kolmo/math';

export type Rows = readonly Float64Array[];

export const matrixOf = (rows: Rows): Matrix => ({
  values: joined(rows),
  rows: rows.length,
  columns: rows[0].length,
});

export const rowsOf = (values: Float64Array, count: number): Float64Array[] =>
  Array.from({ length: count }, (_, k) =>
    values.subarray((k * values.length) / count, ((k + 1) * values.length) / count),
  );

/** At most `most` items, evenly spread, with the first and the last. */
export const thinned = <Item>(items: readonly Item[], most: number): readonly Item[] =>
  items.length <= most
    ? items
    : Array.from({ length: most }, (_, k) => items[Math.round((k * (items.length - 1)) / (most - 1))]);

export interface Scaling {
  readonly centre: Float64Array;
  readonly spread: Float64Array;
}

/** Each column's mean and standard deviation, which is taken to be at least `least`. */
export function scalingOf(rows: Rows, least: (column: number) => number): Scaling {
  const meanOf = (term: (row: Float64Array) => number): number =>
    rows.reduce((total, row) => total + term(row), 0) / rows.length;
  const centre = rows[0].map((_, j) => meanOf((row) => row[j]));
  const spread = centre.map((middle, j) =>
    Math.max(Math.sqrt(meanOf((row) => (row[j] - middle) ** 2)), least(j)),
  );
  return { centre, spread };
}

export const standardised = (row: Float64Array, { centre, spread }: Scaling): Float64Array =>
  row.map((value, j) => (value - centre[j]) / spread[j]);

export const restored = (row: Float64Array, { centre, spread }: Scaling): Float64Array =>
  row.map((value, j) => centre[j] + value * spread[j]);

export interface Axes {
  /** Unit vectors, by falling variance. */
  readonly directions: Rows;
  readonly deviations: Float64Array;
}

/** The fewest principal axes about the origin that explain `share` of the rows' squares. */
export function principalAxes(rows: Rows, share: number, most = Infinity): Axes {
  if (rows[0].length === 0) return { directions: [], deviations: new Float64Array() };
  const { values, vectors } = symmetricEigen(gramSync(matrixOf(rows)).values);
  const falling = values.toReversed();
  const total = falling.reduce((sum, value) => sum + value);
  let count = 0;
  for (let explained = 0; explained < share * total && count < Math.min(most, falling.length); count++)
    explained += falling[count];
  return {
    directions: vectors.toReversed().slice(0, count),
    deviations: falling.slice(0, count).map((value) => Math.sqrt(value / rows.length)),
  };
}

export const scoresOn = (directions: Rows, row: Float64Array): Float64Array =>
  Float64Array.from(directions, (direction) => dot(direction, row));

/** The sum of the rows, each times its weight. */
export function combination(rows: Rows, weights: ArrayLike<number>, length: number): Float64Array {
  const total = new Float64Array(length);
  rows.forEach((row, k) => {
    for (let j = 0; j < length; j++) total[j] += weights[k] * row[j];
  });
  return total;
}
