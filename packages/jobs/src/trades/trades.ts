// Prices a table of trades in the market and model of a job.
import { loadTable } from '@kolmo/io';
import { InputError, type Runtime } from '@kolmo/kernel';
import { type MarketInput, resolveMarket, validate } from '@kolmo/market';
import { type GreekName, priceAll, type TradeRequest } from '@kolmo/pricing';
import { rateModelSchema } from '@kolmo/pricing';
import { modelSchema } from '@kolmo/sde';
import * as z from 'zod';
import { isOnRates, anyMethodSchema, priceByAnyMethod } from '../any-method.js';
import { withCurve } from '../curve-file.js';
import { OF_THE_JOB, readJson } from '../json-file.js';
import { during, type InputFile, type JobOptions } from '../options.js';
import { jobSchema, type PriceJob, type PriceOptions } from '../price.js';
import { asReason, count } from '../summary/format.js';
import { checkVersion } from '../version.js';
import type { PricedTable } from '../priced-table.js';
import { RowFault } from './cells.js';
import { catalogueOf, catalogues } from './fields.js';
import { inWords, layoutOf } from './layout.js';
import { Results } from './results.js';
import { type Parts, type Trade, TradeReader } from './rows.js';

type Fields = Readonly<Record<string, unknown>>;
type TableFile = InputFile & { readonly sheet?: string | undefined };

/** A price job of which the table may give any part. */
export interface TradesJob extends Pick<PriceJob, 'version' | 'method' | 'greeks'> {
  readonly market?: Partial<MarketInput> | undefined;
  readonly model?: Fields | undefined;
  /** What blank cells and missing columns stand for. */
  readonly product?: Fields | undefined;
  /** The field that a column holds, by its name, or `null` to leave it unread. */
  readonly columns?: Readonly<Record<string, string | null>> | undefined;
}

export interface TradesResult {
  /** The input's columns and the results, ready for `@kolmo/io/write`. */
  readonly table: PricedTable;
  readonly rows: number;
  readonly priced: number;
  /** `row` counts from 0 and `line`, in the file, from 1. */
  readonly failures: readonly { readonly row: number; readonly line: number; readonly reason: string }[];
  /** Of all the trades, if the table has quantities. `null` if any trade failed. */
  readonly presentValue?: number | null;
  /** The sum over the priced trades, with their errors added up, which is as if all erred the same way. */
  readonly pricedTotal?: { readonly presentValue: number; readonly error: number };
  /** How many trades each method priced. */
  readonly methods: Readonly<Record<string, number>>;
  /** The meaning of each column that was read. */
  readonly columns: Readonly<Record<string, string>>;
  readonly notes: readonly string[];
  /** Of the last trade that was priced. */
  readonly runtime: Runtime | undefined;
}

const MOST_TRADES = 1_000_000;
/** Enough to fill the batch pricers, and few enough to keep the memory flat. */
const ROWS_AT_ONCE = 8192;
const USUAL_GREEKS: readonly GreekName[] = ['delta', 'gamma', 'vega', 'theta', 'rho'];
const USUAL_RATE_GREEKS: readonly GreekName[] = ['gamma', 'vega', 'rho'];

const record = z.looseObject({}).optional();
export const tradesSchema = jobSchema.extend({
  market: record,
  model: record,
  product: record,
  method: anyMethodSchema.optional(),
  greeks: z
    .union([z.boolean(), z.array(z.enum([...USUAL_GREEKS, 'dividendYield', 'parameters']))])
    .optional(),
  columns: z.record(z.string(), z.string().nullable()).optional(),
});

/** A row keeps only the defaults that its type has, so a misspelt one would vanish. */
export function checkDefaults(product: Fields = {}): void {
  const types = catalogues().product;
  const names = [...types.values()].flatMap((fields) => [...fields.keys()]);
  const fields = Object.fromEntries(names.map((name) => [name, z.unknown().optional()]));
  validate(z.strictObject({ ...fields, type: z.enum([...types.keys()]).optional() }), product, 'product');
}

/** A `characteristic` model is the pricer's own, and is checked with each row. */
function checkModel(model: Fields | undefined): void {
  if (!model || model.type === 'characteristic' || rateModelSchema.safeParse(model).success) return;
  const isOfRates = model.type !== 'bachelier' && catalogueOf(rateModelSchema).has(model.type as string);
  validate((isOfRates ? rateModelSchema : modelSchema) as z.ZodType, model, 'model');
}

/** With its dates worked out once for all rows. The table may still give the spot and the rate. */
export function checkedMarket(market: TradesJob['market']): Fields | undefined {
  if (!market) return undefined;
  const { spot, rate, ...rest } = resolveMarket({
    ...market,
    spot: market.spot ?? 1,
    rate: market.rate ?? 0,
  });
  return { ...rest, ...(market.spot !== undefined && { spot }), ...(market.rate !== undefined && { rate }) };
}

/** A row that cannot be priced is listed in `failures`, and does not affect the others. */
export async function tradesJob(
  job: TradesJob,
  { name, contents, sheet }: TableFile,
  options: JobOptions = {},
): Promise<TradesResult> {
  checkVersion(job);
  validate(tradesSchema, job);
  checkDefaults(job.product);
  const defaults = { ...job, market: checkedMarket(job.market) } as Parts;
  const input = await loadTable(contents, { name, sheet });
  if (input.rowCount > MOST_TRADES) {
    throw new InputError(
      `${name} has more than the limit of ${count(MOST_TRADES)} trades. Split it into smaller tables.`,
    );
  }
  const uses = layoutOf(input, job);
  if (!uses.some(({ meaning }) => meaning.startsWith('model.'))) checkModel(job.model);
  const reader = new TradeReader(input, uses, defaults);
  const { rowCount, lines } = input;

  const results = new Results(rowCount);
  const failures: { row: number; line: number; reason: string }[] = [];
  const fail = (row: number, cause: string): void => {
    const reason = asReason(cause);
    results.fail(row, reason);
    failures.push({ row, line: lines[row], reason });
  };
  const methods: Record<string, number> = {};
  const total = { presentValue: 0, error: 0 };
  let runtime: Runtime | undefined;

  const { onProgress, ...runOptions } = during('Pricing', options);
  for (let start = 0; start < rowCount; start += ROWS_AT_ONCE) {
    const end = Math.min(start + ROWS_AT_ONCE, rowCount);
    const [rows, trades]: [number[], Trade[]] = [[], []];
    reader.forget();
    for (let row = start; row < end; row++) {
      const trade = reader.read(row);
      if (trade instanceof RowFault) fail(row, trade.reason);
      else [rows[rows.length], trades[trades.length]] = [row, trade];
    }
    const requests = trades.map(({ parts: { market, model, product, method } }) => {
      const greeks = job.greeks ?? (isOnRates(product) ? USUAL_RATE_GREEKS : USUAL_GREEKS);
      return { market, model, product, method, greeks, seed: options.seed } as unknown as TradeRequest;
    });
    const found = await priceAll(requests, {
      ...runOptions,
      priceOne: priceByAnyMethod,
      onProgress: onProgress && ((share) => onProgress((start + share * (end - start)) / rowCount)),
    });
    for (const { row: i, field, reason } of found.rejected) {
      const label = reader.labelOf(field, rows[i]);
      fail(rows[i], label ? `${label}: ${reason}` : reason);
    }
    found.results.forEach((result, i) => {
      if (!result) return;
      const [row, { quantity }] = [rows[i], trades[i]];
      results.add(row, result, quantity);
      methods[result.method] = (methods[result.method] ?? 0) + 1;
      total.presentValue += results.presentValues[row];
      total.error += Math.abs(quantity) * results.errors[row];
      runtime = result.runtime;
    });
  }

  const priced = rowCount - failures.length;
  return {
    table: results.beside(input, reader.hasQuantity),
    rows: rowCount,
    priced,
    failures: failures.sort((a, b) => a.row - b.row),
    ...(reader.hasQuantity && { presentValue: failures.length > 0 ? null : total.presentValue }),
    ...(reader.hasQuantity && priced > 0 && { pricedTotal: total }),
    methods,
    columns: Object.fromEntries(uses.map(({ column, meaning }) => [column.name, inWords(meaning)])),
    notes: [...input.notes, ...reader.notes],
    runtime,
  };
}

/** Runs a job file on a table. Faults in the job give their line and column. */
export async function tradesFile(
  { name, contents }: InputFile,
  table: TableFile,
  options: PriceOptions = {},
): Promise<TradesResult> {
  const file = readJson(contents, name);
  const { job, notes } = await withCurve(file, options.curve);
  const result = await file.locating(() => tradesJob(job, table, options), '', OF_THE_JOB);
  return { ...result, notes: [...notes, ...result.notes] };
}
