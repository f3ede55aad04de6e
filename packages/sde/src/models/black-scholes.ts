import { InputError } from '@kolmo/kernel/errors';
import * as z from 'zod';
import { LIMITS } from '../limits.js';
import type { Equations } from './equations.js';
import { type Correlation, correlationSchema } from './fields.js';

/** dS = (r - q) S dt + volatility S dW, for each of the market's spots. */
export interface BlackScholesModel {
  readonly type: 'black-scholes';
  /** One for all assets, or one per asset. */
  readonly volatility: number | readonly number[];
  /** Zero if left out. */
  readonly correlation?: Correlation | undefined;
}

const volatility = z.number().nonnegative().max(5);

export const blackScholesSchema = z.strictObject({
  type: z.literal('black-scholes'),
  volatility: z.union([volatility, z.array(volatility).min(1).max(LIMITS.assets)]),
  correlation: correlationSchema.optional(),
});

export function blackScholesEquations(model: BlackScholesModel, assets: number): Equations {
  const volatilities =
    typeof model.volatility === 'number' ? Array<number>(assets).fill(model.volatility) : model.volatility;
  if (volatilities.length !== assets) {
    throw new InputError(
      `model.volatility has ${volatilities.length} entries but market.spot has ${assets}. Give one volatility per spot.`,
      { field: 'model.volatility' },
    );
  }
  return {
    parameters: { volatility: assets === 1 ? volatilities[0] : volatilities },
    state: { S: 'spot' },
    drift: { S: '(r - q) * S' },
    diffusion: { S: 'volatility * S' },
    correlation: model.correlation,
  };
}
