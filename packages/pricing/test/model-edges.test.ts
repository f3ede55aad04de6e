import { monteCarlo, monteCarloAtSpots, price } from '@kolmo/pricing';
import { expect, test, vi } from 'vitest';
import { expectGreeks, expectPrice, expectWithin } from './within.js';

vi.setConfig({ testTimeout: 120_000 });

const market = { spot: 100, rate: 0.03 };
const terms = { right: 'call', strike: 100, expiry: 1 };

test.each([
  { type: 'variance-gamma', sigma: 0.2, nu: 0.2, theta: -0.14 },
  { type: 'merton', volatility: 0, jumpIntensity: 5, jumpMean: -0.02, jumpVol: 0.1 },
])('the delta of a barrier counts the paths that jump across it: $type', async (model) => {
  const product = { type: 'barrier', ...terms, barrier: 90, barrierType: 'down-and-out' };
  const trade = { model, market, product, steps: 8, paths: 40_000 };
  const { greeks, greekErrors } = await monteCarlo({ ...trade, greeks: ['delta'] });
  const { prices } = await monteCarloAtSpots({ ...trade, spots: [99, 101], controlVariates: false });
  expectWithin(greeks.delta, Math.SQRT2 * greekErrors.delta, (prices[1] - prices[0]) / 2);
});

test('a local volatility without bound takes paths to zero, as CEV does', async () => {
  const trade = { market, product: { type: 'european', ...terms, right: 'put', expiry: 10 } };
  const model = { type: 'local-volatility', volatility: '0.2 * (100 / S)^0.5' };
  const exact = await price({ ...trade, model: { type: 'cev', volatility: 2, beta: 0.5 } });
  expectPrice(await monteCarlo({ ...trade, model, paths: 10_000 }), exact.price);
});

test('Greeks keep their shared noise where the exact CIR step changes its form', async () => {
  const result = await monteCarlo({
    model: { type: 'cir', kappa: 1, theta: 1, volatility: 2 },
    market: { spot: 2, rate: 0 },
    product: { type: 'european', expiry: 1, payoff: 'S' },
    sobol: true,
    paths: 8192,
    greeks: ['parameters'],
  });
  expectGreeks(result, { parameters: { kappa: -Math.exp(-1), theta: 1 - Math.exp(-1), volatility: 0 } });
  expect(result.greekErrors.parameters.theta).toBeLessThan(0.01);
});

test('rough Bergomi is extrapolated where its bias is large, and lands where far more steps do', async () => {
  const trade = {
    model: { type: 'rough-bergomi', forwardVariance: 0.04, hurst: 0.1, eta: 1.9, rho: -0.9 },
    market: { spot: 100 / 1.15, rate: 0 },
    product: { type: 'european', ...terms },
  };
  const result = await monteCarlo({ ...trade, paths: 30_000 });
  expect(result).toMatchObject({ extrapolated: true, notes: [] });
  expect(result.steps).toBeLessThan(1500);
  // The limit of plain prices on a million Sobol paths: 0.7225, 0.7034 and 0.6841 at 256, 512 and 2,048 steps.
  expectPrice(result, 0.675);
});
