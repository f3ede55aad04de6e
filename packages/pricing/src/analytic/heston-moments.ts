// Heston's characteristic function, arranged so that nothing divides by volOfVol or kappa. With
//   beta = kappa - rho volOfVol z,   d² = beta² - volOfVol² z (z - 1),   m = z (z - 1) / (beta + d),
//   E = (1 - exp(-d T)) / d,   y = volOfVol² m E / 2,
// the log moment is   kappa theta m (T - E ln(1 + y) / y)  +  v0 z (z - 1) E / (2 (1 + y)).
import {
  abs,
  add,
  atan2,
  complex,
  formula,
  ge,
  gt,
  lt,
  mul,
  neg,
  select,
  sqrt,
  square,
  sub,
} from '@kolmo/kernel';
import type { Complex, Expr } from '@kolmo/kernel';
import type { CharacteristicFunction } from './characteristic.js';

export type HestonParameter = 'v0' | 'kappa' | 'theta' | 'volOfVol' | 'rho';

/** Keeps d from vanishing when kappa and volOfVol both do. */
const LEAST_KAPPA = 1e-30;
/** Below this size two terms of a series are exact, and the quotient's derivatives would be noise. */
const SERIES_REACH = 1e-8;

/** f(x) / x, where f(x) = x + second x² + ... */
function overArgument(f: (x: Complex) => Complex, x: Complex, second: number): Complex {
  const isSmall = lt(add(abs(x.re), abs(x.im)), SERIES_REACH);
  const series = complex.add(1, complex.mul(second, x));
  return complex.select(isSmall, series, complex.div(f(x), x));
}

function logMoment(z: Complex, expiry: Expr, parameters: Readonly<Record<HestonParameter, Expr>>): Complex {
  const { v0, theta, volOfVol, rho } = parameters;
  const kappa = add(parameters.kappa, LEAST_KAPPA);
  const convexity = complex.mul(z, complex.sub(z, 1));
  const beta = complex.sub(kappa, complex.mul(mul(rho, volOfVol), z));
  const d = complex.sqrt(complex.sub(complex.square(beta), complex.mul(square(volOfVol), convexity)));
  const m = complex.div(convexity, complex.add(beta, d));
  const span = complex.mul(expiry, overArgument(complex.expm1, complex.mul(neg(expiry), d), 1 / 2));
  const reach = complex.mul(m, span);
  const y = complex.mul(mul(0.5, square(volOfVol)), reach);
  const logRatio = overArgument(complex.log1p, y, -1 / 2);
  const fromLevel = complex.sub(complex.mul(expiry, m), complex.mul(reach, logRatio));
  const fromStart = complex.div(complex.mul(convexity, span), complex.add(1, y));
  return complex.add(complex.mul(mul(kappa, theta), fromLevel), complex.mul(mul(0.5, v0), fromStart));
}

/** A moment is finite until cosh(d t / 2) + beta sinh(d t / 2) / d first reaches zero. */
function hasMoment(order: Expr, expiry: Expr, parameters: Readonly<Record<HestonParameter, Expr>>): Expr {
  const { kappa, volOfVol, rho } = parameters;
  const beta = sub(kappa, mul(rho, volOfVol, order));
  const discriminant = formula('beta^2 - volOfVol^2 * order * (order - 1)', { beta, volOfVol, order });
  const d = sqrt(abs(discriminant));
  const angle = mul(0.5, d, expiry);
  const staysPositive = ge(formula('d + beta * tanh(angle)', { d, beta, angle }), 0);
  return select(ge(discriminant, 0), staysPositive, gt(atan2(d, neg(beta)), angle));
}

export const hestonCharacteristic: CharacteristicFunction<HestonParameter> = {
  parameters: ['v0', 'kappa', 'theta', 'volOfVol', 'rho'],
  logMoment,
  hasMoment,
  isAnalytic: true,
};
