// Finds which cells of a table are quotes, and of which swaptions.
import { type Column, isNumber, parseNumber, plainName, type Table } from '@kolmo/io';
import { quote } from '@kolmo/kernel/messages';
import { mostly, range } from '../tables/collections.js';
import { bareName, meaningOf } from '../tables/roles.js';
import { holdsDates, holdsDurations, LONGEST_YEARS, readDurations, tenorYears } from '../tables/terms.js';

/** Years: the same on all rows, or one for each row with NaN where the cell is not a length of time. */
export type Lengths = number | { readonly column: Column; readonly years: ArrayLike<number> };

/** A column of volatilities. */
export interface Series {
  readonly column: Column;
  readonly expiry: Lengths;
  readonly tenor: Lengths;
}

export interface Layout {
  readonly series: readonly Series[];
  readonly date: Column | undefined;
  readonly named: (role: keyof typeof NAMES) => Column | undefined;
}

const LENGTH = '(?:term|tenor|length|maturity|mat|period)';
const UNIT = '(?:(?:in)?(?:years|yrs|y|months|m|days))?';
const KIND =
  '(?:atm|mid|market|mkt|implied|imp|shifted|normal|norm|lognormal|ln|black|bachelier|bp|n|swaption)*';

/** Earlier patterns win. */
const NAMES = {
  expiry: [
    `(?:(?:option|opt|swaption)?(?:exp|expiry|expiries|expiration|exercise)${LENGTH}?|(?:option|opt)${LENGTH}?)${UNIT}`,
    `(?:maturity|laufzeit|t)${UNIT}`,
  ],
  tenor: [
    `(?:swap|swp|underlying)${LENGTH}?${UNIT}`,
    `(?:tenors?|tail|length|term)${UNIT}`,
    `maturity${UNIT}`,
  ],
  volatility: [
    `${KIND}(?:vol|vols|volatility|volatilities|iv|sigma)${KIND}(?:bps?|decimal)?`,
    'value|quote|mid|bps?|(?:px)?last',
  ],
  strike: ['strike(?:rate)?|k|fixedrate'],
  strikeOffset: ['(?:strike|atm)?(?:offset|spread|moneyness)(?:bps?)?|relativestrike|strikebps?'],
  shift: ['(?:lognormal|black)?shift|displacement'],
  quoting: ['(?:vol|volatility|quote)?type|quoting|model|units?'],
};

/** Bare numbers are years, as swaptions are always listed. */
function yearsIn(text: string): number {
  return isNumber(text) ? parseNumber(text.replace(',', '.')) : tenorYears(text);
}

const PAIR = /^(\d+(?:[.,]\d+)? ?[a-z]*?) ?(?:x|×|\*|into|[-/_]|(?<=[a-z])) ?(\d+(?:[.,]\d+)? ?[a-z]*)$/i;

/** The expiry and tenor in a label such as `1Yx5Y`, `3M10Y` or `2 into 5`. */
function pairIn(text: string): number[] | undefined {
  const pair =
    text.length < 40
      ? PAIR.exec(text)
          ?.slice(1)
          .map((part) => yearsIn(part.trim()))
      : undefined;
  return pair?.every((years) => years > 0) && pair[1] >= 1 ? pair : undefined;
}

function bareMonths(counts: readonly number[]): boolean {
  return range(counts)[1] > LONGEST_YEARS && counts.every((count) => count < 12 || count % 3 === 0);
}

function lengthsDown(column: Column, notes: string[]): Lengths & object {
  if (holdsDates(column))
    throw column.headerError(
      `${column.label} has dates. Give expiries and tenors as lengths, such as 6M or 10Y`,
    );
  if (!mostly(column.sample(), isNumber)) {
    const known = new Map([...new Set(column.cells)].map((cell) => [cell, yearsIn(cell)]));
    return { column, years: column.cells.map((cell) => known.get(cell)!) };
  }
  const { years } = readDurations(column, notes, (counts) => {
    const distinct = [...new Set(counts)].filter((count) => count > 0);
    return bareMonths(distinct) ? 'months' : range(distinct)[1] <= LONGEST_YEARS ? 'years' : undefined;
  });
  return { column, years };
}

/** Options expire within a year far more often than swaps are that short. Without that sign, the corner tells. */
function hasExpiriesAcross(corner: string, down: ArrayLike<number>, across: readonly number[]): boolean {
  const [isShortDown, isShortAcross] = [Array.from(down), across].map((years) => range(years)[0] < 1);
  if (isShortDown !== isShortAcross) return isShortAcross;
  return /^(?:swap|underlying|tenor|tail).*(?:exp|option)|^(?:swap|underlying|tail)/.test(plainName(corner));
}

function matrixSeries(table: Table, date: Column | undefined, notes: string[]): Series[] | undefined {
  const columns = table.columns.filter(({ name }) => yearsIn(name) > 0);
  const labels = table.columns.filter(
    (column) =>
      column !== date &&
      !columns.includes(column) &&
      !/strike|offset|shift/i.test(column.name) &&
      holdsDurations(column),
  );
  // Another column may only number the rows, or sum them up.
  const label =
    labels.find((column) => !mostly(column.sample(), isNumber)) ??
    labels.find(({ name }) => /exp|opt|tenor|term|mat|swap/i.test(name)) ??
    labels.findLast(({ index }) => index < columns[0]?.index);
  if (!label || columns.length === 0) return undefined;
  const counts = columns.map(({ name }) => yearsIn(name));
  const inMonths = columns.every(({ name }) => isNumber(name)) && bareMonths(counts);
  const across = counts.map((count) => (inMonths ? count / 12 : count));
  const down = lengthsDown(label, notes);
  const isTransposed = hasExpiriesAcross(label.name, down.years, across);
  notes.push(
    `The rows were read as ${isTransposed ? 'swap tenors, and the columns as expiries' : 'expiries, and the columns as swap tenors'}.`,
  );
  return columns.map((column, k) =>
    isTransposed ? { column, expiry: across[k], tenor: down } : { column, expiry: down, tenor: across[k] },
  );
}

function longSeries(table: Table, named: Layout['named'], notes: string[]): Series[] | undefined {
  const [column, expiry, tenor] = [named('volatility'), named('expiry'), named('tenor')];
  if (!column) return undefined;
  if (expiry && tenor && expiry !== tenor)
    return [{ column, expiry: lengthsDown(expiry, notes), tenor: lengthsDown(tenor, notes) }];
  const labels = table.columns.find((one) => mostly(one.sample(), pairIn));
  if (!labels) return undefined;
  const pairs = labels.cells.map(pairIn);
  const part = (k: number): Lengths => ({ column: labels, years: pairs.map((pair) => pair?.[k] ?? NaN) });
  return [{ column, expiry: part(0), tenor: part(1) }];
}

function wideSeries(table: Table): Series[] | undefined {
  const series = table.columns.flatMap((column) => {
    const pair = pairIn(column.name);
    return pair ? { column, expiry: pair[0], tenor: pair[1] } : [];
  });
  return series.length * 2 >= table.columns.length ? series : undefined;
}

export function layoutOf(table: Table, notes: string[]): Layout {
  const named: Layout['named'] = (role) =>
    NAMES[role]
      .map((pattern) => new RegExp(`^(?:${pattern})$`))
      .flatMap((pattern) => table.columns.filter(({ name }) => pattern.test(bareName(name))))
      .at(0);
  const dated = table.columns.filter(holdsDates);
  const date =
    dated.find((column) => meaningOf(column)?.role === 'date') ??
    dated.find(({ index, name }) => index === 0 && !/exp|mat/i.test(name));
  const series = longSeries(table, named, notes) ?? wideSeries(table) ?? matrixSeries(table, date, notes);
  if (series) return { series, date, named };
  const wanted = ['expiry', 'tenor', 'volatility'].map(quote).join(', ');
  throw table.error(
    `no swaptions were found. Name the columns ${wanted}, or put expiries down the side and tenors such as 10Y along the top. ${table.describeColumns()}`,
  );
}
