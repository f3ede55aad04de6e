export type Units = Readonly<Record<string, readonly [unit: string, onScreens?: string, divisor?: number]>>;

/** Beside each Greek's own unit, the one that brokers' screens use. */
export const UNITS: Units = {
  delta: ['per 1 of spot'],
  gamma: ['delta per 1 of spot'],
  vega: ['per 1.00 of volatility', 'per point', 100],
  theta: ['per year', 'per calendar day', 365],
  rho: ['per 1.00 of rate', 'per 1%', 100],
  dividendYield: ['per 1.00 of dividend yield', 'per 1%', 100],
};
export const RATE_UNITS: Units = {
  rho: ['per 1.00 of all zero rates', 'per basis point', 1e4],
  gamma: ['rho per 1.00 of all zero rates'],
  vega: ['per 1.00 of volatility', 'per basis point', 1e4],
};
/** Their volatility is not a share of the price, so it has no points. */
export const ABSOLUTE_MODELS: readonly unknown[] = ['bachelier', 'cev', 'sabr', 'ornstein-uhlenbeck', 'cir'];
