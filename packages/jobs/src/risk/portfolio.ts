// The trades of a table, ready for @kolmo/risk. A row that cannot be priced becomes a trade that fails with its reason.
import { InputError } from '@kolmo/kernel/errors';
import { list, quote } from '@kolmo/kernel/messages';
import type { Trade } from '@kolmo/risk';
import { loadSurrogate, type Surrogate } from '@kolmo/surrogates';
import type { JobOptions } from '../options.js';
import { otherProducts } from '../predict.js';
import { asReason } from '../summary/format.js';
import { isBlank } from '../trades/cells.js';
import { inWords } from '../trades/layout.js';
import { checkedMarket } from '../trades/trades.js';
import { readRows, type Row, surrogateColumn } from './rows.js';
import type { RiskFiles, RiskJob } from './schema.js';
import { SurrogateInputs, surrogateTrade } from './surrogate.js';
import { pricedToday, tradesTable } from './table.js';
import { factorName, type Holding, movesWithCurve, riskTrade, shareTrade } from './trade.js';

export interface Portfolio {
  readonly trades: readonly Trade[];
  /** Of each trade, in the table. */
  readonly lines: readonly number[];
  readonly underlyings: readonly (readonly string[])[];
  /** The factors that a scenario may move, and those that it must: the spots, and the rate for rate products. */
  readonly factors: { readonly all: ReadonlySet<string>; readonly needed: ReadonlySet<string> };
  /** All that decides the trades' prices. */
  readonly terms: unknown;
  readonly notes: readonly string[];
}

export const failing = ({ id }: Holding, reason: string): Trade => ({
  id,
  inputs: {},
  batchPricer() {
    throw new InputError(asReason(reason));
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
  const table = await tradesTable(job, files);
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

  const priced = await pricedToday(rows, options);
  const requests = [...priced.values()].map(({ request }) => request);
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
    const { request, today, reason } = priced.get(read)!;
    return today ? riskTrade(request, today, holding, time) : reason;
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
  const hasRates = [...priced.values()].some(({ request, today }) => today && movesWithCurve(request));
  const read = uses.map(({ column, meaning }) => `${column.name} (${inWords(meaning)})`);
  const used = [...surrogates].flatMap(([path, one]) =>
    typeof one === 'string' ? [] : [`Only ${list(one.inputs.map(quote), 20)} move the trades of ${path}.`],
  );
  return {
    trades,
    lines: table.lines,
    underlyings: rows.map(({ underlyings = [] }) => underlyings),
    factors: {
      all: new Set([...usual, ...moving.map(([, factor]) => factor)]),
      needed: new Set([
        ...moving
          .filter(([input, factor]) => /^spot\b/.test(input) || names.has(factor))
          .map(([, factor]) => factor),
        ...(hasRates ? ['rate'] : []),
      ]),
    },
    terms: requests,
    notes: [`Columns read: ${read.join(', ')}.`, ...table.notes, ...notes, ...used],
  };
}
