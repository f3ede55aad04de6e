import { checkCount } from './checks.js';

export interface QuadratureRule {
  /** Ascending. */
  readonly nodes: Float64Array;
  readonly weights: Float64Array;
}

/** The Gauss-Legendre rule on [from, to], exact for polynomials of degree below `2 * count`. */
export function gaussLegendre(count: number, from: number = -1, to: number = 1): QuadratureRule {
  checkCount('gaussLegendre', count, 10_000);
  const nodes = new Float64Array(count);
  const weights = new Float64Array(count);
  const middle = (from + to) / 2;
  const halfWidth = (to - from) / 2;
  for (let i = 0; i < count / 2; i++) {
    // Tricomi's estimate of the root, then Newton's method.
    let x = (1 - (count - 1) / (8 * count ** 3)) * Math.cos((Math.PI * (4 * i + 3)) / (4 * count + 2));
    let slope = 1;
    for (let step = 1; Math.abs(step) > 1e-15; x -= step) {
      let previous = 1;
      let value = x;
      for (let k = 2; k <= count; k++) {
        const next = ((2 * k - 1) * x * value - (k - 1) * previous) / k;
        previous = value;
        value = next;
      }
      slope = (count * (previous - x * value)) / ((1 - x) * (1 + x));
      step = value / slope;
    }
    nodes[i] = middle - halfWidth * x;
    nodes[count - 1 - i] = middle + halfWidth * x;
    weights[i] = weights[count - 1 - i] = (2 * halfWidth) / ((1 - x) * (1 + x) * slope * slope);
  }
  return { nodes, weights };
}
