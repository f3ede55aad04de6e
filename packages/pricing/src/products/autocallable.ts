import {
  add,
  and,
  constant,
  div,
  ge,
  gt,
  lookup,
  lt,
  min,
  mul,
  parameter,
  select,
  smallest,
  sub,
} from '@kolmo/kernel';
import type { Expr } from '@kolmo/kernel';
import { LIMITS } from '@kolmo/sde';
import { timeSchema, timesSchema } from '@kolmo/sde/engine';
import { mean as meanOf } from '@kolmo/math';
import * as z from 'zod';
import { type Contract, type Payoff, UNREACHABLE } from './contract.js';
import { levelsSchema, perAsset } from './per-asset.js';
import { checkSchedule, type Schedule, scheduleSchema, timesOf } from './terms.js';

/** One value for all observations, or one for each. `null` means that there is none on that date. */
export type PerObservation = number | readonly (number | null)[];

/** A note on the worst performance, S / initial, of its assets. Barriers and the strike are performances. */
export interface Autocallable {
  readonly type: 'autocallable';
  /** When the note is redeemed if it is never called. */
  readonly expiry: number;
  /** Those still to come. The last one fixes the redemption. */
  readonly observations: Schedule;
  /** The levels fixed when the note was struck. */
  readonly initial: number | readonly number[];
  /** By default 1. */
  readonly notional?: number | undefined;
  /** At or above it the notional is repaid and the note ends. By default 1. */
  readonly autocallBarrier?: PerObservation | undefined;
  /** A share of the notional for each observation, not for a year. */
  readonly coupon: PerObservation;
  /** At or above it the coupon is paid. By default the autocall barrier. */
  readonly couponBarrier?: PerObservation | undefined;
  /** Missed coupons are paid with the next one that is. */
  readonly memory?: boolean | undefined;
  /** What is in the memory today, as a share of the notional. */
  readonly unpaidCoupons?: number | undefined;
  /** Once it has been seen below this, redemption is min(performance / strike, 1). Without it, 1. */
  readonly knockInBarrier?: number | undefined;
  /** By default 1. */
  readonly strike?: number | undefined;
  /** When the knock-in barrier is watched, besides the last observation. */
  readonly monitoring?: Schedule | undefined;
  readonly knockedIn?: boolean | undefined;
  /** One for each observation, and before the next. By default the observations, and expiry for the last. */
  readonly paymentTimes?: readonly number[] | undefined;
}

export const perObservation = (entry: z.ZodNumber): z.ZodType<PerObservation> =>
  z.union([entry, z.array(entry.nullable()).max(LIMITS.steps)]);
export const performance = z
  .number()
  .nonnegative()
  .max(10, 'must be a share of the initial level, such as 0.7 for 70%');
const share = z.number().min(-1).max(1, 'must be a share of the notional, such as 0.02 for 2%');

export function checkNote(note: Omit<Autocallable, 'type'>, context: z.RefinementCtx): void {
  const refuse = (message: string, ...path: (string | number)[]): void =>
    context.addIssue({ code: 'custom', path, message });
  for (const field of ['observations', 'monitoring', 'paymentTimes'] as const) {
    checkSchedule(field, note[field], note.expiry, context);
  }
  // Counting the dates of a schedule that has failed its own check could take any time.
  if (context.issues.length > 0) return;
  const times = timesOf(note.observations, note.expiry);
  for (const field of ['autocallBarrier', 'coupon', 'couponBarrier', 'paymentTimes'] as const) {
    const list = note[field];
    if (typeof list !== 'object' || list.length === times.length) continue;
    refuse(`must have one entry for each of the ${times.length} observations, got ${list.length}`, field);
  }
  const misplaced = note.paymentTimes?.findIndex((time, i) => time < times[i] || time >= times[i + 1]) ?? -1;
  if (misplaced >= 0) {
    refuse(
      `must be on or after its observation (${times[misplaced]}) and before the next`,
      'paymentTimes',
      misplaced,
    );
  }
  if (typeof note.monitoring === 'object' && note.monitoring.at(-1)! > times.at(-1)!) {
    refuse(`must not go on after the last observation (${times.at(-1)})`, 'monitoring');
  }
  if (note.unpaidCoupons && !note.memory) refuse('must be true when there are unpaidCoupons', 'memory');
  if (
    note.knockInBarrier === undefined &&
    !note.knockedIn &&
    (note.strike ?? note.monitoring) !== undefined
  ) {
    refuse('must be a number when there is a strike or monitoring', 'knockInBarrier');
  }
}

export const autocallableSchema = z
  .strictObject({
    type: z.literal('autocallable'),
    expiry: timeSchema,
    observations: scheduleSchema,
    initial: levelsSchema,
    notional: z.number().optional(),
    autocallBarrier: perObservation(performance).optional(),
    coupon: perObservation(share),
    couponBarrier: perObservation(performance).optional(),
    memory: z.boolean().optional(),
    unpaidCoupons: z.number().nonnegative().optional(),
    knockInBarrier: performance.optional(),
    strike: performance.positive().optional(),
    monitoring: scheduleSchema.optional(),
    knockedIn: z.boolean().optional(),
    paymentTimes: timesSchema.optional(),
  })
  .superRefine(checkNote);

/** What happens on a date. These values leave the note as it was. */
const IDLE = {
  autocallBarrier: UNREACHABLE,
  couponBarrier: UNREACHABLE,
  knockInBarrier: -UNREACHABLE,
  coupon: 0,
  redeems: 0,
  pays: 0,
};
type Terms = typeof IDLE;

/** The observation, monitoring and payment dates as one list. */
function calendarOf(note: Autocallable): (Terms & { time: number })[] {
  const {
    expiry,
    autocallBarrier = 1,
    couponBarrier = autocallBarrier,
    knockInBarrier = -UNREACHABLE,
  } = note;
  const observations = timesOf(note.observations, expiry);
  const last = observations.at(-1)!;
  const dates = new Map<string, Terms & { time: number }>();
  const set = (time: number, terms: Partial<Terms>): void => {
    const key = time.toFixed(12);
    dates.set(key, { time, ...IDLE, ...dates.get(key), ...terms });
  };
  for (const [i, time] of observations.entries()) {
    const on = (given: PerObservation): number | null => (typeof given === 'number' ? given : given[i]);
    set(time, {
      autocallBarrier: on(autocallBarrier) ?? UNREACHABLE,
      couponBarrier: on(couponBarrier) ?? UNREACHABLE,
      coupon: on(note.coupon) ?? 0,
    });
  }
  set(last, { knockInBarrier, redeems: 1 });
  for (const time of timesOf(note.monitoring ?? [], last)) set(time, { knockInBarrier });
  for (const time of note.paymentTimes ?? observations.with(-1, expiry)) set(time, { pays: 1 });
  return [...dates.values()].sort((a, b) => a.time - b.time);
}

export function autocallableContract(note: Autocallable): Contract {
  const { expiry, initial, notional = 1, strike = 1, unpaidCoupons = 0, knockInBarrier } = note;
  const dates = calendarOf(note);
  const levels = perAsset('product.initial', initial);
  const payoff: Payoff<{ alive: number; knockedIn: Expr; unpaid: Expr; owed: number; paid: number }> = {
    start: () => ({
      alive: 1,
      knockedIn: parameter('product.knockedIn'),
      unpaid: parameter('product.unpaid'),
      owed: 0,
      paid: 0,
    }),
    observe(before, snapshot, { index, discount }) {
      const term = (name: keyof Terms): Expr => lookup(`product.${name}`, index);
      const worst = smallest(mul(snapshot.price, div(1, levels.on(snapshot))));
      const [isCalled, earns] = [ge(worst, term('autocallBarrier')), ge(worst, term('couponBarrier'))];
      const knockedIn = select(lt(worst, term('knockInBarrier')), 1, before.knockedIn);
      const coupons = add(before.unpaid, term('coupon'));
      const loses = and(gt(knockedIn, 0), gt(term('redeems'), 0));
      const redemption = select(
        loses,
        min(mul(worst, div(1, parameter('product.strike'))), 1),
        term('redeems'),
      );
      const due = add(select(earns, coupons, 0), select(isCalled, 1, redemption));
      const owed = add(before.owed, mul(before.alive, due));
      return {
        alive: select(isCalled, 0, before.alive),
        knockedIn,
        unpaid: select(earns, 0, mul(parameter('product.memory'), coupons)),
        owed: mul(owed, sub(1, term('pays'))),
        paid: add(before.paid, mul(mul(term('pays'), discount), owed)),
      };
    },
    pay: () => constant(0),
    paidEarlier: ({ paid }) => mul(parameter('product.notional'), paid),
  };
  const tables = Object.keys(IDLE).map((name) => [
    `product.${name}`,
    dates.map((date) => date[name as keyof Terms]),
  ]);
  const initials = [initial].flat();
  const meanInitial = meanOf(initials);
  const [firstObservation] = timesOf(note.observations, expiry);
  return {
    key: `autocallable ${levels.key}`,
    values: {
      ...Object.fromEntries(tables),
      ...levels.values,
      'product.notional': notional,
      'product.strike': strike,
      'product.memory': Number(note.memory ?? false),
      'product.unpaid': unpaidCoupons,
      'product.knockedIn': Number(note.knockedIn ?? false),
    },
    expiry,
    fixings: dates.map(({ time }) => time),
    payoff,
    resembles: { on: 'average', strike: meanInitial * strike, sign: -1 },
    smoothWithin(distanceFor, spot) {
      // The mean of several spots does not tell how near the worst is to the barrier.
      const toKnockIn =
        typeof initial === 'number' ? Math.abs(spot - initial * (knockInBarrier ?? 0)) / 3 : 0;
      return Math.min(distanceFor(firstObservation), Math.max(toKnockIn, distanceFor(dates[0].time)));
    },
  };
}
