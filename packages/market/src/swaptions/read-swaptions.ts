import { formatDay, type LoadOptions, loadTable, parseDate, readTable, Table } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import * as z from 'zod';
import { groupBy } from '../tables/collections.js';
import type { RejectedQuote } from '../chain/types.js';
import { validate } from '../validate.js';
import { asJson } from './json.js';
import { type Layout, layoutOf, type Lengths } from './layout.js';
import type { SwaptionGrid, SwaptionHistory, SwaptionOptions, SwaptionQuote } from './types.js';
import { quotingOf, strikesOf } from './units.js';

const optionsSchema = z.strictObject({
  date: z
    .string()
    .refine((date) => parseDate(date), 'must be written as YYYY-MM-DD')
    .optional(),
  quoting: z.enum(['lognormal', 'normal']).optional(),
  shift: z.number().min(0).max(0.2).optional(),
  name: z.string().optional(),
});

const NAME = 'The swaption file';

type Entry = { day: number | undefined } & (
  | { swaption: SwaptionQuote & { line: number; volatility: number } }
  | { rejected: RejectedQuote }
);

function entriesOf(table: Table, layout: Layout, notes: string[]): Entry[] {
  const days = layout.date?.dates();
  const strikeAt = strikesOf(layout, notes);
  const entries: Entry[] = [];
  for (const series of layout.series) {
    const { values, faults } = series.column.tryNumbers({ allowMissing: true });
    table.lines.forEach((line, row) => {
      const day = days?.[row].day;
      const reject = (kind: RejectedQuote['kind'], reason: string): number =>
        entries.push({ day, rejected: { line, kind, reason } });
      const yearsOf = (lengths: Lengths): number =>
        typeof lengths === 'number' ? lengths : lengths.years[row];
      const [expiry, tenor, volatility, strike] = [
        yearsOf(series.expiry),
        yearsOf(series.tenor),
        values[row],
        strikeAt(row),
      ];
      if (faults.has(row)) reject('unreadable', faults.get(row)!);
      else if (!(volatility > 0)) reject('no-quote', `${series.column.label} has no positive volatility`);
      else if (!(expiry > 0 && tenor > 0)) {
        const { column } = (expiry > 0 ? series.tenor : series.expiry) as Lengths & object;
        reject(
          'unreadable',
          `${column.label} has ${quote(column.cells[row])}, which is not a length such as 10Y`,
        );
      } else if (typeof strike === 'string') reject('unreadable', strike);
      else entries.push({ day, swaption: { line, expiry, tenor, volatility, ...strike } });
    });
  }
  return entries;
}

const strikeOf = ({ strike, strikeOffset = 0 }: SwaptionQuote): number => strike ?? strikeOffset;
/** The swaption at the money is not the one struck at 0. */
const hasRate = ({ strike }: SwaptionQuote): number => Number(strike !== undefined);
const inOrder = (a: SwaptionQuote, b: SwaptionQuote): number =>
  a.expiry - b.expiry || a.tenor - b.tenor || hasRate(a) - hasRate(b) || strikeOf(a) - strikeOf(b);

function gridOf(entries: readonly Entry[], name: string): Pick<SwaptionGrid, 'swaptions' | 'rejected'> {
  const rejected = entries.flatMap((entry) => ('rejected' in entry ? entry.rejected : []));
  const all = entries.flatMap((entry) => ('swaption' in entry ? entry.swaption : [])).sort(inOrder);
  const swaptions = all.filter((swaption, i) => {
    const before = all[i - 1];
    if (!before || inOrder(before, swaption) !== 0) return true;
    const { line, expiry, tenor } = swaption;
    if (before.volatility !== swaption.volatility) {
      const message = `${name}, line ${line}: the swaption ${Number(expiry.toPrecision(3))} years into ${tenor} has another volatility on line ${before.line}. Keep one market, and give each day its date.`;
      throw new InputError(message, { line });
    }
    rejected.push({ line, kind: 'duplicate', reason: `repeats line ${before.line}` });
    return false;
  });
  return { swaptions, rejected: rejected.sort((a, b) => a.line - b.line) };
}

/**
 * Reads swaption volatilities for one day or many: a row for each quote, a matrix of expiries and tenors, a row
 * for each day with a column for each swaption, or JSON.
 */
export function readSwaptions(
  input: Uint8Array | string | Table,
  options: SwaptionOptions = {},
): SwaptionHistory {
  const { name = NAME, date } = validate(optionsSchema, options);
  const table = input instanceof Table ? input : (asJson(input, name) ?? readTable(input, { name }));
  const notes = [...table.notes];
  const layout = layoutOf(table, notes);
  const entries = entriesOf(table, layout, notes);
  const swaptions = entries.flatMap((entry) => ('swaption' in entry ? entry.swaption : []));
  if (swaptions.length === 0) {
    const { line, reason } = (entries[0] as Entry & { rejected: RejectedQuote }).rejected;
    throw new InputError(`${table.name} has no usable swaption. On line ${line}, ${reason}.`, { line });
  }
  const { quoting, divisor } = quotingOf(
    table,
    layout,
    swaptions.map(({ volatility }) => volatility),
    options,
    notes,
  );
  for (const swaption of swaptions) swaption.volatility /= divisor;

  const wanted = date === undefined ? undefined : parseDate(date)!.day;
  const all = [...groupBy(entries, ({ day }) => day ?? wanted)].sort(([a], [b]) => a! - b!);
  const chosen = all.filter(([day]) => wanted === undefined || day === wanted);
  if (chosen.length === 0) {
    const span = [all[0], all.at(-1)!].map(([day]) => formatDay(day!)).join(' to ');
    throw new InputError(`${table.name} has quotes from ${span}, but none for ${date}.`, { field: 'date' });
  }
  const days = chosen.map(([day, ofDay]) =>
    Object.assign(day === undefined ? {} : { date: formatDay(day) }, { quoting }, gridOf(ofDay, table.name)),
  );
  return { days, notes };
}

/** As `readSwaptions`, also from an xlsx workbook or a Parquet file. */
export async function loadSwaptions(
  input: Uint8Array | string,
  { sheet, ...options }: SwaptionOptions & Pick<LoadOptions, 'sheet'> = {},
): Promise<SwaptionHistory> {
  const { name = NAME } = options;
  return readSwaptions(asJson(input, name) ?? (await loadTable(input, { name, sheet })), options);
}
