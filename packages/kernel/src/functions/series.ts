import { polynomial } from '../algebra/polynomial.js';
import { add, mul, square } from '../graph/arithmetic.js';
import type { Expr } from '../graph/node.js';

/** Coefficients from the constant term up, as in `polynomial`. */
export type Coefficients = readonly number[];

export interface Rational {
  readonly numerator: Coefficients;
  readonly denominator: Coefficients;
}

/** A polynomial as its even and odd halves, two chains that a processor runs side by side. */
export function splitPolynomial(x: Expr, coefficients: Coefficients): Expr {
  const half = (parity: number): Expr =>
    polynomial(
      square(x),
      coefficients.filter((_, k) => k % 2 === parity),
    );
  return add(half(0), mul(x, half(1)));
}

/**
 * A polynomial whose highest power takes `x` once and `capped` for the other factors. Divided by one of a
 * degree less in `capped`, it grows as `x` does up to infinity, without the higher powers overflowing.
 */
export function cappedPolynomial(x: Expr, capped: Expr, coefficients: Coefficients): Expr {
  return add(mul(polynomial(capped, coefficients.slice(1)), x), coefficients[0]);
}
