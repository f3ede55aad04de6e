import { abs, add, div, expm1, gt, max, mean, mul, neg, parameter, select, sub } from '@kolmo/kernel';
import type { Expr } from '@kolmo/kernel';
import type { Snapshot } from '@kolmo/sde/engine';
import * as z from 'zod';
import { bridgeOf, varianceOnTheWay } from './bridge.js';
import type { Contract, Payoff } from './contract.js';
import { checkSchedule, checkTerms, exerciseOf, monitoringSchema, signOf, termFields } from './terms.js';
import { type OptionTerms, type Schedule, watchOf } from './terms.js';

const barrierTypeSchema = z.enum(['down-and-out', 'down-and-in', 'up-and-out', 'up-and-in']);

/** An option that touching the barrier ends or starts. With several assets, their mean is watched. */
export interface Barrier extends OptionTerms {
  readonly type: 'barrier';
  readonly barrier: number;
  readonly barrierType: z.infer<typeof barrierTypeSchema>;
  /** By default continuous. */
  readonly monitoring?: 'continuous' | Schedule | undefined;
  /** Paid if the option is knocked out, or is never knocked in. */
  readonly rebate?: number | undefined;
  /** By default at expiry. */
  readonly rebateAt?: 'expiry' | 'hit' | undefined;
  /** The barrier was touched before today, so a rebate due at the hit has been paid. */
  readonly touched?: boolean | undefined;
}

export const barrierSchema = z
  .strictObject({
    type: z.literal('barrier'),
    ...termFields,
    barrier: z.number().positive(),
    barrierType: barrierTypeSchema,
    monitoring: monitoringSchema.optional(),
    rebate: z.number().optional(),
    rebateAt: z.enum(['expiry', 'hit']).optional(),
    touched: z.boolean().optional(),
  })
  .superRefine((product, context) => {
    checkTerms(product, context);
    checkSchedule('monitoring', product.monitoring, product.expiry, context);
    if (product.rebateAt === 'hit' && product.barrierType.endsWith('in')) {
      const message = 'must be "expiry" for a knock-in, whose rebate is for never hitting the barrier';
      context.addIssue({ code: 'custom', path: ['rebateAt'], message });
    }
  });

/** 1 if the barrier is below the price, -1 if above. */
export const sideOf = ({ barrierType }: Barrier): number => (barrierType.startsWith('down') ? 1 : -1);

/** Both are expectations given the path's values on the dates. */
type Contact = {
  /** The chance that the path has kept clear of the barrier. */
  untouched: Expr;
  /** Today's value of 1 paid at a hit so far. */
  atHit: number;
};

type Watch<More = unknown> = Omit<Payoff<Contact & More>, 'pay'>;

function watchDates(level: Expr, side: Expr, initial: Contact): Watch {
  return {
    start: () => initial,
    observe(before, { price }, { discount }) {
      const untouched = select(gt(mul(side, sub(mean(price), level)), 0), before.untouched, 0);
      return { untouched, atHit: add(before.atHit, mul(discount, sub(before.untouched, untouched))) };
    },
  };
}

/** A Brownian bridge of variance w between heights a and b stays above 0 with chance 1 - exp(-2ab / w). */
function watchAlways(
  level: Expr,
  side: Expr,
  initial: Contact,
): Watch<{ time: number; discount: number; height: Expr; variance: Expr }> {
  const heightOf = (snapshot: Snapshot): Expr => mul(side, bridgeOf(snapshot).heightAbove(level));
  return {
    start: (today) => ({
      ...initial,
      time: 0,
      discount: 1,
      height: max(heightOf(today), 0),
      variance: bridgeOf(today).variance,
    }),
    observe(before, snapshot, { time, discount }) {
      const bridge = bridgeOf(snapshot);
      const height = max(heightOf(snapshot), 0);
      const toBarrier = mul(mul(-0.5, side), add(before.height, height));
      const variance = max(
        varianceOnTheWay(bridge, before, time, () => toBarrier),
        1e-18,
      );
      const untouched = mul(before.untouched, neg(expm1(div(mul(-2, before.height, height), variance))));
      // The hit is put where a straight path, reflected at the barrier, would have it.
      const share = div(before.height, max(add(before.height, abs(heightOf(snapshot))), 1e-18));
      const discountAtHit = add(before.discount, mul(share, sub(discount, before.discount)));
      const atHit = add(before.atHit, mul(discountAtHit, sub(before.untouched, untouched)));
      return { untouched, atHit, time, discount, height, variance: bridge.variance };
    },
  };
}

export function barrierContract(product: Barrier): Contract {
  const { expiry, right, strike, barrier, barrierType, monitoring = 'continuous', rebate = 0 } = product;
  const fixings = watchOf(monitoring, expiry);
  const paysAtHit = product.rebateAt === 'hit' && rebate !== 0;
  const { key, values, amount } = exerciseOf(product);
  const watch = fixings === 'continuous' ? watchAlways : watchDates;
  const initial = { untouched: parameter('product.untouched'), atHit: 0 };
  const payoff: Payoff<Contact> = {
    ...watch(parameter('product.barrier'), parameter('product.side'), initial),
    pay({ untouched }, last) {
      const alive = select(gt(parameter('product.knocksIn'), 0), sub(1, untouched), untouched);
      const option = mul(alive, amount(last));
      return paysAtHit ? option : add(option, mul(sub(1, alive), parameter('product.rebate')));
    },
    ...(paysAtHit && { paidEarlier: ({ atHit }) => mul(atHit, parameter('product.rebate')) }),
  };
  return {
    key: `barrier ${fixings === 'continuous'} ${paysAtHit} ${key}`,
    values: {
      ...values,
      'product.barrier': barrier,
      'product.side': sideOf(product),
      'product.knocksIn': barrierType.endsWith('in') ? 1 : 0,
      'product.untouched': product.touched ? 0 : 1,
      'product.rebate': rebate,
    },
    expiry,
    fixings,
    needsSteps: paysAtHit && fixings === 'continuous',
    payoff,
    resembles: { on: 'last', strike, sign: signOf(right) },
    smoothWithin(distanceFor, spot) {
      const atBarrier = fixings === 'continuous' ? 0 : distanceFor(fixings[0]);
      return Math.min(distanceFor(expiry), Math.max(Math.abs(spot - barrier) / 3, atBarrier));
    },
  };
}
