// Steps of dx = kappa (theta - x) dt + volatility √x dW.
import { add, div, exp, gather, gt, le, log, max, mul, neg, select, sqrt, square, sub } from '@kolmo/kernel';
import type { Expr, Value } from '@kolmo/kernel';
import type { Dynamics } from '../dynamics.js';
import { exponentialFrom, GAMMA_FACTORS, gammaAt } from './draws.js';
import { decayedTime, modelParameters } from './transitions.js';

export type SquareRootParameters = Readonly<Record<'kappa' | 'theta' | 'volatility', Expr>>;

/** The next value, and the parts of it that a martingale correction needs. */
export type QuadraticExponentialStep = Readonly<
  Record<'next' | 'm' | 'isQuadratic' | 'centre' | 'twiceA' | 'rise' | 'jump', Expr>
>;

/** The ratio s² / m² above which the exponential branch takes over. */
const SWITCH = 1.5;
/** Keeps ratios finite when kappa, the volatility, dt or the value is zero, in float32 too. */
export const TINY = 1e-10;

/** Andersen's step, from two normals. It matches the true mean m and variance s². */
export function squareRootStep(
  x: Expr,
  { kappa, theta, volatility }: SquareRootParameters,
  dt: Expr,
  normals: Expr,
): QuadraticExponentialStep {
  const decay = exp(neg(mul(kappa, dt)));
  const pull = mul(theta, kappa, decayedTime(kappa, dt));
  const spread = mul(0.5, square(volatility), decayedTime(kappa, dt));
  const z = gather(normals, 0);
  const exponential = exponentialFrom(z, gather(normals, 1));

  const m = add(mul(decay, x), add(pull, TINY * 1e-5));
  const halfS2 = add(mul(mul(spread, decay), x), mul(0.5, spread, pull));
  const m2 = square(m);
  const isQuadratic = le(halfS2, mul(SWITCH / 2, m2));

  // Quadratic: x' = (√centre + √a z)², a = m - centre. Exponential: x' is 0, or exponential with mean 2a.
  // The floor binds only where the root goes unused, and keeps its derivative finite.
  const centre = sqrt(max(sub(m2, halfS2), mul(0.125, m2)));
  const twiceA = div(
    select(isQuadratic, add(halfS2, halfS2), add(mul(0.5, m2), halfS2)),
    select(isQuadratic, add(m, centre), m),
  );
  const a = mul(0.5, twiceA);
  const rise = sub(mul(z, add(sqrt(mul(add(centre, centre), twiceA)), mul(a, z))), a);
  const jump = mul(twiceA, max(sub(exponential, log(div(twiceA, m))), 0));
  return {
    next: select(isQuadratic, max(add(m, rise), 0), jump),
    m,
    isQuadratic,
    centre,
    twiceA,
    rise,
    jump,
  };
}

export interface Transition {
  readonly factors: number;
  readonly exact: boolean;
  next(x: Expr, parameters: SquareRootParameters, dt: Expr, normals: Expr): Expr;
}

export const quadraticExponentialTransition: Transition = {
  factors: 2,
  exact: false,
  next: (...args) => squareRootStep(...args).next,
};

/**
 * The next value is a multiple of a noncentral chi-square with 4 kappa theta / volatility² degrees of freedom.
 * Above one degree that is a squared normal plus a gamma. Otherwise the degrees have a Poisson part, whose first
 * event, if it comes in time, leaves a chi-square of two more degrees with the rest of the noncentrality.
 */
export const chiSquareTransition = (isAboveOneDegree: boolean): Transition => ({
  factors: GAMMA_FACTORS + (isAboveOneDegree ? 1 : 4),
  exact: true,
  next(x, { kappa, theta, volatility }, dt, normals) {
    const variance = square(max(volatility, TINY));
    const scale = mul(0.5, variance, decayedTime(kappa, dt));
    const shape = div(mul(2, kappa, theta), variance);
    const decayed = mul(exp(neg(mul(kappa, dt))), x);
    const normal = (k: number): Expr => gather(normals, GAMMA_FACTORS + k);
    const squaredNormal = (k: number, centre: Value): Expr =>
      square(add(mul(sqrt(mul(0.5, scale)), normal(k)), sqrt(centre)));
    if (isAboveOneDegree) {
      return add(squaredNormal(0, decayed), mul(scale, gammaAt(normals, max(sub(shape, 0.5), 0))));
    }
    const rest = sub(decayed, mul(scale, exponentialFrom(normal(2), normal(3))));
    const twoMore = add(squaredNormal(0, max(rest, 0)), squaredNormal(1, 0));
    return add(select(gt(rest, 0), twoMore, 0), mul(scale, gammaAt(normals, shape)));
  },
});

export function cir(
  start: Expr,
  { factors, exact, next }: Transition,
): Dynamics<Record<'x' | 'expected' | 'variance', Expr | number>> {
  const [kappa, theta, volatility] = modelParameters('kappa', 'theta', 'volatility');
  return {
    factors,
    dateFactors: 0,
    exact,
    scalesWithSpot: false,
    asset: 'S',
    initial: { x: start, expected: start, variance: 0 },
    step: ({ x, expected, variance }, { dt }, normals) => ({
      x: next(x, { kappa, theta, volatility }, dt, normals),
      expected: add(expected, mul(kappa, decayedTime(kappa, dt), sub(theta, expected))),
      variance: add(variance, mul(0.25, square(volatility), dt)),
    }),
    observe: ({ x, expected, variance }) => ({
      variables: { S: x },
      price: x,
      expectedPrice: expected,
      // The root has a constant diffusion.
      bridge: {
        heightAbove: (level) => sub(sqrt(x), sqrt(max(level, 0))),
        raise: (level, rise) => square(max(add(sqrt(max(level, 0)), rise), 0)),
        variance,
      },
    }),
  };
}
