import { InputError } from '@kolmo/kernel';
import { assetCount, spotOf, validate } from '@kolmo/market';
import { marketUntil, processOf, runFields, runOptionsOf } from '@kolmo/sde/engine';
import * as z from 'zod';
import { contractOf } from '../products/index.js';
import type { Plan } from './plan.js';
import {
  type Dated,
  inYears,
  prepare,
  pricesOf,
  type PricingRequest,
  simulationFields,
  type SimulationRecord,
  tradeFields,
} from './request.js';

export interface SpotsRequest extends PricingRequest {
  /** Each takes the place of `market.spot` in turn. */
  readonly spots: ArrayLike<number>;
}

export interface SpotsResult extends SimulationRecord {
  readonly prices: Float64Array;
  readonly standardErrors: Float64Array;
}

const MOST_SPOTS = 10_000;
/** A kernel holds one copy of the payoff for each spot. */
const SPOTS_PER_KERNEL = 32;

const schema = z.strictObject({
  ...tradeFields,
  ...simulationFields,
  ...runFields,
  spots: z.preprocess(
    (spots) => (ArrayBuffer.isView(spots) ? Array.from(spots as Float64Array) : spots),
    z.array(z.number().positive()).min(1).max(MOST_SPOTS),
  ),
});

/**
 * Prices one product at many spots on the same random numbers, so that prices are smooth in the spot.
 * If the model scales with the spot, as Black-Scholes and Heston do, the spots also share their paths.
 */
export async function monteCarloAtSpots(request: Dated<SpotsRequest>): Promise<SpotsResult> {
  const checked = validate(schema, inYears(request));
  const { model, spots } = checked;
  const market = marketUntil(checked.market, checked.product.expiry);
  if (assetCount(market) > 1) {
    const message = `spots replaces the spot of one asset, but market.spot has ${assetCount(market)}.`;
    throw new InputError(message, { field: 'spots' });
  }
  const shared = processOf({ ...checked, market }).dynamics.scalesWithSpot;
  const scales = spots.map((spot) => spot / spotOf(market));
  const groups = Math.ceil(spots.length / SPOTS_PER_KERNEL);
  const size = shared ? Math.ceil(spots.length / groups) : 1;
  const spread = shared ? scales.filter((_, k) => k % groups === 0) : undefined;
  const planAt = (plan: Plan, start: number): Plan =>
    shared
      ? {
          ...plan,
          scales: Array.from({ length: size }, (_, k) => scales[Math.min(start + k, spots.length - 1)]),
        }
      : {
          ...plan,
          process: processOf({
            model,
            market: { ...market, spot: spots[start] },
            scheme: plan.process.scheme,
          }),
        };
  const variants = (plan: Plan): Plan[] =>
    Array.from({ length: Math.ceil(spots.length / size) }, (_, k) => planAt(plan, k * size));

  const contract = contractOf(checked.product);
  const prepared = await prepare({ ...checked, contract }, runOptionsOf(request), {
    scales: spread,
    variants,
  });
  const { prices, runtime } = await pricesOf(prepared);
  return {
    prices: Float64Array.from(spots, (_, k) => prices[k].value),
    standardErrors: Float64Array.from(spots, (_, k) => prices[k].standardError),
    ...prepared.record,
    runtime,
  };
}
