// Barriers and lookbacks on the paths: they remember the highest or lowest price.
import { forwardRate, spotOf } from '@kolmo/market';
import type { Barrier, Lookback } from '@kolmo/pricing';
import { directionOf, sideOf, UNREACHABLE, watchOf } from '@kolmo/pricing/engine';
import type { Moment, PathValues } from '@kolmo/risk';
import { costOf } from '../risk/trade.js';
import {
  type AssetHolding,
  datesAfter,
  type History,
  onFields,
  onSpots,
  requestAt,
  spotsOn,
} from './later.js';

/** Follows the highest (`direction` 1) or lowest price on the dates that a product watches. */
function watching(
  holding: AssetHolding,
  { monitoring = 'continuous', expiry }: Barrier | Lookback,
  direction: number,
  value: (now: Moment, extremes: Float64Array, changes: object) => Promise<PathValues[]>,
): History {
  const dates = watchOf(monitoring, expiry);
  const [asset, spot] = [holding.underlyings[0], spotOf(holding.request.market)];
  if (dates === 'continuous') {
    const extremesOn = (now: Moment): Float64Array =>
      now.extreme(asset, direction).map((growth) => spot * growth);
    return { watches: [asset], follow: () => ({ value: (now) => value(now, extremesOn(now), {}) }) };
  }
  const further = direction > 0 ? Math.max : Math.min;
  return {
    fixingTimes: dates,
    follow(paths) {
      const extremes = new Float64Array(paths).fill(-direction * Infinity);
      return {
        fix: (now) =>
          spotsOn(holding, now).forEach((price, path) => (extremes[path] = further(price, extremes[path]))),
        value: (now) => value(now, extremes, { monitoring: datesAfter(dates, now.time) }),
      };
    },
  };
}

/** After the last date that is watched, the option is a plain one or is gone. */
const isOver = (changes: { monitoring?: readonly number[] }): boolean => changes.monitoring?.length === 0;

export function barrierHistory(holding: AssetHolding, product: Barrier): History {
  const { barrier, barrierType, rebate = 0, rebateAt, touched } = product;
  const side = sideOf(product);
  const isWorthlessIfHit = barrierType.endsWith('out') && (rebate === 0 || rebateAt === 'hit');
  return watching(holding, product, -side, async (now, extremes, changes) => {
    const clear = extremes.map((extreme) => Number(!touched && side * (extreme - barrier) > 0));
    const part = (more: object, weights: Float64Array): Promise<PathValues> =>
      now.value([onSpots(holding, now.time, more)], { spot: spotsOn(holding, now) }, weights);
    const outOfReach = { monitoring: 1, barrier: UNREACHABLE ** -side };
    const parts = [await part(isOver(changes) ? outOfReach : changes, clear)];
    if (isWorthlessIfHit) return parts;
    return [
      ...parts,
      await part(
        { monitoring: 'continuous', touched: true },
        clear.map((is) => 1 - is),
      ),
    ];
  });
}

/** The value scales with the spot and the extreme together, but for the gain over a fixed strike that is certain. */
export function lookbackHistory(holding: AssetHolding, product: Lookback): History {
  const [direction, spot] = [directionOf(product), spotOf(holding.request.market)];
  const strike = product.strike === 'floating' ? undefined : product.strike;
  const known = [product.extreme, strike].filter((level) => level !== undefined);
  const further = direction > 0 ? Math.max : Math.min;
  return watching(holding, product, direction, async (now, extremes, changes) => {
    const levels = extremes.map((extreme) => further(extreme, ...known));
    if (!Number.isFinite(levels[0]))
      return [await now.value([onSpots(holding, now.time, changes)], { spot: spotsOn(holding, now) })];
    const term = product.expiry - now.time;
    const discount = Math.exp(-term * forwardRate(holding.request.market.rate, now.time, product.expiry));
    const unit = holding.quantity * direction * discount;
    const certain =
      strike === undefined ? [] : [{ values: levels.map((level) => unit * (level - strike)), error: 0 }];
    if (isOver(changes) && strike !== undefined) return certain;

    const later = requestAt(holding, now.time, { ...changes, extreme: spot });
    const plain = { type: 'european', right: product.right, strike: spot, expiry: term } as const;
    const names = isOver(changes) ? ['strike'] : strike === undefined ? ['extreme'] : ['extreme', 'strike'];
    const fields = { level: names.map((name) => ['product', name]) };
    const request = isOver(changes) ? { ...later, product: plain } : later;
    const growth = now.growth(holding.underlyings[0]);
    const level = levels.map((reached, path) => reached / growth[path]);
    return [
      ...certain,
      await now.value([onFields(holding, request, fields, costOf(holding.today, 1))], { level }, growth),
    ];
  });
}
