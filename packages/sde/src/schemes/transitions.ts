// Small parts that several exact transitions share.
import {
  abs,
  div,
  eq,
  exp,
  expm1,
  gather,
  log,
  lt,
  max,
  mul,
  neg,
  parameter,
  polynomial,
} from '@kolmo/kernel';
import { select, slice, stack, stopGradient, type Expr, type Value } from '@kolmo/kernel';

/** The integral of exp(-kappa t) from 0 to `length`, for a kappa of any sign and size. */
export function decayedTime(kappa: Value, length: Value): Expr {
  const x = mul(kappa, length);
  const isSmall = lt(stopGradient(abs(x)), 1e-3);
  const large = select(isSmall, 1, x);
  const series = polynomial(x, [1, -1 / 2, 1 / 6, -1 / 24, 1 / 120]);
  return mul(length, select(isSmall, series, div(neg(expm1(neg(large))), large)));
}

export const modelParameter = (name: string): Expr => parameter(`model.${name}`);
export const modelParameters = (...names: string[]): Expr[] => names.map(modelParameter);

/** Some of a draw's normals. A few stay in registers. */
export function normalsFrom(normals: Expr, start: number, count: number): Expr {
  if (count === normals.length) return normals;
  if (count > 4) return slice(normals, start, count);
  return stack(Array.from({ length: count }, (_, k) => gather(normals, start + k)));
}

/**
 * 1 while a model parameter has the value `table.NAME` that a scheme's tables were made for. A derivative
 * cannot see into a table; this comparison tells Greeks to take differences instead.
 */
export const tabulatedFor = (name: string): Expr =>
  select(eq(parameter(`model.${name}`), parameter(`table.${name}`)), 1, NaN);

/** `Bridge.raise` where the coordinate is the log price. */
export const raiseInLogs = (level: Expr, rise: Expr): Expr => mul(level, exp(rise));

/** A price in logarithms that dividends have used up keeps this share of itself. */
export const LEAST_SHARE = 1e-12;

export const logShare = (price: Expr, whole: Expr): Expr =>
  log(max(div(price, max(whole, LEAST_SHARE)), LEAST_SHARE));
