import { checkCount } from './checks.js';
import { symmetricEigen } from './eigen.js';
import type { QuadratureRule } from './gauss-legendre.js';

/** The rule for the mean of a function of a standard normal, exact for polynomials of degree below `2 * count`. */
export function gaussHermite(count: number): QuadratureRule {
  checkCount('gaussHermite', count, 256);
  // The nodes are the eigenvalues of the matrix of the polynomials' recurrence (Golub and Welsch).
  const recurrence = new Float64Array(count * count);
  for (let k = 1; k < count; k++)
    recurrence[k * count + k - 1] = recurrence[(k - 1) * count + k] = Math.sqrt(k);
  const nodes = symmetricEigen(recurrence).values;
  // Unlike the eigenvectors, the polynomials give the outermost weights to full relative precision.
  const weights = nodes.map((x) => {
    let [previous, value, squares] = [0, 1, 1];
    for (let k = 1; k < count; k++) {
      [previous, value] = [value, (x * value - Math.sqrt(k - 1) * previous) / Math.sqrt(k)];
      squares += value * value;
    }
    return 1 / squares;
  });
  return { nodes, weights };
}
