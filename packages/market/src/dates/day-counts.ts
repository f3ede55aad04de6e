// Section 4.16 of the 2006 ISDA Definitions, and the Brazilian count of business days.
import * as z from 'zod';
import type { BusinessDays } from './calendar.js';
import { civilOf, type Day, dayOf } from './days.js';

/** `start` is not after `end`. */
type Rule = (start: Day, end: Day, calendar: BusinessDays) => number;

function actualActual(start: Day, end: Day): number {
  const [from, to] = [start, end].map((day) => {
    const { year } = civilOf(day);
    const newYear = dayOf(year, 1, 1);
    return { year, part: (day - newYear) / (dayOf(year + 1, 1, 1) - newYear) };
  });
  return to.year - from.year + (to.part - from.part);
}

/** The two 30/360 counts differ in when a period that ends on a 31st is cut to the 30th. */
function thirty360(cutsEnd: (firstDayOfMonth: number) => boolean): Rule {
  return (start, end) => {
    const [from, to] = [civilOf(start), civilOf(end)];
    const first = Math.min(from.dayOfMonth, 30);
    const last = cutsEnd(first) ? Math.min(to.dayOfMonth, 30) : to.dayOfMonth;
    return (360 * (to.year - from.year) + 30 * (to.month - from.month) + last - first) / 360;
  };
}

const RULES = {
  'Act/365F': (start, end) => (end - start) / 365,
  'Act/360': (start, end) => (end - start) / 360,
  'Act/Act': actualActual,
  '30/360': thirty360((first) => first === 30),
  '30E/360': thirty360(() => true),
  'Business/252': (start, end, calendar) => calendar.count(start, end) / 252,
} satisfies Record<string, Rule>;

/** `Act/Act` is the ISDA rule, and `30/360` the bond basis. */
export type DayCount = keyof typeof RULES;

export const DAY_COUNTS = Object.keys(RULES) as readonly DayCount[];
export const DEFAULT_DAY_COUNT: DayCount = 'Act/365F';

const plain = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^a-z\d]/g, '')
    .replaceAll('actual', 'act');

const OTHER_NAMES: Record<string, DayCount> = {
  act365: 'Act/365F',
  act365fixed: 'Act/365F',
  actactisda: 'Act/Act',
  '30360bondbasis': '30/360',
  bondbasis: '30/360',
  eurobondbasis: '30E/360',
  bus252: 'Business/252',
};
const BY_NAME = new Map([
  ...DAY_COUNTS.map((name) => [plain(name), name] as const),
  ...Object.entries(OTHER_NAMES),
]);

/** Also takes the names as term sheets spell them, such as `ACT/360` or `Actual/365 (Fixed)`. */
export const dayCountSchema: z.ZodType<DayCount> = z.preprocess(
  (name) => (typeof name === 'string' ? (BY_NAME.get(plain(name)) ?? name) : name),
  z.enum(DAY_COUNTS),
);

/** Negative if `end` is before `start`. */
export function countYears(start: Day, end: Day, dayCount: DayCount, calendar: BusinessDays): number {
  const rule: Rule = RULES[dayCount];
  return start <= end ? rule(start, end, calendar) : 0 - rule(end, start, calendar);
}
