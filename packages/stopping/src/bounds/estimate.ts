import { type Estimate, estimateOf } from '@kolmo/pricing/engine';

export function estimateFrom(count: number, sum: number, squares: number): Estimate {
  const { value, standardError } = estimateOf([{ count, sum, squares }]);
  return { value, standardError };
}

export const sampleEstimate = (values: Float64Array): Estimate =>
  estimateFrom(
    values.length,
    values.reduce((total, value) => total + value, 0),
    values.reduce((total, value) => total + value ** 2, 0),
  );
