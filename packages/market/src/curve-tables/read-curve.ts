import { type Column, formatDay, isNumber, parseDate, readTable, Table } from '@kolmo/io';
import { listLines, quote } from '@kolmo/kernel/messages';
import { InputError } from '@kolmo/kernel/errors';
import type { ZeroCurve } from '../curves.js';
import { RATE_RANGE } from '../curve-input.js';
import { mostly, range, show } from '../tables/collections.js';
import { type Source, sourceOf } from './source.js';
import { percentDivisor } from '../tables/percent.js';
import { bareName, meaningOf } from '../tables/roles.js';
import { DAYS_PER_YEAR, holdsDates, holdsDurations, termsInHeader } from '../tables/terms.js';

export interface CurveOptions {
  /** Today, as YYYY-MM-DD: the day to pick from a history, and the start for maturities given as dates. */
  readonly date?: string | undefined;
  /** What messages call the curve, such as its file name. */
  readonly name?: string | undefined;
}

interface Point {
  readonly time: number;
  readonly rate: number;
  readonly column: Column;
  readonly row: number;
}

/** By preference: discount factors need no convention for compounding. */
const VALUES = [
  ['discount', /^(?:discount(?:factors?)?|df)$/],
  ['integral', /^(?:riskfree|rate)(?:integral|integrated)$/],
  ['rate', /^(?:zero|spot|continuous)(?:coupon)?(?:rates?|yields?)?$/],
  ['rate', /^(?:(?:riskfree|interest)?rates?|yields?|riskfree|r|value|zins(?:satz)?|taux)$/],
] as const;

/** A history may lack the day itself, as over a long weekend. */
const STALEST_DAYS = 4;

/**
 * Reads a zero curve from a table: rates or discount factors against times, tenors or dates, or one row of
 * rates for each day with the tenors along the top. Rates are taken as continuously compounded.
 */
export function readCurve(
  input: Uint8Array | string | Table,
  options: CurveOptions = {},
): { curve: ZeroCurve; notes: string[] } {
  return readCurves(input, options)(options.date);
}

/** The curve of a day, written as YYYY-MM-DD. A table of one curve needs no day. */
export type CurveHistory = (date?: string) => { curve: ZeroCurve; notes: string[] };

/** As `readCurve`, for many days of one table. Each column is parsed once. */
export function readCurves(
  input: Uint8Array | string | Table,
  { name = 'The curve' }: Pick<CurveOptions, 'name'> = {},
): CurveHistory {
  const table = input instanceof Table ? input : readTable(input, { name });
  const numeric = table.columns.filter((column) => mostly(column.sample(), isNumber));
  const [value] = VALUES.flatMap(([kind, pattern]) =>
    numeric.filter((column) => pattern.test(bareName(column.name))).map((column) => ({ kind, column })),
  );
  const source = sourceOf(table);
  return (date) => {
    const notes = [...table.notes];
    const today = date === undefined ? undefined : parseDate(date)?.day;
    if (date !== undefined && today === undefined)
      throw new InputError(`date must be written as YYYY-MM-DD, got ${quote(date)}.`, { field: 'date' });
    const points = value ? pointsDown(source, value, today, notes) : pointsAcross(source, today, notes);
    return { curve: toCurve(points, table), notes };
  };
}

function pointsDown(
  source: Source,
  { kind, column }: { kind: (typeof VALUES)[number][0]; column: Column },
  today: number | undefined,
  notes: string[],
): Point[] {
  const { table } = source;
  const others = table.columns.filter((other) => other !== column);
  const isTime = (other: Column): boolean =>
    meaningOf(other)?.role === 'expiry' ||
    /^(?:times?|paymentdate|pillar(?:date)?|enddate)$/.test(bareName(other.name));
  const named = others.filter(isTime);
  const timeLike = others.filter((other) => holdsDurations(other) || holdsDates(other));
  const unnamed = timeLike.filter(
    (other) => other.name === '' || others.length === 1 || (timeLike.length === 1 && holdsDates(other)),
  );
  const candidates = named.length > 0 ? named : unnamed;
  // The most exact first: a tenor such as 3M stands for a date that the other columns pin down.
  const durations = candidates.filter(holdsDurations);
  const timeColumn =
    durations.find((other) => mostly(other.sample(), isNumber)) ??
    (today === undefined ? undefined : candidates.find(holdsDates)) ??
    durations.at(0) ??
    candidates.find(holdsDates);
  if (!timeColumn) {
    throw table.error(
      `no column holds times, under a name such as "days", "years" or "tenor". ${table.describeColumns()}`,
    );
  }
  const { rows, day = today } = rowsOfDay(
    source,
    others.filter((other) => other !== timeColumn),
    today,
    notes,
  );
  const timeOf = readTimes(source, timeColumn, day, notes);
  const { values, faults } = source.numbers(column);
  for (const row of rows) if (faults.has(row)) throw column.error(row, faults.get(row)!);
  const filled = rows.filter(
    (row) => !Number.isNaN(values[row]) && timeOf(row) >= 0 && (kind === 'rate' || timeOf(row) > 0),
  );
  const skipped = rows.filter((row) => Number.isNaN(values[row]) || timeOf(row) < 0);
  if (skipped.length > 0) {
    const lines = listLines(skipped.map((row) => table.lines[row]));
    notes.push(`Skipped ${lines}, without a value or in the past.`);
  }
  notes.push(
    `The rates are from ${column.label}${kind === 'rate' ? ', read as continuous zero rates' : ''}.`,
  );
  const divisor =
    kind === 'rate'
      ? percentDivisor(
          'rates',
          [column],
          filled.map((row) => values[row]),
          notes,
        )
      : 1;
  return filled.map((row) => {
    const integral = kind === 'discount' ? -Math.log(values[row]) : values[row];
    return {
      time: timeOf(row),
      rate: kind === 'rate' ? values[row] / divisor : integral / timeOf(row),
      column,
      row,
    };
  });
}

function readTimes(
  source: Source,
  column: Column,
  today: number | undefined,
  notes: string[],
): (row: number) => number {
  if (holdsDates(column)) {
    if (today === undefined)
      throw column.headerError(`${column.label} has dates, so give today's with --date`);
    const days = source.days(column);
    return (row) => (days[row] - today) / DAYS_PER_YEAR;
  }
  const { years, faults, inferred } = source.durations(column);
  for (const [row, cause] of faults) throw column.error(row, cause);
  notes.push(...inferred);
  return (row) => years[row];
}

function pointsAcross(source: Source, today: number | undefined, notes: string[]): Point[] {
  const { table } = source;
  const terms = [...termsInHeader(table.columns, notes)].flatMap(([column, term]) =>
    'years' in term ? [{ column, time: term.years }] : [],
  );
  if (terms.length === 0) {
    throw table.error(
      `no column holds rates, under a name such as "rate" or "discount". ${table.describeColumns()}`,
    );
  }
  const { rows } = rowsOfDay(source, table.columns, today, notes);
  const points = terms.flatMap(({ column, time }) => {
    const { values, faults } = source.numbers(column);
    return rows.flatMap((row) => {
      if (faults.has(row)) throw column.error(row, faults.get(row)!);
      return Number.isNaN(values[row]) ? [] : [{ time, rate: values[row], column, row }];
    });
  });
  notes.push('The yields were read as continuous zero rates.');
  const divisor = percentDivisor(
    'rates',
    terms.map((term) => term.column),
    points.map((point) => point.rate),
    notes,
  );
  return points.map((point) => ({ ...point, rate: point.rate / divisor }));
}

/** The rows of the curve for `today`, where the table holds a history. */
function rowsOfDay(
  { table, rowsByDay }: Source,
  columns: readonly Column[],
  today: number | undefined,
  notes: string[],
): { rows: number[]; day?: number } {
  const column = columns.find((one) => meaningOf(one)?.role === 'date' && holdsDates(one));
  const byDay = column && rowsByDay(column);
  const days = [...(byDay?.keys() ?? [])];
  const [first, last] = range(days);
  // Beside a column of times, a date that differs on every row is that row's maturity.
  const isMaturity = columns.length < table.columns.length && days.length === table.rowCount;
  if (!byDay || isMaturity) return { rows: [...table.lines.keys()] };
  const span = first === last ? formatDay(last) : `${formatDay(first)} to ${formatDay(last)}`;
  if (today === undefined && first !== last) {
    throw new InputError(`${table.name} has curves from ${span}. Choose one with --date.`, { field: 'date' });
  }
  const [, day] = range(days.filter((one) => one <= (today ?? last)));
  if (!(day >= (today ?? last) - STALEST_DAYS)) {
    const message = `${table.name} has curves from ${span}, but none for ${formatDay(today!)} or the ${STALEST_DAYS} days before.`;
    throw new InputError(message, { field: 'curve' });
  }
  notes.push(`The curve is that of ${formatDay(day)}.`);
  return { rows: byDay.get(day)!, day };
}

function toCurve(points: Point[], table: Table): ZeroCurve {
  if (points.length === 0) throw table.error('no row has a rate for a time in the future.');
  const byTime = new Map<number, number>();
  for (const { time, rate, column, row } of points.sort((a, b) => a.time - b.time)) {
    const cell = `${column.label} has ${quote(column.cells[row])}`;
    if (!(rate > RATE_RANGE[0] && rate < RATE_RANGE[1]))
      throw column.error(row, `${cell}, which makes a rate of ${show(100 * rate, 3)}%`);
    if ((byTime.get(time) ?? rate) !== rate)
      throw column.error(row, `${cell}, but another row has a different rate for that time`);
    byTime.set(time, rate);
  }
  return { times: [...byTime.keys()], rates: [...byTime.values()] };
}
