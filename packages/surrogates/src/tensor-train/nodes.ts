// Nodes that can be added one at a time: a fine Chebyshev grid in Leja's order, where each next point is the one
// furthest, by the product of its distances, from those before it.
import { chebyshevPoints, chebyshevTransform } from '@kolmo/math';

export const MOST_NODES = 129;
export const GRID_POINTS = 1025;

/** The whole grid. Its first `MOST_NODES` points are in Leja's order, starting -1, 1, 0. */
export function lejaGrid(): Float64Array {
  const grid = chebyshevPoints(GRID_POINTS);
  const distance = new Float64Array(GRID_POINTS).fill(1);
  for (let k = 0; k < MOST_NODES; k++) {
    let next = k;
    for (let j = k; j < GRID_POINTS; j++) if (distance[j] > distance[next]) next = j;
    [grid[k], grid[next]] = [grid[next], grid[k]];
    distance[next] = distance[k];
    for (let j = k + 1; j < GRID_POINTS; j++) distance[j] *= 2 * Math.abs(grid[j] - grid[k]);
  }
  return grid;
}

/** The Chebyshev coefficients of functions on [-1, 1], from `count` values of each. */
export function expansions(functions: readonly ((u: number) => number)[], count: number): Float64Array[] {
  const [points, transform] = [chebyshevPoints(count), chebyshevTransform(count)];
  return functions.map((f) => {
    const values = points.map(f);
    transform(values);
    return values;
  });
}

/** Row k holds the Chebyshev coefficients of the polynomial that is 1 at node k and 0 at the others. */
export function cardinalPolynomials(nodes: Float64Array): Float64Array[] {
  const cardinal = (node: number) => (u: number) =>
    nodes.reduce(
      (product, other) => (other === node ? product : (product * (u - other)) / (node - other)),
      1,
    );
  return expansions(Array.from(nodes, cardinal), nodes.length);
}

/** Clenshaw's recurrence. */
export function chebyshevSum(coefficients: Float64Array, u: number): number {
  let next = 0;
  let after = 0;
  for (let k = coefficients.length - 1; k > 0; k--) {
    const current = coefficients[k] + 2 * u * next - after;
    after = next;
    next = current;
  }
  return coefficients[0] + u * next - after;
}
