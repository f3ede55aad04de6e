import { InputError } from '@kolmo/kernel/errors';
import {
  addTenor,
  prepareCalendar,
  yearFraction,
  yearsTo,
  type Calendar,
  type Dating,
  type Time,
} from '@kolmo/market';

/** A date as YYYY-MM-DD, or years from today where there is no date to be had. */
export type Point = string | number;

export const LONGEST_YEARS = 150;

export function refuse(name: string, rule: string): never {
  const field = `product.${name}`;
  throw new InputError(`${field} ${rule}.`, { field });
}

export const isDate = (time: Time): time is string => typeof time === 'string' && /^\d{4}-/.test(time);

/** The length of a tenor with no date to count from. */
export const nominalYears = (length: Time): number =>
  typeof length === 'number' ? length : yearsTo({}, length);

/** Places a product's times. It counts whole days, as the nodes of a curve do, and may look back. */
export class Timeline {
  readonly today: Point;
  readonly calendar: Calendar | undefined;
  readonly #market: Dating;

  constructor(market: Dating, calendar = market.calendar) {
    this.today = market.date?.slice(0, 10) ?? 0;
    this.calendar = calendar && prepareCalendar(calendar);
    this.#market = market;
  }

  /** A date is taken as written. A tenor ends on a business day, unless a schedule is to roll back from it. */
  point(time: Time, field: string, { adjusted = true } = {}): Point {
    if (!isDate(time)) return this.after(this.today, time, { adjusted });
    if (!isDate(this.today)) refuse(field, `needs market.date to count from, got "${time}"`);
    return time.slice(0, 10);
  }

  after(from: Point, length: Time, { adjusted = true } = {}): Point {
    if (!isDate(from) || typeof length === 'number') return this.years(from) + nominalYears(length);
    return addTenor(from, length, { calendar: adjusted ? this.calendar : undefined });
  }

  /** `days` may be negative. */
  businessDaysAfter(from: Point, days: number | undefined, field: string): Point {
    if (!days) return from;
    if (!isDate(from)) refuse(field, 'needs market.date, and dates or tenors in place of years');
    return addTenor(from, `${days}BD`, { calendar: this.calendar });
  }

  /** Negative for a date that has passed. */
  years(point: Point): number {
    if (typeof point === 'number') return point;
    const { dayCount, calendar } = this.#market;
    return yearFraction(
      this.today as string,
      point,
      dayCount,
      dayCount === 'Business/252' ? calendar : undefined,
    );
  }

  /** Compares dates where it can, because some day counts put no time between two days. */
  isBefore(first: Point, second: Point): boolean {
    return isDate(first) && isDate(second) ? first < second : this.years(first) < this.years(second) - 1e-12;
  }

  /** The years to a point that must not have passed. */
  ahead(point: Point, field: string): number {
    const years = this.years(point);
    if (this.isBefore(point, this.today))
      refuse(field, `must not be before market.date (${this.today}), got "${point}"`);
    if (years > LONGEST_YEARS) refuse(field, `must end within ${LONGEST_YEARS} years, got ${point}`);
    return years;
  }
}
