// The exact step of the CEV model. With e = 1 - beta, y = (S / forward)^(2e) is a squared Bessel process on a
// changed clock. Let v be e times the step's lognormal deviation at the forward, and G a gamma draw of shape
// 1 / (2e). The path is absorbed if g = 2 G v² ≥ y, and otherwise y' = (√(y - g) + v Z₁)² + (v Z₂)².
// The state is y - 1, which keeps its digits as beta tends to 1.
import { add, div, exp, expm1, gather, gt, log, log1p, max, mul, neg, select, sqrt } from '@kolmo/kernel';
import { square, sub, type Expr } from '@kolmo/kernel';
import type { Dynamics } from '../dynamics.js';
import { largeGammaAt } from './draws.js';
import { decayedTime, logShare, modelParameters } from './transitions.js';

export function cev(spot: Expr): Dynamics<Record<'excess' | 'growth' | 'variance', number>> {
  const [volatility, beta] = modelParameters('volatility', 'beta');
  const e = max(sub(1, beta), 1e-9);
  const shape = div(0.5, e);
  const todaysVolatility = mul(volatility, exp(mul(neg(e), log(spot))));
  return {
    factors: 3,
    dateFactors: 0,
    exact: true,
    scalesWithSpot: false,
    asset: 'S',
    initial: { excess: 0, growth: 0, variance: 0 },
    step({ excess, growth, variance }, { dt, rate, dividendYield }, normals) {
      const carry = sub(rate, dividendYield);
      const clock = decayedTime(mul(2, e, carry), dt);
      const v = mul(e, todaysVolatility, sqrt(clock), exp(mul(neg(e), growth)));
      const [along, across] = [0, 1].map((k) => mul(v, gather(normals, k)));
      const rest = sub(excess, mul(2, square(v), largeGammaAt(gather(normals, 2), shape)));
      const root = sqrt(max(add(rest, 1), 0));
      return {
        excess: select(gt(rest, -1), add(rest, mul(along, add(root, root, along)), square(across)), -1),
        growth: add(growth, mul(carry, dt)),
        variance: add(variance, mul(square(todaysVolatility), dt)),
      };
    },
    fallTo: (state, price) => ({
      ...state,
      excess: select(gt(price, 0), expm1(mul(2, e, sub(logShare(price, spot), state.growth))), -1),
    }),
    observe({ excess, growth, variance }) {
      const isAlive = gt(excess, -1);
      const logReturn = add(growth, mul(shape, log1p(select(isAlive, excess, 0))));
      const price = select(isAlive, mul(spot, exp(logReturn)), 0);
      // ((S / spot)^e - 1) / e has a constant diffusion.
      const coordinate = (logRatio: Expr): Expr => decayedTime(neg(e), logRatio);
      const here = select(isAlive, coordinate(logReturn), div(-1, e));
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
