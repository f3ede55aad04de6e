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
