// Diffusions for one asset that grows at the market's rates.
import * as z from 'zod';
import type { Equations } from './equations.js';
import { correlationCoefficient } from './fields.js';

/** dS = (r - q) S dt + volatility dW. The price can fall below zero. */
export interface BachelierModel {
  readonly type: 'bachelier';
  /** In the price's unit. */
  readonly volatility: number;
}

/** dS = (r - q) S dt + volatility S^beta dW. A price that reaches zero stays there. */
export interface CevModel {
  readonly type: 'cev';
  /** The lognormal volatility today is `volatility * spot ** (beta - 1)`. */
  readonly volatility: number;
  readonly beta: number;
}

/** dS = (r - q) S dt + a S^beta dW, da = nu a dZ, dW dZ = rho dt. A price that reaches zero stays there. */
export interface SabrModel {
  readonly type: 'sabr';
  /** Today's value of `a`. */
  readonly alpha: number;
  readonly beta: number;
  readonly rho: number;
  readonly nu: number;
}

const beta = z.number().min(0).max(1);

export const bachelierSchema = z.strictObject({
  type: z.literal('bachelier'),
  volatility: z.number().nonnegative(),
});

export const cevSchema = z.strictObject({
  type: z.literal('cev'),
  volatility: z.number().nonnegative(),
  beta,
});

export const sabrSchema = z.strictObject({
  type: z.literal('sabr'),
  alpha: z.number().positive(),
  beta,
  rho: correlationCoefficient,
  nu: z.number().nonnegative().max(20),
});

export const bachelierEquations = ({ volatility }: BachelierModel): Equations => ({
  parameters: { volatility },
  state: { S: 'spot' },
  drift: { S: '(r - q) * S' },
  diffusion: { S: 'volatility' },
});

export const cevEquations = ({ volatility, beta }: CevModel): Equations => ({
  parameters: { volatility, beta },
  state: { S: 'spot' },
  drift: { S: '(r - q) * S' },
  diffusion: { S: 'volatility * S^beta' },
  absorbedAt: { S: 0 },
});

export const sabrEquations = ({ alpha, beta, rho, nu }: SabrModel): Equations => ({
  parameters: { alpha, beta, rho, nu },
  state: { S: 'spot', a: 'alpha' },
  drift: { S: '(r - q) * S' },
  diffusion: { S: 'a * S^beta', a: 'nu * a' },
  correlation: 'rho',
  absorbedAt: { S: 0 },
});
