import { add, exp, expm1, gt, log1p, mul, neg, normalCdf, select, sin, tanh, type Expr } from '@kolmo/kernel';

/** Through tanh, so that no derivative of it overflows. */
export const sigmoid = (x: Expr): Expr => add(0.5, mul(0.5, tanh(mul(0.5, x))));

/** log(1 + exp(x)). Both terms take the same side of 0, so its derivatives are right there too. */
export function softplus(x: Expr): Expr {
  const isPositive = gt(x, 0);
  return add(select(isPositive, x, 0), log1p(exp(select(isPositive, neg(x), x))));
}

export const ACTIVATIONS = {
  identity: (x: Expr): Expr => x,
  tanh: (x: Expr): Expr => tanh(x),
  sigmoid,
  relu: (x: Expr): Expr => select(gt(x, 0), x, 0),
  'leaky-relu': (x: Expr): Expr => select(gt(x, 0), x, mul(0.01, x)),
  elu: (x: Expr): Expr => select(gt(x, 0), x, expm1(x)),
  softplus,
  silu: (x: Expr): Expr => mul(x, sigmoid(x)),
  gelu: (x: Expr): Expr => mul(x, normalCdf(x)),
  sin: (x: Expr): Expr => sin(x),
} as const;

export type Activation = keyof typeof ACTIVATIONS;

/** These pass about half of their input's variance, so the weights before them start larger. */
export const RECTIFIERS: readonly Activation[] = ['relu', 'leaky-relu', 'silu', 'gelu'];
