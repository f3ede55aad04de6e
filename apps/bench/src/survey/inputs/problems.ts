// Jobs for `kolmo solve`.
import { draws, listOf } from './draws.js';
import { LOGNORMAL, MARKET } from './prices.js';

export const storage = (times: number, levels: number, method: object = {}): object => ({
  type: 'storage',
  market: { rate: 0.042 },
  model: { type: 'ornstein-uhlenbeck', start: 0.1, kappa: 6, theta: 0, volatility: 0.9 },
  horizon: 1,
  times,
  price: '(28 + 16 * (t - 0.4)^2) * exp(S)',
  capacity: levels,
  injection: 1,
  withdrawal: 2,
  injectionCost: 0.3,
  method,
});

function diffusion(dimension: number): object {
  const { between } = draws();
  const parameters = { sigma: listOf(dimension, () => between(0.2, 0.35)) };
  return { dimension, horizon: 0.75, parameters, drift: '0.03 * x', diffusion: 'sigma * x' };
}

/** A claim that is discounted faster where it is worth more. */
export const bsde = (dimension: number): object => ({
  type: 'bsde',
  ...diffusion(dimension),
  x0: 1,
  driver: '-0.03 * y - 0.2 * max(y - 0.6, 0)',
  terminal: 'log(1 + mean(x^2))',
});

export const kolmogorov = (dimension: number, tolerance: number): object => ({
  type: 'kolmogorov',
  ...diffusion(dimension),
  domain: [0.85, 1.15],
  discount: 0.03,
  terminal: 'max(sqrt(mean(x^2)) - 0.9, 0)',
  method: { type: 'auto', tolerance },
});

export const galerkin = (dimension: number, tolerance: number): object => ({
  ...bsde(dimension),
  type: 'galerkin',
  x0: undefined,
  domain: [0.85, 1.15],
  method: { type: 'gauss-newton', tolerance },
});

export const hedge = (rebalances: number, iterations: number): object => ({
  type: 'hedge',
  market: MARKET,
  model: LOGNORMAL,
  product: { payoff: 'min(max(66 - S, 0), 10)', expiry: 0.4 },
  rebalances,
  cost: 0.003,
  risk: { type: 'entropic', aversion: 0.4 },
  method: { iterations },
});

/** Orders for several shops, against random demand. */
export const inventory = (shops: number, steps: number, iterations: number): object => ({
  type: 'control',
  horizon: 1,
  steps,
  state: { stock: listOf(shops, (k) => 1 + k / shops) },
  controls: { order: { min: 0, max: 2, size: shops } },
  noise: { z: { type: 'normal', size: shops } },
  next: { stock: 'stock + order - exp(0.3 * z - 0.2)' },
  goal: 'minimise',
  running: 'sum(stock^2 + 2 * max(-stock, 0)) + 0.2 * sum(order)^2',
  method: { type: 'direct', iterations },
});
