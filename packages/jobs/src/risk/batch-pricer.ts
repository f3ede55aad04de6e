import { isCluster, spread } from '@kolmo/kernel';
import type { PricerOptions } from '@kolmo/risk';
import { groupsOf, type Priced, pricesAt, type Pricing, riskPrices } from './prices.js';

const NOTHING_SHARED = {};
/** Of a task for a worker. */
const SECONDS = 0.25;

/** Whole groups, so that each row has the bits that it would have in one call. */
function partsOf(pricing: Pricing, cost: number): number[][] {
  const parts: number[][] = [[]];
  let spent = 0;
  for (const group of groupsOf(pricing)) {
    if (spent >= SECONDS) [spent] = [0, parts.push([])];
    parts.at(-1)!.push(...group);
    spent += cost * Math.sqrt(group.length);
  }
  return parts;
}

/** Here, or on the workers of a cluster. `cost` is that of one price, in seconds. */
export async function pricesAnywhere(
  pricing: Pricing,
  cost: number,
  { time: _, ...options }: PricerOptions,
): Promise<Priced> {
  if (!isCluster(options.executor)) return pricesAt(pricing, options);
  const parts = partsOf(pricing, cost);
  const items = parts.map((rows) => ({
    ...pricing,
    columns: pricing.columns.map((column) => Float64Array.from(rows, (row) => column[row])),
    rows: rows.length,
  }));
  const [values, standardErrors] = [0, 0].map(() => new Float64Array(pricing.rows));
  const reasons = new Map<number, string | undefined>();
  let done = 0;
  for await (const found of spread(riskPrices, NOTHING_SHARED, items, options)) {
    const rows = parts[done++];
    rows.forEach(
      (row, k) => ([values[row], standardErrors[row]] = [found.values[k], found.standardErrors[k]]),
    );
    reasons.set(rows[found.values.findIndex(Number.isNaN)], found.reason);
  }
  return { values, standardErrors, reason: reasons.get(values.findIndex(Number.isNaN)) };
}
