// A whole surface from total variances or from call prices, by Dupire's formula on central differences.
import { deviationAt, valueAt, vegaAt } from '../black.js';
import type { Field, Shape } from '../method.js';
import { intrinsicOf } from '../quotes.js';

/** Implied variance times time, at the log-moneyness `k`. */
export type TotalVariance = (k: number, time: number) => number;

/** In the strike as a share of the root of time, and in time as a share of itself. */
const BUMP = { strike: 2e-3, time: 1e-4 };

/** Gatheral's g, which has the sign of the density. */
export const butterflyFactor = (k: number, w: number, slope: number, curvature: number): number =>
  (1 - (k * slope) / (2 * w)) ** 2 - (slope ** 2 / 4) * (1 / w + 0.25) + curvature / 2;

export function differences(
  f: (at: number) => number,
  at: number,
  step: number,
): [value: number, slope: number, curvature: number] {
  const [below, value, above] = [f(at - step), f(at), f(at + step)];
  return [value, (above - below) / (2 * step), (above - 2 * value + below) / step ** 2];
}

/** Looks back, so that at an expiry it is the slope which led there. */
export const timeSlope = (f: Field, at: number, time: number): number =>
  (f(at, time) - f(at, time * (1 - BUMP.time))) / (time * BUMP.time);

export const strikeBump = (time: number): number => BUMP.strike * Math.sqrt(time);

const rootOfRatio = (above: number, below: number): number =>
  above > 0 && below > 0 ? Math.sqrt(above / below) : NaN;

export function varianceShape(variance: TotalVariance): Shape {
  const deviation: Field = (x, time) => Math.sqrt(variance(Math.log(x), time));
  const factor: Field = (x, time) =>
    butterflyFactor(Math.log(x), ...differences((k) => variance(k, time), Math.log(x), strikeBump(time)));
  return {
    deviation,
    value: (x, time) => valueAt(x, deviation(x, time)),
    density: (x, time) => (factor(x, time) * vegaAt(x, deviation(x, time))) / (x * x * deviation(x, time)),
    localVolatility: (x, time) => rootOfRatio(timeSlope(variance, Math.log(x), time), factor(x, time)),
  };
}

export function priceShape(
  call: Field,
  density: Field = (x, time) => differences((at) => call(at, time), x, x * strikeBump(time))[2],
): Shape {
  const value: Field = (x, time) => call(x, time) - intrinsicOf('call', x);
  return {
    value,
    density,
    deviation: (x, time) => deviationAt(x, value(x, time)),
    localVolatility: (x, time) => rootOfRatio(2 * timeSlope(call, x, time), x * x * density(x, time)),
  };
}
