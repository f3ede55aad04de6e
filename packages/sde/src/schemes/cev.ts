// The exact step of the CEV model. With e = 1 - beta, S^(2e) is a squared Bessel process on a changed clock.
// Let u² be the step's lognormal variance at today's price and G a gamma draw of shape 1 / (2e). The path is
// absorbed if g = 2 G e² u² ≥ 1, and otherwise (S' / S)^(2e) = (√(1 - g) + e u Z₁)² + (e u Z₂)².
// Stepping the logarithm keeps this accurate as beta tends to 1.
import { add, div, exp, gather, log, log1p, lt, max, mul, neg, select, sqrt, square } from '@kolmo/kernel';
import { sub, type Expr } from '@kolmo/kernel';
import type { Dynamics } from '../dynamics.js';
import { GAMMA_FACTORS, gammaAt } from './draws.js';
import { decayedTime, logShare, modelParameters } from './transitions.js';

export function cev(spot: Expr): Dynamics<Record<'logReturn' | 'alive' | 'growth' | 'variance', number>> {
  const [volatility, beta] = modelParameters('volatility', 'beta');
  const e = max(sub(1, beta), 1e-9);
  const shape = div(0.5, e);
  const todaysVolatility = mul(volatility, exp(mul(neg(e), log(spot))));
  return {
    factors: GAMMA_FACTORS + 2,
    dateFactors: 0,
    exact: true,
    scalesWithSpot: false,
    asset: 'S',
    initial: { logReturn: 0, alive: 1, growth: 0, variance: 0 },
    step({ logReturn, alive, growth, variance }, { dt, rate, dividendYield }, normals) {
      const carry = sub(rate, dividendYield);
      const deviation = mul(todaysVolatility, sqrt(decayedTime(mul(2, e, carry), dt)));
      const eu = mul(mul(e, deviation), exp(mul(neg(e), logReturn)));
      const g = mul(2, gammaAt(normals, shape), square(eu));
      const [along, across] = [0, 1].map((k) => mul(eu, gather(normals, GAMMA_FACTORS + k)));
      const change = sub(add(mul(along, add(mul(2, sqrt(max(sub(1, g), 0))), along)), square(across)), g);
      const survives = select(lt(g, 1), alive, 0);
      return {
        logReturn: add(logReturn, mul(carry, dt), mul(survives, shape, log1p(max(change, -1 + 1e-7)))),
        alive: survives,
        growth: add(growth, mul(carry, dt)),
        variance: add(variance, mul(square(todaysVolatility), dt)),
      };
    },
    fallTo: (state, price) => ({ ...state, logReturn: logShare(price, spot) }),
    observe({ logReturn, alive, growth, variance }) {
      const price = mul(alive, spot, exp(logReturn));
      // ((S / spot)^e - 1) / e has a constant diffusion.
      const coordinate = (logRatio: Expr): Expr => decayedTime(neg(e), logRatio);
      const here = select(lt(0, alive), coordinate(logReturn), div(-1, e));
      const coordinateOf = (level: Expr): Expr => coordinate(log(max(div(level, spot), 1e-30)));
      const raise = (level: Expr, rise: Expr): Expr =>
        mul(spot, exp(div(log1p(max(mul(e, add(coordinateOf(level), rise)), -1)), e)));
      return {
        variables: { S: price },
        price,
        expectedPrice: mul(spot, exp(growth)),
        bridge: { heightAbove: (level) => sub(here, coordinateOf(level)), raise, variance },
      };
    },
  };
}
