// The one place where a time, however it is written, becomes years from the valuation date.
import { quote } from '@kolmo/kernel/messages';
import * as z from 'zod';
import { below, named, Refusal } from '../refusal.js';
import { validate } from '../validate.js';
import { businessDays, type BusinessDays, type Calendar, calendarSchema } from './calendar.js';
import { countYears, type DayCount, dayCountSchema, DEFAULT_DAY_COUNT } from './day-counts.js';
import { type Day, MILLISECONDS_PER_DAY, parseDay } from './days.js';
import { isTimeZone, type Moment, offsetOf, parseMoment, parseTimeOfDay } from './moments.js';
import { nominalYears, parseTenor, step } from './tenors.js';

/** Years, a tenor such as `6M`, a date such as `2027-06-18`, or a date with a time of day. */
export type Time = number | string;

/** The fields of a market that say when it is, and how it counts time. */
export interface Dating {
  /** The valuation date as YYYY-MM-DD, with a time of day if hours matter. */
  readonly date?: string | undefined;
  /** For times of day written without one, such as `America/New_York`. */
  readonly timeZone?: string | undefined;
  /** The time of day of dates written without one, such as `16:00`. */
  readonly expiryTime?: string | undefined;
  /** `Act/365F` by default. */
  readonly dayCount?: DayCount | undefined;
  /** Moves the end of a tenor to a business day. Dates are taken as written. */
  readonly calendar?: Calendar | undefined;
}

const text = (isValid: (text: string) => unknown, message: string): z.ZodString =>
  z.string(message).refine(isValid, message);

export const datingFields = {
  date: text(parseMoment, 'must be a date such as "2027-01-04" or "2027-01-04T09:30-05:00"').optional(),
  timeZone: text(isTimeZone, 'must name a time zone such as "America/New_York"').optional(),
  expiryTime: text(parseTimeOfDay, 'must be a time of day such as "16:00"').optional(),
  dayCount: dayCountSchema.optional(),
  calendar: calendarSchema.optional(),
};

const NOT_A_TIME = 'must be years, a tenor such as "6M" or a date such as "2027-06-18"';

/** Checks how a time is written. `yearsTo` gives its value. */
export const timeSchema: z.ZodType<Time, Time> = z.union(
  [z.number().nonnegative(), z.string().refine((time) => parseTenor(time) ?? parseMoment(time), NOT_A_TIME)],
  NOT_A_TIME,
);

/** Counts years from a market's valuation date. The fields must have passed `datingFields`. */
export class Clock {
  readonly calendar: BusinessDays;
  readonly #dating: Dating;
  readonly #now: Moment | undefined;
  /** Of the valuation time. Other times are read on this clock, so that hours are elapsed hours. */
  readonly #offset: number | undefined;
  readonly #zone: string | undefined;
  #byDays?: Clock;

  constructor(dating: Dating) {
    const now = dating.date === undefined ? undefined : parseMoment(dating.date);
    this.calendar = businessDays(dating.calendar);
    this.#dating = dating;
    this.#now = now;
    this.#zone = dating.timeZone ?? now?.zone;
    this.#offset = now?.clock === undefined ? undefined : below(['date'], () => offsetOf(now, this.#zone));
  }

  get today(): Day | undefined {
    return this.#now?.day;
  }

  /** Negative for a time that has passed. */
  years(time: Time, dayCount = this.#dating.dayCount ?? DEFAULT_DAY_COUNT): number {
    if (typeof time === 'number' && Number.isFinite(time)) return time;
    const tenor = typeof time === 'string' ? parseTenor(time) : undefined;
    const now = this.#now;
    if (tenor) {
      if (!now) return nominalYears(tenor);
      const hasHours = now.clock !== undefined && this.#dating.expiryTime !== undefined;
      if (tenor.count === 0) return hasHours ? this.#yearsToMoment(now, { day: now.day }, dayCount) : 0;
      const due = step(now.day, tenor, 1, this.calendar);
      const adjusted = this.calendar.adjust(due);
      // Turning back at the end of a month must not make a tenor vanish.
      const day = adjusted > now.day ? adjusted : this.calendar.adjust(due, 'following');
      return this.#yearsToMoment(now, { day }, dayCount);
    }
    const moment = typeof time === 'string' ? parseMoment(time) : undefined;
    if (!moment) {
      const fix = typeof time === 'string' && Number(time) > 0 ? '. Leave out the quotation marks' : '';
      throw new Refusal(`${NOT_A_TIME}, got ${quote(time)}${fix}`);
    }
    if (!now) throw new Refusal(`needs market.date to count from, got ${quote(time)}`);
    return this.#yearsToMoment(now, moment, dayCount);
  }

  /** As `years`, but a time that has passed is refused. */
  ahead(time: Time, dayCount?: DayCount): number {
    const years = this.years(time, dayCount);
    // Some day counts put no time between two days.
    if (years >= 0 && (years > 0 || this.years(time, 'Act/365F') >= 0)) return years;
    const rule =
      typeof time === 'number' ? 'be at least 0' : `not be before market.date (${this.#dating.date})`;
    throw new Refusal(`must ${rule}, got ${quote(time)}`);
  }

  /** A curve's nodes are whole days away: the hour at which options expire means nothing to them. */
  toNode(time: Time, dayCount?: DayCount): number {
    const { date, expiryTime: _, ...others } = this.#dating;
    if (typeof time === 'number' || parseMoment(time)?.clock !== undefined) return this.ahead(time, dayCount);
    this.#byDays ??= new Clock({ ...others, date: date?.slice(0, 10) });
    return this.#byDays.ahead(time, dayCount);
  }

  /** A share goes ex-dividend before its day's trading, ahead of anything that expires on that day. */
  yearsToExDate(time: Time): number {
    const day = typeof time === 'string' ? parseDay(time) : NaN;
    const now = this.#now;
    if (Number.isNaN(day) || !now) return this.years(time);
    // The day is the exchange's, while the valuation time may be written on another clock.
    const start = { ...parseTimeOfDay(this.#dating.expiryTime ?? ''), day, clock: 0 };
    const count = (dayCount: DayCount): number => this.#yearsToMoment(now, start, dayCount);
    const isPast = now.clock === undefined ? day <= now.day : count('Act/365F') <= 0;
    return isPast ? -Infinity : count(this.#dating.dayCount ?? DEFAULT_DAY_COUNT);
  }

  #yearsToMoment(now: Moment, written: Moment, dayCount: DayCount): number {
    const toDay = (day: Day): number => countYears(now.day, day, dayCount, this.calendar);
    const { expiryTime } = this.#dating;
    const then =
      written.clock === undefined && expiryTime ? { ...written, ...parseTimeOfDay(expiryTime) } : written;
    if (now.clock === undefined || then.clock === undefined) {
      if (then.day !== now.day || now.clock === then.clock) return toDay(then.day);
      throw new Refusal(
        now.clock === undefined
          ? `falls on the valuation date, so market.date needs a time of day, but got ${quote(this.#dating.date)}`
          : 'falls on the valuation date but has got no time of day. Add one, or set market.expiryTime',
      );
    }
    const offset = offsetOf(then, this.#zone) ?? this.#offset;
    if (offset !== undefined && this.#offset === undefined) {
      throw new Refusal('has got a time zone, but market.date has none. Set market.timeZone');
    }
    const clock = then.clock + (this.#offset ?? 0) - (offset ?? 0);
    // Hours are a share of whatever their day counts for.
    const since = (day: Day, share: number): number => toDay(day) + share * (toDay(day + 1) - toDay(day));
    const carry = Math.floor(clock / MILLISECONDS_PER_DAY);
    return (
      since(then.day + carry, clock / MILLISECONDS_PER_DAY - carry) -
      since(now.day, now.clock / MILLISECONDS_PER_DAY)
    );
  }
}

const datingSchema = z.object(datingFields);

/** The clock of a market that may not have been checked yet. */
export function clockOf(market: Dating): Clock {
  return named('market', () => new Clock(validate(datingSchema, market, 'market')));
}

/**
 * The years from a market's valuation date to a time written as years, a tenor or a date. A time that has
 * passed is an error, which names `field`.
 */
export function yearsTo(market: Dating, time: Time, field = 'time'): number {
  const clock = clockOf(market);
  return named(field, () => clock.ahead(time));
}
