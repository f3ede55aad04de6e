// A trade as it will be at the horizon. The scenario's move comes first, so whatever falls due on the way sees the
// scenario's prices: those dates are pressed into the first moments after the horizon, and keep their order.
import { type Market, spotOf, timeFieldKind } from '@kolmo/market';
import type { Asian, Barrier, Lookback, Product } from '@kolmo/pricing';
import { averagingOf, DEFAULT_FIXINGS, directionOf, sideOf, timesOf } from '@kolmo/pricing/engine';

/** Of a year: too short for a price to move. */
const MOMENT = 1e-16;
/** Two times this close are one date. */
const ROUNDING = 1e-12;

/** With this few horizons left, a value bends at its strike in a small part of the scenarios' range. */
const SHARP = 2;

const meanSpot = ({ spot }: Market): number => [spot].flat().reduce((a, b) => a + b) / [spot].flat().length;

/** Today's price is known, so a fixing today is past. A continuous average takes today's price up to the horizon. */
function asianSoFar(product: Asian, spot: number, time: number): Asian {
  const { fixings, pastWeight, pastMean } = averagingOf(product);
  const isGeometric = product.average === 'geometric';
  const [toCome, added] =
    fixings === 'continuous'
      ? [product.expiry, Math.min(time, product.expiry)]
      : [fixings.length, Number(fixings[0] === 0)];
  if (added === 0 || pastWeight === 1) return product;
  const done = (toCome * pastWeight) / (1 - pastWeight);
  const mean = (done * pastMean + added * (isGeometric ? Math.log(spot) : spot)) / (done + added);
  const average = isGeometric ? Math.exp(mean) : mean;
  return fixings === 'continuous'
    ? { ...product, pastFixings: { average, years: done + added } }
    : { ...product, fixings: fixings.slice(1), pastFixings: { average, count: Math.round(done) + 1 } };
}

const watchesToday = ({ monitoring = 'continuous' }: Barrier | Lookback): boolean =>
  monitoring === 'continuous' || (typeof monitoring === 'object' && monitoring[0] === 0);

/** The product with what today's prices have settled, which no scenario undoes. `paid` is a rebate that is due today. */
function settled(product: Product, market: Market, time: number): { product: Product; paid?: number } {
  const spot = meanSpot(market);
  if (product.type === 'asian') return { product: asianSoFar(product, spot, time) };
  if (
    product.type === 'barrier' &&
    !product.touched &&
    watchesToday(product) &&
    sideOf(product) * (spot - product.barrier) <= 0
  )
    return {
      product: { ...product, touched: true },
      paid: product.rebateAt === 'hit' ? (product.rebate ?? 0) : 0,
    };
  if (product.type === 'lookback' && watchesToday(product)) {
    const further = directionOf(product) > 0 ? Math.max : Math.min;
    return { product: { ...product, extreme: further(spot, product.extreme ?? spot) } };
  }
  if (!('state' in product) || !product.state) return { product };
  const today = typeof market.spot === 'number' ? `(${spotOf(market)})` : `[${market.spot?.join(', ')}]`;
  const state = Object.entries(product.state).map(([name, start]) => [
    name,
    typeof start === 'string' ? start.replace(/\bS\b/g, today) : start,
  ]);
  return { product: { ...product, state: Object.fromEntries(state) } };
}

export interface Aged {
  readonly market: Market;
  readonly product: Product;
  /** Cash to add to the price. */
  readonly paid: number;
}

/** Curves keep their shape: a rate for one year stays the rate for one year. */
export function aged(today: { market: Market; product: Product }, time: number): Aged {
  const { product, paid = 0 } = settled(today.product, today.market, time);
  const hasUsualFixings = product.type === 'asian' || product.type === 'path';
  const fields = Object.entries({ ...(hasUsualFixings && { fixings: DEFAULT_FIXINGS }), ...product });
  const dates = fields.flatMap(([name, value]): [string, number | readonly number[]][] => {
    const kind = timeFieldKind(name);
    if (!kind || !(typeof value === 'number' || Array.isArray(value))) return [];
    return [[name, kind === 'one' ? value : timesOf(value, product.expiry)]];
  });
  // The first is at 0 itself, so that a spot on a barrier is surely a hit. A dividend cannot be.
  const first = dates.flatMap(([, times]) => times).reduce((a, b) => Math.min(a, b), time);
  const start = today.market.dividends?.some((dividend) => dividend.time <= first + ROUNDING) ? 0 : first;
  const later = (date: number): number =>
    time === 0 || date > time + ROUNDING
      ? date - time
      : (MOMENT * Math.max(date - start, 0)) / (time + ROUNDING);
  const moved = dates.map(([name, times]) => [
    name,
    typeof times === 'number' ? later(times) : times.map(later),
  ]);
  const dividends = today.market.dividends?.map((dividend) => ({ ...dividend, time: later(dividend.time) }));
  return {
    market: { ...today.market, ...(dividends && { dividends }) },
    product: { ...product, ...Object.fromEntries(moved) },
    paid,
  };
}

/** The spots of one asset at which the value of an aged product jumps or has a kink, or all but does. */
export function breaksOf(product: Product, horizon: number): number[] {
  const isDue = (dates: unknown): boolean => Array.isArray(dates) && dates[0] <= MOMENT;
  const strike = 'strike' in product && typeof product.strike === 'number' ? [product.strike] : [];
  const atExpiry = product.expiry <= MOMENT + SHARP * horizon ? strike : [];
  if (product.type === 'barrier') {
    const jumps = !product.touched && (watchesToday(product) || isDue(product.monitoring));
    return [...atExpiry, ...(jumps ? [product.barrier] : [])];
  }
  if (product.type === 'lookback')
    return [...strike, ...(product.extreme === undefined ? [] : [product.extreme])];
  if (product.type !== 'autocallable') return atExpiry;
  const { autocallBarrier = 1, couponBarrier, knockInBarrier, initial } = product;
  const levels = [
    ...(isDue(product.observations) ? [[autocallBarrier].flat()[0], [couponBarrier].flat()[0]] : []),
    ...(isDue(product.observations) || isDue(product.monitoring) ? [knockInBarrier] : []),
  ];
  return levels.flatMap((level) => (level ? [level * [initial].flat()[0]] : []));
}
