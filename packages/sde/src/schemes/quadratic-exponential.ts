// Andersen's quadratic-exponential scheme for Heston's model, with his martingale correction.
//
// The next variance v' matches the true mean m and variance s². Given both ends, the integrated variance is
// taken as I = β (v + v') + θ (dt - 2β), β = tanh(κ dt / 2) / κ, which has the true conditional mean. The
// variance's own noise is then (1 + κβ) (v' - m) / ξ. That explains a share c = 2β / dt of the noise's true
// variance, and the rest joins the independent normal, so that the log return is
//   (r - q) dt + A (v' - m) - log E exp(A (v' - m)) + N(-w / 2, w),
//   A = ρ (1 + κβ) / ξ - ρ² c β / 2,   w = (1 - ρ² c) I.
// Independent normals add up, so one per observation date serves all the steps before it.
import { add, div, exp, expm1, gather, le, log, max, mul, neg, parameter, select } from '@kolmo/kernel';
import { sqrt, square, sub, tanh, type Expr } from '@kolmo/kernel';
import type { Dynamics } from '../dynamics.js';
import type { HestonModel } from '../models/heston.js';

type QeState = {
  readonly v: number;
  /** The logarithm of the forward over the spot. */
  readonly growth: number;
  /** With half the logarithm of `correction`, the log return that the variance's noise explains. */
  readonly explained: number;
  /** Part of 1 / E exp(...)², kept as a product to save a logarithm in every step. */
  readonly correction: number;
  /** The sum of v + v' over the steps since the last date. */
  readonly ends: number;
  readonly variance: number;
  readonly shock: number;
  readonly shockVariance: number;
  readonly expectedShockVariance: number;
};

/** The ratio s² / m² above which the exponential branch takes over. */
const SWITCH = 1.5;
/** Keeps the ratios below finite when kappa, volOfVol, dt or the variance is zero, in float32 too. */
const TINY = 1e-10;

/** The longest step at which the martingale correction surely exists. */
export const longestQeStep = ({ rho, volOfVol }: HestonModel): number =>
  rho > 0 ? 1 / (rho * volOfVol) : Infinity;

export function quadraticExponential(): Dynamics<Omit<QeState, 'v'> & { readonly v: Expr }> {
  const [v0, kappa, theta, rho] = ['v0', 'kappa', 'theta', 'rho'].map((name) => parameter(`model.${name}`));
  const xi = max(parameter('model.volOfVol'), TINY);
  const spot = parameter('spot');

  /** The integral of exp(-κ t) from 0 to `length`. */
  const decayed = (length: Expr): Expr => {
    const x = max(mul(kappa, length), TINY);
    return mul(length, div(neg(expm1(neg(x))), x));
  };
  const weights = (dt: Expr): { beta: Expr; share: Expr } => {
    const x = max(mul(0.5, kappa, dt), TINY);
    const share = div(tanh(x), x);
    return { beta: mul(0.5, dt, share), share };
  };

  return {
    factors: 2,
    dateFactors: 1,
    exact: false,
    scalesWithSpot: true,
    asset: 'S',
    initial: {
      v: v0,
      growth: 0,
      explained: 0,
      correction: 1,
      ends: 0,
      variance: 0,
      shock: 0,
      shockVariance: 0,
      expectedShockVariance: 0,
    },

    step(state, { dt, rate, dividendYield }, normals) {
      const { beta, share } = weights(dt);
      const decay = exp(neg(mul(kappa, dt)));
      const pull = mul(theta, kappa, decayed(dt));
      const spread = mul(0.5, square(xi), decayed(dt));
      const A = sub(div(mul(rho, add(1, mul(kappa, beta))), xi), mul(0.5, square(rho), share, beta));

      const z = gather(normals, 0);
      // Half the squared length of a normal pair is a standard exponential.
      const exponential = mul(0.5, add(square(z), square(gather(normals, 1))));

      const { v } = state;
      const m = add(mul(decay, v), add(pull, TINY * 1e-5));
      const halfS2 = add(mul(mul(spread, decay), v), mul(0.5, spread, pull));
      const m2 = square(m);
      const isQuadratic = le(halfS2, mul(SWITCH / 2, m2));

      // Quadratic: v' = (√centre + √a z)², a = m - centre. Exponential: v' is 0, or exponential with mean 2a.
      // The floor binds only where the root goes unused, and keeps its derivative finite.
      const centre = sqrt(max(sub(m2, halfS2), mul(0.125, m2)));
      const twiceA = div(
        select(isQuadratic, add(halfS2, halfS2), add(mul(0.5, m2), halfS2)),
        select(isQuadratic, add(m, centre), m),
      );
      const a = mul(0.5, twiceA);
      const rise = sub(mul(z, add(sqrt(mul(add(centre, centre), twiceA)), mul(a, z))), a);
      const jump = mul(twiceA, max(sub(exponential, log(div(twiceA, m))), 0));
      const next = select(isQuadratic, max(add(m, rise), 0), jump);

      const w = mul(A, twiceA);
      const remainder = sub(1, w);
      const ratio = div(
        select(isQuadratic, mul(centre, w), remainder),
        select(isQuadratic, remainder, add(remainder, mul(A, m))),
      );
      return {
        ...state,
        v: next,
        growth: add(state.growth, mul(sub(rate, dividendYield), dt)),
        explained: add(state.explained, mul(A, select(isQuadratic, sub(add(rise, a), ratio), jump))),
        correction: mul(state.correction, select(isQuadratic, remainder, square(ratio))),
        ends: add(state.ends, v, next),
      };
    },

    arrive(state, { start, end, dt }, normals) {
      const { beta, share } = weights(dt);
      const length = sub(end, start);
      const independent = max(sub(1, mul(square(rho), share)), 0);
      const integrated = add(mul(beta, state.ends), max(mul(theta, length, sub(1, share)), 0));
      const excess = mul(sub(v0, theta), exp(neg(mul(kappa, start))));
      const expected = add(mul(theta, length), mul(excess, decayed(length)));
      return {
        ...state,
        ends: 0,
        variance: add(state.variance, integrated),
        shock: add(state.shock, mul(sqrt(independent), sqrt(integrated), gather(normals, 0))),
        shockVariance: add(state.shockVariance, mul(independent, integrated)),
        expectedShockVariance: add(state.expectedShockVariance, mul(independent, expected)),
      };
    },

    observe({ v, growth, explained, correction, variance, shock, shockVariance, expectedShockVariance }) {
      const given = add(growth, explained, mul(0.5, log(correction)));
      const logReturn = add(given, shock, mul(-0.5, shockVariance));
      const price = mul(spot, exp(logReturn));
      return {
        variables: { S: price, v },
        price,
        expectedPrice: mul(spot, exp(growth)),
        bridge: {
          heightAbove: (level) => sub(logReturn, log(div(level, spot))),
          variance,
          leverage: mul(rho, xi),
        },
        gaussian: {
          shock,
          variance: shockVariance,
          forward: mul(spot, exp(given)),
          varianceSurprise: sub(shockVariance, expectedShockVariance),
        },
      };
    },
  };
}
