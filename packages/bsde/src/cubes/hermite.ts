// Hermite series in a kernel. Terms are elements of vectors, so that code does not grow with their number.
import { add, gather, iota, lookup, matVec, mul, parameter, stack, toInt, type Expr } from '@kolmo/kernel';
import { gaussianMoments, termCount, termsUpTo, type Exponents } from '@kolmo/surrogates/expectation';
import type { Design } from './design.js';

/** The products of the polynomials He_k at a point. */
export const hermiteAt = (point: readonly Expr[]): ((exponents: Exponents) => Expr) =>
  gaussianMoments(
    point,
    point.map((_, i) => point.map((__, j) => (i === j ? -1 : 0))),
  );

const placesOf = (terms: readonly Exponents[]): Map<string, number> =>
  new Map(terms.map((term, k) => [term.join(), k]));

export class HermiteSeries {
  readonly terms: readonly Exponents[];
  /** A term is one of the first axes' times one of the others'. */
  readonly #halves: readonly (readonly [from: number, to: number])[];

  constructor(
    readonly dimension: number,
    readonly degree: number,
  ) {
    this.terms = termsUpTo(dimension, degree);
    const middle = Math.floor(dimension / 2);
    this.#halves =
      middle > 0
        ? [
            [0, middle],
            [middle, dimension],
          ]
        : [[0, dimension]];
  }

  /** How many terms are left after `order` derivatives. */
  #countAfter(order: number): number {
    return termCount(this.dimension, this.degree - order);
  }

  /** Gives the values at a point of `count` terms from `first` on. */
  termsAt(point: readonly Expr[]): (first: number, count: number) => Expr {
    const tables = this.#halves.map(([from, to]) =>
      stack(termsUpTo(to - from, this.degree).map(hermiteAt(point.slice(from, to)))),
    );
    return (first, count) =>
      tables
        .map((table, half) => gather(table, toInt(lookup(`series.half${half}`, add(first, iota(count))))))
        .reduce((a, b) => mul(a, b));
  }

  /** The coefficients of the derivative by one axis, since He_k′ = k He_(k−1). */
  derivative(coefficients: Expr, axis: number, order: number): Expr {
    const at = add(axis * this.#countAfter(1), iota(this.#countAfter(order)));
    return mul(lookup('series.multiples', at), gather(coefficients, toInt(lookup('series.raised', at))));
  }

  /** The values at a design's nodes of a series that has been differentiated `order` times. */
  atNodes(coefficients: Expr, order: number, nodes: number): Expr {
    return matVec(parameter(`series.basis${order}`, nodes * this.#countAfter(order)), coefficients);
  }

  /** The parameters of these formulas. */
  values({ basis, size }: Design): Record<string, Float64Array> {
    const places = placesOf(this.terms);
    const lower = this.terms.slice(0, this.#countAfter(1));
    const byAxis = (entry: (term: Exponents, axis: number) => number): Float64Array =>
      Float64Array.from(this.terms[0].flatMap((_, axis) => lower.map((term) => entry(term, axis))));
    const halves = this.#halves.map(([from, to], half) => {
      const own = placesOf(termsUpTo(to - from, this.degree));
      return [
        `series.half${half}`,
        Float64Array.from(this.terms, (term) => own.get(term.slice(from, to).join())!),
      ];
    });
    const bases = [0, 1, 2].map((order) => {
      const count = this.#countAfter(order);
      const leading = (_: number, at: number): number =>
        basis[Math.floor(at / count) * this.terms.length + (at % count)];
      return [`series.basis${order}`, new Float64Array(size * count).map(leading)];
    });
    return {
      'series.multiples': byAxis((term, axis) => term[axis] + 1),
      'series.raised': byAxis((term, axis) => places.get(term.with(axis, term[axis] + 1).join())!),
      ...Object.fromEntries([...halves, ...bases]),
    };
  }
}
