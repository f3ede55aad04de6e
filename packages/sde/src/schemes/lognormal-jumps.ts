// Adds Merton's jumps to a scheme that steps the log price and never reads it. The jumps are then independent of
// the rest, so one Poisson count and one normal per observation date give them exactly.
import { add, exp, expm1, gather, mul, sqrt, square, sub, type Expr, type Mapped } from '@kolmo/kernel';
import type { Dynamics } from '../dynamics.js';
import { poissonAt } from './draws.js';
import { modelParameters, normalsFrom } from './transitions.js';

type JumpState = { diffusing: unknown; count: number; expectedCount: number; shock: number };

export function withLognormalJumps(inner: Dynamics<unknown>): Dynamics<JumpState> {
  const [intensity, mean, deviation] = modelParameters('jumpIntensity', 'jumpMean', 'jumpVol');
  const logMeanFactor = add(mean, mul(0.5, square(deviation)));
  const { factors, leadingFactors, brownian, dateFactors, exact, scalesWithSpot, asset } = inner;
  return {
    factors,
    leadingFactors,
    brownian,
    dateFactors: dateFactors + 2,
    exact,
    scalesWithSpot,
    asset,
    initial: { diffusing: inner.initial, count: 0, expectedCount: 0, shock: 0 },
    step: (state, step, normals) => ({ ...state, diffusing: inner.step(state.diffusing, step, normals) }),
    arrive(state, interval, normals) {
      const expected = mul(intensity, sub(interval.end, interval.start));
      const count = poissonAt(gather(normals, dateFactors), expected);
      const { diffusing } = state;
      return {
        diffusing: inner.arrive?.(diffusing, interval, normalsFrom(normals, 0, dateFactors)) ?? diffusing,
        count: add(state.count, count),
        expectedCount: add(state.expectedCount, expected),
        shock: add(state.shock, mul(deviation, sqrt(count), gather(normals, dateFactors + 1))),
      };
    },
    observe({ diffusing, count, expectedCount, shock }) {
      const before = inner.observe(diffusing as Mapped<unknown>);
      const { bridge, gaussian } = before;
      const compensation = mul(expectedCount, expm1(logMeanFactor));
      const logFactor = sub(add(mul(mean, count), shock), compensation);
      const price = mul(before.price, exp(logFactor));
      const varianceOf = (jumps: Expr): Expr => mul(square(deviation), jumps);
      return {
        ...before,
        variables: { ...before.variables, [asset]: price },
        price,
        bridge: bridge && { ...bridge, heightAbove: (level) => add(bridge.heightAbove(level), logFactor) },
        gaussian: gaussian && {
          shock: add(gaussian.shock, shock),
          variance: add(gaussian.variance, varianceOf(count)),
          forward: mul(gaussian.forward, exp(sub(mul(logMeanFactor, count), compensation))),
          varianceSurprise: add(gaussian.varianceSurprise ?? 0, varianceOf(sub(count, expectedCount))),
        },
      };
    },
  };
}
