// One quadrature design and one factorisation serve every cube, since each standardises its own coordinates.
import { choleskySync, gaussHermite, gramSync, solveCholeskySync, type QuadratureRule } from '@kolmo/math';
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

function designOn(rule: QuadratureRule, picks: readonly number[][], degree: number): Design {
  const terms = termsUpTo(picks[0].length, degree);
  const table = [...rule.nodes].map((x) => Array.from({ length: degree + 1 }, (_, k) => hermite(k, x)));
  const roots = picks.map((pick) => Math.sqrt(pick.reduce((weight, k) => weight * rule.weights[k], 1)));
  const basis = new Float64Array(picks.length * terms.length).map((_, at) => {
    const pick = picks[Math.floor(at / terms.length)];
    return terms[at % terms.length].reduce((product, power, i) => product * table[pick[i]][power], 1);
  });
  const values = basis.map((entry, at) => entry * roots[Math.floor(at / terms.length)]);
  const weighted = { values, rows: picks.length, columns: terms.length };
  const solved = solveCholeskySync(choleskySync(gramSync(weighted)), { ...weighted, transposed: true });
  return {
    size: picks.length,
    nodes: Float64Array.from(picks.flat(), (k) => rule.nodes[k]),
    basis,
    projection: solved.values.map((entry, at) => entry * roots[at % picks.length]),
  };
}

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
