// Models with jumps. Their equations give the diffusion alone: the schemes add the jumps exactly.
import * as z from 'zod';
import { blackScholesEquations, blackScholesSchema } from './black-scholes.js';
import type { Equations } from './equations.js';
import { hestonEquations, type HestonModel, hestonSchema } from './heston.js';

/** Each jump multiplies the price by exp(N(jumpMean, jumpVol²)). The drift makes up for their mean. */
export interface LognormalJumps {
  /** Jumps per year. */
  readonly jumpIntensity: number;
  readonly jumpMean: number;
  readonly jumpVol: number;
}

/** Black-Scholes with jumps. */
export interface MertonModel extends LognormalJumps {
  readonly type: 'merton';
  readonly volatility: number;
}

/** Heston with jumps in the price. */
export interface BatesModel extends LognormalJumps, Omit<HestonModel, 'type'> {
  readonly type: 'bates';
}

/** The log price moves by theta G + sigma W(G), on a gamma clock G with mean t and variance nu t. */
export interface VarianceGammaModel {
  readonly type: 'variance-gamma';
  readonly sigma: number;
  readonly nu: number;
  readonly theta: number;
}

const volatility = blackScholesSchema.shape.volatility.options[0];

const jumpFields = {
  jumpIntensity: z.number().nonnegative().max(1000),
  jumpMean: z.number().min(-5).max(2),
  jumpVol: z.number().nonnegative().max(2),
};

export const mertonSchema = z.strictObject({ type: z.literal('merton'), volatility, ...jumpFields });

export const batesSchema = hestonSchema.extend({ type: z.literal('bates'), ...jumpFields });

export const varianceGammaSchema = z
  .strictObject({
    type: z.literal('variance-gamma'),
    sigma: volatility,
    nu: z.number().positive().max(100),
    theta: z.number().min(-5).max(5),
  })
  .superRefine(({ sigma, nu, theta }, context) => {
    const growth = theta + sigma ** 2 / 2;
    if (nu * growth < 1) return;
    const message = `must be below 1 / (theta + sigma² / 2) = ${(1 / growth).toPrecision(4)}, or the price has no finite mean`;
    context.addIssue({ code: 'custom', path: ['nu'], message });
  });

export function jumpingEquations(model: MertonModel | BatesModel | VarianceGammaModel): Equations {
  const { type: _, ...parameters } = model;
  if (model.type === 'variance-gamma')
    return { parameters, state: { S: 'spot' }, diffusion: { S: 'sigma * S' } };
  const diffusing =
    model.type === 'bates'
      ? hestonEquations(model)
      : blackScholesEquations({ ...model, type: 'black-scholes' }, 1);
  return { ...diffusing, parameters };
}
