import { forward } from '@kolmo/market';
import { gammaTails } from '@kolmo/math';
import { defineModel, simulate } from '@kolmo/sde';
import { describe, expect, test, vi } from 'vitest';
import { atTime, expectMean } from './statistics.js';

vi.setConfig({ testTimeout: 60_000 });

const market = { spot: 100, rate: 0.03, dividendYield: 0.01 };
const heston = { v0: 0.04, kappa: 1.5, theta: 0.04, volOfVol: 0.5, rho: -0.7 };
const jumps = { jumpIntensity: 2, jumpMean: -0.1, jumpVol: 0.2 };
const rough = { type: 'rough-bergomi', forwardVariance: 0.04, hurst: 0.1, eta: 1.5, rho: -0.8 };
const grid = { times: [0.5, 1], spots: [80, 95, 130], values: [[0.4, 0.25, 0.2], [0.3, 0.2, 0.1]] }; // oxfmt-ignore
const kou = defineModel({
  state: { S: 'spot' },
  drift: { S: '(r - q) * S' },
  diffusion: { S: '0.1 * S' },
  jumps: [{ intensity: '1 + 100 / S', size: { S: 'S * (U^(Z > 0 ? -0.1 : 0.3) - 1)' }, compensated: true }],
});
const paths = 30_000;

describe('the discounted price is a martingale', () => {
  const curved = { spot: 100, rate: { times: [0.5, 2], rates: [-0.01, 0.06] }, dividendYield: 0.01 };
  test.each([
    ['exact', { type: 'bachelier', volatility: 20 }],
    ['exact', { type: 'cev', volatility: 8, beta: 0.5 }],
    ['euler', { type: 'local-volatility', volatility: '0.2 * (100 / S)^0.3 * exp(-t)' }],
    ['euler', { type: 'local-volatility', volatility: grid }],
    ['euler', { type: 'sabr', alpha: 2, beta: 0.5, rho: -0.4, nu: 0.5 }],
    ['hybrid', rough],
    ['exact', { type: 'merton', volatility: 0.2, ...jumps }],
    ['qe', { type: 'bates', ...heston, ...jumps }],
    ['exact', { type: 'variance-gamma', sigma: 0.2, nu: 0.5, theta: -0.3 }],
    ['euler', kou],
  ])('by %s under %j', async (scheme, model) => {
    const times = [0, 0.6, 2];
    const found = await simulate({ model, market: curved, times, steps: 20, paths });
    expect(found.scheme).toBe(scheme);
    const [today, early, late] = times.map((t, k) =>
      atTime(found.values.S, 3, k).map((S) => S / forward(curved, t)),
    );
    expect(today[0]).toBeCloseTo(1, 12);
    expectMean(early, 1);
    expectMean(late, 1);
    expectMean(
      late.map((x, p) => (early[p] > 1 ? x - early[p] : 0)),
      0,
      'the gain of a trade',
    );
  });
});

describe('distributions', () => {
  test.each([1e-9, 2, 300])('Ornstein-Uhlenbeck has its mean and variance at kappa %d', async (kappa) => {
    const model = { type: 'ornstein-uhlenbeck', start: -1, kappa, theta: 0.5, volatility: 0.3 };
    const { values, steps } = await simulate({ model, times: [0.3, 1], paths });
    const centred = atTime(values.S, 2, 1).map((x) => x - 0.5 + 1.5 * Math.exp(-kappa));
    expect(steps).toBe(2);
    expectMean(centred, 0);
    expectMean(
      centred.map((x) => x * x),
      (-0.09 * Math.expm1(-2 * kappa)) / (2 * kappa),
    );
  });

  test.each([
    ['exact', 0.2, [0.4, 1]],
    ['exact', 1, [0.4, 1]],
    ['exact', 1, [0.0005, 0.001]],
    ['qe', 1, [0.4, 1]],
  ])('CIR by %s with volatility %d has its Laplace transform at %j', async (scheme, volatility, times) => {
    const [start, kappa, theta, t] = [0.06, 1.5, 0.04, times[1]];
    const model = { type: 'cir', start, kappa, theta, volatility };
    const x = atTime((await simulate({ model, times, scheme, steps: 50, paths })).values.S, 2, 1);
    const scale = (-(volatility ** 2) * Math.expm1(-kappa * t)) / (2 * kappa);
    for (const u of [3, 40]) {
      const power = (1 + u * scale) ** ((-2 * kappa * theta) / volatility ** 2);
      const expected = power * Math.exp((-u * start * Math.exp(-kappa * t)) / (1 + u * scale));
      expectMean(
        x.map((value) => Math.exp(-u * value)),
        expected,
      );
    }
  });

  test('CEV is absorbed with the chance that the theory gives', async () => {
    const model = { type: 'cev', volatility: 30, beta: 0.25 };
    const { values } = await simulate({ model, market: { spot: 100, rate: 0 }, times: [0.5, 2], paths });
    const [early, late] = [0, 1].map((k) => atTime(values.S, 2, k));
    expect(early.every((S, p) => S > 0 || late[p] === 0)).toBe(true);
    const chance = gammaTails(1 / 1.5, 100 ** 1.5 / (2 * (0.75 * 30) ** 2 * 2)).upper;
    expectMean(
      late.map((S) => Number(S === 0)),
      chance,
    );
  });

  test.each([0.1, 0.5, 0.8, 1])(
    'fractional Brownian motion has its covariance at hurst %d',
    async (hurst) => {
      const times = [0, 0.01, 0.3, 0.31, 1, 4];
      const model = { type: 'fractional-brownian', start: 0, hurst, volatility: 2 };
      const { values } = await simulate({ model, times, paths: 10_000 });
      const B = times.map((_, k) => atTime(values.S, times.length, k));
      const power = (t) => Math.abs(t) ** (2 * hurst);
      for (const [i, s] of times.entries()) {
        for (const [j, t] of times.slice(0, i + 1).entries()) {
          expectMean(
            B[i].map((x, p) => x * B[j][p]),
            2 * (power(s) + power(t) - power(s - t)),
          );
        }
      }
    },
  );

  test('rough Bergomi has its forward variance, and the covariances of its driver', async () => {
    const forwardVariance = { times: [0.5, 0.7], variances: [0.02, 0.06] };
    const model = { ...rough, forwardVariance };
    const { values } = await simulate({ model, market, times: [0.5, 0.5001, 1], steps: 64, paths });
    const drivers = [0.02, 0.06, 0.06].map((level, k) => {
      const v = atTime(values.v, 3, k);
      expectMean(v, level);
      return v.map((x) => Math.log(x / level) / 1.5 + 0.75 * [0.5, 0.5001, 1][k] ** 0.2);
    });
    expectMean(
      drivers[2].map((y) => y * y),
      1,
    );
    // 2H ∫ (1 - s)^α (1/2 - s)^α ds, with u = (1/2 - s)^(α + 1) to remove the pole.
    const top = 0.5 ** 0.6;
    const nodes = Array.from(
      { length: 1000 },
      (_, k) => (0.5 + ((top * (k + 0.5)) / 1000) ** (1 / 0.6)) ** -0.4,
    );
    const covariance = ((0.2 / 0.6) * top * nodes.reduce((a, b) => a + b)) / 1000;
    expectMean(
      drivers[2].map((y, p) => y * drivers[0][p]),
      covariance,
    );
  });

  test.each([
    [50, 0.1, 0.4],
    [90, 0.75, 0.8 / 3],
    [112.5, 1, 0.15],
    [500, 3, 0.1],
  ])('a volatility grid at spot %d and time %d reads %d', async (spot, time, volatility) => {
    const request = { market: { spot, rate: 0 }, times: [2 * time], steps: 1, paths: 3 };
    const found = await simulate({ ...request, model: { type: 'local-volatility', volatility: grid } });
    const flat = await simulate({ ...request, model: { type: 'black-scholes', volatility } });
    found.values.S.forEach((S, p) => expect(S).toBeCloseTo(flat.values.S[p], 9));
  });

  test('jumps typed as formulas follow a time-dependent intensity and move states together', async () => {
    const model = defineModel({
      state: { count: 0, total: 0 },
      jumps: [{ intensity: '4 * t', size: { count: 1, total: '2 + Z' } }],
    });
    const { count, total } = (await simulate({ model, market, times: [1], steps: 40, paths })).values;
    expectMean(count, 2);
    expectMean(
      total.map((x, p) => (x - 2 * count[p]) ** 2),
      2,
    );
  });
});

test.each([
  [{ model: { type: 'variance-gamma', sigma: 0.2, nu: 4, theta: 0.3 } }, /model.nu must be below .* 3.125/],
  [{ model: { ...rough, rho: 0.3 } }, /model.rho must be at most 0/],
  [{ model: rough, scheme: 'euler' }, /scheme must be "hybrid"/],
  [
    { model: { type: 'heston', ...heston }, scheme: 'milstein' },
    /not commutative: the diffusion of S depends on v/,
  ],
  [{ model: { type: 'local-volatility', volatility: '0.2 * s' } }, /model.volatility[^]*Unknown name "s"/],
  [
    { model: { type: 'local-volatility', volatility: { ...grid, spots: [1, 2] } } },
    /values\[0\] must have one entry/,
  ],
  [{ model: { ...kou, jumps: [{ intensity: 1, size: { s: 1 } }] } }, /jumps\[0\].size must name only states/],
  [{ model: kou, steps: 2 }, /steps must be at least 4/],
  [{ model: rough, market: { spot: [1, 2], rate: 0 } }, /has one asset/],
  [{ model: rough, market: undefined }, /market/],
])('refuses %j', async (change, message) => {
  await expect(simulate({ market, times: [1], ...change })).rejects.toThrow(message);
});
