// Reads the rows of a portfolio, each in the market and the model of its underlyings.
import { type Column, plainName, type Table } from '@kolmo/io';
import { didYouMean, quote } from '@kolmo/kernel/messages';
import { isOnRates } from '../any-method.js';
import { headerOf, isBlank, RowFault } from '../trades/cells.js';
import { layoutOf, UNDERLYINGS, type Use, WORDS } from '../trades/layout.js';
import { type Parts, TradeReader } from '../trades/rows.js';
import { saidBy } from '../trades/words.js';
import type { TableJob } from './schema.js';
import type { Holding } from './trade.js';

export type Row = Holding & { readonly kind: 'product' | 'share' | 'surrogate' } & (
    | { readonly parts: Parts; readonly fault?: undefined }
    | { readonly parts?: undefined; readonly fault: string }
  );

const IDS = /^(?:(?:trade|deal|position)(?:id|no|number|ref)?|id|ref|reference|name)$/;
const SHARES = /^(?:stocks?|shares?|etf|equity|cashequity)$/;
const SURROGATES = /^(?:surrogate|surrogatefile|modelfile)$/;

/** The column that the job gives this meaning, or else the first with a fitting name. */
export function columnFor(table: Table, job: TableJob, meaning: string, names: RegExp): Column | undefined {
  const chosen = Object.entries(job.columns ?? {});
  const [name] = chosen.find(([, field]) => field === meaning) ?? [];
  if (name !== undefined) return table.column(name);
  const taken = chosen.map(([one]) => plainName(one));
  return table.columns.find(
    (column) => names.test(headerOf(column).stem) && !taken.includes(plainName(column.name)),
  );
}

export const surrogateColumn = (table: Table, job: TableJob): Column | undefined =>
  columnFor(table, job, 'surrogate', SURROGATES);

function defaultsFor(job: TableJob, market: Parts['market'], names: readonly string[]): Parts {
  const own = names.map((name) => job.underlyings?.[name] ?? {});
  const { model = { type: 'black-scholes' }, product, method } = job as Parts;
  /** For several assets a list, if any of them has the field. */
  const field = (name: 'spot' | 'volatility' | 'dividendYield', usual: unknown): object =>
    own.some((one) => one[name] !== undefined)
      ? { [name]: own.length > 1 ? own.map((one) => one[name] ?? usual) : own[0][name] }
      : {};
  const dividends = own.flatMap(
    (one, asset) => one.dividends?.map((dividend) => ({ ...dividend, asset })) ?? [],
  );
  const volatility = field('volatility', model.volatility);
  const lognormal =
    'volatility' in volatility && model.type !== 'black-scholes' ? { type: 'black-scholes' } : model;
  return {
    product,
    method,
    model: (own.length === 1 && own[0].model) || { ...lognormal, ...volatility },
    market: {
      ...market,
      ...field('spot', undefined),
      ...field('dividendYield', market?.dividendYield ?? 0),
      ...(dividends.length > 0 && { dividends }),
    },
  };
}

/** `inputs` are those of the surrogates, which may have columns of their own. */
export function readRows(
  table: Table,
  job: TableJob,
  market: Parts['market'],
  inputs: readonly string[],
): { rows: Row[]; uses: Use[]; notes: string[] } {
  const own = [
    columnFor(table, job, 'id', IDS),
    columnFor(table, job, 'underlying', UNDERLYINGS),
    surrogateColumn(table, job),
  ];
  const [ids, underlyings, surrogates] = own;
  const model = job.model ??
    Object.values(job.underlyings ?? {}).find((one) => one.model)?.model ?? { type: 'black-scholes' };
  const unread = own.flatMap((column) => (column ? [[column.name, null]] : []));
  const columns = { ...job.columns, ...Object.fromEntries(unread) };
  const uses = layoutOf(table, { product: job.product, model, columns, others: inputs });

  const listed = Object.keys(job.underlyings ?? {});
  const spelt = new Map(listed.map((name) => [plainName(name), name]));
  const nameOf = (typed: string): string => {
    if (listed.includes(typed)) return typed;
    if (!spelt.has(plainName(typed))) spelt.set(plainName(typed), typed);
    return spelt.get(plainName(typed))!;
  };
  const namesNone = (row: number): boolean => ['', '-'].includes(underlyings?.cells[row] ?? '');
  const groups = new Map<string, number[]>();
  const join = (names: readonly string[], row: number): void => {
    const key = JSON.stringify(names);
    if (!groups.get(key)?.push(row)) groups.set(key, [row]);
  };
  for (let row = 0; row < table.rowCount; row++) {
    const cell = underlyings?.cells[row] ?? '';
    const names = namesNone(row)
      ? listed.length === 1
        ? listed
        : []
      : cell.split(/\s*[;|,]\s*/).map(nameOf);
    join(names, row);
  }

  const isShare = (row: number): boolean =>
    uses.some(({ meaning, column }) => meaning === WORDS && SHARES.test(plainName(column.cells[row]))) &&
    uses.every(({ meaning, column: { cells }, stem }) =>
      meaning === WORDS
        ? Object.keys(saidBy(cells[row], stem) ?? {}).every((topic) => topic === 'direction')
        : !meaning.startsWith('product.') || isBlank(cells[row]),
    );
  const reader = new TradeReader(table, uses, job as Parts);
  const rows: Row[] = [];
  for (const [key, group] of groups) {
    const names = JSON.parse(key) as string[];
    reader.forget(defaultsFor(job, market, names));
    const stranger = listed.length > 0 ? names.find((name) => !listed.includes(name)) : undefined;
    for (const row of group) {
      const kind = !isBlank(surrogates?.cells[row] ?? '') ? 'surrogate' : isShare(row) ? 'share' : 'product';
      const holding = {
        id: ids?.cells[row] || `line ${table.lines[row]}`,
        underlyings: names,
        kind,
      } as const;
      const trade = reader.read(row, kind !== 'product');
      // The only underlying is that of every row that names none, but a rate product keeps the job's model.
      const isOfNone = names.length > 0 && namesNone(row);
      if (isOfNone && !(trade instanceof RowFault) && isOnRates(trade.parts.product)) join([], row);
      else if (trade instanceof RowFault) rows[row] = { ...holding, fault: trade.reason };
      else if (stranger !== undefined && trade.parts.market?.spot === undefined)
        rows[row] = {
          ...holding,
          fault:
            `${quote(stranger)} is not among the job's underlyings. ${didYouMean(stranger, listed)}`.trim(),
        };
      else rows[row] = { ...holding, ...trade };
    }
  }
  return { rows, uses, notes: reader.notes };
}
