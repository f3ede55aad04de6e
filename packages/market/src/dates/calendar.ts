import * as z from 'zod';
import { validate } from '../validate.js';
import { civilOf, dateSchema, type Day, parseDay, weekdayOf } from './days.js';

const WEEKDAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'] as const;
const CONVENTIONS = [
  'following',
  'modified-following',
  'preceding',
  'modified-preceding',
  'unadjusted',
] as const;

export type Weekday = (typeof WEEKDAYS)[number];
/** Where a date that is not a business day moves. A modified convention turns back at the month's edge. */
export type Convention = (typeof CONVENTIONS)[number];

export interface Calendar {
  /** As YYYY-MM-DD, in any order. */
  readonly holidays?: readonly string[] | undefined;
  /** Saturday and Sunday by default. */
  readonly weekend?: readonly Weekday[] | undefined;
  /** `modified-following` by default. */
  readonly convention?: Convention | undefined;
}

const MOST_HOLIDAYS = 100_000;

export const conventionSchema = z.enum(CONVENTIONS);
const fieldsSchema = z.strictObject({
  holidays: z.array(dateSchema).max(MOST_HOLIDAYS).optional(),
  weekend: z
    .array(z.enum(WEEKDAYS))
    .refine((days) => new Set(days).size < 7, 'must leave at least one business day in the week')
    .optional(),
  convention: conventionSchema.optional(),
});

/** A checked calendar, ready for questions. With none, weekends are closed but no date is moved. */
export class BusinessDays {
  readonly convention: Convention;
  readonly #isWeekend: readonly boolean[];
  /** Only those that close a day which would be open. */
  readonly #holidays: ReadonlySet<Day>;

  constructor(calendar?: Calendar) {
    const { holidays = [], weekend = ['saturday', 'sunday'], convention } = calendar ?? {};
    this.convention = convention ?? (calendar ? 'modified-following' : 'unadjusted');
    this.#isWeekend = WEEKDAYS.map((name) => weekend.includes(name));
    this.#holidays = new Set(holidays.map(parseDay).filter((day) => !this.#isWeekend[weekdayOf(day)]));
  }

  isOpen(day: Day): boolean {
    return !this.#isWeekend[weekdayOf(day)] && !this.#holidays.has(day);
  }

  adjust(day: Day, convention = this.convention): Day {
    if (convention === 'unadjusted') return day;
    const direction = convention.endsWith('following') ? 1 : -1;
    const moved = this.#nearestOpen(day, direction);
    const turnsBack = convention.startsWith('modified') && civilOf(moved).month !== civilOf(day).month;
    return turnsBack ? this.#nearestOpen(day, -direction) : moved;
  }

  /** `count` business days later, or earlier if it is negative. */
  advance(day: Day, count: number): Day {
    const direction = Math.sign(count);
    for (let left = Math.abs(count); left > 0; left--) day = this.#nearestOpen(day + direction, direction);
    return day;
  }

  /** The business days from `start` up to, but without, `end`, which must not be earlier. */
  count(start: Day, end: Day): number {
    const weeks = Math.floor((end - start) / 7);
    let count = weeks * this.#isWeekend.filter((closed) => !closed).length;
    for (let day = start + 7 * weeks; day < end; day++) if (!this.#isWeekend[weekdayOf(day)]) count++;
    for (const day of this.#holidays) if (day >= start && day < end) count--;
    return count;
  }

  /** Whether `day` is the last of its month or, where dates are adjusted, leaves no business day in it. */
  endsMonth(day: Day, convention = this.convention): boolean {
    const next = convention === 'unadjusted' ? day + 1 : this.advance(day, 1);
    return civilOf(next).month !== civilOf(day).month;
  }

  #nearestOpen(day: Day, direction: number): Day {
    while (!this.isOpen(day)) day += direction;
    return day;
  }
}

const prepared = new WeakMap<Calendar, BusinessDays>();

/** Gives a frozen copy, and passes such a copy at once, so that each date does not cost a reading of the holidays. */
export const calendarSchema: z.ZodType<Calendar, Calendar> = z.union([
  z.any().check(({ value, issues }) => {
    if (!prepared.has(value)) issues.push({ code: 'invalid_type', expected: 'object', input: value });
  }),
  fieldsSchema.transform((copy) => {
    for (const part of [copy, copy.holidays, copy.weekend]) Object.freeze(part);
    prepared.set(copy, new BusinessDays(copy));
    return copy;
  }),
]);

const noCalendar = /* @__PURE__ */ new BusinessDays();

/** A checked and frozen copy, which date functions take without reading its holidays again. */
export function prepareCalendar(calendar: Calendar): Calendar {
  return prepared.has(calendar) ? calendar : validate(calendarSchema, calendar, 'calendar');
}

/** The calendar need not have been checked. */
export function businessDays(calendar?: Calendar): BusinessDays {
  return calendar === undefined ? noCalendar : prepared.get(prepareCalendar(calendar))!;
}
