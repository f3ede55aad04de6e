import { formatDay } from '@kolmo/io/dates';
import * as z from 'zod';
import { named, Refusal } from '../refusal.js';
import { validate } from '../validate.js';
import {
  businessDays,
  type BusinessDays,
  type Calendar,
  type Convention,
  conventionSchema,
} from './calendar.js';
import { dateSchema, type Day, parseDay } from './days.js';
import { parseTenor, step, tenorSchema } from './tenors.js';

const STUBS = ['short-first', 'long-first', 'short-last', 'long-last'] as const;

/** Where the odd period goes, and whether it stands alone (short) or joins its neighbour (long). */
export type Stub = (typeof STUBS)[number];

export interface ScheduleRules {
  /** The length of a period, such as `3M`. */
  readonly every: string;
  /** `short-first` by default, which counts periods back from the end. */
  readonly stub?: Stub | undefined;
  /** If the date that periods are counted from ends its month, all of them do. */
  readonly endOfMonth?: boolean | undefined;
  /** The calendar's by default. Without either, no date is moved. */
  readonly convention?: Convention | undefined;
  /** For the last date, which some contracts leave unadjusted. */
  readonly endConvention?: Convention | undefined;
}

export interface ScheduleOptions extends ScheduleRules {
  /** As YYYY-MM-DD. */
  readonly start: string;
  /** A date, or a tenor from `start`. */
  readonly end: string;
  readonly calendar?: Calendar | undefined;
}

export const ruleFields = {
  every: tenorSchema.refine((text) => parseTenor(text)?.count !== 0, 'must be longer than nothing'),
  stub: z.enum(STUBS).optional(),
  endOfMonth: z.boolean().optional(),
  convention: conventionSchema.optional(),
  endConvention: conventionSchema.optional(),
};

export const dateOrTenorSchema = z
  .string()
  .refine(
    (text) => parseTenor(text) ?? !Number.isNaN(parseDay(text)),
    'must be a date such as "2027-06-18" or a tenor such as "5Y"',
  );

const optionsSchema = z.strictObject({
  start: dateSchema,
  end: dateOrTenorSchema,
  calendar: z.custom<Calendar>().optional(),
  ...ruleFields,
});

/** The dates that bound a run of periods, from `start` to `end`, as YYYY-MM-DD. */
export function schedule(options: ScheduleOptions): string[] {
  const { start, end, calendar, ...rules } = validate(optionsSchema, options);
  const open = businessDays(calendar);
  const days = named('end', () => scheduleDays(parseDay(start), end, rules, open));
  return days.map(formatDay);
}

/** Any refusal is about `end`. */
export function scheduleDays(start: Day, end: string, rules: ScheduleRules, calendar: BusinessDays): Day[] {
  const { stub = 'short-first', endOfMonth = false, convention, endConvention = convention } = rules;
  const [every, length] = [parseTenor(rules.every)!, parseTenor(end)];
  const rollsToMonthEnd = (day: Day): boolean => endOfMonth && calendar.endsMonth(day, convention);
  const last = length ? step(start, length, 1, calendar, rollsToMonthEnd(start)) : parseDay(end);
  if (last <= start) throw new Refusal(`must be after the start (${formatDay(start)}), got "${end}"`);

  // Counted back from an end that a short month has cut, whole periods would seem to leave a stub.
  const isWhole = length?.unit === every.unit && length.count % every.count === 0;
  const [anchor, limit, direction] =
    stub.endsWith('first') && !isWhole ? [last, start, -1] : [start, last, 1];
  const inner: Day[] = [];
  let day = anchor;
  for (let periods = 1; ; periods++) {
    // Months are counted from the anchor, so that one short month does not shift all the later dates.
    day =
      every.unit === 'months'
        ? step(anchor, every, direction * periods, calendar, rollsToMonthEnd(anchor))
        : step(day, every, direction, calendar);
    if (direction * (limit - day) <= 0) break;
    inner.push(day);
  }
  const adjust = (one: Day): Day => calendar.adjust(one, convention);
  const hasStub = [day, inner.at(-1) ?? anchor].every((one) => adjust(one) !== adjust(limit));
  if (hasStub && stub.startsWith('long')) inner.pop();

  const [first, final] = [adjust(start), calendar.adjust(last, endConvention)];
  if (final <= first) throw new Refusal(`must be at least a business day after the start, got "${end}"`);
  const between = new Set(inner.map(adjust).filter((one) => one > first && one < final));
  return [first, ...[...between].sort((a, b) => a - b), final];
}
