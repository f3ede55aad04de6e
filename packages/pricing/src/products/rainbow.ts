// Options on one number made from several assets: a weighted sum, or the best or worst of them.
import { div, dot, InputError, largest, mul, parameter, smallest, sub, type Expr } from '@kolmo/kernel';
import type { Right } from '@kolmo/market';
import { mean, totalOf } from '@kolmo/math';
import { LIMITS } from '@kolmo/sde';
import { timeSchema, type Snapshot } from '@kolmo/sde/engine';
import * as z from 'zod';
import { atExpiry, type Contract } from './contract.js';
import { levelsSchema, perAsset } from './per-asset.js';
import { intrinsic, optionValues, rightSchema, signOf } from './terms.js';

interface RainbowTerms {
  readonly expiry: number;
  readonly right: Right;
  /** With these levels the option is on performances, S / initial, and the strike is one too. */
  readonly initial?: number | readonly number[] | undefined;
  /** Multiplies the payoff. By default 1. */
  readonly notional?: number | undefined;
}

export interface Basket extends RainbowTerms {
  readonly type: 'basket';
  readonly strike: number;
  /** Units of each asset, of any sign. By default they are equal and add up to 1. */
  readonly weights?: readonly number[] | undefined;
}

/** An option on the first asset less the second. */
export interface Spread extends RainbowTerms {
  readonly type: 'spread';
  /** By default 0, which makes a call the right to exchange the second asset for the first. */
  readonly strike?: number | undefined;
}

export interface BestOrWorst extends RainbowTerms {
  readonly type: 'best-of' | 'worst-of';
  readonly strike: number;
}

export type Rainbow = Basket | Spread | BestOrWorst;

const fields = {
  expiry: timeSchema,
  right: rightSchema,
  strike: z.number(),
  initial: levelsSchema.optional(),
  notional: z.number().optional(),
};

export const rainbowSchemas = [
  z.strictObject({
    type: z.literal('basket'),
    ...fields,
    weights: z.array(z.number()).min(1).max(LIMITS.assets).optional(),
  }),
  z.strictObject({ type: z.literal('spread'), ...fields, strike: z.number().optional() }),
  z.strictObject({ type: z.literal('best-of'), ...fields }),
  z.strictObject({ type: z.literal('worst-of'), ...fields }),
] as const;

export const weightsOf = (product: Rainbow): readonly number[] | undefined =>
  product.type === 'spread' ? [1, -1] : product.type === 'basket' ? product.weights : undefined;

export function rainbowContract(product: Rainbow): Contract {
  const { type, expiry, right, strike = 0, initial = 1, notional = 1 } = product;
  const given = weightsOf(product);
  const [weights, levels] = [perAsset('product.weights', given ?? 1), perAsset('product.initial', initial)];
  const isSum = type === 'basket' || type === 'spread';

  function underlying(last: Snapshot, price: Expr): Expr {
    const assets = price.length || 1;
    if (type === 'spread' && assets !== 2) {
      const message = `market.spot must have 2 assets for a spread, got ${assets}. A basket takes weights of any sign.`;
      throw new InputError(message, { field: 'market.spot' });
    }
    const units = div(weights.on(last), levels.on(last));
    if (isSum) return div(dot(units, price), given ? 1 : assets);
    return (type === 'best-of' ? largest : smallest)(mul(units, price));
  }

  const strikeOnMean = (strike * mean([initial].flat())) / totalOf(given ?? [1], Number);
  return {
    key: `${type} ${weights.key} ${levels.key}`,
    values: {
      ...optionValues(right, strike),
      ...weights.values,
      ...levels.values,
      'product.notional': notional,
    },
    expiry,
    fixings: [expiry],
    payoff: atExpiry((last) => mul(parameter('product.notional'), intrinsic(underlying(last, last.price)))),
    resembles: {
      on: 'last',
      sign: signOf(right),
      ...(Number.isFinite(strikeOnMean) && { strike: strikeOnMean }),
    },
    controls: (last) =>
      isSum && last.expectedPrice ? [underlying(last, sub(last.price, last.expectedPrice))] : [],
  };
}
