// Lets a product be written with dates while its pricers see only years.
import { formatDay } from '@kolmo/io/dates';
import { quote } from '@kolmo/kernel/messages';
import * as z from 'zod';
import { below, named, Refusal } from '../refusal.js';
import { validate } from '../validate.js';
import { type Clock, clockOf, type Dating, type Time } from './clock.js';
import { parseDay } from './days.js';
import { withoutPast, yearsInList } from './history.js';
import { parseMoment } from './moments.js';
import { dateOrTenorSchema, ruleFields, scheduleDays, type ScheduleRules } from './schedule.js';
import { nominalYears, parseTenor, step } from './tenors.js';

const ONE_TIME = ['expiry', 'maturity', 'start', 'end', 'time', 'exerciseStart', 'settlement'] as const;
const MANY_TIMES = [
  'fixings',
  'monitoring',
  'observations',
  'times',
  'exerciseTimes',
  'observationTimes',
  'paymentTimes',
] as const;

/** The ends of the periods of a schedule. Its start is not one of them. */
export interface TimeSchedule extends ScheduleRules {
  /** The valuation date by default. */
  readonly start?: string | undefined;
  /** The product's expiry or maturity by default. */
  readonly end?: string | undefined;
}

/** A product as users may write it, with tenors, dates and schedules for its times. */
export type WithTimes<Terms> = {
  readonly [Field in keyof Terms]: Field extends (typeof ONE_TIME)[number]
    ? Terms[Field] | string
    : Field extends (typeof MANY_TIMES)[number]
      ? Terms[Field] | readonly Time[] | TimeSchedule | string
      : Terms[Field];
};

export const timeScheduleSchema = z.strictObject({
  start: dateOrTenorSchema.optional(),
  end: dateOrTenorSchema.optional(),
  ...ruleFields,
});

const MOST_PERIODS = 200_000;

type Fields = Readonly<Record<string, unknown>>;

const isRecord = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
const isAmong = (names: readonly string[], name: string): boolean => names.includes(name);

/** Whether a product's field of this name holds a time or a list of times. A number in a list's place is a count. */
export const timeFieldKind = (name: string): 'one' | 'many' | undefined =>
  isAmong(ONE_TIME, name) ? 'one' : isAmong(MANY_TIMES, name) ? 'many' : undefined;

/**
 * A copy of a product, or of a list of them, with every tenor, date and schedule in its time fields turned into
 * years. All else is left for the product's own schema, so neither argument need have been checked.
 */
export function resolveTimes<Terms>(product: WithTimes<Terms>, market: Dating, field = 'product'): Terms {
  let clock: Clock | undefined;
  const lazyClock = (): Clock => (clock ??= clockOf(market));

  const resolve = (terms: unknown, name: string, depth: number): unknown => {
    if (Array.isArray(terms) && depth < 3) {
      return terms.some(isRecord) ? terms.map((item, i) => resolve(item, `${name}[${i}]`, depth + 1)) : terms;
    }
    if (!isRecord(terms)) return terms;
    const entries = Object.entries(terms).map(([key, value]) => {
      const place = `${name}.${key}`.replace(/^\./, '');
      if (isAmong(ONE_TIME, key) && typeof value === 'string') {
        return [key, named(place, () => lazyClock().ahead(value))];
      }
      if (isAmong(MANY_TIMES, key)) {
        const inYears = (): unknown => {
          const times = resolveList(value, { terms, key, clock: lazyClock, field: place });
          return Array.isArray(times) ? withoutPast(terms, times) : times;
        };
        return [key, named(place, inYears)];
      }
      // Records such as `parameters` hold the user's own names, so only lists are entered.
      return [key, Array.isArray(value) ? resolve(value, place, depth + 1) : value];
    });
    return Object.fromEntries(entries);
  };
  return resolve(product, field, 0) as Terms;
}

/** Where a list stands: under `key` in `terms`, which errors call `field`. */
interface ListPlace {
  readonly terms: Fields;
  readonly key: string;
  readonly field: string;
  readonly clock: () => Clock;
}

function resolveList(value: unknown, place: ListPlace): unknown {
  const { terms, key, field, clock } = place;
  const yearsTo = (time: string): number => yearsInList(terms, key, clock(), time);
  if (Array.isArray(value)) {
    return value.map((time, i) => (typeof time === 'string' ? below([i], () => yearsTo(time)) : time));
  }
  if (isRecord(value)) {
    return scheduleTimes(
      validate(timeScheduleSchema, value, field),
      terms.expiry ?? terms.maturity,
      clock(),
      yearsTo,
    );
  }
  if (typeof value !== 'string') return value;
  if (parseMoment(value)) return [yearsTo(value)];
  return parseTenor(value) ? resolveList({ every: value }, place) : value;
}

function scheduleTimes(
  rules: TimeSchedule,
  expiry: unknown,
  clock: Clock,
  yearsTo: (date: string) => number,
): number[] {
  const end = rules.end ?? expiry;
  if (typeof end !== 'string' && typeof end !== 'number') throw new Refusal('must have an end');
  const horizon = typeof end === 'string' && rules.end ? yearsTo(end) : clock.ahead(end);
  const { today, calendar } = clock;
  if (today === undefined || typeof end === 'number') return evenTimes(rules, horizon);

  const dayOf = (text: string): number => {
    const tenor = parseTenor(text);
    return tenor ? step(today, tenor, 1, calendar) : parseDay(text.slice(0, 10));
  };
  const start = rules.start === undefined ? today : dayOf(rules.start);
  const last = start === today && parseTenor(end) ? end : formatDay(dayOf(end));
  const days = below(['end'], () => scheduleDays(start, last, rules, calendar));
  const times = days.slice(1).map((day) => yearsTo(formatDay(day)));
  // The product's own expiry is not moved, and keeps its time of day.
  return rules.end === undefined ? [...times.slice(0, -1).filter((time) => time < horizon), horizon] : times;
}

/** Without dates, periods are equal, and are counted back from the end. */
function evenTimes({ every, ...others }: TimeSchedule, horizon: number): number[] {
  const [needsDates] =
    Object.entries(others).find(([key, value]) => key !== 'end' && value !== undefined) ?? [];
  if (needsDates)
    throw new Refusal(`needs market.date and an end that is a date or tenor, to use ${quote(needsDates)}`);
  const period = nominalYears(parseTenor(every)!);
  const count = Math.ceil(horizon / period - 1e-9);
  if (count > MOST_PERIODS) throw new Refusal(`must have at most ${MOST_PERIODS} periods, got ${count}`);
  return Array.from({ length: count }, (_, i) => horizon - (count - 1 - i) * period);
}
