import { formatDay, parseDate, readTable, Table } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import * as z from 'zod';
import type { Rate } from '../curves.js';
import { flatRateSchema, flatYieldSchema } from '../curve-input.js';
import { discountFactor } from '../market.js';
import { zeroCurveSchema } from '../market-input.js';
import { validate } from '../validate.js';
import { groupBy } from '../tables/collections.js';
import { askFor, type Draft, type Need, type Reading, sift } from './draft.js';
import { extractDrafts } from './extract.js';
import { type ImpliedMarket, implyMarket, missingFromMarket } from './imply-market.js';
import { findLayout } from './layout.js';
import { readCurve } from '../curve-tables/read-curve.js';
import { dropRepeats, screenQuotes } from './screen.js';
import { readStated, type Slice, sliceByExpiry } from './slices.js';
import { timeDrafts } from './timing.js';
import { readTitles } from './titles.js';
import type { Chain, ChainExpiry, ChainOptions, ChainQuote } from './types.js';
import {
  objectToPrice,
  objectToVolatility,
  type QuoteUnit,
  refuseOtherUnits,
  rescaleQuote,
  settleStrikes,
  settleUnit,
} from './units.js';

const daySchema = z.string().refine((text) => parseDate(text), 'must be a date written as YYYY-MM-DD');
const optionsSchema = z.strictObject({
  spot: z.number().positive().optional(),
  date: daySchema.optional(),
  expiry: daySchema.optional(),
  rate: flatRateSchema.optional(),
  curve: z.union([z.string(), z.instanceof(Uint8Array), z.instanceof(Table), zeroCurveSchema]).optional(),
  dividendYield: flatYieldSchema.optional(),
  right: z.enum(['call', 'put']).optional(),
  name: z.string().optional(),
});

/**
 * Reads an option chain as a vendor saved it, and gives each quote its forward and discount factor. Bad quotes
 * come back in `rejected`. What the file does not say, and the quotes do not imply, is asked for by its flag.
 */
export function readChain(input: Uint8Array | string | Table, chainOptions: ChainOptions = {}): Chain {
  const options = validate(optionsSchema, chainOptions);
  if (options.rate !== undefined && options.curve !== undefined) {
    throw new InputError('Give --rate or --curve, not both.', { field: 'rate' });
  }
  const table = input instanceof Table ? input : readTable(input, { name: options.name ?? 'The chain' });
  const notes = [...table.notes];
  const layout = findLayout(table, notes);
  const reading: Reading = { table, layout, titles: readTitles(table, layout), options, notes, rejected: [] };

  const { drafts, today, quotedAt, needsDate } = timeDrafts(extractDrafts(reading), reading);
  const date = today && formatDay(today.day);
  const usable = dropRepeats(screenQuotes(drafts, reading), reading, quotedAt);
  refuseEmpty(usable.length, reading);
  const slices = sliceByExpiry(usable);
  const stated = readStated(slices, reading);
  const strikeOf = settleStrikes(slices, stated, reading);
  const unit = settleUnit(slices, stated, reading);
  for (const draft of usable) draft.right ??= options.right;

  const needs = new Set<Need>(needsDate ? ['date'] : []);
  if (unit !== 'volatility' && !usable[0].right) needs.add('right');
  if (layout.isStrikeRelative && stated.spot === undefined) needs.add('spot');
  for (const need of missingFromMarket(slices, stated, unit, reading)) needs.add(need);
  if (needs.size > 0) throw askFor(reading, [...needs]);
  if (unit === 'price') refuseOtherUnits(slices, stated, reading);

  const implied = implyMarket(slices, stated, unit, givenRate(reading, date), reading);
  const { quotes, expiries } = finishQuotes(usable, slices, implied, unit, reading);
  refuseEmpty(quotes.length, reading);
  const rejected = reading.rejected
    .filter(({ right }) => !options.right || (right ?? options.right) === options.right)
    .map((one) => (one.strike === undefined ? one : { ...one, strike: strikeOf(one.strike) }))
    .sort((a, b) => a.line - b.line);
  const { market, marketNeeds } = implied;
  return { quotes, rejected, expiries, market, marketNeeds, ...(date && { date }), notes };
}

function givenRate({ options: { rate, curve }, notes }: Reading, date: string | undefined): Rate | undefined {
  if (curve === undefined || (typeof curve === 'object' && 'times' in curve)) return curve ?? rate;
  const read = readCurve(curve, { date });
  notes.push(...read.notes.map((note) => `Curve: ${note}`));
  return read.curve;
}

function finishQuotes(
  drafts: readonly Draft[],
  slices: readonly Slice[],
  { market, forwards }: ImpliedMarket,
  unit: QuoteUnit,
  reading: Reading,
): { quotes: ChainQuote[]; expiries: ChainExpiry[] } {
  const expiries = new Map<number, ChainExpiry>();
  for (const [
    i,
    {
      expiry,
      drafts: [{ expiryDate }],
    },
  ] of slices.entries()) {
    const { forward, source: forwardSource } = forwards[i];
    const dated = expiryDate && { expiryDate: formatDay(expiryDate.day) };
    expiries.set(expiry, {
      expiry,
      ...dated,
      forward,
      discountFactor: discountFactor(market, expiry),
      forwardSource,
    });
  }
  const wanted = drafts.filter(({ right }) => !reading.options.right || right === reading.options.right);
  if (wanted.length < drafts.length) reading.notes.push(`Only the ${reading.options.right}s were kept.`);
  const kept = sift(reading, wanted, (draft) => {
    const { forward, discountFactor: discount } = expiries.get(draft.expiry)!;
    if (!(forward > 0))
      return ['no-forward', 'no call and put near this expiry give its forward; give --dividend-yield'];
    if (unit === 'underlying') rescaleQuote(draft, (value) => value * forward * discount);
    return unit === 'volatility' ? objectToVolatility(draft) : objectToPrice(draft, forward, discount);
  });

  const quotes = kept.map(({ line, right, strike, expiry, bid, ask, mid, symbol }) => {
    const { forward, discountFactor, expiryDate } = expiries.get(expiry)!;
    const quote: { -readonly [Key in keyof ChainQuote]: ChainQuote[Key] } = {
      line,
      right: right ?? (strike < forward ? 'put' : 'call'),
      strike,
      expiry,
      forward,
      discountFactor,
      unit: unit === 'volatility' ? unit : 'price',
      mid,
    };
    if (bid > 0) {
      quote.bid = bid;
      quote.ask = ask;
    }
    if (expiryDate) quote.expiryDate = expiryDate;
    if (symbol) quote.symbol = symbol;
    return quote;
  });
  const quoted = new Set(quotes.map((quote) => quote.expiry));
  return { quotes, expiries: [...expiries.values()].filter(({ expiry }) => quoted.has(expiry)) };
}

function refuseEmpty(count: number, { table, rejected, options }: Reading): void {
  if (count > 0) return;
  const [commonest] = [...groupBy(rejected, (one) => one.kind).values()].sort((a, b) => b.length - a.length);
  if (!commonest)
    throw new InputError(`${table.name} has no ${options.right}s. Check --right.`, { field: 'right' });
  const [{ line, reason, kind }] = commonest;
  const fix = kind === 'expired' ? ' Check --date.' : '';
  const what = options.right ?? 'quote';
  throw new InputError(`${table.name} has no usable ${what}. On line ${line}, for one, ${reason}.${fix}`, {
    line,
  });
}
