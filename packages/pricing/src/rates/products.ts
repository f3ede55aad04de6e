// Interest-rate products as users write them. Unlike other products they keep their dates, for day counts.
import { calendarSchema, dayCountSchema, ruleFields, timeSchema } from '@kolmo/market';
import type { Calendar, DayCount, Right, ScheduleRules, Time } from '@kolmo/market';
import * as z from 'zod';
import { rightSchema } from '../products/terms.js';

export const MOST_PERIODS = 5000;
export const MOST_EXERCISES = 600;
export const AT_THE_MONEY = 'at-the-money';
/** Each regular period counts as its nominal length, however many days it has. */
export const ICMA = 'Act/Act ICMA';

interface Sized {
  /** 1 by default. */
  readonly notional?: number | undefined;
}

/** A run of periods. Give one of `maturity`, `tenor` and `dates`. */
export interface Leg extends Sized, Omit<ScheduleRules, 'every'> {
  readonly start?: Time | undefined;
  /** The end. A number or a tenor counts from today. */
  readonly maturity?: Time | undefined;
  /** The length from the start, as years or such as `10Y`. */
  readonly tenor?: Time | undefined;
  /** The start and the end of every period, taken as written. */
  readonly dates?: readonly Time[] | undefined;
  /** The length of a period: by default `3M` for a cap or floor, and otherwise `1Y`. */
  readonly every?: Time | undefined;
  /** By default `Act/Act ICMA` for a bond, `Act/360` for a cap or floor, and `30/360` for a swap. */
  readonly dayCount?: DayCount | typeof ICMA | undefined;
  /** The market's by default. */
  readonly calendar?: Calendar | undefined;
}

export interface ZeroBond extends Sized {
  readonly type: 'zero-bond';
  readonly maturity: Time;
}

/** Without `start`, all its periods are regular. */
export interface Bond extends Leg {
  readonly type: 'bond';
  /** A decimal per year. */
  readonly coupon: number;
}

/** A European option on what a bond pays after `expiry`. Without `coupon`, on a zero-coupon bond. */
export interface BondOption extends Leg {
  readonly type: 'bond-option';
  readonly right: Right;
  readonly expiry: Time;
  /** The cash paid for the bond, accrued interest included, per unit of notional. */
  readonly strike: number;
  readonly coupon?: number | undefined;
}

interface Struck extends Leg {
  /** The fixed rate. At the money it is the par rate of the product's periods. */
  readonly strike: number | typeof AT_THE_MONEY;
}

/** The schedule is that of the fixed leg. The floating leg is worth par at the start. */
export interface Swap extends Struck {
  readonly type: 'swap';
  /** Of the fixed rate. */
  readonly side: 'payer' | 'receiver';
}

/** The right to enter a swap at `expiry`. */
export interface Swaption extends Omit<Swap, 'type'> {
  readonly type: 'swaption';
  readonly expiry: Time;
  /** Business days from the expiry to the start, in place of `start`. */
  readonly settlementDays?: number | undefined;
}

/** The right to enter what is left of a swap, on one of several dates. */
export interface BermudanSwaption extends Omit<Swaption, 'type' | 'expiry'> {
  readonly type: 'bermudan-swaption';
  /** The first exercise date. The others are `settlementDays` before the start of each later period. */
  readonly expiry?: Time | undefined;
  /** In place of `expiry`. Each enters the periods that start on or after it. */
  readonly exerciseTimes?: readonly Time[] | undefined;
}

/** An option on the simple rate of every period, the first included, paid at the period's end. */
export interface CapFloor extends Struck {
  readonly type: 'cap' | 'floor';
  /** Business days by which a rate is fixed before its period starts. */
  readonly fixingDays?: number | undefined;
  /** The rates of the periods that were fixed before today and are not yet paid. */
  readonly knownRates?: number | readonly number[] | undefined;
}

export type RateProduct = ZeroBond | Bond | BondOption | Swap | Swaption | CapFloor;

const notional = z.number().positive().optional();
const rate = z.number().min(-0.5).max(1);
const strike = z.union([rate, z.literal(AT_THE_MONEY)]);
const side = z.enum(['payer', 'receiver']);
const businessDays = z.int().min(0).max(30).optional();
const length = z.union([z.number().positive(), ruleFields.every]).optional();
const icma = z.preprocess(
  (name) => (typeof name === 'string' && /^act(ual)?\/act(ual)?\W*i[cs]ma\W*$/i.test(name) ? ICMA : name),
  z.literal(ICMA),
);

const legFields = {
  notional,
  start: timeSchema.optional(),
  maturity: timeSchema.optional(),
  tenor: length,
  dates: z.array(timeSchema).min(2).max(MOST_PERIODS).optional(),
  ...ruleFields,
  every: length,
  dayCount: z.union([dayCountSchema, icma]).optional(),
  calendar: calendarSchema.optional(),
};

function checkLeg(
  leg: Leg & { readonly settlementDays?: number | undefined },
  context: z.RefinementCtx,
): void {
  const refuse = (field: string, message: string): void =>
    context.addIssue({ code: 'custom', path: [field], message });
  const excludes = (given: keyof typeof leg, others: readonly (keyof typeof leg)[]): void => {
    for (const field of others.filter((name) => leg[given] !== undefined && leg[name] !== undefined)) {
      refuse(field, `must be left out when ${given} is given`);
    }
  };
  if ((leg.maturity ?? leg.tenor ?? leg.dates) === undefined) {
    refuse('maturity', 'must be given, unless there is a tenor or a list of dates');
  }
  excludes('maturity', ['tenor']);
  excludes('start', ['settlementDays']);
  excludes('dates', ['start', 'maturity', 'tenor', 'settlementDays', 'stub', 'convention', 'endConvention']);
}

const withLeg = <Fields extends z.ZodRawShape>(fields: Fields): z.ZodObject<Fields & typeof legFields> =>
  z.strictObject({ ...fields, ...legFields }).superRefine((leg, context) => checkLeg(leg as Leg, context));

const capFields = { strike, fixingDays: businessDays, knownRates: z.union([rate, z.array(rate)]).optional() };

const rateProductSchemas = [
  z.strictObject({ type: z.literal('zero-bond'), maturity: timeSchema, notional }),
  withLeg({ type: z.literal('bond'), coupon: rate }),
  withLeg({
    type: z.literal('bond-option'),
    right: rightSchema,
    expiry: timeSchema,
    strike: z.number().nonnegative().max(10),
    coupon: rate.optional(),
  }),
  withLeg({ type: z.literal('swap'), side, strike }),
  withLeg({ type: z.literal('swaption'), side, strike, expiry: timeSchema, settlementDays: businessDays }),
  withLeg({ type: z.literal('cap'), ...capFields }),
  withLeg({ type: z.literal('floor'), ...capFields }),
] as const;

/** Only regression prices it, so it is not among the rate products. */
export const bermudanSwaptionSchema: z.ZodType<BermudanSwaption> = withLeg({
  type: z.literal('bermudan-swaption'),
  side,
  strike,
  expiry: timeSchema.optional(),
  exerciseTimes: z.array(timeSchema).min(1).max(MOST_EXERCISES).optional(),
  settlementDays: businessDays,
});

export const rateProductSchema: z.ZodType<RateProduct> = z.discriminatedUnion('type', rateProductSchemas);

export const RATE_PRODUCT_TYPES: readonly unknown[] = rateProductSchemas.map(({ shape }) => shape.type.value);

/** Looks at the type alone, so the product need not have been checked. */
export const isRateProduct = (product: unknown): product is RateProduct =>
  RATE_PRODUCT_TYPES.includes((product as { type?: unknown } | undefined)?.type);
