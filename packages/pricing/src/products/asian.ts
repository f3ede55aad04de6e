import { add, broadcast, div, parameter, sum, type Expr } from '@kolmo/kernel';
import * as z from 'zod';
import { type Contract, NUMBER_OF_FIXINGS, type Payoff } from './contract.js';
import {
  checkSchedule,
  checkTerms,
  exerciseOf,
  scheduleSchema,
  signOf,
  termFields,
  timesOf,
} from './terms.js';
import type { OptionTerms, Schedule } from './terms.js';

/** An option on the arithmetic average over the fixings. A `payoff` formula calls each asset's average `A`. */
export interface Asian extends OptionTerms {
  readonly type: 'asian';
  /** By default 12. */
  readonly fixings?: Schedule | undefined;
}

export const DEFAULT_FIXINGS = 12;

export const asianSchema = z
  .strictObject({ type: z.literal('asian'), ...termFields, fixings: scheduleSchema.optional() })
  .superRefine((product, context) => {
    checkTerms(product, context);
    checkSchedule('fixings', product.fixings, product.expiry, context);
  });

export function asianContract(product: Asian): Contract {
  const { expiry, right, strike } = product;
  const fixings = timesOf(product.fixings ?? DEFAULT_FIXINGS, expiry);
  const { key, values, amount } = exerciseOf(product);
  const payoff: Payoff<{ each: Expr; all: number }> = {
    start: ({ price }) => ({ each: broadcast(0, price.length), all: 0 }),
    observe: ({ each, all }, { price }) => ({ each: add(each, price), all: add(all, sum(price)) }),
    pay({ each, all }, last) {
      const count = parameter(NUMBER_OF_FIXINGS);
      return amount(last, div(div(all, count), last.price.length || 1), { A: div(each, count) });
    },
  };
  // The average of a Brownian motion varies as much as its value at this time.
  const typicalTime =
    fixings.reduce((total, time, i) => total + time * (2 * (fixings.length - i) - 1), 0) /
    fixings.length ** 2;
  return {
    key: `asian ${key}`,
    values,
    expiry,
    fixings,
    payoff,
    resembles: { on: 'average', strike, sign: signOf(right) },
    smoothWithin: (distanceFor) => distanceFor(typicalTime),
  };
}
