import * as z from 'zod';
import type { Equations } from './equations.js';
import { correlationCoefficient } from './fields.js';

/** dS = (r - q) S dt + √v S dW, dv = kappa (theta - v) dt + volOfVol √v dZ, dW dZ = rho dt. */
export interface HestonModel {
  readonly type: 'heston';
  /** Today's variance: 0.04 is a volatility of 20%. */
  readonly v0: number;
  readonly kappa: number;
  readonly theta: number;
  readonly volOfVol: number;
  readonly rho: number;
}

const variance = z.number().nonnegative().max(25);

export const hestonSchema = z.strictObject({
  type: z.literal('heston'),
  v0: variance,
  kappa: z.number().nonnegative().max(1000),
  theta: variance,
  volOfVol: z.number().nonnegative().max(100),
  rho: correlationCoefficient,
});

/** With full truncation: a variance that Euler's scheme takes below zero counts as zero. */
export function hestonEquations({ v0, kappa, theta, volOfVol, rho }: Omit<HestonModel, 'type'>): Equations {
  return {
    parameters: { v0, kappa, theta, volOfVol, rho },
    state: { S: 'spot', v: 'v0' },
    drift: { S: '(r - q) * S', v: 'kappa * (theta - max(v, 0))' },
    diffusion: { S: 'sqrt(max(v, 0)) * S', v: 'volOfVol * sqrt(max(v, 0))' },
    correlation: 'rho',
  };
}
