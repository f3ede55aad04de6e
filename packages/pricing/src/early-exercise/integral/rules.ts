// The interpolation and quadrature rules of the integral equation, as kernel parameters.
import { chebyshevPoints, chebyshevTransform, gaussLegendre } from '@kolmo/math';

/** Of the boundary, besides the one at expiry. */
export const NODES = 12;
/** In each node's integral. */
export const POINTS = 12;
/** In each panel of the premium's integral. */
export const PANEL_POINTS = 8;
/** The root of the time left is the interpolation variable to this power, which crowds the nodes near expiry. */
export const CROWDING = 1.25;

type Tables = Readonly<Record<string, Float64Array>>;

function buildTables(): Tables {
  const nodes = chebyshevPoints(NODES + 1)
    .subarray(1)
    .map((x) => (1 + x) / 2);
  const transform = chebyshevTransform(NODES + 1);
  // The Chebyshev series of the polynomial that is 1 at one node and 0 at the others.
  const cardinals = Array.from(nodes, (_, node) => {
    const series = new Float64Array(NODES + 1).with(node + 1, 1);
    transform(series);
    return series;
  });
  const cardinalsAt = (z: number): number[] =>
    cardinals.map((series) => series.reduce((sum, c, k) => sum + c * Math.cos(k * Math.acos(2 * z - 1)), 0));

  const { nodes: angles, weights } = gaussLegendre(POINTS, 0, Math.PI / 2);
  const panel = gaussLegendre(PANEL_POINTS, 0, 1);
  return {
    'boundary.rootTimes': nodes.map((z) => z ** CROWDING),
    'boundary.sines': angles.map(Math.sin),
    'boundary.cosecants': angles.map((angle) => 1 / Math.sin(angle)),
    'boundary.weights': weights.map((weight, k) => weight * Math.sin(2 * angles[k])),
    'boundary.basis': Float64Array.from(
      [...nodes].flatMap((z) =>
        [...angles].flatMap((angle) => cardinalsAt(z * Math.cos(angle) ** (1 / CROWDING))),
      ),
    ),
    'boundary.cardinals': Float64Array.from(cardinals.flatMap((series) => [...series])),
    'panel.nodes': panel.nodes,
    'panel.weights': panel.weights,
  };
}

let tables: Tables | undefined;

export const ruleTables = (): Tables => (tables ??= buildTables());
