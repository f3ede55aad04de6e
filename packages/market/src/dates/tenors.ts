import * as z from 'zod';
import type { BusinessDays } from './calendar.js';
import { addMonths, type Day, endOfMonth } from './days.js';

export interface Tenor {
  readonly count: number;
  readonly unit: 'months' | 'days' | 'businessDays';
}

const PER_YEAR = { months: 12, days: 365, businessDays: 252 };
const LONGEST_YEARS = 200;
const UNITS: readonly (readonly [spelling: RegExp, unit: Tenor['unit'], size: number])[] = [
  [/^(?:y|yrs?|years?)$/, 'months', 12],
  [/^(?:m|mos?|months?)$/, 'months', 1],
  [/^(?:w|wks?|weeks?)$/, 'days', 7],
  [/^(?:d|days?)$/, 'days', 1],
  [/^(?:bd|businessdays?)$/, 'businessDays', 1],
];

/** Reads `10D`, `2W`, `6M`, `1Y6M`, `1.5 years`, `2BD` (business days) and `ON` (one of those). */
export function parseTenor(text: string): Tenor | undefined {
  if (text.length > 40) return undefined;
  const compact = text.toLowerCase().replaceAll(' ', '');
  if (/^o\/?n$/.test(compact)) return { count: 1, unit: 'businessDays' };
  if (!/^(?:\d+(?:\.\d+)?[a-z]+)+$/.test(compact)) return undefined;
  let tenor: Tenor | undefined;
  for (const [, number, word] of compact.matchAll(/([\d.]+)([a-z]+)/g)) {
    const [, unit, size = NaN] = UNITS.find(([spelling]) => spelling.test(word)) ?? [];
    if (!unit || (tenor && tenor.unit !== unit)) return undefined;
    tenor = { count: (tenor?.count ?? 0) + Number(number) * size, unit };
  }
  return tenor && Number.isInteger(tenor.count) && nominalYears(tenor) <= LONGEST_YEARS ? tenor : undefined;
}

/** The length of a tenor where there is no date to count from. */
export function nominalYears({ count, unit }: Tenor): number {
  return count / PER_YEAR[unit];
}

/** The day `times` tenors on, not yet adjusted. With `toMonthEnd`, months land on their last day. */
export function step(
  day: Day,
  { count, unit }: Tenor,
  times: number,
  calendar: BusinessDays,
  toMonthEnd = false,
): Day {
  if (unit === 'days') return day + times * count;
  if (unit === 'businessDays') return calendar.advance(day, times * count);
  const moved = addMonths(day, times * count);
  return toMonthEnd ? endOfMonth(moved) : moved;
}

const NOT_A_TENOR = 'must be a tenor such as "2W", "6M" or "1Y"';

export const tenorSchema = z.string(NOT_A_TENOR).refine(parseTenor, NOT_A_TENOR);
