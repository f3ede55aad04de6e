import {
  add,
  drawUniform,
  log,
  max,
  mean,
  mul,
  parameter,
  randomStream,
  sqrt,
  square,
  sub,
} from '@kolmo/kernel';
import type { Expr, RandomStream } from '@kolmo/kernel';
import type { Right } from '@kolmo/market';
import { timeSchema } from '@kolmo/sde/engine';
import * as z from 'zod';
import { bridgeOf, cannotWatch, varianceOnTheWay } from './bridge.js';
import { type Contract, type Payoff, UNREACHABLE } from './contract.js';
import { checkSchedule, intrinsic, monitoringSchema, optionValues, rightSchema } from './terms.js';
import { type Schedule, signOf, strikeOrFloating, watchOf } from './terms.js';

/** An option on the best price seen, or struck at it. With several assets, their mean is watched. */
export interface Lookback {
  readonly type: 'lookback';
  readonly expiry: number;
  readonly right: Right;
  /** A `floating` call buys at the lowest price, and a put sells at the highest. */
  readonly strike: number | 'floating';
  /** By default continuous. */
  readonly monitoring?: 'continuous' | Schedule | undefined;
  /** The highest price so far for a fixed call or a floating put, and otherwise the lowest. */
  readonly extreme?: number | undefined;
}

export const lookbackSchema = z
  .strictObject({
    type: z.literal('lookback'),
    expiry: timeSchema,
    right: rightSchema,
    strike: strikeOrFloating,
    monitoring: monitoringSchema.optional(),
    extreme: z.number().optional(),
  })
  .superRefine(({ monitoring, expiry }, context) => checkSchedule('monitoring', monitoring, expiry, context));

/** 1 if the option follows the highest price, -1 if the lowest. */
export const directionOf = ({ right, strike }: Lookback): number =>
  signOf(right) * (strike === 'floating' ? -1 : 1);

/** The further of the strike and the extreme so far, times the direction. */
export function peakToBeat(product: Lookback): number {
  const levels = [product.extreme, product.strike].filter((level) => typeof level === 'number');
  return Math.max(-UNREACHABLE, ...levels.map((level) => directionOf(product) * level));
}

/** Within this share of the spot, central differences have too little room. */
const NEAR_EDGE = 0.01;
/** Models draw from the streams below this one. */
const EXTREME_STREAM = 100;

/** `peak` is the extreme times its direction, so that it is always a maximum. */
type Watch<More = unknown> = Omit<Payoff<{ peak: Expr } & More>, 'pay'>;

function watchDates(direction: Expr, peak: Expr): Watch {
  return {
    start: () => ({ peak }),
    observe: (before, { price }) => ({ peak: max(before.peak, mul(direction, mean(price))) }),
  };
}

/** A bridge of variance w that moves by d rises sqrt(d² - 2w ln U) / 2 above the middle of its ends. */
function watchAlways(
  direction: Expr,
  peak: Expr,
): Watch<{ time: number; price: Expr; variance: Expr; stream: RandomStream }> {
  return {
    start: (today) => ({
      peak: max(peak, mul(direction, today.price)),
      time: 0,
      price: today.price,
      variance: bridgeOf(today).variance,
      stream: randomStream({ substream: EXTREME_STREAM }),
    }),
    observe(before, snapshot, { time }) {
      const bridge = bridgeOf(snapshot);
      if (!bridge.raise) throw cannotWatch(snapshot);
      const [uniform, stream] = drawUniform(before.stream);
      const move = bridge.heightAbove(before.price);
      const rise = (variance: Expr): Expr =>
        mul(mul(0.5, direction), sqrt(sub(square(move), mul(2, variance, log(uniform)))));
      const reached = bridge.raise(
        snapshot.price,
        add(rise(varianceOnTheWay(bridge, before, time, rise)), mul(-0.5, move)),
      );
      const now = { time, price: snapshot.price, variance: bridge.variance, stream };
      return { peak: max(before.peak, mul(direction, reached)), ...now };
    },
  };
}

export function lookbackContract(product: Lookback): Contract {
  const { expiry, right, strike, monitoring = 'continuous', extreme } = product;
  const fixings = watchOf(monitoring, expiry);
  const direction = parameter('product.direction');
  const payoff: Payoff<{ peak: Expr }> = {
    ...(fixings === 'continuous' ? watchAlways : watchDates)(direction, parameter('product.peak')),
    pay({ peak }, { price }) {
      const best = mul(direction, peak);
      return intrinsic(strike === 'floating' ? sub(mean(price), best) : best);
    },
  };
  const fixed = strike === 'floating' ? undefined : strike;
  // Gamma jumps where today's spot, if it counts, passes the level to beat.
  const room = (spot: number): number => peakToBeat(product) - directionOf(product) * spot;
  const isOnEdge = (spot: number): boolean =>
    (fixings === 'continuous' || fixings[0] === 0) && room(spot) >= 0 && room(spot) < NEAR_EDGE * spot;
  return {
    key: `lookback ${fixings === 'continuous'} ${strike === 'floating'}`,
    values: {
      ...optionValues(right, fixed ?? 0),
      'product.direction': directionOf(product),
      'product.peak': extreme === undefined ? -UNREACHABLE : directionOf(product) * extreme,
    },
    expiry,
    fixings,
    payoff,
    resembles: { on: 'last', strike: fixed ?? extreme, sign: signOf(right) },
    smoothSide: (spot) => (isOnEdge(spot) ? -directionOf(product) : undefined),
    smoothWithin(distanceFor, spot) {
      if (isOnEdge(spot)) return distanceFor(expiry) / 3;
      const atEdge = fixings === 'continuous' ? 0 : distanceFor(fixings[0]);
      return Math.min(distanceFor(expiry), Math.max(Math.abs(room(spot)) / 3, atEdge));
    },
  };
}
