import reference from './rates-reference.json';

const times = Array.from({ length: 60 }, (_, k) => k + 1);

/** The curve of the reference values, which is exact on whole years. */
export const market = { rate: { times, rates: times.map((t) => 0.04 - 0.02 * Math.exp(-t / 4)) } };
export const negativeMarket = {
  rate: { times: [1, 5, 10, 30], rates: [-0.008, -0.006, -0.003, 0.001], interpolation: 'monotone-cubic' },
};

export const hullWhite = { type: 'hull-white', a: 0.05, sigma: 0.01 };
export const g2 = { type: 'g2', a: 0.5, sigma: 0.012, b: 0.05, eta: 0.01, rho: -0.7 };
export const vasicek = { type: 'vasicek', r0: 0.03, kappa: 0.3, theta: 0.05, sigma: 0.015 };
export const cir = { type: 'cir-short-rate', r0: 0.03, kappa: 0.3, theta: 0.05, sigma: 0.1 };

export const swaption = (expiry, tenor, strike = 'at-the-money', side = 'payer') => ({
  type: 'swaption',
  side,
  expiry,
  tenor,
  strike,
});

export const referenceCases = [
  ...reference.hullWhiteSwaption.map((entry) => ['hull-white', entry]),
  ...reference.g2Swaption.map((entry) => ['g2', entry]),
].map(([type, { expiry, tenor, strike, value, ...parameters }]) => ({
  model: { type, ...parameters },
  product: swaption(expiry, tenor, strike),
  value,
}));
