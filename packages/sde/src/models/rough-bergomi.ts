import * as z from 'zod';
import { timesSchema } from '../grid.js';
import type { Equations } from './equations.js';
import { correlationCoefficient } from './fields.js';

/** Each variance holds from the time before up to its own. The last one goes on. */
export interface ForwardVarianceCurve {
  readonly times: readonly number[];
  readonly variances: readonly number[];
}

/**
 * dS = (r - q) S dt + √v S dW, v = forwardVariance exp(eta Y - eta² t^(2 hurst) / 2),
 * Y = √(2 hurst) ∫ (t - s)^(hurst - 1/2) dZ, dW dZ = rho dt.
 */
export interface RoughBergomiModel {
  readonly type: 'rough-bergomi';
  /** The expectation of v: 0.04 is a volatility of 20%. */
  readonly forwardVariance: number | ForwardVarianceCurve;
  readonly hurst: number;
  readonly eta: number;
  readonly rho: number;
}

const variance = z.number().nonnegative().max(25);

const curveSchema = z
  .strictObject({ times: timesSchema, variances: z.array(variance) })
  .superRefine(({ times, variances }, context) => {
    if (times.length === variances.length) return;
    const message = `must have one entry for each of the ${times.length} times, got ${variances.length}`;
    context.addIssue({ code: 'custom', path: ['variances'], message });
  });

export const roughBergomiSchema = z.strictObject({
  type: z.literal('rough-bergomi'),
  forwardVariance: z.union([variance, curveSchema]),
  hurst: z.number().gt(0).max(0.5),
  eta: z.number().nonnegative().max(10),
  // Gassiat, "On the martingale property in the rough Bergomi model", 2019.
  rho: correlationCoefficient.refine(
    (rho) => rho <= 0,
    'must be at most 0, or the price is not a martingale',
  ),
});

/** The variance has a memory, so it has no equation here: the hybrid scheme drives it. */
export function roughBergomiEquations({ forwardVariance, hurst, eta, rho }: RoughBergomiModel): Equations {
  return {
    parameters: { ...(typeof forwardVariance === 'number' && { forwardVariance }), hurst, eta, rho },
    state: { S: 'spot', v: 0 },
    drift: { S: '(r - q) * S' },
    diffusion: { S: 'sqrt(v) * S' },
  };
}

/** The integral of the curve from 0 to each of some rising times. */
export function totalVariances(
  { times, variances }: ForwardVarianceCurve,
  until: readonly number[],
): number[] {
  let [piece, start, total] = [0, 0, 0];
  return until.map((time) => {
    for (; piece < times.length - 1 && times[piece] < time; start = times[piece++]) {
      total += variances[piece] * (times[piece] - start);
    }
    return total + variances[piece] * (time - start);
  });
}
