import { centred, dot, rootMeanSquare } from '@kolmo/math';

/** With mean 0 and mean square 1, or all zeros if the values are constant. */
export function standardised(values: Float64Array): Float64Array {
  const result = centred(values);
  const deviation = rootMeanSquare(result) || 1;
  for (let i = 0; i < result.length; i++) result[i] /= deviation;
  return result;
}

/** Pearson's correlation, or 0 if either side is constant. */
export function correlation(x: Float64Array, y: Float64Array): number {
  return Math.max(-1, Math.min(dot(standardised(x), standardised(y)) / x.length, 1));
}
