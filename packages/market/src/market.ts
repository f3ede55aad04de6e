import { InputError } from '@kolmo/kernel/errors';
import { hasZeroRates, type Rate, zeroRate } from './curves.js';
import type { RateInput } from './curve-input.js';
import { type Dating, type Time, yearsTo } from './dates/clock.js';
import { type MarketInput, resolveMarket } from './market-input.js';

/** The price falls by `amount` at `time`, in years. Whatever expires at that time sees the lower price. */
export interface CashDividend {
  readonly time: number;
  readonly amount: number;
  /** Counted from 0, which is the default. */
  readonly asset?: number | undefined;
}

/** Today's prices and rates as plain data, with all times in years. The schemas make one of a `MarketInput`. */
export interface RateMarket extends Dating {
  readonly spot?: number | readonly number[] | undefined;
  readonly rate: Rate;
  /** One for all assets, or one per asset. Zero if left out. */
  readonly dividendYield?: Rate | readonly Rate[] | undefined;
  /** On top of the yield. */
  readonly dividends?: readonly CashDividend[] | undefined;
}

export interface Market extends RateMarket {
  /** One price, or one per asset. */
  readonly spot: number | readonly number[];
}

export function assetCount({ spot }: Pick<RateMarket, 'spot'>): number {
  return typeof spot === 'number' ? 1 : (spot?.length ?? 0);
}

/** The spot price of one asset, counted from 0. */
export function spotOf({ spot }: Pick<RateMarket, 'spot'>, asset = 0): number {
  const value = (typeof spot === 'number' ? [spot] : spot)?.at(asset);
  if (value !== undefined) return value;
  const message =
    spot === undefined
      ? 'market.spot is missing: only rate products need none.'
      : `market.spot has ${assetCount({ spot })} assets, counted from 0, so there is no asset ${asset}.`;
  throw new InputError(message, { field: 'market.spot' });
}

export function dividendYieldOf({ dividendYield = 0 }: Pick<Market, 'dividendYield'>, asset = 0): Rate {
  return typeof dividendYield === 'number' || 'times' in dividendYield ? dividendYield : dividendYield[asset];
}

function isInYears(rate: RateInput | undefined): boolean {
  if (typeof rate !== 'object') return typeof rate === 'number';
  return hasZeroRates(rate) && rate.times.every((time) => typeof time === 'number');
}

/** The market itself if it is in years already, which spares the checks on each of a pricer's many calls. */
function inYears(market: MarketInput): RateMarket {
  const { rate, dividendYield = 0, dividends = [] } = market;
  const isReady =
    isInYears(rate) &&
    (Array.isArray(dividendYield) ? dividendYield.every(isInYears) : isInYears(dividendYield as RateInput)) &&
    dividends.every(({ time }) => typeof time === 'number');
  return isReady ? (market as RateMarket) : resolveMarket(market);
}

const years = (market: Dating, time: Time): number =>
  typeof time === 'number' ? time : yearsTo(market, time);

/** Today's value of 1 paid at `time`. */
export function discountFactor(market: MarketInput, time: Time): number {
  const expiry = years(market, time);
  return Math.exp(-zeroRate(inYears(market).rate, expiry) * expiry);
}

/** The cash dividends of one asset from today up to and including `until`, in order. */
export function dividendsOf(market: MarketInput, until: Time = Infinity, asset = 0): CashDividend[] {
  const end = years(market, until);
  return (inYears(market).dividends ?? [])
    .filter((dividend) => (dividend.asset ?? 0) === asset && dividend.time > 0 && dividend.time <= end)
    .sort((a, b) => a.time - b.time);
}

/** What the asset's price grows by from today to `time`, cash dividends aside. */
function growth(market: RateMarket, time: number, asset: number): number {
  return Math.exp((zeroRate(market.rate, time) - zeroRate(dividendYieldOf(market, asset), time)) * time);
}

/**
 * The part of the price at `from` that the cash dividends after it, up to and including `to`, will take out:
 * each is discounted at the rate less the dividend yield.
 */
export function dividendValue(input: MarketInput, from: Time, to: Time, asset = 0): number {
  const market = inYears(input);
  const start = years(market, from);
  const today = dividendsOf(market, to, asset)
    .filter(({ time }) => time > start)
    .reduce((sum, { time, amount }) => sum + amount / growth(market, time, asset), 0);
  return today * growth(market, start, asset);
}

/** The forward price of an asset for delivery at `time`, net of its dividends. */
export function forward(input: MarketInput, time: Time, asset = 0): number {
  const market = inYears(input);
  const [spot, expiry] = [spotOf(market, asset), years(market, time)];
  const paid = market.dividends ? dividendValue(market, 0, expiry, asset) : 0;
  if (paid >= spot) {
    const message = `market.dividends must be worth less than the spot (${spot}), got ${paid.toPrecision(6)}. Are they in the same unit?`;
    throw new InputError(message, { field: 'market.dividends' });
  }
  return (spot - paid) * growth(market, expiry, asset);
}
