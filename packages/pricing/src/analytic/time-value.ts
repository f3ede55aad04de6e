// The value of an out-of-the-money option, in a form that neither cancels nor underflows early.
// With h = |ln(F/K)| / s, t = s / 2 and the Mills ratio R(x) = N(-x) / pdf(x), Black's value over min(F, K) is
//   pdf(h - t) (R(h - t) - R(h + t))        and one minus it is        pdf(h - t) (R(t - h) + R(h + t)).
// Bachelier's value is the limit of the first for small t: pdf(h) s (1 - h R(h)), with h = |F - K| / s.
import {
  abs,
  add,
  and,
  erfcx,
  formula,
  gt,
  lt,
  mul,
  not,
  polynomial,
  select,
  square,
  sub,
} from '@kolmo/kernel';
import type { Expr, Value } from '@kolmo/kernel';

/** Below this t the difference of Mills ratios cancels, and the series with these terms is exact to rounding. */
const SERIES_REACH = 0.2;
const SERIES_TERMS = 7;

/** For x >= 0. `abs` spares erfcx its negative side, and the offset keeps the derivative right at 0. */
const millsRatio = (x: Value): Expr =>
  mul(Math.sqrt(Math.PI / 2), erfcx(abs(add(mul(x, Math.SQRT1_2), 1e-300))));

/** (R(h - t) - R(h + t)) / 2t from the derivatives Y(n) of R(-x) at -h: Y(n + 1) = n Y(n - 1) - h Y(n). */
function centralDifference(h: Expr, t: Expr, ratio: Expr): Value {
  let [previous, current] = [ratio, sub(1, mul(h, ratio))];
  let factorial = 1;
  const coefficients = [current];
  for (let n = 1; coefficients.length < SERIES_TERMS; n++) {
    [previous, current] = [current, sub(mul(n, previous), mul(h, current))];
    factorial *= n + 1;
    if (n % 2 === 0) coefficients.push(mul(current, 1 / factorial));
  }
  return polynomial(square(t), coefficients);
}

export interface ScaledValue {
  /** The value over pdf(h - t), or where `isComplement` holds, one minus the value over pdf(h - t). */
  readonly scaled: Expr;
  readonly isComplement: Expr;
}

export function scaledBlack(h: Expr, t: Expr): ScaledValue {
  const isShort = and(lt(t, SERIES_REACH), lt(mul(h, t), 0.5));
  const isComplement = and(gt(t, h), not(isShort));
  // One condition decides the sign, so that derivatives are right where h equals t.
  const distance = select(isShort, h, select(isComplement, sub(t, h), sub(h, t)));
  const [near, far] = [millsRatio(distance), millsRatio(add(h, t))];
  const direct = select(isComplement, add(near, far), sub(near, far));
  return { scaled: select(isShort, mul(2, t, centralDifference(h, t, near)), direct), isComplement };
}

export const scaledBachelier = (h: Expr, s: Value): Expr =>
  formula('s * (1 - h * ratio)', { h, s, ratio: millsRatio(h) });
