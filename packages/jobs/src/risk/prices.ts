// Prices one trade at many points of its market, by the fastest call that gives what `price` would.
import { InputError, type Routine, type RunOptions } from '@kolmo/kernel';
import { type Rate, shiftRate, validate } from '@kolmo/market';
import { type American, americanPrices, monteCarloAtSpots, priceAll } from '@kolmo/pricing';
import type { PriceRequest, SpotsRequest, TradeRequest } from '@kolmo/pricing';
import { rateClosedForms } from '@kolmo/pricing/engine';
import { priceAgedSwaption, type RegressionRequest } from '@kolmo/stopping';
import * as z from 'zod';
import { priceByAnyMethod } from '../any-method.js';
import { type Path, valueAt, withValue } from '../train/fields.js';

/** One number of a request. For a curve, `value` is its rate at the expiry, and the whole curve moves in parallel. */
export interface Place {
  readonly path: Path;
  readonly value: number;
}

/** Plain data, which a worker on another machine can take. */
export interface Pricing {
  readonly request: TradeRequest;
  /** The method that priced it today. */
  readonly method: string;
  readonly places: readonly Place[];
  /** One for each place. */
  readonly columns: readonly Float64Array[];
  readonly rows: number;
  /** Years by which a rate product has aged. Other products come with their dates moved. */
  readonly age?: number | undefined;
}

export interface Priced {
  /** NaN where there is none. */
  readonly values: Float64Array;
  readonly standardErrors: Float64Array;
  /** Why the first of those has none. */
  readonly reason?: string | undefined;
}

/** Always this many share their paths, so that one kernel serves. Fewer than half of it do not repay the rest. */
const SHARED_SPOTS = 8;

function requestAt({ request, places, columns }: Pricing, row: number): TradeRequest {
  return places.reduce((moved, { path, value }, i) => {
    const [given, level] = [valueAt(moved, path), columns[i][row]];
    return withValue(
      moved,
      path,
      typeof given === 'object' ? (shiftRate(given as Rate, level - value) as number) : level,
    );
  }, request);
}

/** Runs of rows that differ only in the spot, for a simulation, and the other rows alone. */
export function groupsOf({ method, places, columns, rows }: Pricing): number[][] {
  const spot = method === 'monte-carlo' ? places.findIndex(({ path }) => path.join() === 'market,spot') : -1;
  const lines = new Map<unknown, number[]>();
  for (let row = 0; row < rows; row++) {
    const key =
      spot < 0 || !(columns[spot][row] > 0)
        ? row
        : columns.map((column, i) => (i === spot ? 0 : column[row])).join();
    if (!lines.get(key)?.push(row)) lines.set(key, [row]);
  }
  return [...lines.values()].flatMap((line) => {
    const groups: number[][] = [];
    while (line.length >= SHARED_SPOTS / 2) groups.push(line.splice(0, SHARED_SPOTS));
    return [...groups, ...line.map((row) => [row])];
  });
}

async function flatAmericans(
  { request, places, columns, rows }: Pricing,
  options: RunOptions,
): Promise<Priced> {
  const { right, strike, expiry } = request.product as American;
  const { spot, volatility, rate, dividendYield } = Object.fromEntries(
    places.map(({ path }, i) => [path[1], columns[i]]),
  );
  const market = { spot, volatility, rate, dividendYield };
  const { price, rejected } = await americanPrices({ right, strike, expiry, ...market } as never, options);
  return { values: price, standardErrors: new Float64Array(rows), reason: rejected[0]?.reason };
}

async function agedRates(pricing: Pricing, age: number, options: RunOptions): Promise<Priced> {
  const [values, standardErrors] = [NaN, 0].map((fill) => new Float64Array(pricing.rows).fill(fill));
  let reason: string | undefined;
  for (const row of values.keys()) {
    const request = requestAt(pricing, row);
    try {
      const [found] =
        pricing.method === 'regression'
          ? [await priceAgedSwaption({ ...request, ...options } as RegressionRequest, age)]
          : await rateClosedForms([request as never], false, options, age);
      if ('price' in found) values[row] = found.price;
      else reason ??= found.reason;
      if ('standardError' in found) standardErrors[row] = found.standardError;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      reason ??= error.message;
    }
  }
  return { values, standardErrors, reason };
}

export async function pricesAt(pricing: Pricing, options: RunOptions): Promise<Priced> {
  if (pricing.age) return agedRates(pricing, pricing.age, options);
  if (pricing.method === 'integral-equation') return flatAmericans(pricing, options);
  const [values, standardErrors] = [NaN, 0].map((fill) => new Float64Array(pricing.rows).fill(fill));
  const reasons = new Map<number, string>();
  const groups = groupsOf(pricing);
  for (const rows of groups.filter(({ length }) => length > 1)) {
    const requests = rows.map((row) => requestAt(pricing, row) as PriceRequest);
    const spots = Array.from(
      { length: SHARED_SPOTS },
      (_, k) => (requests[k] ?? requests[0]).market.spot as number,
    );
    const { method, seed, ...trade } = requests[0];
    const { type: _, ...settings } = method ?? {};
    try {
      const found = await monteCarloAtSpots({
        ...trade,
        ...settings,
        ...(seed !== undefined && { seed }),
        spots,
        ...options,
      } as SpotsRequest);
      rows.forEach(
        (row, k) => ([values[row], standardErrors[row]] = [found.prices[k], found.standardErrors[k]]),
      );
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      reasons.set(rows[0], error.message);
    }
  }
  const lone = groups.filter(({ length }) => length === 1).flat();
  const requests = lone.map((row) => requestAt(pricing, row));
  const { results, rejected } = await priceAll(requests, { ...options, priceOne: priceByAnyMethod });
  results.forEach((result, k) => {
    if (result) [values[lone[k]], standardErrors[lone[k]]] = [result.price, result.standardError];
  });
  for (const { row, reason } of rejected) reasons.set(lone[row], reason);
  return { values, standardErrors, reason: reasons.get(values.findIndex(Number.isNaN)) };
}

const pricingSchema = z
  .strictObject({
    request: z.partialRecord(z.enum(['market', 'model', 'product', 'method', 'seed']), z.unknown()),
    method: z.string(),
    places: z.array(z.strictObject({ path: z.array(z.string()).min(2).max(4), value: z.number() })),
    columns: z.array(z.instanceof(Float64Array)),
    rows: z
      .int()
      .min(1)
      .max(2 ** 20),
    age: z.number().nonnegative().optional(),
  })
  .refine(
    ({ places, columns, rows }) =>
      columns.length === places.length && columns.every(({ length }) => length === rows),
    'must have a whole column for each place',
  );

export const riskPrices: Routine<object, Pricing, Priced> = {
  name: 'risk-prices',
  prepare: (_, options) => (pricing) => {
    validate(pricingSchema, pricing, 'prices');
    return pricesAt(pricing, options);
  },
};
