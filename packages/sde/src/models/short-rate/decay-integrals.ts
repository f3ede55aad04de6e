// Integrals of B(a, t) = (1 - exp(-a t)) / a. They keep full precision as a rate of reversion, or the sum of
// two, passes through zero, where the textbook forms divide 0 by 0.
//
// Each is a power of t times a divided difference E[z0, ..., zn] of exp(-z), signed to be positive. Near the
// origin E[0 (k times), p, q] = Σ (-1)^j (p^j + p^(j-1) q + ... + q^j) / (j + k + 1)!.
import { abs, add, div, exp, gt, lt, mul, neg, polynomial, select, square, sub } from '@kolmo/kernel';
import type { Expr, Value } from '@kolmo/kernel';
import { decayedTime } from '../../schemes/transitions.js';

/** Below this size the series is used, and `TERMS` of it reach the last digit. */
const NEAR = 0.5;
const TERMS = 16;

const factorial = (n: number): number => (n > 1 ? n * factorial(n - 1) : 1);
const coefficients = (order: number): number[] =>
  Array.from({ length: TERMS }, (_, j) => (-1) ** j / factorial(j + order));

/** E[0, z] */
const first = (z: Expr): Expr => decayedTime(z, 1);

/** E[0, 0, z] */
const second = (z: Expr): Expr =>
  select(lt(abs(z), NEAR), polynomial(z, coefficients(2)), div(sub(1, first(z)), z));

/** E[0 (`zeros` times), p, q] */
function pair(zeros: 1 | 2, p: Expr, q: Expr): Expr {
  let [inner, series]: Value[] = [0, 0];
  for (const coefficient of coefficients(zeros + 1).reverse()) {
    inner = add(mul(inner, p), coefficient);
    series = add(mul(series, q), inner);
  }
  const isLarger = gt(abs(p), abs(q));
  const [large, small] = [select(isLarger, p, q), select(isLarger, q, p)];
  let closed = div(sub(first(small), mul(exp(neg(small)), first(sub(large, small)))), large);
  if (zeros === 2) closed = div(sub(second(small), closed), large);
  return select(lt(abs(large), NEAR), series, closed);
}

/** ∫ exp(-a s) B(b, s) ds over [0, t]. */
export const decayTimesDecayed = (a: Value, b: Value, t: Value): Expr =>
  mul(square(t), pair(1, mul(a, t), mul(add(a, b), t)));

/** ∫ B(a, s) B(b, s) ds over [0, t]. */
export function decayedTimesDecayed(a: Value, b: Value, t: Value): Expr {
  const both = mul(add(a, b), t);
  return mul(square(t), t, add(pair(2, mul(a, t), both), pair(2, mul(b, t), both)));
}
