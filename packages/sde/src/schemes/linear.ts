// The exact step of dx = (a + b x) dt + c dW, which covers Bachelier's model and Ornstein-Uhlenbeck.
import { add, derivative, discontinuities, gather, mul, neg, SCALAR, sqrt, square, sub } from '@kolmo/kernel';
import type { Expr } from '@kolmo/kernel';
import { dependsOn, quotient } from '../algebra.js';
import type { Dynamics } from '../dynamics.js';
import type { System } from '../system.js';
import { decayedTime } from './transitions.js';

/** Gives nothing for a system of another form. */
export function linear(
  system: System,
): Dynamics<Record<'x' | 'expected' | 'variance', Expr | number>> | undefined {
  const { name, symbol, initial, drift, diffusion, absorbedAt } = system.asset;
  const isAlone = system.variables.length === 1 && symbol.length === SCALAR && system.jumps.length === 0;
  if (!isAlone || absorbedAt !== undefined) return undefined;
  if (dependsOn(diffusion, [symbol, system.time]) || dependsOn(drift, [system.time])) return undefined;
  const slope = derivative(drift, symbol);
  if (dependsOn(slope, [symbol]) || discontinuities(drift, symbol).length > 0) return undefined;

  return {
    factors: 1,
    dateFactors: 0,
    exact: true,
    scalesWithSpot: false,
    asset: name,
    initial: { x: initial, expected: initial, variance: 0 },
    step({ x, expected, variance }, step, normals) {
      const at = (coefficient: Expr, value: Expr): Expr => system.at(coefficient, step, { [name]: value });
      const [reversion, volatility] = [neg(at(slope, x)), at(diffusion, x)];
      const meanFrom = (value: Expr): Expr =>
        add(value, mul(decayedTime(reversion, step.dt), at(drift, value)));
      const deviation = mul(volatility, sqrt(decayedTime(mul(2, reversion), step.dt)));
      return {
        x: add(meanFrom(x), mul(deviation, gather(normals, 0))),
        expected: meanFrom(expected),
        variance: add(variance, mul(square(volatility), step.dt)),
      };
    },
    // Only an expectation that grows in proportion can account for what was paid.
    ...(quotient(drift, symbol) && { fallTo: (state, x) => ({ ...state, x }) }),
    moveTo: (state, moved) => ({ ...state, x: moved[name] ?? state.x }),
    observe: ({ x, expected, variance }) => ({
      variables: { [name]: x },
      price: x,
      expectedPrice: expected,
      bridge: { heightAbove: (level) => sub(x, level), raise: add, variance },
    }),
  };
}
