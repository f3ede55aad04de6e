// Posterior variances, for exact and sparse fits alike: prior - |v|² + |r|², where v is the covariance with the
// centres and r is what the data leave open, each solved with its own factor.
import { floatTensor } from '@kolmo/io/model-file';
import { type FittedModel } from '../model.js';
import type { Covariance } from './covariance.js';
import type { Mean, Settings } from './process.js';
import { monomialAt, monomialsOf } from './trend.js';

export const triangle = (size: number): number => (size * (size + 1)) / 2;

/** Solves in place with a lower triangle stored row after row, and returns the solution's squared length. */
function solvedLength(packed: Float64Array, x: Float64Array): number {
  let total = 0;
  for (let i = 0, at = 0; i < x.length; i++) {
    let rest = x[i];
    for (let j = 0; j < i; j++) rest -= packed[at++] * x[j];
    x[i] = rest / packed[at++];
    total += x[i] * x[i];
  }
  return total;
}

/** The variance at `u` of the standardised process, differentiated by the inputs at the positions `by`. */
export function varianceOf(
  model: FittedModel,
  { centres, trend, isSparse }: Settings & Mean,
  covariance: Covariance,
): (u: Float64Array, by: readonly number[]) => number {
  const { size } = covariance;
  const monomials = monomialsOf(trend, size);
  const [count, width] = [centres.length / size, monomials.length];
  const [v, r] = [new Float64Array(count), new Float64Array(isSparse ? count + width : width)];
  const factor = floatTensor(model, 'factor', [triangle(count)]);
  const precision = floatTensor(model, 'precision', [triangle(r.length)]);
  const basis = isSparse ? undefined : floatTensor(model, 'basis', [count * width]);
  return (u, by) => {
    if (by.length === 0) v.set(covariance.values(u, centres));
    else for (let j = 0; j < count; j++) v[j] = covariance.derivative(u, centres, j * size, by);
    const explained = solvedLength(factor, v);
    if (!basis) r.set(v);
    monomials.forEach((monomial, m) => {
      let open = monomialAt(monomial, u, by);
      for (let j = 0; basis && j < count; j++) open -= basis[j * width + m] * v[j];
      r[r.length - width + m] = open;
    });
    return Math.max(covariance.prior(by) - explained, 0) + solvedLength(precision, r);
  };
}
