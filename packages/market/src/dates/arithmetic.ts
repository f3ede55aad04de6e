// Date arithmetic on YYYY-MM-DD text.
import { formatDay } from '@kolmo/io/dates';
import * as z from 'zod';
import { validate } from '../validate.js';
import { businessDays, type Calendar } from './calendar.js';
import { countYears, DAY_COUNTS, type DayCount, dayCountSchema, DEFAULT_DAY_COUNT } from './day-counts.js';
import { dateSchema, type Day, parseDay } from './days.js';
import { parseTenor, step, tenorSchema } from './tenors.js';

function checkedDay(date: string, field: string): Day {
  const day = typeof date === 'string' ? parseDay(date) : NaN;
  return Number.isNaN(day) ? parseDay(validate(dateSchema, date, field)) : day;
}

/** The years between two dates; negative if `end` is the earlier. Only `Business/252` reads the calendar. */
export function yearFraction(
  start: string,
  end: string,
  dayCount: DayCount = DEFAULT_DAY_COUNT,
  calendar?: Calendar,
): number {
  const rule = DAY_COUNTS.includes(dayCount) ? dayCount : validate(dayCountSchema, dayCount, 'dayCount');
  return countYears(checkedDay(start, 'start'), checkedDay(end, 'end'), rule, businessDays(calendar));
}

export function isBusinessDay(date: string, calendar?: Calendar): boolean {
  return businessDays(calendar).isOpen(checkedDay(date, 'date'));
}

/** The date, moved to a business day by the calendar's convention. */
export function adjustDate(date: string, calendar: Calendar = {}): string {
  return formatDay(businessDays(calendar).adjust(checkedDay(date, 'date')));
}

export interface TenorOptions {
  /** Without one, the result may be any day of the week. */
  readonly calendar?: Calendar | undefined;
  /** From the last business day of a month, months lead to the end of a month. */
  readonly endOfMonth?: boolean | undefined;
}

const tenorOptionsSchema = z.strictObject({
  calendar: z.custom<Calendar>().optional(),
  endOfMonth: z.boolean().optional(),
});

/** The date a tenor later, or earlier for one such as `-2BD`. */
export function addTenor(date: string, tenor: string, options: TenorOptions = {}): string {
  const { calendar, endOfMonth = false } = validate(tenorOptionsSchema, options);
  const [day, days] = [checkedDay(date, 'date'), businessDays(calendar)];
  const isBack = typeof tenor === 'string' && tenor.startsWith('-');
  const length = parseTenor(validate(tenorSchema, isBack ? tenor.slice(1) : tenor, 'tenor'))!;
  const toMonthEnd = endOfMonth && length.unit === 'months' && days.endsMonth(day);
  const moved = step(day, length, isBack ? -1 : 1, days, toMonthEnd);
  const staysInMonth = toMonthEnd && days.convention !== 'unadjusted';
  return formatDay(days.adjust(moved, staysInMonth ? 'preceding' : undefined));
}
