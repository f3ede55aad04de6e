// Andersen's quadratic-exponential scheme for Heston's model, with his martingale correction.
//
// The next variance v' matches the true mean m and variance s². Given both ends, the integrated variance is
// taken as I = β (v + v') + θ (dt - 2β), β = tanh(κ dt / 2) / κ, which has the true conditional mean. The
// variance's own noise is then (1 + κβ) (v' - m) / ξ. That explains a share c = 2β / dt of the noise's true
// variance, and the rest joins the independent normal, so that the log return is
//   (r - q) dt + A (v' - m) - log E exp(A (v' - m)) + N(-w / 2, w),
//   A = ρ (1 + κβ) / ξ - ρ² c β / 2,   w = (1 - ρ² c) I.
// Independent normals add up, so one per observation date serves all the steps before it.
import { add, div, exp, gather, log, max, mul, neg, parameter, select, sqrt, square } from '@kolmo/kernel';
import { sub, tanh, type Expr } from '@kolmo/kernel';
import type { Dynamics } from '../dynamics.js';
import type { HestonModel } from '../models/heston.js';
import { squareRootStep, TINY } from './square-root.js';
import { decayedTime, modelParameters, raiseInLogs } from './transitions.js';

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

/** The longest step at which the martingale correction surely exists. */
export const longestQeStep = ({ rho, volOfVol }: Omit<HestonModel, 'type'>): number =>
  rho > 0 ? 1 / (rho * volOfVol) : Infinity;

export function quadraticExponential(): Dynamics<Omit<QeState, 'v'> & { readonly v: Expr }> {
  const [v0, kappa, theta, rho] = modelParameters('v0', 'kappa', 'theta', 'rho');
  const xi = max(parameter('model.volOfVol'), TINY);
  const spot = parameter('spot');

  const weights = (dt: Expr): { beta: Expr; share: Expr } => {
    const x = max(mul(0.5, kappa, dt), TINY);
    const share = div(tanh(x), x);
    return { beta: mul(0.5, dt, share), share };
  };

  return {
    factors: 2,
    leadingFactors: 1,
    dateFactors: 1,
    exact: false,
    scalesWithSpot: true,
    takesJumps: true,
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
      const A = sub(div(mul(rho, add(1, mul(kappa, beta))), xi), mul(0.5, square(rho), share, beta));
      const { v } = state;
      const stepped = squareRootStep(v, { kappa, theta, volatility: xi }, dt, normals);
      const { next, m, isQuadratic, centre, twiceA, rise, jump } = stepped;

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
        explained: add(
          state.explained,
          mul(A, select(isQuadratic, sub(add(rise, mul(0.5, twiceA)), ratio), jump)),
        ),
        correction: mul(state.correction, select(isQuadratic, remainder, square(ratio))),
        ends: add(state.ends, v, next),
      };
    },

    arrive(state, { start, end, dt, jumps }, normals) {
      const { beta, share } = weights(dt);
      const length = sub(end, start);
      const independent = max(sub(1, mul(square(rho), share)), 0);
      const integrated = add(mul(beta, state.ends), max(mul(theta, length, sub(1, share)), 0));
      const excess = mul(sub(v0, theta), exp(neg(mul(kappa, start))));
      const expected = add(mul(theta, length), mul(excess, decayedTime(kappa, length)));
      return {
        ...state,
        ends: 0,
        explained: add(state.explained, jumps?.mean ?? 0),
        variance: add(state.variance, integrated),
        shock: add(
          state.shock,
          mul(sqrt(add(mul(independent, integrated), jumps?.variance ?? 0)), gather(normals, 0)),
        ),
        shockVariance: add(state.shockVariance, mul(independent, integrated)),
        expectedShockVariance: add(state.expectedShockVariance, mul(independent, expected)),
      };
    },

    moveTo(state, { S, v = state.v }) {
      const afresh = S && {
        growth: log(div(S, spot)),
        explained: 0,
        correction: 1,
        shock: 0,
        shockVariance: 0,
      };
      return { ...state, ...afresh, v };
    },

    observe({ v, growth, explained, correction, variance, shock, shockVariance, expectedShockVariance }) {
      const given = add(growth, explained);
      const uncorrected = add(given, shock, mul(-0.5, shockVariance));
      const logReturn = add(uncorrected, mul(0.5, log(correction)));
      const start = mul(spot, sqrt(correction));
      const price = mul(start, exp(uncorrected));
      return {
        variables: { S: price, v },
        price,
        expectedPrice: mul(spot, exp(growth)),
        bridge: {
          heightAbove: (level) => sub(logReturn, log(div(level, spot))),
          variance,
          leverage: mul(rho, xi),
          raise: raiseInLogs,
        },
        gaussian: {
          shock,
          variance: shockVariance,
          forward: mul(start, exp(given)),
          varianceSurprise: sub(shockVariance, expectedShockVariance),
        },
      };
    },
  };
}
