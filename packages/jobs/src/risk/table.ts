// Opens a job's table of trades, and prices its products today.
import { loadTable, type Table } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import { priceAll, type PriceResult, type TradeRequest } from '@kolmo/pricing';
import { priceByAnyMethod } from '../any-method.js';
import { during, type JobOptions } from '../options.js';
import { count } from '../summary/format.js';
import { checkDefaults } from '../trades/trades.js';
import type { Row } from './rows.js';
import type { RiskFiles, TableJob } from './schema.js';

export type PricedRow = { readonly request: TradeRequest } & (
  | { readonly today: PriceResult; readonly reason?: undefined }
  | { readonly today?: undefined; readonly reason: string }
);

const MOST_TRADES = 100_000;

export const tablePlace = ({ trades }: TableJob): Exclude<TableJob['trades'], string> =>
  typeof trades === 'string' ? { file: trades } : trades;

export async function tradesTable(job: TableJob, files: RiskFiles): Promise<Table> {
  checkDefaults(job.product);
  const { file: name, sheet } = tablePlace(job);
  const table = await loadTable(await files.read(name), { name, sheet });
  if (table.rowCount > MOST_TRADES)
    throw new InputError(`${name} has more than the limit of ${count(MOST_TRADES)} trades.`);
  if (table.rowCount === 0) throw table.error('there are no trades below the header.');
  return table;
}

export async function pricedToday(rows: readonly Row[], options: JobOptions): Promise<Map<Row, PricedRow>> {
  const products = rows.filter(({ kind, parts }) => kind === 'product' && parts);
  const requests = products.map(({ parts }) => ({ ...parts, seed: options.seed }) as unknown as TradeRequest);
  const { results, rejected } = await priceAll(requests, {
    ...during("Pricing today's trades", options),
    priceOne: priceByAnyMethod,
  });
  const reasons = new Map(rejected.map(({ row, reason }) => [row, reason]));
  return new Map(
    products.map((row, k) => [
      row,
      { request: requests[k], today: results[k], reason: reasons.get(k) } as PricedRow,
    ]),
  );
}
