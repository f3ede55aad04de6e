import { gt, mean, mul, parameter, select, sub, type Expr } from '@kolmo/kernel';
import type { Right } from '@kolmo/market';
import { timeSchema, type Snapshot } from '@kolmo/sde/engine';
import * as z from 'zod';
import type { Contract, Payoff } from './contract.js';
import { checkTerms, exerciseOf, type OptionTerms, rightSchema, signOf, termFields } from './terms.js';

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

const atExpiry = (amount: (last: Snapshot) => Expr): Payoff<unknown> => ({
  start: () => ({}),
  observe: () => ({}),
  pay: (_, last) => amount(last),
});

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

export function digitalContract({ expiry, right, strike, cash = 1 }: Digital): Contract {
  const sign = signOf(right);
  return {
    key: 'digital',
    values: { 'product.sign': sign, 'product.strike': strike, 'product.cash': cash },
    expiry,
    fixings: [expiry],
    payoff: atExpiry(({ price }) => {
      const moneyness = mul(parameter('product.sign'), sub(mean(price), parameter('product.strike')));
      return select(gt(moneyness, 0), parameter('product.cash'), 0);
    }),
    resembles: { on: 'last', strike, sign },
  };
}
