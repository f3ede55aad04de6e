import { add, mul, toReal } from '../graph/arithmetic.js';
import type { Expr, Value } from '../graph/node.js';

/** c[0] + c[1] x + c[2] x² + …, by Horner's rule. */
export function polynomial(x: Value, coefficients: readonly Value[]): Expr {
  const [leading = 0, ...rest] = coefficients.toReversed();
  return rest.reduce<Expr>((total, coefficient) => add(mul(total, x), coefficient), toReal(leading));
}
