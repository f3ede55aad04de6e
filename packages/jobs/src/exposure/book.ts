// The rows of a table as the trades and assets of an exposure request. A row that cannot be followed fails with its reason.
import type { Table } from '@kolmo/io';
import { refuse } from '@kolmo/kernel/errors';
import { list, quote } from '@kolmo/kernel/messages';
import {
  assetCount,
  dividendYieldOf,
  type MarketInput,
  resolveMarket,
  resolveTimes,
  validate,
} from '@kolmo/market';
import {
  isRateProduct,
  type PriceResult,
  productSchema,
  rateProductSchema,
  type TradeRequest,
} from '@kolmo/pricing';
import { checkedMarket } from '@kolmo/pricing/engine';
import type { Asset, ExposureTrade } from '@kolmo/risk';
import type { BlackScholesModel, ShortRateModel } from '@kolmo/sde';
import type { JobOptions } from '../options.js';
import { failing } from '../risk/portfolio.js';
import { pricedToday } from '../risk/table.js';
import { readRows, type Row } from '../risk/rows.js';
import { checkedMarket as marketOfTable } from '../trades/trades.js';
import { assetTrade } from './asset-trades.js';
import type { AssetHolding } from './later.js';
import { nettingOf } from './netting.js';
import { type RateHolding, rateTrade } from './rate-trades.js';
import type { ExposureJob } from './schema.js';

export interface Book {
  readonly trades: readonly ExposureTrade[];
  /** Of each trade in the table, or of the first of those that it joins. */
  readonly lines: readonly number[];
  readonly assets: Readonly<Record<string, Asset>>;
  readonly credit: ExposureJob['credit'];
  readonly notes: readonly string[];
}

const ONLY_ASSET = 'spot';
const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** An underlying moves as the job says, or else as all of its trades do. */
function assetsOf(holdings: readonly AssetHolding[], job: ExposureJob): Book['assets'] {
  const said = new Map<string, Asset[]>(Object.keys(job.underlyings ?? {}).map((name) => [name, []]));
  for (const { underlyings, request } of holdings) {
    const volatilities = [(request.model as BlackScholesModel).volatility].flat();
    underlyings.forEach((name, k) => {
      const asset = {
        volatility: volatilities[k] ?? volatilities[0],
        dividendYield: dividendYieldOf(request.market, k),
      };
      if (!said.get(name)?.push(asset)) said.set(name, [asset]);
    });
  }
  const agreed = <Field extends keyof Asset>(name: string, field: Field, usual: unknown): Asset[Field] => {
    const given = job.underlyings?.[name]?.[field] ?? usual;
    if (given !== undefined) return given as Asset[Field];
    const [first, ...rest] = said.get(name)!.map((asset) => asset[field]);
    if (rest.every((other) => isSame(other, first))) return first ?? 0;
    return refuse(
      `underlyings.${name}.${field}`,
      'must say how the price moves, since its trades differ on that',
    );
  };
  const usual = (value: unknown): unknown => (Array.isArray(value) ? undefined : value);
  const assets = [...said.keys()].map((name) => [
    name,
    {
      volatility: agreed(name, 'volatility', usual(job.model?.volatility)),
      dividendYield: agreed(name, 'dividendYield', usual(job.market?.dividendYield)),
    },
  ]);
  const used = [...said].filter(([, { length }]) => length > 0).map(([name]) => quote(name));
  if (used.length > 1 && job.correlation === undefined)
    refuse('correlation', `must say how ${list(used)} move together: one number for all pairs, or a matrix`);
  return used.length > 0 ? Object.fromEntries(assets) : {};
}

function assetHolding(
  { id, quantity = 1, underlyings = [] }: Row,
  request: TradeRequest,
  today: PriceResult,
): AssetHolding | string {
  const market = resolveMarket(request.market as MarketInput);
  const product = productSchema.safeParse(resolveTimes<object>(request.product, market)).data;
  if (!product) return `Exposure cannot follow a ${request.product.type}.`;
  const names = underlyings.length === 0 && assetCount(market) === 1 ? [ONLY_ASSET] : underlyings;
  if (names.length !== assetCount(market))
    return `It needs the names of its ${assetCount(market)} underlyings.`;
  return {
    id,
    quantity,
    underlyings: names,
    request: { ...request, market, product } as AssetHolding['request'],
    today,
  };
}

function rateHolding(
  { quantity = 1 }: Row,
  request: TradeRequest,
  job: ExposureJob,
  model: ShortRateModel | undefined,
): RateHolding | string {
  if (!model)
    return 'Its exposure needs a short-rate model for the job, such as { "type": "hull-white", "a": 0.05, "sigma": 0.01 }.';
  const rateIn = (market: unknown): unknown => checkedMarket(model, market).rate;
  if (
    !isSame({ ...job.model, ...request.model }, job.model) ||
    !isSame(rateIn(request.market), rateIn(job.market))
  )
    return "A rate product is valued on the job's curve and model, so its row cannot have its own.";
  return { quantity, product: validate(rateProductSchema, request.product, 'product') };
}

export async function readBook(
  table: Table,
  job: ExposureJob,
  rateModel: ShortRateModel | undefined,
  options: JobOptions,
): Promise<Book> {
  const netting = nettingOf(table, job);
  const columns = { ...job.columns, ...Object.fromEntries(netting.columns.map((name) => [name, null])) };
  const { rows, notes } = readRows(table, { ...job, columns }, marketOfTable(job.market), []);
  const priced = await pricedToday(rows, options);
  const placed: { trade: ExposureTrade; row: number }[] = [];
  const onAssets: AssetHolding[] = [];
  const onRates = new Map<string | undefined, { row: number; holdings: RateHolding[] }>();

  /** Gives the reason if it cannot. */
  function take(read: Row, row: number): string | undefined {
    if (!read.parts) return read.fault;
    if (read.kind !== 'product')
      return `A ${read.kind} has no maturity, and so no exposure to a counterparty.`;
    const { request, today, reason } = priced.get(read)!;
    if (!today) return reason;
    if (isRateProduct(request.product)) {
      const holding = rateHolding(read, request, job, rateModel);
      if (typeof holding === 'string') return holding;
      const name = netting.sets?.[row];
      if (!onRates.get(name)?.holdings.push(holding)) onRates.set(name, { row, holdings: [holding] });
      return undefined;
    }
    const holding = assetHolding(read, request, today);
    const trade = typeof holding === 'string' ? holding : assetTrade(holding);
    if (typeof trade === 'string') return trade;
    onAssets.push(holding as AssetHolding);
    placed.push({ trade, row });
    return undefined;
  }
  rows.forEach((read, row) => {
    const reason = take(read, row);
    // It fails today, whatever its maturity.
    if (reason !== undefined) placed.push({ trade: { ...failing(read, reason), maturity: 1 }, row });
  });
  for (const { row, holdings } of onRates.values()) {
    const setting = { model: rateModel!, market: checkedMarket(rateModel, job.market) };
    placed.push({ trade: rateTrade('The rate products', holdings, setting), row });
  }
  placed.sort((a, b) => a.row - b.row);
  return {
    trades: placed.map(({ trade, row }) => ({ ...trade, counterparty: netting.sets?.[row] })),
    lines: placed.map(({ row }) => table.lines[row]),
    assets: assetsOf(onAssets, job),
    credit: netting.credit,
    notes: [...table.notes, ...notes, ...netting.notes],
  };
}
