import * as z from 'zod';

/** Days since 1970-01-01. */
export type Day = number;

export const MILLISECONDS_PER_DAY = 86_400_000;

export interface Civil {
  readonly year: number;
  /** From 1. */
  readonly month: number;
  readonly dayOfMonth: number;
}

/** A month or day past its range runs on into the next year or month. */
export function dayOf(year: number, month: number, dayOfMonth: number): Day {
  return Date.UTC(year, month - 1, dayOfMonth) / MILLISECONDS_PER_DAY;
}

export function civilOf(day: Day): Civil {
  const date = new Date(day * MILLISECONDS_PER_DAY);
  return { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, dayOfMonth: date.getUTCDate() };
}

/** The day that YYYY-MM-DD spells, or NaN. A year outside 1800 to 2299 is a slip of the hand. */
export function parseDay(text: string): Day {
  const parts = /^((?:1[89]|2[0-2])\d\d)-(0[1-9]|1[0-2])-(0[1-9]|[1-3]\d)$/.exec(text);
  if (!parts) return NaN;
  const [year, month, dayOfMonth] = [Number(parts[1]), Number(parts[2]), Number(parts[3])];
  const day = dayOf(year, month, dayOfMonth);
  return dayOfMonth <= 28 || day < dayOf(year, month + 1, 1) ? day : NaN;
}

/** 0 for Monday, 6 for Sunday. */
export function weekdayOf(day: Day): number {
  return (((day + 3) % 7) + 7) % 7;
}

export function endOfMonth(day: Day): Day {
  const { year, month } = civilOf(day);
  return dayOf(year, month + 1, 0);
}

/** The same day of another month, or that month's last day if it is shorter. */
export function addMonths(day: Day, months: number): Day {
  const { year, month, dayOfMonth } = civilOf(day);
  return Math.min(dayOf(year, month + months, dayOfMonth), dayOf(year, month + months + 1, 0));
}

const NOT_A_DATE = 'must be a date written as YYYY-MM-DD';

export const dateSchema = z.string(NOT_A_DATE).refine((text) => !Number.isNaN(parseDay(text)), NOT_A_DATE);
