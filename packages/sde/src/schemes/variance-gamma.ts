import { add, div, exp, gather, log, log1p, mul, neg, sqrt, square, sub, toExpr } from '@kolmo/kernel';
import type { Expr } from '@kolmo/kernel';
import type { Dynamics } from '../dynamics.js';
import { GAMMA_FACTORS, gammaAt } from './draws.js';
import { modelParameters, raiseInLogs } from './transitions.js';

/** The exact step: a gamma draw for the clock, then a normal one for the Brownian motion on it. */
export function varianceGamma(spot: Expr): Dynamics<Record<'time' | 'clock' | 'growth' | 'shock', number>> {
  const [sigma, nu, theta] = modelParameters('sigma', 'nu', 'theta');
  const gain = add(theta, mul(0.5, square(sigma)));
  const compensation = div(log1p(neg(mul(nu, gain))), nu);
  return {
    factors: GAMMA_FACTORS + 1,
    dateFactors: 0,
    exact: true,
    scalesWithSpot: true,
    asset: 'S',
    initial: { time: 0, clock: 0, growth: 0, shock: 0 },
    step({ time, clock, growth, shock }, { dt, rate, dividendYield }, normals) {
      const tick = mul(nu, gammaAt(normals, div(dt, nu)));
      return {
        time: add(time, dt),
        clock: add(clock, tick),
        growth: add(growth, mul(sub(rate, dividendYield), dt)),
        shock: add(shock, mul(sigma, sqrt(tick), gather(normals, GAMMA_FACTORS))),
      };
    },
    observe({ time, clock, growth, shock }) {
      const trend = add(growth, mul(compensation, time));
      const logReturn = add(trend, mul(theta, clock), shock);
      const price = mul(spot, exp(logReturn));
      return {
        variables: { S: price },
        price,
        expectedPrice: mul(spot, exp(growth)),
        // The path has no Brownian part, so only more dates can find more of its crossings.
        bridge: {
          heightAbove: (level) => sub(logReturn, log(div(level, spot))),
          raise: raiseInLogs,
          variance: toExpr(0),
        },
        gaussian: {
          shock,
          variance: mul(square(sigma), clock),
          forward: mul(spot, exp(add(trend, mul(gain, clock)))),
          varianceSurprise: mul(square(sigma), sub(clock, time)),
        },
      };
    },
  };
}
