export type DateOrder = 'day-first' | 'month-first';

/** A date as it was written, with its time of day if it had one. */
export interface DateTime {
  /** Days since 1970-01-01. */
  readonly day: number;
  /** Seconds since midnight on the clock that was written. */
  readonly seconds?: number;
  /** `UTC`, an offset such as `-05:00`, or an abbreviation such as `ET`. */
  readonly zone?: string;
}

const SECONDS_PER_DAY = 86_400;
const LONGEST_DATE = 80;
const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);

/** The German and French names, without accents, that do not begin an English one. */
const OTHER_MONTHS = [
  'januar janner janvier',
  'fevrier',
  'marz maerz mrz mars',
  'avril',
  'mai',
  'juni juin',
  'juli juillet',
  'aout',
  'septembre',
  'oktober octobre',
  'novembre',
  'dezember decembre',
].map((names) => names.split(' '));

function monthNamed(name: string): number {
  const begins = (full: string): boolean => full.startsWith(name);
  const english = MONTHS.findIndex(begins);
  // "jui" begins both juin and juillet.
  return english >= 0 || name === 'jui' ? english : OTHER_MONTHS.findIndex((names) => names.some(begins));
}

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const TIME =
  /(?:T|,? (?:@ |at )?)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([ap]\.?m\.?)? ?([a-z]{1,4}|[+-]\d\d(?::?\d\d)?)?$/i;
const YEAR_FIRST = /^(\d{4})(?:[-/.年] ?(\d\d?|[a-z]+)[-/.月] ?(\d\d?)[.日]?|(\d\d)(\d\d)(?:\.0+)?)$/i;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th)?[-/. ]*([a-z]+)[-/., ']*(\d{4}|\d\d)$/i;
const NAME_THEN_DAY = /^([a-z]+)[-/. ]*(\d\d?)(?:st|nd|rd|th)?[-/., ']+(\d{4}|\d\d)$/i;

/** The day that a cell spells. Without `order`, a date such as 01/02/2024 gives nothing. */
export function parseDate(cell: string, order?: DateOrder): DateTime | undefined {
  if (cell.length > LONGEST_DATE) return undefined;
  const text = cell.normalize('NFKD').replace(/\p{M}/gu, '').replace(/\s+/g, ' ').trim().replace(WEEKDAY, '');
  const time = TIME.exec(text);
  const day = parseDay(time ? text.slice(0, time.index) : text, order);
  if (day === undefined) return undefined;
  if (!time) return { day };

  const [, hour, minute, second = '0', half, zone] = time;
  if (Number(hour) > (half ? 12 : 23) || Number(minute) > 59) return undefined;
  const hours = half ? (Number(hour) % 12) + (/^p/i.test(half) ? 12 : 0) : Number(hour);
  const seconds = hours * 3600 + Number(minute) * 60 + Number(second.replace(',', '.'));
  if (!zone) return { day, seconds };
  return { day, seconds, zone: /^(?:z|gmt|[+-]00:?(?:00)?)$/i.test(zone) ? 'UTC' : zone.toUpperCase() };
}

function parseDay(text: string, order: DateOrder | undefined): number | undefined {
  let parts = YEAR_FIRST.exec(text);
  if (parts) return dayOf(parts[1], parts[2] ?? parts[4], parts[3] ?? parts[5]);
  if ((parts = DAY_THEN_NAME.exec(text))) return dayOf(parts[3], parts[2], parts[1]);
  if ((parts = NAME_THEN_DAY.exec(text))) return dayOf(parts[3], parts[1], parts[2]);
  if (!(parts = YEAR_LAST.exec(text))) return undefined;

  const [, first, separator, second, year] = parts;
  const dayFirst = dayOf(year, second, first);
  const monthFirst = dayOf(year, first, second);
  if (order) return order === 'day-first' ? dayFirst : monthFirst;
  // The countries that write dots between the parts put the day first.
  if (dayFirst === undefined || monthFirst === undefined || separator === '.') return dayFirst ?? monthFirst;
  return dayFirst === monthFirst ? dayFirst : undefined;
}

function dayOf(yearText: string, monthText: string, dayText: string): number | undefined {
  // Two digits stand for 1969 to 2068, as in POSIX.
  const year = Number(yearText) + (yearText.length > 2 ? 0 : Number(yearText) < 69 ? 2000 : 1900);
  const name = monthText.toLowerCase();
  const month = name.length > 2 ? monthNamed(name) : Number(name) - 1;
  const date = new Date(Date.UTC(year, month, Number(dayText)));
  const exists = date.getUTCMonth() === month && year >= 1800 && year < 2300;
  return exists ? date.getTime() / 1000 / SECONDS_PER_DAY : undefined;
}

const SPREADSHEET_EPOCH = -25_569;

/** A number in a column of dates: a spreadsheet's serial day (1954 to 2118), or Unix time in s, ms, µs or ns. */
export function dateFromNumber(value: number): DateTime | undefined {
  if (value >= 20_000 && value < 80_000) {
    const day = Math.floor(value) + SPREADSHEET_EPOCH;
    return Number.isInteger(value) ? { day } : { day, seconds: Math.round((value % 1) * SECONDS_PER_DAY) };
  }
  const seconds = [1, 1e3, 1e6, 1e9].map((unit) => value / unit).find((time) => time >= 3e8 && time < 5e9);
  if (seconds === undefined) return undefined;
  return { day: Math.floor(seconds / SECONDS_PER_DAY), seconds: seconds % SECONDS_PER_DAY, zone: 'UTC' };
}

export function isDate(cell: string): boolean {
  return (parseDate(cell, 'day-first') ?? parseDate(cell, 'month-first')) !== undefined;
}

/** The order shown by dates that can be read in one way only, such as 01/31/2024. */
export function dateOrderOf(cells: Iterable<string | number>): DateOrder | 'both' | undefined {
  let order: DateOrder | undefined;
  for (const cell of cells) {
    if (typeof cell === 'number') continue;
    const parts = /^(?:[a-z]+,? )?(\d\d?)[-/.] ?(\d\d?)[-/.] ?\d\d/i.exec(cell);
    if (!parts || Number(parts[1]) > 12 === Number(parts[2]) > 12) continue;
    const shown = Number(parts[1]) > 12 ? 'day-first' : 'month-first';
    if (shown === order || !isDate(cell)) continue;
    if (order) return 'both';
    order = shown;
  }
  return order;
}

/** A day as YYYY-MM-DD. */
export function formatDay(day: number): string {
  return new Date(day * SECONDS_PER_DAY * 1000).toISOString().slice(0, 10);
}
