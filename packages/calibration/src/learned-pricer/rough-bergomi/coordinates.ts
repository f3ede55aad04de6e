// What one smile of rough Bergomi depends on. The model is self-similar: with time counted in expiries, eta becomes
// eta T^hurst and the forward variance its integral times a shape. So the expiry is no input, and neither is the
// number of pieces in the curve. Three moments stand for the shape.
import type { ForwardVarianceCurve, RoughBergomiModel } from '@kolmo/sde';

export const DOMAIN = {
  hurst: [0.025, 0.5],
  /** eta T^hurst */
  swing: [0.05, 3.5],
  rho: [-0.95, 0],
  /** Roughly the volatility at the money, times √T. */
  deviation: [0, 0.9],
  /** The first two Legendre moments of the forward variance over its mean, and 1 less the mean of its root. */
  tilt: [-0.25, 0.25],
  bend: [-0.15, 0.15],
  unevenness: [0, 0.06],
  /** ln(K / F) over `deviation`. */
  strike: [-4.6, 2.3],
} as const;

/** The deviation over the root of the total variance. A fit by eye: the surrogate learns what is left. */
export const deviationShare = (swing: number): number => Math.exp(-(swing ** 2) / 20);

type Shape = Record<'total' | 'tilt' | 'bend' | 'unevenness', number>;

export function shapeOf({ times, variances }: ForwardVarianceCurve, expiry: number): Shape {
  let [mean, first, second, root] = [0, 0, 0, 0];
  // Time runs from -1 to 1.
  for (let k = 0, from = -1; from < 1; k++) {
    const to = k === times.length - 1 ? 1 : Math.min((2 * times[k]) / expiry - 1, 1);
    mean += (variances[k] * (to - from)) / 2;
    first += (variances[k] * (to * to - from * from)) / 4;
    second += (variances[k] * (to * (to * to - 1) - from * (from * from - 1))) / 4;
    root += (Math.sqrt(variances[k]) * (to - from)) / 2;
    from = to;
  }
  const unevenness = Math.max(1 - root / Math.sqrt(mean), 0);
  return { total: mean * expiry, tilt: first / mean, bend: second / mean, unevenness };
}

/** The inputs of `DOMAIN` in its order, less the strike. */
export function smileInputs(
  { forwardVariance, hurst, eta, rho }: RoughBergomiModel,
  expiry: number,
): number[] {
  const curve =
    typeof forwardVariance === 'number' ? { times: [expiry], variances: [forwardVariance] } : forwardVariance;
  const { total, tilt, bend, unevenness } = shapeOf(curve, expiry);
  const swing = eta * expiry ** hurst;
  return [hurst, swing, rho, Math.sqrt(total) * deviationShare(swing), tilt, bend, unevenness];
}
