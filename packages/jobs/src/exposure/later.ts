// A product on assets as it will be on a later date, when curves have rolled to their forward rates.
import { forwardRate, type Market, type Rate, spotOf } from '@kolmo/market';
import type { PriceRequest, PriceResult, Product } from '@kolmo/pricing';
import type { Moment, PathTrade, Trade, TradeInput } from '@kolmo/risk';
import { pricesAnywhere } from '../risk/batch-pricer.js';
import { riskTrade } from '../risk/trade.js';

export interface AssetHolding {
  readonly id: string;
  readonly quantity: number;
  /** One for each spot. */
  readonly underlyings: readonly string[];
  readonly request: Pick<PriceRequest, 'model' | 'method' | 'seed'> & {
    readonly market: Market;
    readonly product: Product;
  };
  readonly today: PriceResult;
}

export type History = Pick<PathTrade, 'fixingTimes' | 'watches' | 'follow'>;

/** Points of a rolled curve besides its own. Between them it is read as log-linear, whatever it was. */
const EVEN_POINTS = 8;

function rolled(curve: Rate, now: number, expiry: number): Rate {
  if (typeof curve === 'number') return curve;
  const even = Array.from({ length: EVEN_POINTS }, (_, k) => now + ((expiry - now) * (k + 1)) / EVEN_POINTS);
  const dates = [...curve.times.filter((time) => time > now && time < expiry), ...even].sort((a, b) => a - b);
  const times = [...new Set(dates.map((date) => date - now))].filter((time) => time > 0);
  return {
    times,
    rates: times.map((time) => forwardRate(curve, now, now + time)),
    interpolation: 'log-linear',
  };
}

/** Those after `now`, counted from it. */
export const datesAfter = (dates: readonly number[], now: number): number[] =>
  dates.filter((date) => date > now).map((date) => date - now);

/** `changes` are to the product. Its expiry needs none. */
export function requestAt(
  { request }: AssetHolding,
  now: number,
  changes: object = {},
): AssetHolding['request'] {
  const { market, product } = request;
  const roll = (curve: Rate): Rate => (now > 0 ? rolled(curve, now, product.expiry) : curve);
  const { dividendYield = 0 } = market;
  const yields = Array.isArray(dividendYield) ? dividendYield.map(roll) : roll(dividendYield as Rate);
  return {
    ...request,
    market: { ...market, rate: roll(market.rate), dividendYield: yields },
    product: { ...product, expiry: product.expiry - now, ...changes },
  } as AssetHolding['request'];
}

const spotNames = ({ request, underlyings }: AssetHolding): string[] =>
  Array.isArray(request.market.spot) ? underlyings.map((_, asset) => `spot[${asset}]`) : ['spot'];

/** The trade of that request with its spots as the only inputs. Each input's factor has its name. */
export function onSpots(holding: AssetHolding, now: number, changes?: object): Trade {
  const { id, quantity, today } = holding;
  const { inputs, formula, batchPricer, cost } = riskTrade(
    requestAt(holding, now, changes),
    today,
    { id },
    0,
  );
  const spots = spotNames(holding);
  const others = Object.entries(inputs).filter(([name]) => !spots.includes(name));
  const fixed = others.map(([name, input]) => [name, (input as TradeInput).value] as const);
  return {
    id,
    quantity,
    cost,
    inputs: Object.fromEntries(spots.map((factor) => [factor, { value: 0, factor }])),
    formula() {
      const found = formula!(0);
      return found && { ...found, terms: { ...found.terms, ...Object.fromEntries(fixed) } };
    },
    batchPricer(columns, options) {
      const constants = fixed.map(([name, value]) => [name, columns[spots[0]].map(() => value)]);
      return batchPricer!({ ...columns, ...Object.fromEntries(constants) }, { ...options, time: 0 });
    },
  };
}

/** For a product that remembers nothing, which is then valued together with its like. */
export function plainTrade(holding: AssetHolding): Trade {
  const { id, quantity, underlyings, request } = holding;
  const inputs = spotNames(holding).map((name, asset) => [
    name,
    { value: spotOf(request.market, asset), factor: underlyings[asset] },
  ]);
  return {
    id,
    quantity,
    cost: onSpots(holding, 0).cost,
    inputs: Object.fromEntries(inputs),
    formula: (time) => onSpots(holding, time).formula!(0),
    batchPricer: (columns, options) => onSpots(holding, options.time).batchPricer!(columns, options),
  };
}

export const spotsOn = ({ request, underlyings }: AssetHolding, now: Moment): Float64Array => {
  const spot = spotOf(request.market);
  return now.growth(underlyings[0]).map((growth) => spot * growth);
};

/** A trade whose inputs each set some numbers of a request, given by their paths in it. */
export function onFields(
  holding: AssetHolding,
  request: AssetHolding['request'],
  fields: Record<string, string[][]>,
  cost: number,
): Trade {
  const places = Object.entries(fields).flatMap(([name, paths]) =>
    paths.map((path) => ({ name, path, value: 0 })),
  );
  return {
    id: holding.id,
    quantity: holding.quantity,
    cost,
    inputs: Object.fromEntries(Object.keys(fields).map((factor) => [factor, { value: 0, factor }])),
    batchPricer(inputs, options) {
      const columns = places.map(({ name }) => inputs[name]);
      const pricing = { request, method: holding.today.method, columns, rows: columns[0].length };
      return pricesAnywhere(
        { ...pricing, places: places.map(({ path, value }) => ({ path, value })) },
        cost,
        options,
      );
    },
  };
}
