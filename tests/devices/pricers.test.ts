// Every model, product and method gives on each device what it gives on wasm, where its own tests check it.
import { calibrate } from '@kolmo/calibration';
import { cudaDevice, nativeDevice } from '@kolmo/native';
import { americanPrices, closedFormPrices, impliedVolatilities, price } from '@kolmo/pricing';
import { describe, expect, test } from 'vitest';
import { assembler, exists } from '../../packages/native/test/machine.js';

const market = { spot: 100, rate: 0.02 };
const lognormal = { type: 'black-scholes', volatility: 0.2 };
const variance = { v0: 0.04, kappa: 1.5, theta: 0.04, volOfVol: 0.5, rho: -0.7 };
const heston = { type: 'heston', ...variance };
const jumps = { jumpIntensity: 0.5, jumpMean: -0.1, jumpVol: 0.2 };
const call = { right: 'call', strike: 100, expiry: 1 };
const pair = { market: { spot: [100, 95], rate: 0.02 }, model: { ...lognormal, correlation: 0.4 } };
const hullWhite = { type: 'hull-white', a: 0.05, sigma: 0.01 };
const g2 = { type: 'g2', a: 0.5, sigma: 0.012, b: 0.05, eta: 0.01, rho: -0.7 };
const cir = { type: 'cir-short-rate', r0: 0.03, kappa: 0.5, theta: 0.03, sigma: 0.1 };
const swaption = { type: 'swaption', side: 'payer', expiry: 2, tenor: 5, strike: 0.03 };
const simulation = { type: 'monte-carlo', paths: 4096, steps: 12 };

const job = (fields) => (options) =>
  price({ market, model: lognormal, product: { type: 'european', ...call }, ...fields, ...options });
const simulated = (fields, method) => job({ ...fields, method: { ...simulation, ...method } });
const rates = (model, method) =>
  job({ market: model === cir ? undefined : { rate: 0.03 }, model, product: swaption, method });

const models = [
  heston,
  { type: 'bachelier', volatility: 20 },
  { type: 'cev', volatility: 2, beta: 0.5 },
  {
    type: 'local-volatility',
    volatility: {
      times: [0.5, 1],
      spots: [80, 120],
      values: [
        [0.3, 0.2],
        [0.25, 0.2],
      ],
    },
  },
  { type: 'sabr', alpha: 2, beta: 0.5, rho: -0.3, nu: 0.4 },
  { type: 'rough-bergomi', forwardVariance: 0.04, hurst: 0.1, eta: 1.9, rho: -0.9 },
  { type: 'merton', volatility: 0.2, ...jumps },
  { type: 'bates', ...variance, ...jumps },
  { type: 'variance-gamma', sigma: 0.12, nu: 0.2, theta: -0.14 },
  { type: 'ornstein-uhlenbeck', kappa: 2, theta: 100, volatility: 20 },
  { type: 'cir', kappa: 2, theta: 100, volatility: 2 },
  { type: 'fractional-brownian', hurst: 0.3, volatility: 20 },
];
const barrier = { type: 'barrier', ...call, barrier: 85, barrierType: 'down-and-out' };
const lookback = { type: 'lookback', ...call };
const autocallable = {
  type: 'autocallable',
  expiry: 2,
  observations: 4,
  initial: [100, 95],
  coupon: 0.02,
  knockInBarrier: 0.7,
};
const asian = { type: 'asian', ...call };
const strikes = Array.from({ length: 40 }, (_, k) => 80 + k);
const chain = { right: 'put', spot: 100, strike: strikes, expiry: 1, rate: 0.03 };
const quotes = [0.25, 1, 2].flatMap((expiry) =>
  [80, 90, 100, 110].map((strike) => ({
    right: 'put',
    strike,
    expiry,
    volatility: 0.2 + (100 - strike) / 1e3 / expiry ** 0.3,
  })),
);

const cases = {
  ...Object.fromEntries(models.map((model) => [`${model.type} paths`, simulated({ model, product: asian })])),
  'Milstein steps': simulated({ model: models[2] }, { scheme: 'milstein' }),
  'multilevel Euler steps': job({
    model: heston,
    method: { type: 'monte-carlo', scheme: 'euler', multilevel: true, tolerance: 0.1 },
  }),
  'Sobol points': simulated({ ...pair, product: asian }, { sobol: true }),
  'antithetic paths with Greeks': simulated({ ...pair, product: asian, greeks: true }, { antithetic: true }),
  'a simulated barrier': simulated({ model: heston, product: barrier }),
  'cash dividends': simulated({
    market: { ...market, dividends: [{ time: 0.4, amount: 2 }] },
    product: barrier,
  }),
  'a simulated lookback': simulated({ product: lookback }),
  'an autocallable': simulated({ ...pair, product: autocallable }),
  'a barrier in closed form': job({ product: barrier }),
  'a lookback in closed form': job({ product: lookback }),
  'Heston by Fourier': job({ model: heston }),
  'Bates by COS': job({ model: models[7], method: { type: 'cos' } }),
  'Hull-White by Jamshidian': rates(hullWhite),
  'G2++ by quadrature': rates(g2),
  'G2++ paths': rates(g2, simulation),
  'CIR short-rate paths': rates(cir, simulation),
  'Black-Scholes prices': (options) => closedFormPrices({ ...chain, volatility: 0.2 }, options),
  'implied volatilities': (options) => impliedVolatilities({ ...chain, price: 21 }, options),
  'American prices': (options) => americanPrices({ ...chain, volatility: 0.2 }, options),
  calibration: (options) => calibrate({ model: 'heston', market, quotes, fixed: { kappa: 2 }, ...options }),
};

function figures(value) {
  if (typeof value === 'number') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(figures) : [];
}

const answerOf = (result) =>
  figures([result.price, result.standardError, result.greeks, result.volatility, result.rmseVol]);

describe.each([
  ['native', process.env.CC || 'cc', nativeDevice],
  ['cuda', 'nvidia-smi', cudaDevice],
  ['ptxas', 'ptxas', assembler],
])('%s', { timeout: 120_000 }, (_, command, device) => {
  test.skipIf(!exists(command)).each(Object.keys(cases))('%s', async (name) => {
    const expected = answerOf(await cases[name]({ device: 'wasm' }));
    expect(expected.length).toBeGreaterThan(0);
    expect(answerOf(await cases[name]({ device: device() }))).toEqual(
      expected.map((x) => expect.closeTo(x, 7)),
    );
  });
});
