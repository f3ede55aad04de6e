// Processes for a spread, a commodity or any other factor. They ignore the market's growth rates.
import * as z from 'zod';
import type { Equations } from './equations.js';

interface Factor {
  /** Today's value. By default the market's spot. */
  readonly start?: number | undefined;
  readonly volatility: number;
}

/** dS = kappa (theta - S) dt + volatility dW */
export interface OrnsteinUhlenbeckModel extends Factor {
  readonly type: 'ornstein-uhlenbeck';
  readonly kappa: number;
  readonly theta: number;
}

/** dS = kappa (theta - S) dt + volatility √S dW */
export interface CirModel extends Factor {
  readonly type: 'cir';
  readonly kappa: number;
  readonly theta: number;
}

/** S = start + volatility B, where an increment of B over a time t has variance t^(2 hurst). */
export interface FractionalBrownianModel extends Factor {
  readonly type: 'fractional-brownian';
  readonly hurst: number;
}

const size = z.number().nonnegative();
const kappa = size.max(1000);

export const ornsteinUhlenbeckSchema = z.strictObject({
  type: z.literal('ornstein-uhlenbeck'),
  start: z.number().optional(),
  kappa,
  theta: z.number(),
  volatility: size,
});

export const cirSchema = z.strictObject({
  type: z.literal('cir'),
  start: size.optional(),
  kappa,
  theta: size,
  volatility: size,
});

export const fractionalBrownianSchema = z.strictObject({
  type: z.literal('fractional-brownian'),
  start: z.number().optional(),
  hurst: z.number().gt(0).max(1),
  volatility: size,
});

const COEFFICIENTS = {
  'ornstein-uhlenbeck': { drift: { S: 'kappa * (theta - S)' }, diffusion: { S: 'volatility' } },
  cir: { drift: { S: 'kappa * (theta - max(S, 0))' }, diffusion: { S: 'volatility * sqrt(max(S, 0))' } },
  'fractional-brownian': { diffusion: { S: 'volatility' } },
};

export function factorEquations(
  model: OrnsteinUhlenbeckModel | CirModel | FractionalBrownianModel,
): Equations {
  const { type, start, ...parameters } = model;
  return start === undefined
    ? { parameters, state: { S: 'spot' }, ...COEFFICIENTS[type] }
    : { parameters: { start, ...parameters }, state: { S: 'start' }, ...COEFFICIENTS[type] };
}
