// One quadrature design and one factorisation serve every cube, since each standardises its own coordinates.
import { choleskySync, gaussHermite, gramSync, sobolPoints, solveCholeskySync } from '@kolmo/math';
import type { QuadratureRule } from '@kolmo/math';
import { termsUpTo } from '@kolmo/surrogates/expectation';

export interface Design {
  readonly size: number;
  /** Points for a standard Gaussian, one after another. */
  readonly nodes: Float64Array;
  /** The Hermite polynomials of `termsUpTo`, a row for each node. */
  readonly basis: Float64Array;
  /** From values at the nodes to coefficients, by weighted least squares: a row for each term. */
  readonly projection: Float64Array;
}

/** Nodes on each axis, in one to three dimensions, of the rule for a terminal value. */
const FINE_COUNTS = [128, 40, 14];
const FINE_WIDTH = 11;
const SCATTERED_COUNT = 4096;

function hermite(degree: number, x: number): number {
  let [previous, value] = [0, 1];
  for (let k = 0; k < degree; k++) [previous, value] = [value, x * value - k * previous];
  return value;
}

/** The points of a tensor rule, as node numbers, whose ranks from the middle add up to at most `level`. */
function picksUpTo(dimension: number, count: number, level: number): number[][] {
  if (dimension === 0) return [[]];
  return Array.from({ length: count }, (_, k) => {
    const rank = Math.floor(Math.abs(k - (count - 1) / 2));
    return rank > level ? [] : picksUpTo(dimension - 1, count, level - rank).map((rest) => [k, ...rest]);
  }).flat();
}

/** Far corners weigh next to nothing. One level less would still fix the polynomial, but not stably. */
const gaussPicks = (dimension: number, degree: number): number[][] =>
  picksUpTo(dimension, degree + 1, dimension > 3 ? Math.floor(degree / 2) + 1 : Infinity);

export const designSize = (dimension: number, degree: number): number => gaussPicks(dimension, degree).length;

/** `weights` need not add up to one. */
function designAt(points: readonly number[][], weights: readonly number[], degree: number): Design {
  const terms = termsUpTo(points[0].length, degree);
  const roots = weights.map(Math.sqrt);
  const basis = new Float64Array(points.length * terms.length);
  points.forEach((point, node) => {
    const table = point.map((x) => Array.from({ length: degree + 1 }, (_, k) => hermite(k, x)));
    const row = terms.map((term) => term.reduce((product, power, i) => product * table[i][power], 1));
    basis.set(row, node * terms.length);
  });
  const values = basis.map((entry, at) => entry * roots[Math.floor(at / terms.length)]);
  const weighted = { values, rows: points.length, columns: terms.length };
  const solved = solveCholeskySync(choleskySync(gramSync(weighted)), { ...weighted, transposed: true });
  return {
    size: points.length,
    nodes: Float64Array.from(points.flat()),
    basis,
    projection: solved.values.map((entry, at) => entry * roots[at % points.length]),
  };
}

const designOn = ({ nodes, weights }: QuadratureRule, picks: readonly number[][], degree: number): Design =>
  designAt(
    picks.map((pick) => pick.map((k) => nodes[k])),
    picks.map((pick) => pick.reduce((weight, k) => weight * weights[k], 1)),
    degree,
  );

export const gaussDesign = (dimension: number, degree: number): Design =>
  designOn(gaussHermite(degree + 1), gaussPicks(dimension, degree), degree);

/** Evenly spaced nodes, which see a payoff's kink far better than a Gauss rule. Too many beyond three dimensions. */
export function fineDesign(dimension: number, degree: number): Design | undefined {
  const count = FINE_COUNTS.at(dimension - 1);
  if (!count) return undefined;
  const nodes = new Float64Array(count).map((_, k) => FINE_WIDTH * ((k + 0.5) / count - 0.5));
  const weights = nodes.map((x) => Math.exp(-0.5 * x * x));
  return designOn({ nodes, weights }, picksUpTo(dimension, count, Infinity), degree);
}

/**
 * For a terminal value that jumps. A tensor rule has few places on each axis, and can put a jump at the same wrong one
 * on every grid, which refinement cannot see. Sobol points differ in every coordinate.
 */
export async function scatteredDesign(dimension: number, degree: number): Promise<Design> {
  const uniforms = await sobolPoints({ dimension, count: SCATTERED_COUNT, seed: 1, threads: 1 });
  const shares = Array.from({ length: SCATTERED_COUNT }, (_, k) => [
    ...uniforms.subarray(k * dimension, (k + 1) * dimension),
  ]);
  // A logistic law reaches the tails, where polynomials are large; the weights turn it into the Gaussian.
  const points = shares.map((point) => point.map((u) => 0.75 * Math.log(u / (1 - u))));
  const weights = shares.map((point, k) =>
    point.reduce((weight, u, i) => (weight * Math.exp(-0.5 * points[k][i] ** 2)) / (u * (1 - u)), 1),
  );
  return designAt(points, weights, degree);
}
