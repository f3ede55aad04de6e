import { call, div, mul, square, toReal } from './arithmetic.js';
import { isConstant, type Expr, type Value } from './node.js';

export const exp = (x: Value): Expr => call('exp', x);
export const expm1 = (x: Value): Expr => call('expm1', x);
export const log = (x: Value): Expr => call('log', x);
export const log1p = (x: Value): Expr => call('log1p', x);
export const sin = (x: Value): Expr => call('sin', x);
export const cos = (x: Value): Expr => call('cos', x);
export const tan = (x: Value): Expr => div(sin(x), cos(x));
export const atan2 = (y: Value, x: Value): Expr => call('atan2', y, x);
export const atan = (x: Value): Expr => atan2(x, 1);
export const tanh = (x: Value): Expr => call('tanh', x);
export const erf = (x: Value): Expr => call('erf', x);
export const erfc = (x: Value): Expr => call('erfc', x);
/** exp(x²) erfc(x), which stays finite where erfc underflows. */
export const erfcx = (x: Value): Expr => call('erfcx', x);
export const normalCdf = (x: Value): Expr => call('normalCdf', x);
export const normalQuantile = (p: Value): Expr => call('normalQuantile', p);
export const normalPdf = (x: Value): Expr => mul(exp(mul(-0.5, square(x))), 1 / Math.sqrt(2 * Math.PI));

/** Small whole exponents become products. */
export function pow(base: Value, exponent: Value): Expr {
  const [x, y] = [toReal(base), toReal(exponent)];
  if (isConstant(y, 1)) return x;
  if (isConstant(y, 2)) return square(x);
  if (isConstant(y, 3)) return mul(square(x), x);
  if (isConstant(y, 4)) return square(square(x));
  if (isConstant(y, -1)) return div(1, x);
  return call('pow', x, y);
}
