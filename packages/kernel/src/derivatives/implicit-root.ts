import { InputError } from '../errors.js';
import { div, eq, mul, select, stopGradient, sub, toReal } from '../graph/arithmetic.js';
import type { Expr, Value } from '../graph/node.js';
import { derivative } from './forward.js';

export interface ImplicitRootOptions {
  /** Derivatives are exact up to this order, 2 by default. Each order evaluates the residual once. */
  readonly order?: number;
}

/**
 * `root`, which solves `residual(x) = 0`, with the derivatives that the implicit function theorem gives it.
 * Whatever found the root is not differentiated. A vector holds separate equations, one for each element.
 */
export function implicitRoot(
  residual: (x: Expr) => Value,
  root: Value,
  { order = 2 }: ImplicitRootOptions = {},
): Expr {
  if (!Number.isInteger(order) || order < 1) {
    throw new InputError(`implicitRoot: order must be a whole number from 1 up, got ${order}.`);
  }
  const found = stopGradient(toReal(root));
  const error = toReal(residual(found));
  if (error.length !== found.length) {
    throw new InputError('implicitRoot: the residual must have one element for each element of the root.');
  }
  const inverseSlope = stopGradient(div(1, derivative(error, found)));
  // Each Newton step of length zero leaves the value alone and makes one more order of derivatives exact.
  let x = found;
  for (let k = 0; k < order; k++) {
    const step = mul(sub(k === 0 ? error : residual(x), stopGradient(error)), inverseSlope);
    // Where the slope is 0 the step is NaN, and the root must survive that.
    const size = stopGradient(step);
    x = sub(x, select(eq(size, size), step, 0));
  }
  return x;
}
