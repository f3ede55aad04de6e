// Cash dividends. Each ex-date is a date of the grid, on which the price falls by the amount, but not below zero.
import {
  add,
  broadcast,
  div,
  InputError,
  iota,
  lookup,
  max,
  mean,
  min,
  mul,
  sub,
  toInt,
} from '@kolmo/kernel';
import type { Expr, Value } from '@kolmo/kernel';
import { assetCount, forward, type Market } from '@kolmo/market';
import { type Dynamics, toFormulas } from './dynamics.js';
import { type TimeGrid, timeGrid } from './grid.js';
import { LIMITS } from './limits.js';
import type { Model } from './models/index.js';
import { LEAST_SHARE } from './schemes/transitions.js';

/** The market without the dividends after `horizon`, which would only slow a simulation. */
export function marketUntil({ dividends = [], ...market }: Market, horizon: number): Market {
  const coming = dividends.filter(({ time }) => time <= horizon);
  return coming.length > 0 ? { ...market, dividends: coming } : market;
}

const exDatesOf = ({ dividends = [] }: Market): number[] => [...new Set(dividends.map(({ time }) => time))];

/** Dates that differ by this share differ by rounding alone. */
const SAME_DATE = 1e-12;

/** The grid of `timeGrid`, with the market's ex-dates up to the last date among its dates. */
export function gridIn(market: Market, dates: readonly number[], steps: number): TimeGrid {
  if (!market.dividends) return timeGrid(dates, steps);
  const times = exDatesOf(market);
  const merged: { time: number; exDate: number; isAdded: boolean }[] = [];
  let paid = 0;
  for (const date of dates) {
    const isDue = (k: number): boolean => times[k] <= date * (1 + SAME_DATE);
    while (isDue(paid + 1) || times[paid] < date * (1 - SAME_DATE)) {
      merged.push({ time: Math.min(times[paid], date), exDate: ++paid, isAdded: true });
    }
    merged.push({ time: date, exDate: isDue(paid) ? ++paid : 0, isAdded: false });
  }
  return {
    ...timeGrid(
      merged.map(({ time }) => time),
      steps,
    ),
    exDates: merged.map(({ exDate }) => exDate),
    isAdded: merged.map(({ isAdded }) => isAdded),
  };
}

/** One row of amounts for each ex-date, after a row of zeros for all other dates. */
export function dividendValues(
  market: Market,
  { exDates, isAdded }: TimeGrid,
): Record<string, ArrayLike<number>> {
  if (!market.dividends) return {};
  if (!exDates || !isAdded) throw new Error('A market with cash dividends needs a grid from gridIn.');
  const [assets, times] = [assetCount(market), exDatesOf(market)];
  if (times.length * assets > LIMITS.storedValues / 10) {
    const message = `Ex-dates times assets must be at most ${LIMITS.storedValues / 10}, got ${times.length * assets}.`;
    throw new InputError(message, { field: 'market.dividends' });
  }
  const rows = new Map(times.map((time, k) => [time, k + 1]));
  const amounts = new Float64Array((times.length + 1) * assets);
  for (const { time, amount, asset = 0 } of market.dividends)
    amounts[rows.get(time)! * assets + asset] += amount;
  // Refuses dividends that are worth more than the spot.
  for (let asset = 0; asset < assets; asset++) forward(market, times[times.length - 1], asset);
  let observed = 0;
  return {
    'dividends.amounts': amounts,
    'grid.exDates': exDates,
    'grid.isAdded': isAdded.map(Number),
    'grid.observed': isAdded.map((added) => (added ? observed : observed++)),
  };
}

/** `kept` multiplies the inner price, and `expectedKept` its expectation. `forwardKept` takes all dividends in full. */
type PayingState = { inner: unknown } & Record<'kept' | 'expectedKept' | 'forwardKept', Value>;

const FACTOR_MODELS: readonly Model['type'][] = ['ornstein-uhlenbeck', 'cir', 'fractional-brownian'];

/**
 * A path that scales with the spot goes on as it was, and the price is a shrinking share of it. That keeps its
 * lognormal part for control variates. Any other path has to start again from the lower price.
 */
export function withDividends(inner: Dynamics<unknown>, model: Model, assets: number): Dynamics<PayingState> {
  const { scalesWithSpot, fallTo, moveTo: _, arrive, asset, ...traits } = inner;
  const { length } = inner.observe(toFormulas(inner.initial)).price;
  if (FACTOR_MODELS.includes(model.type) || !(scalesWithSpot || fallTo) || (length || 1) !== assets) {
    const message = `market.dividends need a model with one price for each spot that grows like a stock, which this ${model.type} model is not.`;
    throw new InputError(message, { field: 'market.dividends' });
  }
  const whole = broadcast(1, length);
  return {
    ...traits,
    asset,
    scalesWithSpot: false,
    initial: { inner: inner.initial, kept: whole, expectedKept: whole, forwardKept: whole },
    step: (state, step, normals) => ({ ...state, inner: inner.step(state.inner, step, normals) }),
    arrive: (state, ...rest) => ({ ...state, inner: arrive?.(state.inner, ...rest) ?? state.inner }),
    payDividend(state, exDate) {
      const amount = lookup(
        'dividends.amounts',
        length ? add(mul(toInt(exDate), length), iota(length)) : toInt(exDate),
      );
      const { price, expectedPrice } = inner.observe(state.inner);
      const paid = min(amount, max(mul(state.kept, price), 0));
      const less = (share: Expr, cash: Expr, of?: Expr): Expr =>
        of ? sub(share, div(cash, max(of, LEAST_SHARE))) : share;
      const shares = {
        expectedKept: less(state.expectedKept, paid, expectedPrice),
        forwardKept: max(less(state.forwardKept, amount, expectedPrice), LEAST_SHARE),
      };
      return scalesWithSpot
        ? { ...state, ...shares, kept: max(less(state.kept, amount, price), LEAST_SHARE) }
        : { ...state, ...shares, inner: fallTo!(state.inner, sub(price, paid)) };
    },
    observe({ inner: state, kept, expectedKept, forwardKept }) {
      const before = inner.observe(state);
      const { bridge, gaussian } = before;
      const expectedPrice = before.expectedPrice && mul(expectedKept, before.expectedPrice);
      if (!scalesWithSpot) return { ...before, expectedPrice, gaussian: undefined };
      const price = mul(kept, before.price);
      const share = mean(forwardKept);
      return {
        variables: { ...before.variables, [asset]: price },
        price,
        expectedPrice,
        bridge: bridge && { ...bridge, heightAbove: (level) => bridge.heightAbove(div(level, kept)) },
        gaussian: gaussian && {
          ...gaussian,
          forward: mul(share, gaussian.forward),
          price: mul(share, mean(before.price)),
        },
      };
    },
  };
}
