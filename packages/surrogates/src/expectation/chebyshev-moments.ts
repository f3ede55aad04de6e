import { gaussLegendre } from '@kolmo/math';
import { positiveNumber, wholeNumber } from '../settings.js';

/** The Gaussian has under 1e-18 of its mass beyond this many deviations. */
const REACH = 9;

/**
 * E[T_k(X) 1{|X| ≤ 1}] for k below `count` and X Gaussian, a row for each mean: the generalised moments of the dynamic
 * Chebyshev method (Glau, Mahlstedt and Pötz, 2019). Their recurrence is unstable at high degree, so this integrates.
 */
export function chebyshevMoments(
  count: number,
  means: ArrayLike<number>,
  deviations: number | ArrayLike<number>,
): Float64Array {
  wholeNumber('count', count, 1, 4097);
  const moments = new Float64Array(means.length * count);
  const rules = new Map<number, ReturnType<typeof gaussLegendre>>();
  const angleOf = (x: number): number => Math.acos(Math.min(Math.max(x, -1), 1));
  for (let row = 0; row < means.length; row++) {
    const deviation = positiveNumber(
      'deviations',
      typeof deviations === 'number' ? deviations : deviations[row],
    );
    const from = angleOf(means[row] + REACH * deviation);
    const width = angleOf(means[row] - REACH * deviation) - from;
    // In the angle, T_k is cos(k θ), and a Gauss rule needs π nodes for each of its waves.
    const size = 16 * Math.ceil((64 + (count * width) / 2) / 16);
    const { nodes, weights } = rules.get(size) ?? rules.set(size, gaussLegendre(size, 0, 1)).get(size)!;
    for (let node = 0; node < size; node++) {
      const angle = from + width * nodes[node];
      const x = Math.cos(angle);
      const density =
        Math.exp(-0.5 * ((x - means[row]) / deviation) ** 2) / (deviation * Math.sqrt(2 * Math.PI));
      let current = weights[node] * width * Math.sin(angle) * density;
      let previous = current * x;
      for (let at = row * count; at < (row + 1) * count; at++) {
        moments[at] += current;
        const next = 2 * x * current - previous;
        previous = current;
        current = next;
      }
    }
  }
  return moments;
}
