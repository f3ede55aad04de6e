export interface Estimate {
  readonly value: number;
  readonly standardError: number;
}

export function estimateOf(count: number, sum: number, squares: number): Estimate {
  const value = sum / count;
  return { value, standardError: Math.sqrt(Math.max(squares / count - value ** 2, 0) / (count - 1)) };
}

export const sampleEstimate = (values: Float64Array): Estimate =>
  estimateOf(
    values.length,
    values.reduce((total, value) => total + value, 0),
    values.reduce((total, value) => total + value ** 2, 0),
  );
