export function mean(values: ArrayLike<number>): number {
  // Measured from the first entry, so that a constant comes back exactly.
  let sum = 0;
  for (let i = 1; i < values.length; i++) sum += values[i] - values[0];
  return values[0] + sum / values.length;
}

export function rootMeanSquare(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i] * values[i];
  return Math.sqrt(sum / values.length);
}

export function centred(values: Float64Array): Float64Array {
  const [centre, result] = [mean(values), new Float64Array(values.length)];
  for (let i = 0; i < result.length; i++) result[i] = values[i] - centre;
  return result;
}

/** The standard deviation of the values themselves, with no correction for a sample. */
export const deviationOf = (values: Float64Array): number => rootMeanSquare(centred(values));

export const totalOf = <Item>(items: readonly Item[], part: (item: Item) => number): number =>
  items.reduce((total, item) => total + part(item), 0);

/** The least of the values that at least `share` of them do not exceed. */
export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
