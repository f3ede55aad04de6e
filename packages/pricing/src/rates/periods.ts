// A leg's periods: on dates where the market has one and no time is a number, and otherwise in years.
import { addTenor, adjustDate, prepareCalendar, schedule, yearFraction, type Time } from '@kolmo/market';
import { ICMA, type Leg, MOST_PERIODS } from './products.js';
import { isDate, LONGEST_YEARS, nominalYears, type Point, refuse, type Timeline } from './timeline.js';

export interface Period {
  readonly start: Point;
  readonly end: Point;
  readonly payment: Point;
  /** The share of a year's interest that it earns. */
  readonly accrual: number;
  /** The part of `accrual` earned by today. */
  readonly accrued: number;
}

export interface LegRules {
  readonly every: string;
  readonly dayCount: NonNullable<Leg['dayCount']>;
  /** Where the leg starts if it does not say. */
  readonly start: Point;
  /** Coupons accrue between unadjusted dates, and without a start the running period is a whole one. */
  readonly isBond?: boolean;
}

const NEED_DATES = ['dayCount', 'stub', 'endOfMonth', 'convention', 'endConvention'] as const;

/** Where a date is on a grid of dates, counted in its intervals. */
function positionOn(grid: readonly string[], date: string): number {
  const k = Math.min(
    grid.findLastIndex((node) => node <= date),
    grid.length - 2,
  );
  return k + yearFraction(grid[k], date) / yearFraction(grid[k], grid[k + 1]);
}

/** Far enough for a whole period to fit between, whatever the months' lengths. */
function wellBeyond(date: string, every: string, direction: '' | '-'): string {
  return [every, every, '1W'].reduce((from, tenor) => addTenor(from, direction + tenor), date);
}

/** The share of a year from the start of a period to a date in it. */
type Count = (from: string, to: string) => number;

function icmaCount(bounds: readonly string[], every: string, leg: Leg): Count {
  const [first, last] = [bounds[0], bounds.at(-1)!];
  const { endOfMonth } = leg;
  const grid = leg.stub?.endsWith('last')
    ? schedule({ start: first, end: wellBeyond(last, every, ''), every, endOfMonth, stub: 'short-last' })
    : schedule({ start: wellBeyond(first, every, '-'), end: last, every, endOfMonth });
  return (from, to) => nominalYears(every) * (positionOn(grid, to) - positionOn(grid, from));
}

/** In days. Business days move a date by less. */
const MOST_SHIFT = 7;

/** The length of most periods: the middle one's, or with no inner period the longer one's. */
function usualPeriod(bounds: readonly string[]): string {
  const months = bounds.slice(1).map((end, k) => Math.round(12 * yearFraction(bounds[k], end)));
  const sorted = (months.length > 2 ? months.slice(1, -1) : months).toSorted((a, b) => a - b);
  return `${Math.max(sorted[sorted.length >> 1], 1)}M`;
}

/** Listed dates may have been moved to business days, and either end may have a stub. */
function listedIcmaCount(bounds: readonly string[], every: string, { endOfMonth }: Leg): Count {
  return (from, to) => {
    const k = bounds.indexOf(from);
    const [start, end] = bounds.slice(k);
    const length = yearFraction(start, end);
    const isRegular =
      365 * Math.abs(yearFraction(addTenor(start, every), end)) <= Math.min(MOST_SHIFT, 90 * length);
    if (isRegular) return (nominalYears(every) * yearFraction(from, to)) / length;
    return icmaCount([start, end], every, { endOfMonth, stub: k > 0 ? 'short-last' : 'short-first' })(
      from,
      to,
    );
  };
}

function onDates(
  bounds: readonly string[],
  every: Time,
  leg: Leg,
  rules: LegRules,
  line: Timeline,
): Period[] {
  const { dayCount = rules.dayCount, convention, endConvention = convention } = leg;
  if (dayCount === ICMA && (!rules.isBond || typeof every === 'number')) {
    refuse('dayCount', `must not be "${ICMA}" except on a bond whose every is a tenor`);
  }
  const calendar = dayCount === 'Business/252' ? line.calendar : undefined;
  const count =
    dayCount === ICMA
      ? (leg.dates ? listedIcmaCount : icmaCount)(bounds, every as string, leg)
      : (from: string, to: string): number => yearFraction(from, to, dayCount, calendar);
  const paidOn = (rule: Leg['convention']): ((end: string) => string) => {
    const days = rule ? prepareCalendar({ ...line.calendar, convention: rule }) : line.calendar;
    return (end) => (days && rules.isBond && !leg.dates ? adjustDate(end, days) : end);
  };
  const regularlyPaidOn = paidOn(convention);
  const today = line.today as string;
  return bounds.slice(1).map((end, k) => {
    const start = bounds[k];
    const payment = k === bounds.length - 2 ? paidOn(endConvention)(end) : regularlyPaidOn(end);
    const accrual = count(start, end);
    return {
      start,
      end,
      payment,
      accrual,
      accrued: today <= start ? 0 : today < end ? count(start, today) : accrual,
    };
  });
}

function inYears(bounds: readonly number[], leg: Leg): Period[] {
  const field = NEED_DATES.find((name) => leg[name] !== undefined);
  if (field) refuse(field, 'needs market.date, and dates or tenors in place of years');
  return bounds.slice(1).map((end, k) => {
    const start = bounds[k];
    return { start, end, payment: end, accrual: end - start, accrued: Math.max(Math.min(end, 0) - start, 0) };
  });
}

function listed(times: readonly Time[], leg: Leg, rules: LegRules, line: Timeline): Period[] {
  const bounds = times.map((time, k) => line.point(time, `dates[${k}]`));
  const k = bounds.findIndex((bound, i) => i > 0 && !line.isBefore(bounds[i - 1], bound));
  if (k > 0) refuse(`dates[${k}]`, `must be later than ${times[k - 1]}, got ${times[k]}`);
  line.ahead(bounds.at(-1)!, 'dates');
  if (!bounds.every(isDate))
    return inYears(
      bounds.map((bound) => line.years(bound)),
      leg,
    );
  return onDates(bounds, leg.every ?? usualPeriod(bounds), leg, rules, line);
}

/** From a date, 10 means `10Y` and 0.5 means `6M`, so that day counts apply however a length is written. */
const lengthFrom = (start: Point, length: Time): Time =>
  isDate(start) && typeof length === 'number' && Number.isInteger(12 * length) && length <= LONGEST_YEARS
    ? `${12 * length}M`
    : length;

export function periodsOf(leg: Leg, rules: LegRules, line: Timeline): Period[] {
  const { stub, endOfMonth, convention, endConvention } = leg;
  if (leg.dates) return listed(leg.dates, leg, rules, line);

  const field = leg.tenor === undefined ? 'maturity' : 'tenor';
  const start = leg.start === undefined ? rules.start : line.point(leg.start, 'start');
  const every = lengthFrom(start, leg.every ?? rules.every);
  const tenor = leg.tenor === undefined ? undefined : lengthFrom(start, leg.tenor);
  const end =
    tenor === undefined
      ? line.point(leg.maturity!, field, { adjusted: false })
      : line.after(start, tenor, { adjusted: false });
  const [from, to, period] = [line.years(start), line.ahead(end, field), nominalYears(every)];
  const isOpen = rules.isBond && leg.start === undefined;
  if (isOpen && stub) refuse('stub', 'needs a start');
  if (!isOpen && !line.isBefore(start, end)) refuse(field, `must end after the start (${start}), got ${end}`);
  const count = Math.max(Math.ceil((to - (isOpen ? 0 : from)) / period - 1e-9), 1);
  if (count > MOST_PERIODS) refuse('every', `must make at most ${MOST_PERIODS} periods, got ${count}`);

  if (!isDate(start) || !isDate(end) || typeof every === 'number') {
    const bounds = Array.from({ length: count + 1 }, (_, k) => to - (count - k) * period);
    return inYears(isOpen ? bounds : bounds.with(0, from), leg);
  }
  const moves = rules.isBond ? {} : { calendar: line.calendar, convention, endConvention };
  // A tenor is handed on as one, so that the end-of-month rule reaches the last date too.
  const span = isOpen
    ? { start: wellBeyond(line.today as string, every, '-'), end }
    : { start, end: (tenor as string | undefined) ?? end };
  return onDates(schedule({ ...span, every, stub, endOfMonth, ...moves }), every, leg, rules, line);
}
