// Fengler (2009), "Arbitrage-free smoothing of the implied volatility surface": from the last expiry back, a cubic smoothing
// spline of call prices that is convex and below the next. All expiries share their knots, so that holds at every strike.
import { pauser } from '@kolmo/kernel/pause';
import { choleskySync, dot, type Matrix, solveTriangularSync, transpose } from '@kolmo/math';
import { NearestPoint } from '@kolmo/surrogates';
import {
  bracket,
  type Field,
  type Fitted,
  type FitOptions,
  type Shape,
  type Smile,
  type State,
} from '../method.js';
import { intrinsicOf } from '../quotes.js';
import { Mesh } from '../spline/mesh.js';
import { callLabels } from './labels.js';
import { priceShape } from './shapes.js';

const STEP = 0.15;
/** Of the squared density, against residuals in spreads. */
const ROUGHNESS = 1;
const TOLERANCE = 1e-14;

/** `constant` plus `factors` times the time values from node `from` on. */
interface Linear {
  readonly from: number;
  readonly factors: readonly number[];
  readonly constant: number;
}

function massAt({ nodes, centre }: Mesh, j: number): Linear {
  const [below, above] = [1 / (nodes[j] - nodes[j - 1]), 1 / (nodes[j + 1] - nodes[j])];
  return { from: j - 1, factors: [below, -below - above, above], constant: Number(j === centre) };
}

const evaluate = ({ from, factors, constant }: Linear, values: Float64Array): number =>
  factors.reduce((total, factor, m) => total + factor * values[from + m], constant);

/** The time values that minimise the weighted squares of `terms` while no limit is negative. */
function solve(
  mesh: Mesh,
  terms: readonly [Linear, number][],
  limits: readonly Linear[],
): { values: Float64Array; converged: boolean } {
  const [offset, size] = [mesh.first + 1, mesh.last - mesh.first - 1];
  const freeParts = ({ from, factors }: Linear): number[][] =>
    factors.map((factor, m) => [from + m - offset, factor]).filter(([at]) => at >= 0 && at < size);
  const [matrix, pull] = [new Float64Array(size * size), new Float64Array(size)];
  for (const [term, weight] of terms) {
    const parts = freeParts(term);
    for (const [a, left] of parts) {
      pull[a] -= weight * left * term.constant;
      for (const [b, right] of parts) matrix[a * size + b] += weight * left * right;
    }
  }
  const factor = choleskySync({ values: matrix, rows: size, columns: size });
  const column = (values: Float64Array): Matrix => ({ values, rows: size, columns: 1 });
  const halfSpaces = limits.map((limit) => {
    const row = new Float64Array(size);
    for (const [at, part] of freeParts(limit)) row[at] = part;
    const normal = solveTriangularSync(factor, column(row)).values;
    const length = Math.sqrt(dot(normal, normal));
    return { normal: normal.map((entry) => entry / length), bound: -limit.constant / length };
  });

  const nearest = new NearestPoint(solveTriangularSync(factor, column(pull)).values);
  const slack = TOLERANCE * Math.sqrt(dot(nearest.x, nearest.x));
  let converged = false;
  for (let step = 0; step < 10 * size && !converged; step++) {
    const breaches = halfSpaces.map(({ normal, bound }) => bound - dot(normal, nearest.x));
    const worst = Math.max(...breaches);
    converged = worst <= slack;
    if (!converged && !nearest.enter(halfSpaces[breaches.indexOf(worst)])) break;
  }
  const values = new Float64Array(mesh.nodes.length);
  values.set(solveTriangularSync(transpose(factor), column(nearest.x)).values, offset);
  return { values, converged };
}

export async function fit(
  smiles: readonly Smile[],
  { smoothing, signal }: FitOptions,
): Promise<Fitted<State>> {
  const deviations = smiles.map(({ level, time }) => level * Math.sqrt(time));
  const furthest = smiles.flatMap(({ points }) => [-Math.log(points[0].x), Math.log(points.at(-1)!.x)]);
  const grid = Float64Array.of(deviations[0], STEP, Math.max(...furthest) + 3 * Math.max(...deviations));
  const mesh = new Mesh(grid[0], grid[1], grid[2]);
  const { nodes, knots, first, last, basis } = mesh;
  const held = Array.from({ length: last - first + 1 }, (_, j) => first + j);
  const values = new Float64Array(smiles.length * nodes.length);
  const pause = pauser(signal);
  let converged = true;
  for (let at = smiles.length - 1; at >= 0; at--) {
    await pause();
    const misses = callLabels([smiles[at]]).map(({ x, call, spread }): [Linear, number] => {
      const from = mesh.locate(x) - 1;
      const payoff = basis.reduce(
        (total, weight, m) => total + weight * intrinsicOf('call', nodes[from + m]),
        0,
      );
      return [{ from, factors: [...basis], constant: payoff - call }, spread ** -2];
    });
    const roughness = held.map((j): [Linear, number] => [
      massAt(mesh, j),
      (2 * smoothing * ROUGHNESS * deviations[at]) / (knots[j + 1] - knots[j - 1]),
    ]);
    const later = values.subarray((at + 1) * nodes.length);
    const ceilings =
      later.length > 0 ? held.slice(1, -1).map((j) => ({ from: j, factors: [-1], constant: later[j] })) : [];
    const slice = solve(mesh, [...misses, ...roughness], [...held.map((j) => massAt(mesh, j)), ...ceilings]);
    values.set(slice.values, at * nodes.length);
    converged &&= slice.converged;
  }
  return { state: { times: Float64Array.of(0, ...smiles.map(({ time }) => time)), grid, values }, converged };
}

/** Prices are linear in time between expiries, and stay as they are after the last. */
export function open({ times, grid, values }: State): Shape {
  const mesh = new Mesh(grid[0], grid[1], grid[2]);
  const size = mesh.nodes.length;
  const slices = Array.from(times, (_, at) =>
    at > 0 ? values.subarray((at - 1) * size, at * size) : new Float64Array(size),
  );
  const masses = slices.map((slice) =>
    slice.map((_, j) => (j > 0 && j < size - 1 ? Math.max(evaluate(massAt(mesh, j), slice), 0) : 0)),
  );
  const between =
    (atExpiry: (x: number, at: number) => number): Field =>
    (x, time) => {
      const [early, late, share] = bracket(times, time);
      return (1 - share) * atExpiry(x, early) + share * atExpiry(x, late);
    };
  const call = between((x, at) => Math.max(mesh.value(slices[at], x), 0) + intrinsicOf('call', x));
  return priceShape(
    call,
    between((x, at) => mesh.density(masses[at], x)),
  );
}
