import { bits } from '../graph/arithmetic.js';
import { isConstant, type Expr, type FunctionOp, type Precision } from '../graph/node.js';
import { broadcast } from '../graph/vectors.js';
import { exp, expm1, tanh } from './exponential.js';
import { formats, type Format } from './format.js';
import { erf, erfc, erfcx, normalCdf } from './gaussian.js';
import { coarseLog, log, log1p } from './logarithm.js';
import { pow, simplePower } from './power.js';
import { normalQuantile } from './quantile.js';
import { atan2, sinAndCos } from './trigonometric.js';

// oxfmt-ignore
const expansions: Record<FunctionOp, (format: Format, ...args: Expr[]) => Expr> = {
  exp, expm1, tanh, log, log1p, coarseLog, pow, atan2, erf, erfc, erfcx, normalCdf, normalQuantile,
  sin: (format, x) => sinAndCos(format, x).sin,
  cos: (format, x) => sinAndCos(format, x).cos,
};

/** Constants fold in float64, which would undo the roundings that a float32 expansion relies on. */
const unfoldable = (x: Expr): Expr => (isConstant(x) ? bits.or(x, 0) : x);

/** A function in terms of primitives, without branches. */
export function expandFunction(op: FunctionOp, args: readonly Expr[], precision: Precision): Expr {
  const [x, y] = args;
  const shortcut = op === 'pow' && isConstant(y) ? simplePower(x, y.value!) : undefined;
  if (shortcut) return broadcast(shortcut, x.length);
  return expansions[op](formats[precision], ...(precision === 'float32' ? args.map(unfoldable) : args));
}
