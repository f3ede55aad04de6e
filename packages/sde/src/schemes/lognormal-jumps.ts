// Adds Merton's jumps to a scheme that steps the log price and never reads it. The jumps are then independent of
// the rest, so one Poisson count and one normal per observation date give them exactly. A scheme that draws a
// normal on each date anyway shares it with the jumps.
import { add, exp, expm1, gather, mul, sqrt, square, sub, type Expr, type Mapped } from '@kolmo/kernel';
import type { Dynamics, Snapshot } from '../dynamics.js';
import { poissonAt } from './draws.js';
import { modelParameters, normalsFrom } from './transitions.js';

/** `trend` and `shock` are the parts of the log price that the inner scheme has not taken. */
type JumpState = { diffusing: unknown; count: number; expectedCount: number; trend: number; shock: number };

function shifted(before: Snapshot, asset: string, trend: Expr, shock: Expr): Snapshot {
  const { variables, bridge, gaussian } = before;
  const logFactor = add(trend, shock);
  const price = mul(before.price, exp(logFactor));
  return {
    ...before,
    variables: { ...variables, [asset]: price },
    price,
    bridge: bridge && { ...bridge, heightAbove: (level) => add(bridge.heightAbove(level), logFactor) },
    gaussian: gaussian && {
      ...gaussian,
      shock: add(gaussian.shock, shock),
      forward: mul(gaussian.forward, exp(trend)),
    },
  };
}

export function withLognormalJumps(inner: Dynamics<unknown>): Dynamics<JumpState> {
  const [intensity, mean, deviation] = modelParameters('jumpIntensity', 'jumpMean', 'jumpVol');
  const meanReturn = expm1(add(mean, mul(0.5, square(deviation))));
  const varianceOf = (jumps: Expr): Expr => mul(square(deviation), jumps);
  const { factors, leadingFactors, brownian, dateFactors, exact, scalesWithSpot, asset, takesJumps } = inner;
  return {
    factors,
    leadingFactors,
    brownian,
    dateFactors: dateFactors + (takesJumps ? 1 : 2),
    exact,
    scalesWithSpot,
    asset,
    initial: { diffusing: inner.initial, count: 0, expectedCount: 0, trend: 0, shock: 0 },
    step: (state, step, normals) => ({ ...state, diffusing: inner.step(state.diffusing, step, normals) }),
    arrive(state, interval, normals) {
      const expected = mul(intensity, sub(interval.end, interval.start));
      const count = poissonAt(gather(normals, dateFactors), expected);
      const jumps = { mean: sub(mul(mean, count), mul(expected, meanReturn)), variance: varianceOf(count) };
      const { diffusing } = state;
      const counted = {
        ...state,
        diffusing:
          inner.arrive?.(diffusing, { ...interval, jumps }, normalsFrom(normals, 0, dateFactors)) ??
          diffusing,
        count: add(state.count, count),
        expectedCount: add(state.expectedCount, expected),
      };
      if (takesJumps) return counted;
      const shock = mul(deviation, sqrt(count), gather(normals, dateFactors + 1));
      return { ...counted, trend: add(state.trend, jumps.mean), shock: add(state.shock, shock) };
    },
    observe({ diffusing, count, expectedCount, trend, shock }) {
      const before = inner.observe(diffusing as Mapped<unknown>);
      const { gaussian, ...after } = takesJumps ? before : shifted(before, asset, trend, shock);
      return {
        ...after,
        gaussian: gaussian && {
          shock: gaussian.shock,
          variance: add(gaussian.variance, varianceOf(count)),
          forward: mul(gaussian.forward, exp(mul(0.5, varianceOf(count)))),
          varianceSurprise: add(gaussian.varianceSurprise ?? 0, varianceOf(sub(count, expectedCount))),
        },
      };
    },
  };
}
