// Turns a request to Kolmo's pricers into a trade of @kolmo/risk.
import { add, ge, select, sub } from '@kolmo/kernel';
import {
  assetCount,
  dividendYieldOf,
  type Market,
  type MarketInput,
  type Rate,
  resolveMarket,
} from '@kolmo/market';
import { resolveTimes, validate, zeroRate } from '@kolmo/market';
import { isRateProduct, type PriceResult, type Product, productSchema } from '@kolmo/pricing';
import { checkedMarket, movingFormula } from '@kolmo/pricing/engine';
import type { RateModel, TradeRequest } from '@kolmo/pricing';
import type { Trade, TradeFormula } from '@kolmo/risk';
import type { Model } from '@kolmo/sde';
import { isShortRateModel } from '@kolmo/sde/engine';
import { isOnRates } from '../any-method.js';
import { aged, breaksOf } from './aging.js';
import { pricesAnywhere } from './batch-pricer.js';
import type { Place } from './prices.js';

export interface Holding {
  readonly id: string;
  readonly quantity?: number | undefined;
  /** One name for each asset. They name the trade's risk factors: `ACME`, `ACME.volatility` and so on, and `rate`. */
  readonly underlyings?: readonly string[] | undefined;
}

/** Seconds for one price, roughly. A simulation's depend on its size. */
const COSTS: Readonly<Record<string, number>> = {
  'integral-equation': 4e-5,
  'closed-form': 3e-4,
  'finite-difference': 0.01,
  regression: 1,
};
const [OTHER_COST, COST_OF_A_STEP, STEPS_TO_START] = [1e-3, 4e-9, 16];

export const costOf = ({ method, paths = 0, steps = 0 }: PriceResult, assets: number): number =>
  method === 'monte-carlo'
    ? OTHER_COST + COST_OF_A_STEP * paths * assets * (steps + STEPS_TO_START)
    : (COSTS[method] ?? OTHER_COST);

/** Without an underlying's name, factors are plain `spot`, `volatility` and so on. */
export const factorName = (underlying: string | undefined, field: string): string =>
  !underlying || field === 'rate' ? field : field === 'spot' ? underlying : `${underlying}.${field}`;

interface Named extends Place {
  readonly name: string;
  readonly factor: string;
}

type Parts = { market: Market; model: Readonly<Record<string, unknown>> | undefined };

/** With an entry for each asset wherever assets may differ, so that each can move alone. */
function perAsset({ market, model }: Parts): Parts {
  const each = <Value>(read: (asset: number) => Value): Value[] =>
    Array.from({ length: assetCount(market) }, (_, k) => read(k));
  if (!Array.isArray(market.spot))
    return { market: { ...market, ...(market.spot && { dividendYield: dividendYieldOf(market) }) }, model };
  const { volatility } = model ?? {};
  return {
    market: { ...market, dividendYield: each((asset) => dividendYieldOf(market, asset)) },
    model: typeof volatility === 'number' ? { ...model, volatility: each(() => volatility) } : model,
  };
}

/** The spots first, since a stand-in looks most closely along its first input. */
function placesOf({ market, model }: Parts, underlyings: readonly string[], expiry: number): Named[] {
  const at = (path: string[], given: unknown): Named[] => {
    const field = path.at(-1)!;
    const isCurve = path[0] === 'market' && typeof given === 'object' && !Array.isArray(given);
    if (typeof given === 'number' || isCurve) {
      const isShared = underlyings.length > 1 && field !== 'rate';
      const value = zeroRate(given as Rate, expiry);
      return [{ path, value, name: field, factor: factorName(isShared ? undefined : underlyings[0], field) }];
    }
    if (!Array.isArray(given) || given.length !== assetCount(market)) return [];
    return given.flatMap((entry, k) =>
      at([...path], entry)
        .slice(0, Array.isArray(entry) ? 0 : 1)
        .map((place) => ({
          ...place,
          path: [...path, `${k}`],
          name: `${field}[${k}]`,
          factor: underlyings[k] ? factorName(underlyings[k], field) : `${field}[${k}]`,
        })),
    );
  };
  const fieldsOf = (path: string[], part: unknown): Named[] =>
    Object.entries(part ?? {}).flatMap(([name, value]) => at([...path, name], value));
  return [
    ...at(['market', 'spot'], market.spot),
    ...fieldsOf(['model'], model),
    ...fieldsOf(['model', 'parameters'], model?.parameters),
    ...at(['market', 'rate'], market.rate),
    ...at(['market', 'dividendYield'], market.dividendYield),
  ];
}

function formulaOf(
  model: Model,
  later: ReturnType<typeof aged>,
  places: readonly Named[],
): TradeFormula | undefined {
  const formula = typeof later.market.spot === 'number' && movingFormula({ ...later, model });
  const today = Object.fromEntries(places.map(({ name, value }) => [name, value]));
  if (!formula || today.volatility === undefined) return undefined;
  return {
    key: formula.key,
    terms: { ...formula.terms, paid: later.paid, todaysRate: today.rate, todaysYield: today.dividendYield },
    price(names) {
      const shifts = {
        rateShift: sub(names.rate, names.todaysRate),
        yieldShift: sub(names.dividendYield, names.todaysYield),
      };
      return add(names.paid, formula.price({ ...names, ...shifts }));
    },
  };
}

/** A rate product, or a user's own formulas in the short rate. */
export const movesWithCurve = ({ model, product }: TradeRequest): boolean =>
  isOnRates(product) || isShortRateModel(model);

/** A model that makes its own curve shifts it by its short rate and the level of that. */
function rateFactor({ name }: Named, model: Parts['model']): string {
  const isLevel = name === 'rate' || (model?.r0 !== undefined && ['r0', 'theta'].includes(name));
  return isLevel ? 'rate' : `rate.${name}`;
}

/** A strike at the money is today's par rate. It would otherwise follow each scenario's, and hide all risk. */
function struck(request: TradeRequest, { parRate }: PriceResult): TradeRequest {
  if (!('strike' in request.product) || request.product.strike !== 'at-the-money') return request;
  return { ...request, product: { ...request.product, strike: parRate! } } as TradeRequest;
}

/** `today` is what the request gave. `time` is the horizon, at which the trade's kinks and jumps are looked for. */
export function riskTrade(
  request: TradeRequest,
  today: PriceResult,
  { underlyings = [], ...holding }: Holding,
  time: number,
): Trade {
  // A rate product that was simulated ages by its closed form, which then has to give today's price too.
  const isSimulated = isRateProduct(request.product) && today.method !== 'closed-form';
  if (isSimulated) {
    const exact = { ...today, method: 'closed-form' } as const;
    const trade = riskTrade({ ...request, method: undefined }, exact, { underlyings, ...holding }, time);
    return { ...trade, price: undefined };
  }
  const [isOfRates, keepsDates] = [movesWithCurve(request), isOnRates(request.product)];
  const given = isOfRates
    ? checkedMarket(request.model as RateModel, request.market)
    : resolveMarket(request.market as MarketInput);
  const { spot: _, dividendYield: __, dividends: ___, ...curve } = given;
  const parts = perAsset({
    market: (isOfRates ? curve : given) as Market,
    model: request.model as Parts['model'],
  });
  const inYears = keepsDates ? undefined : resolveTimes<Product>(request.product as Product, given);
  // The schema completes a Bermudan's expiry. Products of other solvers are not in it.
  const product =
    inYears && (inYears.type === 'bermudan' && !inYears.expiry ? validate(productSchema, inYears) : inYears);
  const places = placesOf(parts, isOfRates ? [] : underlyings, product?.expiry ?? 1).map((place) =>
    isOfRates ? { ...place, factor: rateFactor(place, parts.model) } : place,
  );
  const at = (years: number): ReturnType<typeof aged> | undefined =>
    product && aged({ market: parts.market, product }, years);
  const breaks = product && typeof parts.market.spot === 'number' ? breaksOf(at(time)!.product, time) : [];
  const cost = costOf(today, Math.max(assetCount(parts.market), 1));

  return {
    ...holding,
    price: today.price,
    cost,
    inputs: Object.fromEntries(
      places.map(({ name, value, factor }) => [name, { value, factor, ...(name === 'spot' && { breaks }) }]),
    ),
    formula: (years) =>
      product && today.method === 'closed-form'
        ? formulaOf(request.model as Model, at(years)!, places)
        : undefined,
    async batchPricer(columns, options) {
      const { paid = 0, ...later } = at(options.time) ?? { market: parts.market };
      const pricing = {
        request: { ...struck(request, today), model: parts.model, ...later } as TradeRequest,
        method: today.method,
        places: places.map(({ path, value }) => ({ path, value })),
        columns: places.map(({ name }) => columns[name]),
        rows: columns[places[0]?.name]?.length ?? 1,
        ...(keepsDates && { age: options.time }),
      };
      const priced = await pricesAnywhere(pricing, cost, options);
      return { ...priced, values: priced.values.map((value) => value + paid) };
    },
  };
}

/** Dividends on the way stay with the holder, and a scenario's move includes them. */
export const shareTrade = (spot: number, { underlyings = [], ...holding }: Holding): Trade => ({
  ...holding,
  price: spot,
  inputs: { spot: { value: spot, factor: factorName(underlyings[0], 'spot') } },
  formula: () => ({ key: 'share', price: ({ spot: moved }) => select(ge(moved, 0), moved, NaN) }),
  batchPricer: (columns) => ({
    values: columns.spot.map((moved) => (moved >= 0 ? moved : NaN)),
    reason: 'a share cannot be worth less than nothing.',
  }),
});
