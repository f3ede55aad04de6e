import { gt, mean, parameter, select } from '@kolmo/kernel';
import type { Right } from '@kolmo/market';
import { timeSchema } from '@kolmo/sde/engine';
import * as z from 'zod';
import { atExpiry, type Contract } from './contract.js';
import { checkTerms, exerciseOf, moneyness, optionValues, rightSchema, signOf, termFields } from './terms.js';
import type { OptionTerms } from './terms.js';

export interface European extends OptionTerms {
  readonly type: 'european';
}

/** Pays `cash`, by default 1, if the option ends in the money. */
export interface Digital {
  readonly type: 'digital';
  readonly expiry: number;
  readonly right: Right;
  readonly strike: number;
  readonly cash?: number | undefined;
}

/** Delivers the asset if the option ends in the money. */
export interface AssetDigital extends Omit<Digital, 'type' | 'cash'> {
  readonly type: 'asset-digital';
}

export const europeanSchema = z
  .strictObject({ type: z.literal('european'), ...termFields })
  .superRefine(checkTerms);

export const digitalSchema = z.strictObject({
  type: z.literal('digital'),
  expiry: timeSchema,
  right: rightSchema,
  strike: z.number(),
  cash: z.number().optional(),
});

export const assetDigitalSchema = digitalSchema
  .omit({ cash: true })
  .extend({ type: z.literal('asset-digital') });

export function europeanContract(product: European): Contract {
  const { expiry, right, strike } = product;
  const { key, values, amount } = exerciseOf(product);
  return {
    key: `european ${key}`,
    values,
    expiry,
    fixings: [expiry],
    payoff: atExpiry(amount),
    resembles: { on: 'last', strike, sign: signOf(right) },
  };
}

export function digitalContract(product: Digital | AssetDigital): Contract {
  const { type, expiry, right, strike } = product;
  return {
    key: type,
    values: { ...optionValues(right, strike), 'product.cash': (product as Digital).cash ?? 1 },
    expiry,
    fixings: [expiry],
    payoff: atExpiry(({ price }) =>
      select(gt(moneyness(mean(price)), 0), type === 'digital' ? parameter('product.cash') : mean(price), 0),
    ),
    resembles: { on: 'last', strike, sign: signOf(right) },
  };
}
