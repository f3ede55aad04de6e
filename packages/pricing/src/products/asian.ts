import {
  add,
  broadcast,
  div,
  exp,
  InputError,
  log,
  mean,
  mul,
  parameter,
  sub,
  type Expr,
} from '@kolmo/kernel';
import { LIMITS } from '@kolmo/sde';
import type { Snapshot } from '@kolmo/sde/engine';
import * as z from 'zod';
import { type Contract, NUMBER_OF_FIXINGS, type Payoff } from './contract.js';
import { checkSchedule, checkTerms, exerciseOf, monitoringSchema, signOf, termFields } from './terms.js';
import { NOT_A_WATCH, type OptionTerms, type Schedule, strikeOrFloating, watchOf } from './terms.js';

/** The prices fixed already, or their average and its weight: a `count` of fixings, or `years` of a continuous one. */
export type PastFixings =
  | readonly number[]
  | { readonly average: number; readonly count?: number | undefined; readonly years?: number | undefined };

/** An option on the average over the fixings. A `payoff` formula calls each asset's average `A`. */
export interface Asian extends Omit<OptionTerms, 'strike'> {
  readonly type: 'asian';
  /** `floating` makes it an option on the final price, struck at the average. */
  readonly strike?: number | 'floating' | undefined;
  /** By default arithmetic. */
  readonly average?: 'arithmetic' | 'geometric' | undefined;
  /** Those still to come. By default 12. */
  readonly fixings?: Schedule | 'continuous' | undefined;
  readonly pastFixings?: PastFixings | undefined;
}

export const DEFAULT_FIXINGS = 12;

const pastSchema = z.union([
  z.array(z.number()).max(LIMITS.steps),
  z.strictObject({
    average: z.number(),
    count: z.int().nonnegative().optional(),
    years: z.number().nonnegative().optional(),
  }),
]);

function checkPast(product: Asian, context: z.RefinementCtx): void {
  const { fixings, pastFixings: past, average } = product;
  const refuse = (field: string, message: string): void =>
    context.addIssue({ code: 'custom', path: [field], message });
  if (Array.isArray(fixings) && fixings.length === 0 && averagingOf(product).pastWeight === 0) {
    refuse('fixings', 'must have at least one time, unless there are pastFixings');
  }
  if (!past) return;
  const { count, years } = 'average' in past ? past : { count: past.length, years: undefined };
  const [needed, other] = fixings === 'continuous' ? [years, count] : [count, years];
  if (needed === undefined || other !== undefined) {
    const form =
      fixings === 'continuous'
        ? '{ average, years } when fixings are continuous'
        : 'a list of prices or { average, count }';
    refuse('pastFixings', `must be ${form}`);
  }
  if (average === 'geometric' && ('average' in past ? [past.average] : past).some((price) => price <= 0)) {
    refuse('pastFixings', 'must be positive for a geometric average');
  }
}

export const asianSchema = z
  .strictObject({
    type: z.literal('asian'),
    ...termFields,
    strike: strikeOrFloating.optional(),
    average: z.enum(['arithmetic', 'geometric']).optional(),
    fixings: z
      .union(
        [
          ...monitoringSchema.options,
          z.custom<readonly number[]>((given) => Array.isArray(given) && given.length === 0, NOT_A_WATCH),
        ],
        NOT_A_WATCH,
      )
      .optional(),
    pastFixings: pastSchema.optional(),
  })
  .superRefine((product, context) => {
    checkTerms(product, context);
    checkSchedule('fixings', product.fixings, product.expiry, context);
    checkPast(product, context);
  });

export interface Averaging {
  readonly fixings: readonly number[] | 'continuous';
  /** The share of the average that is known. */
  readonly pastWeight: number;
  /** The mean of the known prices, or of their logarithms if the average is geometric. */
  readonly pastMean: number;
}

export function averagingOf({ expiry, average, pastFixings: past = [], ...product }: Asian): Averaging {
  const fixings = watchOf(product.fixings ?? DEFAULT_FIXINGS, expiry);
  const prices = 'average' in past ? [past.average] : past;
  const done = 'average' in past ? (past.count ?? past.years ?? 0) : past.length;
  const toCome = fixings === 'continuous' ? expiry : fixings.length;
  const sum = prices.reduce((total, price) => total + (average === 'geometric' ? Math.log(price) : price), 0);
  return { fixings, pastWeight: done && done / (done + toCome), pastMean: done && sum / prices.length };
}

/** What is averaged: for each asset, and for their mean. */
type Terms = { each: Expr; all: Expr };

const combine = (part: (name: keyof Terms) => Expr): Terms => ({ each: part('each'), all: part('all') });

export function asianContract(product: Asian): Contract {
  const { expiry, right, strike, average } = product;
  const { pastWeight, pastMean, ...averaging } = averagingOf(product);
  const fixings = averaging.fixings.length > 0 ? averaging.fixings : [expiry];
  const [isGeometric, isFloating] = [average === 'geometric', strike === 'floating'];
  const { key, values, amount } = exerciseOf({ ...product, strike: strike === 'floating' ? 0 : strike });
  const [into, back] = isGeometric ? [log, exp] : [(x: Expr) => x, (x: Expr) => x];
  const termsOf = ({ price }: Snapshot): Terms => ({ each: into(price), all: into(mean(price)) });

  function meanToCome(sum: Expr, first: Expr): Expr {
    if (fixings !== 'continuous') return div(sum, parameter(NUMBER_OF_FIXINGS));
    // Theta shortens the horizon, and the time that passes is averaged at today's price.
    return add(first, mul(parameter('product.perYear'), sub(sum, mul(parameter('horizon'), first))));
  }

  const payoff: Payoff<{ sum: Terms; first: Terms; latest: Terms; time: number }> = {
    start(today) {
      if (pastWeight > 0 && product.payoff !== undefined && today.price.length > 1) {
        const message =
          'product.pastFixings are those of one price, so a payoff formula on several assets cannot use them.';
        throw new InputError(message, { field: 'product.pastFixings' });
      }
      const first = termsOf(today);
      return { first, latest: first, time: 0, sum: combine((name) => broadcast(0, first[name].length)) };
    },
    observe(before, snapshot, { time }) {
      const latest = termsOf(snapshot);
      const term = (name: keyof Terms): Expr =>
        fixings === 'continuous'
          ? mul(mul(0.5, sub(time, before.time)), add(before.latest[name], latest[name]))
          : latest[name];
      return { first: before.first, latest, time, sum: combine((name) => add(before.sum[name], term(name))) };
    },
    pay({ sum, first }, last) {
      const { each, all } = combine((name) => {
        const toCome = meanToCome(sum[name], first[name]);
        return back(add(parameter('product.past'), mul(parameter('product.weightToCome'), toCome)));
      });
      return amount(last, isFloating ? sub(mean(last.price), all) : all, { A: each });
    },
  };
  // The average of a Brownian motion varies as much as its value at this time.
  const typicalTime = fixings === 'continuous' ? expiry / 3 : varianceTimeOf(fixings);
  const pastAverage = isGeometric ? Math.exp(pastMean) : pastMean;
  const hasStrike = typeof strike === 'number' && pastWeight < 1;
  return {
    key: `asian ${isGeometric} ${isFloating} ${fixings === 'continuous'} ${pastWeight > 0} ${key}`,
    values: {
      ...values,
      'product.past': pastWeight * pastMean,
      'product.weightToCome': 1 - pastWeight,
      'product.perYear': expiry && 1 / expiry,
    },
    expiry,
    fixings,
    needsSteps: fixings === 'continuous',
    payoff,
    resembles: {
      on: 'average',
      strike: hasStrike ? (strike - pastWeight * pastAverage) / (1 - pastWeight) : undefined,
      sign: signOf(right),
    },
    controls: ({ price, expectedPrice }) =>
      isFloating && expectedPrice ? [mean(sub(price, expectedPrice))] : [],
    smoothWithin: (distanceFor) => distanceFor(typicalTime),
  };
}

/** The variance of the mean of a standard Brownian motion's values at these times. */
export const varianceTimeOf = (times: readonly number[]): number =>
  times.reduce((total, time, i) => total + (time * (2 * (times.length - i) - 1)) / times.length ** 2, 0);
