// The trades of a table, ready for @kolmo/risk. A row that cannot be priced becomes a trade that fails with its reason.
import { loadTable } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import { list, quote } from '@kolmo/kernel/messages';
import { priceAll, type TradeRequest } from '@kolmo/pricing';
import type { Trade } from '@kolmo/risk';
import { loadSurrogate, type Surrogate } from '@kolmo/surrogates';
import { isOnRates, priceByAnyMethod } from '../any-method.js';
import { during, type JobOptions } from '../options.js';
import { otherProducts } from '../predict.js';
import { count, counted, sentence } from '../summary/format.js';
import { isBlank } from '../trades/cells.js';
import { WORDS } from '../trades/layout.js';
import { checkDefaults, checkedMarket } from '../trades/trades.js';
import { readRows, type Row, surrogateColumn } from './rows.js';
import type { RiskFiles, RiskJob } from './schema.js';
import { SurrogateInputs, surrogateTrade } from './surrogate.js';
import { factorName, type Holding, riskTrade, shareTrade } from './trade.js';

export interface Portfolio {
  readonly trades: readonly Trade[];
  /** Of each trade, in the table. */
  readonly lines: readonly number[];
  readonly underlyings: readonly (readonly string[])[];
  /** The factors that a scenario may move, and those of the spots, which it must. */
  readonly factors: { readonly all: ReadonlySet<string>; readonly spots: ReadonlySet<string> };
  /** All that decides the trades' prices. */
  readonly terms: unknown;
  readonly notes: readonly string[];
}

const MOST_TRADES = 100_000;

const failing = ({ id }: Holding, reason: string): Trade => ({
  id,
  inputs: {},
  batchPricer() {
    throw new InputError(/^[\w.[\]]*\.\w/.test(reason) ? reason : sentence(reason));
  },
});

async function orReason<Result>(work: () => Result | Promise<Result>): Promise<Result | string> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

/** `time` is how far the trades will age. */
export async function readPortfolio(
  job: RiskJob,
  files: RiskFiles,
  time: number,
  options: JobOptions,
): Promise<Portfolio> {
  checkDefaults(job.product);
  const { file: name, sheet } =
    typeof job.trades === 'string' ? { file: job.trades, sheet: undefined } : job.trades;
  const table = await loadTable(await files.read(name), { name, sheet });
  if (table.rowCount > MOST_TRADES)
    throw new InputError(`${name} has more than the limit of ${count(MOST_TRADES)} trades.`);
  if (table.rowCount === 0) throw table.error('there are no trades below the header.');

  const paths = surrogateColumn(table, job)?.cells ?? [];
  const surrogates = new Map<string, Surrogate | string>();
  for (const path of new Set(paths.filter((cell) => !isBlank(cell))))
    surrogates.set(path, await orReason(async () => loadSurrogate((await files.read(path)) as Uint8Array)));
  const loaded = [...surrogates.values()].filter((one) => typeof one !== 'string');
  const { rows, uses, notes } = readRows(
    table,
    job,
    checkedMarket(job.market),
    loaded.flatMap(({ inputs }) => inputs),
  );

  const products = rows.filter(({ kind, parts }) => kind === 'product' && parts);
  const requests = products.map(({ parts }) => ({ ...parts, seed: options.seed }) as unknown as TradeRequest);
  const { results, rejected } = await priceAll(requests, {
    ...during("Pricing today's trades", options),
    priceOne: priceByAnyMethod,
  });
  const places = new Map(products.map((row, k) => [row, k]));
  const reasons = new Map(rejected.map(({ row, reason }) => [row, reason]));
  const inputs = new SurrogateInputs(table, uses);
  const conflicts = new Map(
    loaded.map((one) => [one, new Map(otherProducts(table, one.inputs, (one.details ?? {}) as never))]),
  );

  function tradeOf(read: Row, row: number): Trade | string {
    const { kind, parts, fault, ...holding } = read;
    if (!parts) return fault;
    const { spot } = parts.market ?? {};
    if (kind === 'share')
      return typeof spot === 'number'
        ? shareTrade(spot, holding)
        : 'a share needs one spot, from its underlying or a column';
    if (kind === 'surrogate') {
      const surrogate = surrogates.get(paths[row])!;
      if (typeof surrogate === 'string') return `${paths[row]}: ${surrogate}`;
      return (
        conflicts.get(surrogate)!.get(row) ??
        surrogateTrade(surrogate, inputs.of(surrogate, row, parts, holding.underlyings?.[0]), holding)
      );
    }
    const k = places.get(read)!;
    return reasons.get(k) ?? riskTrade(requests[k], results[k]!, holding, time);
  }
  const trades: Trade[] = [];
  for (const [row, read] of rows.entries()) {
    const trade = await orReason(() => tradeOf(read, row));
    trades.push(typeof trade === 'string' ? failing(read, trade) : trade);
  }

  const moving = trades.flatMap((trade) =>
    Object.entries(trade.inputs).flatMap(([input, one]) =>
      typeof one === 'object' && one.factor ? [[input, one.factor]] : [],
    ),
  );
  const names = new Set([
    ...Object.keys(job.underlyings ?? {}),
    ...rows.flatMap(({ underlyings = [] }) => underlyings),
  ]);
  const usual = [...(names.size > 0 ? names : [undefined])].flatMap((one) =>
    ['spot', 'volatility', 'dividendYield', 'rate'].map((field) => factorName(one, field)),
  );
  const ofRates = products.filter(({ parts }) => isOnRates(parts!.product)).length;
  const read = uses.map(
    ({ column, meaning }) => `${column.name} (${meaning === WORDS ? 'type, right or side' : meaning})`,
  );
  const used = [...surrogates].flatMap(([path, one]) =>
    typeof one === 'string' ? [] : [`Only ${list(one.inputs.map(quote), 20)} move the trades of ${path}.`],
  );
  return {
    trades,
    lines: table.lines,
    underlyings: rows.map(({ underlyings = [] }) => underlyings),
    factors: {
      all: new Set([...usual, ...moving.map(([, factor]) => factor)]),
      spots: new Set(
        moving
          .filter(([input, factor]) => /^spot\b/.test(input) || names.has(factor))
          .map(([, factor]) => factor),
      ),
    },
    terms: requests,
    notes: [
      `Columns read: ${read.join(', ')}.`,
      ...table.notes,
      ...notes,
      ...used,
      ...(ofRates > 0 && time > 0
        ? [`${sentence(`${counted(ofRates, 'rate product')} will move with the curve, but not age`)}`]
        : []),
    ],
  };
}
