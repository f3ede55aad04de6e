// Price jobs, with seeded markets.
import { addTenor } from '@kolmo/market';
import { draws, listOf, TODAY } from './draws.js';

export const MARKET = { date: TODAY, spot: 64, rate: 0.042, dividendYield: 0.011 };
export const LOGNORMAL = { type: 'black-scholes', volatility: 0.31 };
export const HESTON = { type: 'heston', v0: 0.07, kappa: 2.3, theta: 0.055, volOfVol: 0.75, rho: -0.55 };
export const BATES = { ...HESTON, type: 'bates', jumpIntensity: 0.4, jumpMean: -0.09, jumpVol: 0.14 };
export const GAMMA = { type: 'variance-gamma', sigma: 0.27, nu: 0.35, theta: -0.18 };
export const ROUGH = { type: 'rough-bergomi', forwardVariance: 0.06, hurst: 0.13, eta: 1.6, rho: -0.65 };

/** A put on one asset, unless `terms` say otherwise. */
export const option = (model: object, terms: object, method?: object): object => ({
  market: MARKET,
  model,
  product: { type: 'european', right: 'put', strike: 61, expiry: 1.4, ...terms },
  method,
});

export function americanWithDividends(years: number): object {
  const { between } = draws();
  const dividends = listOf(4 * years, (k) => ({
    exDate: addTenor(TODAY, `${1 + 3 * k}M`),
    amount: between(0.3, 0.5),
  }));
  const rate = { times: [0.5, 2, 10], rates: [0.045, 0.04, 0.037] };
  return {
    ...option(LOGNORMAL, { type: 'american', expiry: years }),
    market: { date: TODAY, spot: 64, rate, dividends },
  };
}

function assets(count: number): { market: { spot: number[]; rate: number }; model: object } {
  const { between } = draws();
  return {
    market: { spot: listOf(count, () => between(55, 75)), rate: 0.042 },
    model: { ...LOGNORMAL, volatility: listOf(count, () => between(0.18, 0.4)), correlation: 0.45 },
  };
}

export function autocallable(count: number, paths: number): object {
  const { market, model } = assets(count);
  const barriers = { couponBarrier: 0.75, knockInBarrier: 0.55 };
  const terms = {
    expiry: 3,
    observations: 12,
    initial: market.spot,
    notional: 100,
    coupon: 0.025,
    ...barriers,
  };
  return {
    market,
    model,
    product: { type: 'autocallable', ...terms },
    method: { type: 'monte-carlo', paths },
  };
}

export const bermudanBasket = (count: number, exerciseTimes: number, method: object = {}): object => ({
  ...assets(count),
  product: { type: 'bermudan', payoff: 'max(66 - mean(S), 0)', expiry: 1.5, exerciseTimes },
  method: { type: 'regression', ...method },
});

export const bermudanSwaption = (years: number): object => ({
  market: { rate: { times: [1, 5, 12, 30], rates: [0.044, 0.039, 0.04, 0.036] } },
  model: { type: 'hull-white', a: 0.08, sigma: 0.0085 },
  product: { type: 'bermudan-swaption', side: 'receiver', expiry: '2Y', tenor: `${years}Y`, strike: 0.037 },
});
