import { type Column, type DateTime, formatDay, isMissing, parseDate, type Parsed } from '@kolmo/io';
import { list, listLines, quote } from '@kolmo/kernel/messages';
import { InputError } from '@kolmo/kernel/errors';
import { weekdayOf } from '../dates/days.js';
import { mostly } from '../tables/collections.js';
import type { Draft, Reading } from './draft.js';
import { rightReader } from './layout.js';
import { bareName } from '../tables/roles.js';
import { readSections } from './sections.js';
import { symbolReader, underlyingOf } from './symbols.js';
import { namesExpiries } from './titles.js';

const MOST_QUOTES = 2_000_000;

/** One draft for each quote in the table, with its contract from the columns, the symbol, or both. */
export function extractDrafts(reading: Reading): Draft[] {
  const { table, layout } = reading;
  if (table.rowCount * layout.blocks.length > MOST_QUOTES) {
    const limit = MOST_QUOTES.toLocaleString('en-US');
    throw new InputError(
      `${table.name} has more than the limit of ${limit} quotes. Save fewer days in one file.`,
    );
  }
  const sections = readSections(reading);
  const classes = layout.optionClass?.cells;
  const hasSymbols = layout.blocks.every((block) => block.symbol);
  const numbers = (column: Column | undefined): Parsed<Float64Array> | undefined =>
    column?.tryNumbers({ allowMissing: true });
  const strikes = layout.strike?.tryNumbers({ allowMissing: hasSymbols });
  const expiryDates = readExpiryDates(layout.expiryDate, hasSymbols);
  const rights = layout.right && readRights(layout.right);
  const usesHeadings = !namesExpiries(layout);
  if (reading.options.expiry && (!usesHeadings || reading.titles.expiry)) {
    throw new InputError(`${table.name} names its expiries, so leave out --expiry.`, { field: 'expiry' });
  }
  if (layout.expiryDate && expiryDates && !hasSymbols) {
    refuseYearFirst(layout.expiryDate, expiryDates.values);
    fillDown(layout.expiryDate, expiryDates, reading);
  }
  const readSymbol = symbolReader();
  const blocks = layout.blocks.map((block) => ({
    ...block,
    symbols: block.symbol?.cells,
    values: [numbers(block.bid), numbers(block.ask), numbers(block.mid)],
  }));

  const drafts: Draft[] = [];
  for (let row = 0; row < table.rowCount; row++) {
    const section = sections[row];
    if (!section) continue;
    for (const { right, term, strike, symbols, values } of blocks) {
      const [bid, ask, mid] = values;
      const symbol = symbols && !isMissing(symbols[row]) ? symbols[row] : undefined;
      const contract = symbol === undefined ? undefined : readSymbol(symbol);
      const draft: Draft = {
        row,
        line: table.lines[row],
        symbol,
        contract,
        optionClass: contract?.root ?? classes?.[row] ?? '',
        right: right ?? (rights ? rights.values[row] : contract ? undefined : section.right),
        strike: strike ?? strikes?.values[row] ?? NaN,
        expiryDate:
          term && 'date' in term ? term.date : usesHeadings ? section.expiry : expiryDates?.values[row],
        expiry: term && 'years' in term ? term.years : NaN,
        bid: bid?.values[row] ?? NaN,
        ask: ask?.values[row] ?? NaN,
        mid: mid?.values[row] ?? NaN,
        fault:
          strikes?.faults.get(row) ??
          bid?.faults.get(row) ??
          ask?.faults.get(row) ??
          mid?.faults.get(row) ??
          (contract ? undefined : (expiryDates?.faults.get(row) ?? rights?.faults.get(row))),
      };
      drafts.push(draft);
    }
  }
  if (usesHeadings && reading.titles.expiry) {
    reading.notes.push(`The first expiry is from line ${reading.titles.expiry.line}.`);
  }
  if (hasSymbols) mergeSymbols(drafts, reading);
  refuseSeveralUnderlyings(drafts, reading);
  return drafts;
}

function readExpiryDates(
  column: Column | undefined,
  hasSymbols: boolean,
): Parsed<(DateTime | undefined)[]> | undefined {
  try {
    return column?.tryDates();
  } catch (error) {
    // The symbols settle dates that could be read in two ways.
    if (hasSymbols && error instanceof InputError) return undefined;
    throw error;
  }
}

/** 24-04-19 reads as 24 April 2019, but listed options expire late in the week, which can show the year to be first. */
function refuseYearFirst(column: Column, dates: readonly (DateTime | undefined)[]): void {
  const read = [...new Map(column.cells.map((cell, row) => [cell, dates[row]]))];
  const isLateInWeek = (date: DateTime | undefined): boolean =>
    date !== undefined && [3, 4].includes(weekdayOf(date.day));
  const fitsYearFirst = ([cell]: (typeof read)[number]): boolean =>
    /^\d\d[-/]\d\d[-/]\d\d$/.test(cell) && isLateInWeek(parseDate(`20${cell}`));
  if (read.length < 2 || !read.every(fitsYearFirst) || read.every(([, date]) => isLateInWeek(date))) return;
  throw column.error(
    0,
    `${column.label} has ${quote(column.cells[0])}, which may have its year first. Write dates as YYYY-MM-DD`,
  );
}

/** Merged cells and pivot tables name an expiry only on the first of its rows. */
function fillDown(
  { cells, label }: Column,
  dates: Parsed<(DateTime | undefined)[]>,
  { notes }: Reading,
): void {
  const named = cells.filter(Boolean);
  if (!cells[0] || named.length * 2 > cells.length || new Set(named).size * 2 < named.length) return;
  const faults = dates.faults as Map<number, string>;
  for (const [row, cell] of cells.entries()) {
    if (cell !== '' || !dates.values[row - 1] || !faults.get(row)?.endsWith('is empty')) continue;
    dates.values[row] = dates.values[row - 1];
    faults.delete(row);
  }
  notes.push(`The empty cells of ${label} took the date above them.`);
}

function readRights(column: Column): Parsed<Draft['right'][]> {
  const read = rightReader(column);
  const rights = new Map([...new Set(column.cells)].map((cell) => [cell, read(cell)]));
  const values = column.cells.map((cell) => rights.get(cell));
  const faults = new Map<number, string>();
  for (const [row, right] of values.entries()) {
    if (!right)
      faults.set(row, `${column.label} has ${quote(column.cells[row])}, which is neither call nor put`);
  }
  return { values, faults };
}

/** Fills in from each symbol what the columns leave out, and checks the rest against it. */
function mergeSymbols(drafts: readonly Draft[], { layout, notes }: Reading): void {
  const isClose = (a: number, b: number): boolean => Math.abs(a / b - 1) < 1e-6;
  const inThousandths = mostly(
    drafts,
    ({ strike, contract }) => contract && isClose(strike, 1000 * contract.strike),
  );
  if (inThousandths) notes.push('The strikes were divided by 1000 to agree with the symbols.');
  const swapped: number[] = [];
  const symbolDays = new Set(drafts.map((draft) => draft.contract?.day));
  for (const draft of drafts) {
    const { contract, symbol, expiryDate } = draft;
    if (inThousandths) draft.strike /= 1000;
    if (!contract) {
      // A date that no symbol confirms may be one that a spreadsheet has garbled.
      const isDated = expiryDate ? symbolDays.has(expiryDate.day) : layout.duration;
      const isKnown = draft.right && draft.strike > 0 && isDated;
      if (!isKnown)
        draft.fault ??= symbol ? `${quote(symbol)} is not a contract symbol` : 'the symbol is missing';
      continue;
    }
    const disagree = (what: string): void => {
      draft.fault ??= `the symbol ${quote(symbol)} does not agree with the row's ${what}`;
    };
    if (Number.isNaN(draft.strike)) draft.strike = contract.strike;
    else if (!isClose(draft.strike, contract.strike)) disagree(`strike, ${draft.strike}`);
    if (draft.right && draft.right !== contract.right) disagree(`right, ${draft.right}`);
    draft.right = contract.right;
    // Symbols once named the Saturday after the last day of trading.
    if (expiryDate && Math.abs(expiryDate.day - contract.day) <= 2) continue;
    if (expiryDate && isSwapped(expiryDate.day, contract.day)) swapped.push(draft.line);
    else if (expiryDate) disagree(`expiry, ${formatDay(expiryDate.day)}`);
    draft.expiryDate = { day: contract.day };
  }
  if (swapped.length > 0) {
    notes.push(
      `The expiry has its day and month swapped on ${listLines(swapped)}, so the symbol's date was used.`,
    );
  }
}

function isSwapped(day: number, other: number): boolean {
  return formatDay(day).replace(/-(..)-(..)/, '-$2-$1') === formatDay(other);
}

function refuseSeveralUnderlyings(drafts: readonly Draft[], { table, layout }: Reading): void {
  const readable = drafts.filter((draft) => !draft.fault);
  const cells = layout.underlying?.cells ?? [];
  const names = readable.some((draft) => draft.contract)
    ? readable.map((draft) => draft.contract?.root ?? '')
    : readable.map((draft) => cells[draft.row] ?? '');
  const distinct = [...new Set(names)].filter((name) => !isMissing(name));
  // A security's number has no suffix for its option class.
  const plain = (name: string): string =>
    /\d\d$/.test(name) ? name : underlyingOf(bareName(name).toUpperCase());
  const underlyings = [...new Set(distinct.map(plain))];
  if (underlyings.length > 1) {
    throw new InputError(
      `${table.name} has options on several underlyings: ${list(underlyings.map(quote))}. Save each in its own file.`,
    );
  }
}
