// Two faults of price files that would pass for returns: splits, and closed days filled with the last price.
import { formatDay } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import { weekdayOf } from '@kolmo/market';

/** An asset's prices by day, which is counted from 1970-01-01. */
export type PriceByDay = Map<number, number>;

/** A split of three for two, on a day that the price also rose 3%. */
const SPLIT_FACTOR = 1.45;
const SATURDAY = 5;

function* steps(prices: PriceByDay): Generator<{ day: number; price: number; before: number }> {
  let before = NaN;
  for (const day of Int32Array.from(prices.keys()).sort()) {
    const price = prices.get(day)!;
    yield { day, price, before };
    before = price;
  }
}

export function checkSplits(file: string, asset: string, prices: PriceByDay): void {
  for (const { day, price, before } of steps(prices)) {
    if (Math.max(price / before, before / price) >= SPLIT_FACTOR) {
      throw new InputError(
        `${file}: ${asset || 'the price'} goes from ${before} to ${price} on ${formatDay(day)}, which may be a split. Give adjusted prices. If these are, say so with "adjusted": true in the job's "prices".`,
      );
    }
  }
}

/**
 * Removes the days on which no price moved, and the prices that stood still at a weekend, and gives their days. To trade
 * at such a price would use news from after it was set.
 */
export function dropClosedDays(assets: readonly PriceByDay[]): number[] {
  const open = new Set<number>();
  const repeats = assets.map((prices) => {
    const days: number[] = [];
    for (const { day, price, before } of steps(prices)) {
      if (price === before) days.push(day);
      else open.add(day);
    }
    return days;
  });
  const closed = new Set<number>();
  for (const [k, days] of repeats.entries()) {
    for (const day of days.filter((each) => !open.has(each) || weekdayOf(each) >= SATURDAY)) {
      assets[k].delete(day);
      closed.add(day);
    }
  }
  return [...closed].sort((a, b) => a - b);
}
