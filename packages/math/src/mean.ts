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

/** The least of the values that at least `share` of them do not exceed. */
export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
