import { validate } from '@kolmo/market';
import { runFields, runOptionsOf } from '@kolmo/sde/engine';
import * as z from 'zod';
import { type GreekChoice, greekChoiceSchema, type Greeks } from '../greeks/names.js';
import { greeksOf } from '../greeks/levels.js';
import { contractOf } from '../products/index.js';
import { isRateRequest, shortRateSimulation, type ShortRateTrade } from '../rates/simulation.js';
import { unreadTradeFields } from '../rates/trade.js';
import {
  type CheckedRequest,
  type Dated,
  inYears,
  prepare,
  pricesOf,
  type PricingRequest,
  simulationFields,
  type SimulationRecord,
  tradeFields,
} from './request.js';

export interface MonteCarloRequest extends PricingRequest {
  /** `true` for all of them, or a list. None by default. */
  readonly greeks?: GreekChoice | undefined;
}

export type ShortRateRequest = ShortRateTrade & Omit<MonteCarloRequest, keyof ShortRateTrade>;

export interface MonteCarloResult extends SimulationRecord {
  readonly price: number;
  readonly standardError: number;
  readonly greeks?: Greeks;
  /** The standard error of each of `greeks`. */
  readonly greekErrors?: Greeks;
}

const NOTHING_PAID =
  'No path paid anything, so the standard error says nothing about events too rare for this many paths.';

const schema = z.strictObject({
  ...tradeFields,
  ...simulationFields,
  ...runFields,
  greeks: greekChoiceSchema.optional(),
});

const shortRateSchema = schema.extend(unreadTradeFields);

function check(
  request: Dated<MonteCarloRequest> | ShortRateRequest,
): CheckedRequest & Pick<MonteCarloRequest, 'greeks'> & { readonly notes: readonly string[] } {
  if (isRateRequest(request)) {
    const given = validate(shortRateSchema, request);
    return { ...given, ...shortRateSimulation(given, given.greeks) };
  }
  const checked = validate(schema, inYears(request as Dated<MonteCarloRequest>));
  return { ...checked, contract: contractOf(checked.product), notes: [] };
}

/** Prices a product by simulation. Memory does not grow with the number of paths. */
export async function monteCarlo(
  request: Dated<MonteCarloRequest> | ShortRateRequest,
): Promise<MonteCarloResult> {
  const checked = check(request);
  const prepared = await prepare(checked, runOptionsOf(request));
  const { record } = prepared;
  const withGreeks = checked.greeks ? await greeksOf(prepared, checked.greeks) : undefined;
  const isPriced = prepared.levels[0].level.rows > 0;
  const { prices, runtime } = withGreeks && !isPriced ? withGreeks : await pricesOf(prepared);
  const [{ value: price, standardError }] = prices;
  const unpaid = price === 0 && standardError === 0 && checked.contract.expiry > 0 ? [NOTHING_PAID] : [];
  return {
    price,
    standardError,
    ...(withGreeks && { greeks: withGreeks.greeks, greekErrors: withGreeks.greekErrors }),
    ...record,
    notes: [...checked.notes, ...record.notes, ...unpaid, ...(withGreeks?.notes ?? [])],
    runtime,
  };
}
