import { add, div, expm1, gt, InputError, max, mean, mul, neg, parameter, select, sub } from '@kolmo/kernel';
import type { Expr } from '@kolmo/kernel';
import type { Observer, Snapshot } from '@kolmo/sde/engine';
import * as z from 'zod';
import type { Contract, Payoff } from './contract.js';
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

const barrierTypeSchema = z.enum(['down-and-out', 'down-and-in', 'up-and-out', 'up-and-in']);

/** An option that touching the barrier ends or starts. With several assets, their mean is watched. */
export interface Barrier extends OptionTerms {
  readonly type: 'barrier';
  readonly barrier: number;
  readonly barrierType: z.infer<typeof barrierTypeSchema>;
  /** By default continuous. */
  readonly monitoring?: 'continuous' | Schedule | undefined;
  /** Paid at expiry if the option is not alive then. */
  readonly rebate?: number | undefined;
}

export const barrierSchema = z
  .strictObject({
    type: z.literal('barrier'),
    ...termFields,
    barrier: z.number().positive(),
    barrierType: barrierTypeSchema,
    monitoring: z.union([z.literal('continuous'), scheduleSchema]).optional(),
    rebate: z.number().optional(),
  })
  .superRefine((product, context) => {
    checkTerms(product, context);
    checkSchedule('monitoring', product.monitoring, product.expiry, context);
  });

/** `untouched` is the chance that the path has kept clear of the barrier, given its values on the dates. */
type Watch = Observer<{ untouched: number }>;

function watchDates(level: Expr, side: Expr): Watch {
  return {
    start: () => ({ untouched: 1 }),
    observe: ({ untouched }, { price }) => ({
      untouched: select(gt(mul(side, sub(mean(price), level)), 0), untouched, 0),
    }),
  };
}

/** A Brownian bridge of variance w between heights a and b stays above 0 with chance 1 - exp(-2ab / w). */
function watchAlways(
  level: Expr,
  side: Expr,
): Observer<{ untouched: number; time: number; height: Expr; variance: Expr }> {
  const position = ({ bridge }: Snapshot): { height: Expr; variance: Expr } => {
    if (bridge) return { height: max(mul(side, bridge.heightAbove(level)), 0), variance: bridge.variance };
    const message =
      'product.monitoring must be a number of dates or a list of times when there are several assets, got "continuous".';
    throw new InputError(message, { field: 'product.monitoring' });
  };
  return {
    start: (today) => ({ untouched: 1, time: 0, ...position(today) }),
    observe(before, snapshot, { time }) {
      const now = position(snapshot);
      let variance = sub(now.variance, before.variance);
      const { leverage } = snapshot.bridge!;
      if (leverage) {
        // A path that touches the barrier has the variance of half way there. If that falls linearly to zero
        // at the barrier, a quarter is left.
        const slope = mul(-0.25, side, leverage, sub(time, before.time));
        variance = max(add(variance, mul(slope, add(before.height, now.height))), mul(0.25, variance));
      }
      const exponent = div(mul(-2, before.height, now.height), max(variance, 1e-18));
      return { untouched: mul(before.untouched, neg(expm1(exponent))), time, ...now };
    },
  };
}

export function barrierContract(product: Barrier): Contract {
  const { expiry, right, strike, barrier, barrierType, monitoring = 'continuous', rebate = 0 } = product;
  const fixings = monitoring === 'continuous' ? monitoring : timesOf(monitoring, expiry);
  const { key, values, amount } = exerciseOf(product);
  const watch = fixings === 'continuous' ? watchAlways : watchDates;
  const payoff: Payoff<{ untouched: number }> = {
    ...watch(parameter('product.barrier'), parameter('product.side')),
    pay({ untouched }, last) {
      const alive = select(gt(parameter('product.knocksIn'), 0), sub(1, untouched), untouched);
      return add(mul(alive, amount(last)), mul(sub(1, alive), parameter('product.rebate')));
    },
  };
  return {
    key: `barrier ${fixings === 'continuous'} ${key}`,
    values: {
      ...values,
      'product.barrier': barrier,
      'product.side': barrierType.startsWith('down') ? 1 : -1,
      'product.knocksIn': barrierType.endsWith('in') ? 1 : 0,
      'product.rebate': rebate,
    },
    expiry,
    fixings,
    payoff,
    resembles: { on: 'last', strike, sign: signOf(right) },
    smoothWithin(distanceFor, spot) {
      const atBarrier = fixings === 'continuous' ? 0 : distanceFor(fixings[0]);
      return Math.min(distanceFor(expiry), Math.max(Math.abs(spot - barrier) / 3, atBarrier));
    },
  };
}
