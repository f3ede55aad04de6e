// Hull-White and G2++, on swaptions.
import { validate } from '@kolmo/market';
import { mean } from '@kolmo/math';
import { type G2Model, type HullWhiteModel, shortRateModelSchema } from '@kolmo/sde';
import type { SwaptionModel } from '../model.js';

export const hullWhiteCalibration: SwaptionModel<'a' | 'sigma', HullWhiteModel> = {
  fits: 'swaptions',
  parameters: {
    a: { lower: 0, upper: 5, scale: 0.05, usual: [0, 0.5] },
    sigma: { lower: 1e-6, upper: 0.25, scale: 0.002, usual: [0.001, 0.04] },
  },
  starts: ({ normalVolatility }) => [{ a: 0.03, sigma: 1.3 * mean(normalVolatility) }],
  damping: 1e-5,
  pricer: ({ book }, options) => book.pricer('hull-white', options),
  build: (parameters, field) =>
    validate(shortRateModelSchema, { type: 'hull-white', ...parameters }, field) as HullWhiteModel,
};

/** Reversions, the volatilities over the market's mean, and the correlation. */
const G2_STARTS = [
  [0.5, 1.5, 0.05, 1.5, -0.8],
  [4, 6, 0.04, 1.3, -0.9],
  [0.15, 1, 0.005, 0.7, 0.3],
];

/** The quadrature is across the direction that moves the bond, where a few nodes go far. */
const NODES = { search: 2, check: 6 };

type G2Values = Omit<G2Model, 'type'>;

const swapFactors = ({ a, sigma, b, eta, rho }: G2Values): G2Values => ({
  a: b,
  sigma: eta,
  b: a,
  eta: sigma,
  rho,
});

export const g2Calibration: SwaptionModel<'a' | 'sigma' | 'b' | 'eta' | 'rho', G2Model> = {
  fits: 'swaptions',
  parameters: {
    a: { lower: 0, upper: 10, scale: 0.05, usual: [0.01, 2] },
    sigma: { lower: 1e-6, upper: 1, scale: 0.002, usual: [0.001, 0.06] },
    b: { lower: 0, upper: 10, scale: 0.05, usual: [0, 0.5] },
    eta: { lower: 1e-6, upper: 1, scale: 0.002, usual: [0.001, 0.06] },
    rho: { lower: -0.999, upper: 0.999, scale: 0.5 },
  },
  // Equal reversions, or a factor without volatility, make it Hull-White, from where no small step leads away.
  hasLocalMinima: true,
  starts({ normalVolatility }) {
    const level = mean(normalVolatility);
    return G2_STARTS.map(([a, sigma, b, eta, rho]) => ({
      a,
      sigma: sigma * level,
      b,
      eta: eta * level,
      rho,
    }));
  },
  damping: 1e-3,
  pricer: ({ book }, options) => book.pricer('g2', { ...options, nodes: NODES.search }),
  check: {
    tolerance: 1e-5,
    pricer: ({ book }, options) => book.pricer('g2', { ...options, nodes: NODES.check }),
  },
  mirror: swapFactors,
  canonical: (values) => (values.a >= values.b ? values : swapFactors(values)),
  build: (parameters, field) =>
    validate(shortRateModelSchema, { type: 'g2', ...parameters }, field) as G2Model,
};
