// The interpolation and quadrature rules of the integral equation, as kernel parameters.
import { mul, sqrt, type Expr } from '@kolmo/kernel';
import { chebyshevPoints, chebyshevTransform, gaussLegendre } from '@kolmo/math';

export interface Rule {
  /** Of the boundary, besides the one at expiry. */
  readonly nodes: number;
  /** In each node's integral. */
  readonly points: number;
  /** In each panel of the premium's integral. */
  readonly panelPoints: number;
  /** Newton's method ends with a relative step of this size, which leaves an error of about its square. */
  readonly lastStep: number;
}

export const RULES = {
  high: { nodes: 12, points: 12, panelPoints: 8, lastStep: 1e-3 },
  fast: { nodes: 6, points: 6, panelPoints: 5, lastStep: 0.05 },
} as const satisfies Record<string, Rule>;

export type Accuracy = keyof typeof RULES;

/** The root of the time left is the interpolation variable to this power, which crowds the nodes near expiry. */
const CROWDING = 16 / 13;

/** The interpolation variable at a root of the time left: its power 1/2 + 1/4 + 1/16. */
export function uncrowded(rootTime: Expr): Expr {
  const half = sqrt(rootTime);
  const quarter = sqrt(half);
  return mul(half, quarter, sqrt(sqrt(quarter)));
}

type Tables = Readonly<Record<string, Float64Array>>;

function buildTables({ nodes: count, points, panelPoints }: Rule): Tables {
  const nodes = chebyshevPoints(count + 1)
    .subarray(1)
    .map((x) => (1 + x) / 2);
  const transform = chebyshevTransform(count + 1);
  // The Chebyshev series of the polynomial that is 1 at one node and 0 at the others.
  const cardinals = Array.from(nodes, (_, node) => {
    const series = new Float64Array(count + 1).with(node + 1, 1);
    transform(series);
    return series;
  });
  const cardinalsAt = (z: number): number[] =>
    cardinals.map((series) => series.reduce((sum, c, k) => sum + c * Math.cos(k * Math.acos(2 * z - 1)), 0));

  const inner = gaussLegendre(points, 0, Math.PI / 2);
  // Expiry is one more point, which has no weight and no depth.
  const withExpiry = (values: Float64Array, last: number): Float64Array => Float64Array.of(...values, last);
  const sines = withExpiry(inner.nodes.map(Math.sin), 1);
  const basisAt = (z: number): number[] => [
    ...[...inner.nodes].flatMap((angle) => cardinalsAt(z * Math.cos(angle) ** (1 / CROWDING))),
    ...new Float64Array(count),
  ];
  const weights = inner.weights.map((weight, k) => weight * Math.sin(2 * inner.nodes[k]));
  const panel = gaussLegendre(panelPoints, 0, 1);
  return {
    'boundary.rootTimes': nodes.map((z) => z ** CROWDING),
    'boundary.ahead': Float64Array.from(
      [...nodes].flatMap((z) => [...sines].map((sine) => (z ** CROWDING * sine) ** 2)),
    ),
    'boundary.sines': sines,
    'boundary.cosecants': sines.map((sine) => 1 / sine),
    'boundary.weights': withExpiry(weights, 0),
    'boundary.isExpiry': withExpiry(new Float64Array(points), 1),
    'boundary.basis': Float64Array.from([...nodes].flatMap(basisAt)),
    'boundary.cardinals': Float64Array.from(cardinals.flatMap((series) => [...series])),
    'panel.nodes': panel.nodes,
    'panel.weights': panel.weights,
  };
}

const tables: Partial<Record<Accuracy, Tables>> = {};

export const ruleTables = (accuracy: Accuracy): Tables => (tables[accuracy] ??= buildTables(RULES[accuracy]));
