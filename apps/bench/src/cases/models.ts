// Every model under its default scheme. An Asian option with a fixing on each step makes exact schemes take all
// the steps too. There are ten million path-steps, so 100 times `cpuSeconds` is nanoseconds per path-step.
import { monteCarlo } from '@kolmo/pricing';
import type { Model } from '@kolmo/sde';
import { type Case, linspace, trial } from '../case.js';

const heston = { v0: 0.04, kappa: 1.5, theta: 0.04, volOfVol: 0.5, rho: -0.7 };
const jumps = { jumpIntensity: 0.5, jumpMean: -0.1, jumpVol: 0.2 };
const [times, spots] = [linspace(0.1, 2, 20), linspace(40, 250, 50)];
const values = times.map((time) => spots.map((spot) => 0.2 * (100 / spot) ** (0.5 / (1 + time))));

const MODELS: Readonly<Record<string, Model>> = {
  'black-scholes': { type: 'black-scholes', volatility: 0.2 },
  bachelier: { type: 'bachelier', volatility: 20 },
  cev: { type: 'cev', volatility: 2, beta: 0.5 },
  'local-formula': { type: 'local-volatility', volatility: '0.2 * (100 / S)^(0.5 / (1 + t))' },
  'local-grid': { type: 'local-volatility', volatility: { times, spots, values } },
  heston: { type: 'heston', ...heston },
  sabr: { type: 'sabr', alpha: 2, beta: 0.5, rho: -0.3, nu: 0.4 },
  'rough-bergomi': { type: 'rough-bergomi', forwardVariance: 0.04, hurst: 0.1, eta: 1.9, rho: -0.9 },
  merton: { type: 'merton', volatility: 0.2, ...jumps },
  bates: { type: 'bates', ...heston, ...jumps },
  'variance-gamma': { type: 'variance-gamma', sigma: 0.12, nu: 0.2, theta: -0.14 },
  'ornstein-uhlenbeck': { type: 'ornstein-uhlenbeck', kappa: 2, theta: 100, volatility: 20 },
  cir: { type: 'cir', kappa: 2, theta: 100, volatility: 2 },
  'fractional-brownian': { type: 'fractional-brownian', hurst: 0.3, volatility: 20 },
  'typed-jumps': {
    type: 'custom',
    state: { S: 'spot' },
    drift: { S: '(r - q) * S' },
    diffusion: { S: '0.2 * S' },
    jumps: [{ intensity: 0.5, size: { S: 'S * (exp(0.2 * Z - 0.1) - 1)' }, compensated: true }],
  },
};

const stepsOf = (name: string, model: Model): Case<'paths' | 'steps'> => ({
  summary: `An Asian call with a fixing on every step of the ${name} model`,
  sizes: { paths: 40_000, steps: 250 },
  prepare: (sizes, options) =>
    trial(
      () =>
        monteCarlo({
          model,
          market: { spot: 100, rate: 0.02 },
          product: { type: 'asian', right: 'call', strike: 100, expiry: 1, fixings: sizes.steps },
          controlVariates: false,
          ...sizes,
          ...options,
        }),
      ({ price, standardError, runtime }) => ({ value: price, standardError, runtime }),
    ),
});

export const modelCases: Readonly<Record<string, Case>> = Object.fromEntries(
  Object.entries(MODELS).map(([name, model]) => [`model-${name}`, stepsOf(name, model)]),
);
