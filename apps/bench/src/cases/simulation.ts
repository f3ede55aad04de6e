// Plain Monte Carlo, as the peers run it: pseudo-random, with no variance reduction.
import { type GreekName, monteCarlo, type MonteCarloRequest } from '@kolmo/pricing';
import { defineModel, type Model } from '@kolmo/sde';
import { type Case, linspace, trial, type Trial } from '../case.js';

type Simulation = Case<'paths' | 'steps'>;

const simulated = (request: MonteCarloRequest): Trial =>
  trial(
    () => monteCarlo({ ...request, seed: 1, controlVariates: false }),
    ({ price, standardError, greeks, runtime }) => ({ value: price, standardError, greeks, runtime }),
  );

const hestonCall = (summary: string, model: () => Model): Simulation => ({
  summary,
  sizes: { paths: 200_000, steps: 252 },
  peerCase: 'heston-mc',
  gpuPeer: ['heston_gpu.py'],
  prepare: (sizes, options) =>
    simulated({
      model: model(),
      market: { spot: 100, rate: 0.02 },
      product: { type: 'european', right: 'call', strike: 100, expiry: 1 },
      scheme: 'euler',
      ...sizes,
      ...options,
    }),
});

export const hestonBuiltIn = hestonCall('A Heston call by Euler steps', () => ({
  type: 'heston',
  v0: 0.04,
  kappa: 1.5,
  theta: 0.04,
  volOfVol: 0.5,
  rho: -0.7,
}));

export const hestonFromFormulas = hestonCall('The same, with the model typed as formulas', () =>
  defineModel({
    parameters: { v0: 0.04, kappa: 1.5, theta: 0.04, xi: 0.5 },
    state: { S: 'spot', v: 'v0' },
    drift: { S: '(r - q) * S', v: 'kappa * (theta - max(v, 0))' },
    diffusion: { S: 'sqrt(max(v, 0)) * S', v: 'xi * sqrt(max(v, 0))' },
    correlation: -0.7,
  }),
);

export function basketTrade(assets: number, fixings: number): MonteCarloRequest {
  const spot = linspace(91, 109, assets);
  const correlation = spot.map((_, i) => spot.map((_, j) => 0.3 + 0.7 * 0.5 ** Math.abs(i - j)));
  return {
    model: { type: 'black-scholes', volatility: linspace(0.15, 0.33, assets), correlation },
    market: { spot, rate: 0.03 },
    product: { type: 'asian', right: 'call', strike: 100, expiry: 1, fixings },
  };
}

/** Every step is a fixing. */
export const asianBasket = (
  assets: number,
  paths: number,
  greeks: readonly GreekName[] = [],
): Simulation => ({
  summary: `An Asian call on ${assets} assets${greeks.length > 0 ? `, with ${greeks.length * assets} Greeks` : ''}`,
  sizes: { paths, steps: 52 },
  prepare: (sizes, options) =>
    simulated({
      ...basketTrade(assets, sizes.steps),
      greeks: greeks.length > 0 && greeks,
      ...sizes,
      ...options,
    }),
});
