// Black-Scholes options on one asset. One trade is a batch of one, so that both give the same numbers.
import type { RunOptions } from '@kolmo/kernel';
import {
  dividendYieldOf,
  instantaneousForward,
  type Market,
  type Right,
  spotOf,
  zeroRate,
} from '@kolmo/market';
import { closedFormPrices } from './analytic/closed-form.js';
import type { RejectedRow } from './analytic/rows.js';
import type { ExactPrice } from './exact-methods.js';
import { signOf } from './products/terms.js';

export interface FlatOption {
  readonly right: Right;
  readonly spot: number;
  readonly strike: number;
  readonly expiry: number;
  readonly rate: number;
  readonly dividendYield: number;
  readonly volatility: number;
}

export function columnsOf(options: readonly FlatOption[]): Record<keyof FlatOption, Float64Array> {
  const column = (read: (option: FlatOption) => number): Float64Array => new Float64Array(options.map(read));
  return {
    right: column(({ right }) => signOf(right)),
    spot: column(({ spot }) => spot),
    strike: column(({ strike }) => strike),
    expiry: column(({ expiry }) => expiry),
    rate: column(({ rate }) => rate),
    dividendYield: column(({ dividendYield }) => dividendYield),
    volatility: column(({ volatility }) => volatility),
  };
}

export interface EuropeanOnCurves extends Pick<FlatOption, 'right' | 'strike' | 'expiry' | 'volatility'> {
  readonly market: Market;
  /** Of a digital. In a batch, all have it or none does. */
  readonly cash?: number;
}

export async function europeansOnCurves(
  trades: readonly EuropeanOnCurves[],
  greeks: boolean,
  options: RunOptions,
): Promise<(ExactPrice | RejectedRow)[]> {
  const flat = trades.map(({ market, right, strike, expiry, volatility }) => {
    const [rate, dividendYield] = [zeroRate(market.rate, expiry), zeroRate(dividendYieldOf(market), expiry)];
    return { right, spot: spotOf(market), strike, expiry, rate, dividendYield, volatility };
  });
  const cash = trades[0].cash !== undefined && { cash: trades.map((trade) => trade.cash!) };
  const batch = await closedFormPrices({ ...columnsOf(flat), ...cash }, { ...options, greeks });
  const { greeks: found, runtime } = batch;
  const rejected = new Map(batch.rejected.map((fault) => [fault.row, fault]));

  return flat.map(({ spot, expiry, rate, dividendYield }, row) => {
    const price = batch.price[row];
    if (!found || rejected.has(row)) return rejected.get(row) ?? { price, runtime };
    const { market } = trades[row];
    const [delta, gamma, vega, rho] = [found.delta[row], found.gamma[row], found.vega[row], found.rho[row]];
    // A nearer expiry also has other zero rates: each falls by (forward - zero) / expiry a year.
    const rateRoll = instantaneousForward(market.rate, expiry, 'before') - rate;
    const yieldRoll = instantaneousForward(dividendYieldOf(market), expiry, 'before') - dividendYield;
    const theta = found.theta[row] - (spot * delta - price) * rateRoll + spot * delta * yieldRoll;
    const [byYield, parameters] = [-expiry * spot * delta, { volatility: vega }];
    return { price, greeks: { delta, gamma, vega, theta, rho, dividendYield: byYield, parameters }, runtime };
  });
}
