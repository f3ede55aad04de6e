import { type Column, type DateTime, formatDay, isDate, parseDate, type Table } from '@kolmo/io';
import { quote } from '@kolmo/kernel/messages';
import { InputError } from '@kolmo/kernel/errors';
import { civilOf, weekdayOf } from '../dates/days.js';
import { median, mostly, range, show } from '../tables/collections.js';
import type { Draft, Reading } from './draft.js';
import { missingColumn } from './layout.js';
import { meaningOf } from '../tables/roles.js';
import { DAYS_PER_YEAR, type Durations, readDurations, type TimeUnit } from '../tables/terms.js';

const HOUR = 3600;
const DAY = 24 * HOUR;
const NEW_YORK = { zone: /^E[SD]?T$/, opens: 9.5 * HOUR, closes: 16 * HOUR };
const CRYPTO_EXPIRY = 8 * HOUR;
/** Until February 2015, monthly US options were dated the Saturday after their last day. */
const END_OF_SATURDAY_EXPIRIES = Date.UTC(2015, 1, 1) / 1000 / DAY;

export const instant = ({ day, seconds = 0 }: DateTime): number => day + seconds / DAY;

export interface Timed {
  /** The drafts of the chosen day, each with its `expiry` unless the date is needed. */
  readonly drafts: Draft[];
  readonly today: DateTime | undefined;
  readonly needsDate: boolean;
  /** When each row was quoted, in days, where the file says. */
  readonly quotedAt?: readonly number[] | undefined;
}

/** Settles the day of the quotes, and the years from it to each expiry. */
export function timeDrafts(all: Draft[], reading: Reading): Timed {
  const { layout, titles, options, notes } = reading;
  if (!layout.duration && !layout.expiryDate && !all.some((draft) => draft.expiryDate || draft.expiry >= 0)) {
    throw missingExpiries(reading);
  }
  const { drafts, stamp, quotedAt } = chooseDay(all, reading);
  const hasDates = drafts.some((draft) => draft.expiryDate);
  const given = options.date === undefined ? undefined : parseDate(options.date);
  // An exact time to expiry beats counting days, unless the user moves the date.
  const isMoved = given !== undefined && !stamp && hasDates;
  const durations =
    layout.duration && !isMoved
      ? readDurations(layout.duration, notes, (counts) => unitFromDates(drafts, counts))
      : undefined;
  let today = stamp ?? given;
  if (given && titles.date?.value.day === given.day && !stamp) today = titles.date.value;

  if (durations && !(stamp && hasDates && durations.unit !== 'years')) {
    for (const draft of drafts) {
      draft.expiry = durations.years[draft.row];
      draft.fault ??= durations.faults.get(draft.row);
    }
    today ??= hasDates ? dateFromDurations(drafts, durations, notes) : titles.date?.value;
  } else if (hasDates) {
    today ??= dateFromTitle(drafts, reading);
    if (today) countDays(drafts, today, notes);
    for (const draft of drafts) if (!draft.expiryDate) draft.fault ??= 'there is no expiry';
  }
  return { drafts, today, quotedAt, needsDate: hasDates && !today };
}

function missingExpiries({ table }: Reading): InputError {
  const named = table.columns.find((column) => meaningOf(column)?.role === 'expiry' && column.cells[0]);
  if (named) {
    const cause = `${named.label} has ${quote(named.cells[0])}, which is neither a day nor a time to expiry`;
    return named.error(0, `${cause}. Write dates as YYYY-MM-DD`);
  }
  const advice = 'If all quotes have one expiry, give it with --expiry YYYY-MM-DD. ';
  return missingColumn(table, 'expiries', ['expiry', 'maturity', 'days'], advice);
}

/** One day such as 3/12/2024 on every row says no more than a file without a date. */
export function isOneAmbiguousDay({ cells }: Column, { dateOrder }: Table): boolean {
  return !dateOrder && isDate(cells[0]) && !parseDate(cells[0]) && cells.every((cell) => cell === cells[0]);
}

/** Quotes that straddle midnight within this many days are one snapshot. */
export const LONGEST_SNAPSHOT = 0.25;

function chooseDay(
  all: Draft[],
  { layout, options, table, notes }: Reading,
): { drafts: Draft[]; stamp?: DateTime | undefined; quotedAt?: number[] } {
  if (!layout.date || isOneAmbiguousDay(layout.date, table)) return { drafts: all };
  const { values, faults } = layout.date.tryDates({ allowMissing: true });
  const quotedAt = values.map((date) => (date ? instant(date) : NaN));
  const [first, last] = range(quotedAt);
  const days = new Set(quotedAt.map(Math.floor).filter(Number.isFinite));
  if (days.size === 0) return { drafts: all };
  const wanted = options.date === undefined ? undefined : parseDate(options.date)?.day;

  let drafts = all;
  if (last - first > LONGEST_SNAPSHOT && days.size > 1) {
    if (wanted === undefined || !days.has(wanted)) {
      const span = `${days.size} days, from ${formatDay(Math.floor(first))} to ${formatDay(Math.floor(last))}`;
      const nearest =
        wanted && [...days].reduce((a, b) => (Math.abs(b - wanted) < Math.abs(a - wanted) ? b : a));
      const fix = nearest
        ? `but none from --date ${options.date}. The nearest is ${formatDay(nearest)}`
        : `so choose one, as in --date ${formatDay(Math.floor(last))}`;
      throw new InputError(`${table.name} has quotes from ${span}, ${fix}.`, { field: 'date' });
    }
    drafts = all.filter((draft) => (values[draft.row]?.day ?? wanted) === wanted);
    for (const draft of drafts)
      if (!values[draft.row]) draft.fault ??= faults.get(draft.row) ?? 'the row has no date';
    notes.push(`Only the quotes of ${formatDay(wanted)} were read, out of ${days.size} days.`);
  } else if (wanted !== undefined && !days.has(wanted)) {
    notes.push(`The file is dated ${formatDay(Math.floor(last))}, but --date ${options.date} was used.`);
    return { drafts, quotedAt };
  }
  const [, latest] = range(drafts.map((draft) => quotedAt[draft.row]));
  return { drafts, quotedAt, stamp: values[quotedAt.indexOf(latest)] };
}

/** Two expiries that are both dates and counts show the unit of the counts. */
function unitFromDates(drafts: readonly Draft[], counts: Float64Array): TimeUnit | undefined {
  const dated = drafts.filter((draft) => draft.expiryDate && counts[draft.row] >= 0);
  const [first, last] = range(dated.map((draft) => draft.expiryDate!.day));
  const [least, most] = range(dated.map((draft) => counts[draft.row]));
  const daysPerCount = (last - first) / (most - least);
  return daysPerCount > 200 && daysPerCount < 500
    ? 'years'
    : Math.abs(daysPerCount - 1) < 0.1
      ? 'days'
      : undefined;
}

function dateFromDurations(
  drafts: readonly Draft[],
  { years }: Durations,
  notes: string[],
): DateTime | undefined {
  const starts = drafts.map((draft) => (draft.expiryDate?.day ?? NaN) - years[draft.row] * DAYS_PER_YEAR);
  const day = Math.round(median(starts));
  if (Number.isNaN(day)) return undefined;
  notes.push(
    `The day of the quotes, ${formatDay(day)}, follows from the expiry dates and the times to them.`,
  );
  return { day };
}

function dateFromTitle(drafts: readonly Draft[], { titles, notes }: Reading): DateTime | undefined {
  if (!titles.date) return undefined;
  const { value, line } = titles.date;
  const daysClosed = weekdayOf(value.day) - 4;
  if (daysClosed > 0 && mostly(drafts, (draft) => draft.contract?.venue === 'listed')) {
    const day = value.day - daysClosed;
    notes.push(
      `Line ${line} is dated ${formatDay(value.day)}, on a weekend, so these are the closing quotes of Friday ${formatDay(day)}.`,
    );
    return { day };
  }
  notes.push(`The day of the quotes, ${formatDay(value.day)}, is from line ${line}.`);
  return value;
}

/** Calendar days over 365, with the time of day where it is known at both ends. */
function countDays(drafts: readonly Draft[], today: DateTime, notes: string[]): void {
  const now = today.seconds ?? NaN;
  const isNewYorkSession =
    NEW_YORK.zone.test(today.zone ?? '') && now >= NEW_YORK.opens && now < NEW_YORK.closes;
  const conventions = new Set<string>();
  for (const draft of drafts) {
    if (!draft.expiryDate) continue;
    const isCrypto = draft.contract?.venue === 'crypto';
    let { day, seconds = NaN } = draft.expiryDate;
    if (!isCrypto && weekdayOf(day) === 5 && day < END_OF_SATURDAY_EXPIRIES && isMidMonth(day)) {
      draft.expiryDate = { day: --day };
      conventions.add('Monthly options dated on a Saturday were taken to expire on the Friday before.');
    }
    if (isCrypto && now >= 0 && (today.zone ?? 'UTC') === 'UTC') {
      seconds = CRYPTO_EXPIRY;
      conventions.add('Times run from the last quote to 08:00 UTC on the day of expiry.');
    } else if (isNewYorkSession && !(seconds > 0)) {
      seconds = NEW_YORK.closes;
      conventions.add(
        `Times run to the close in New York, ${show((seconds - now) / HOUR, 3)} hours later in the day than the quotes.`,
      );
    } else if (seconds === 0 || now === 0 || draft.expiryDate.zone !== today.zone) {
      // Midnight is how spreadsheets write a plain date.
      seconds = NaN;
    }
    draft.expiry = (day - today.day + ((seconds - now) / DAY || 0)) / DAYS_PER_YEAR;
  }
  notes.push(...conventions);
}

function isMidMonth(day: number): boolean {
  const ofMonth = civilOf(day).dayOfMonth;
  return ofMonth >= 16 && ofMonth <= 22;
}
