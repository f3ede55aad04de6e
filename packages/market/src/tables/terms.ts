import { type Column, type DateTime, isDate, isNumber, parseDate, parseNumber } from '@kolmo/io';
import { quote } from '@kolmo/kernel/messages';
import type { InputError } from '@kolmo/kernel/errors';
import { nominalYears, parseTenor } from '../dates/tenors.js';
import { mostly, range } from './collections.js';

export const DAYS_PER_YEAR = 365;

const PER_YEAR = {
  seconds: DAYS_PER_YEAR * 86_400,
  minutes: DAYS_PER_YEAR * 1440,
  hours: DAYS_PER_YEAR * 24,
  days: DAYS_PER_YEAR,
  'trading days': 252,
  weeks: DAYS_PER_YEAR / 7,
  months: 12,
  years: 1,
};
export type TimeUnit = keyof typeof PER_YEAR;

const UNIT_NAMES: readonly (readonly [RegExp, TimeUnit])[] = [
  [/^sec(?:ond)?s?$/i, 'seconds'],
  [/^mins?$|minute/i, 'minutes'],
  [/^hrs?$|hour/i, 'hours'],
  [/^d$|day|dte|tage|jours/i, 'days'],
  [/^w$|week|wk/i, 'weeks'],
  [/^m$|^mos?$|month/i, 'months'],
  [/^y$|year|yr|jahre/i, 'years'],
];

function timeUnitNamed(text: string): TimeUnit | undefined {
  return UNIT_NAMES.find(([pattern]) => pattern.test(text))?.[1];
}

/** The years in a tenor such as `3M`, `1 Yr`, `1Y6M` or `ON`; NaN for anything else. */
export function tenorYears(text: string): number {
  if (/^(?:o\/?n|overnight)$/i.test(text)) return 1 / DAYS_PER_YEAR;
  const parts = /^(\d+(?:[.,]\d+)?) ?([a-z]+)$/i.exec(text);
  const unit = parts && timeUnitNamed(parts[2]);
  if (unit) return Number(parts[1].replace(',', '.')) / PER_YEAR[unit];
  const compound = parseTenor(text);
  return compound ? nominalYears(compound) : NaN;
}

/** Counts this large are dates: spreadsheet days, YYYYMMDD or Unix time. */
const LEAST_DATE_NUMBER = 20_000;

export function holdsDates(column: Column): boolean {
  // Unix time may be labelled as seconds too, and is larger than ten years of them.
  const least = /hour|minute|second/i.test(column.name + column.unit) ? 3.2e8 : LEAST_DATE_NUMBER;
  return mostly(column.sample(), (cell) => isDate(cell) || parseNumber(cell.replace(',', '.')) >= least);
}

export function holdsDurations(column: Column): boolean {
  return !holdsDates(column) && mostly(column.sample(), (cell) => isNumber(cell) || tenorYears(cell) >= 0);
}

/** Bare numbers above this are not years. */
export const LONGEST_YEARS = 60;
const USUAL_MONTHS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 15, 18, 20, 24, 30, 36, 48, 60];

/** The one unit in which bare numbers make sense as times to expiry, if there is just one. */
function evidentTimeUnit(counts: ArrayLike<number> & Iterable<number>): TimeUnit | undefined {
  const distinct = [...new Set(counts)].filter((count) => count >= 0);
  const [shortest, longest] = range(distinct);
  if (longest > LONGEST_YEARS) return 'days';
  if (distinct.every(Number.isInteger))
    return distinct.every((count) => USUAL_MONTHS.includes(count)) ? undefined : 'days';
  // Days counted from a time of day all end in the same fraction.
  const [least, greatest] = range(distinct.map((count) => count % 1));
  if (distinct.length > 2 && greatest - least < 0.02) return undefined;
  return shortest < 1 || longest <= 5 ? 'years' : undefined;
}

export interface Durations {
  /** NaN where a cell is not a duration. */
  readonly years: Float64Array;
  readonly faults: ReadonlyMap<number, string>;
  /** Absent for tenors, which carry their own. */
  readonly unit?: TimeUnit;
}

/** A column of times: tenors, or numbers whose unit is in the header, is `known`, or is evident. */
export function readDurations(
  column: Column,
  notes: string[],
  known?: (counts: Float64Array) => TimeUnit | undefined,
): Durations {
  const { values, faults } = column.tryNumbers();
  if (!mostly(column.sample(), isNumber)) {
    const years = Float64Array.from(column.cells, tenorYears);
    return { years, faults: new Map([...faults].filter(([row]) => Number.isNaN(years[row]))) };
  }
  const words = `${column.name} ${column.unit}`.split(/[^a-z]+/i);
  let unit = words.map(timeUnitNamed).find(Boolean);
  if (unit === 'days' && words.some((word) => /trading|business|working/i.test(word))) {
    unit = 'trading days';
    notes.push(`The trading days in ${column.label} were counted at ${PER_YEAR[unit]} a year.`);
  } else if (!unit) {
    unit = known?.(values) ?? evidentTimeUnit(values);
    if (!unit) throw unknownUnit(column);
    notes.push(`The times in ${column.label} were read as ${unit}.`);
  }
  return { years: values.map((count) => count / PER_YEAR[unit]), faults, unit };
}

function unknownUnit(column: Column): InputError {
  const example = `${column.name || 'Time'} (days)`;
  const cause = `${column.label} has ${quote(column.cells[0])}, which could be days, months or years`;
  return column.error(0, `${cause}. Put the unit in its name, as in ${quote(example)}`);
}

/** A column name that is a time, as in a matrix of quotes or a row of yields. */
export type Term = { readonly years: number } | { readonly date: DateTime };

/** The columns whose names are dates, tenors or counts of days or years. */
export function termsInHeader(columns: readonly Column[], notes: string[]): Map<Column, Term> {
  const terms = new Map<Column, Term>();
  const counts = new Map<Column, number>();
  const orders = (['day-first', 'month-first'] as const).filter((order) =>
    columns.every(({ name }) => !isDate(name) || parseDate(name, order)),
  );
  for (const column of columns) {
    const { name } = column;
    if (isDate(name)) {
      const date = parseDate(name, orders.length === 1 ? orders[0] : undefined);
      if (!date)
        throw column.headerError(
          `${quote(name)} may have its day or its month first. Write dates as YYYY-MM-DD`,
        );
      terms.set(column, { date });
    } else if (tenorYears(name) >= 0) terms.set(column, { years: tenorYears(name) });
    else if (isNumber(name)) counts.set(column, parseNumber(name.replace(',', '.')));
  }
  const [first] = counts.keys();
  if (!first) return terms;
  const unit = evidentTimeUnit([...counts.values()]);
  if (!unit) {
    throw first.headerError(
      `${quote(first.name)} could be days, months or years. Add the unit, as in 30D, 6M or 1Y`,
    );
  }
  notes.push(`The numbers in the header were read as ${unit}.`);
  for (const [column, count] of counts) terms.set(column, { years: count / PER_YEAR[unit] });
  return terms;
}
