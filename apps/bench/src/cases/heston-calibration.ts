import { calibrate } from '@kolmo/calibration';
import { fourierPrices } from '@kolmo/pricing';
import { type Case, largestDistance, linspace, trial } from '../case.js';

const market = { spot: 100, rate: 0.02 };
const TRUTH = { v0: 0.03, kappa: 1.5, theta: 0.05, volOfVol: 0.6, rho: -0.7 };
const START = { v0: 0.05, kappa: 1, theta: 0.08, volOfVol: 0.3, rho: -0.3 };
const NAMES = Object.keys(TRUTH) as (keyof typeof TRUTH)[];
const DAYS = [30, 60, 91, 182, 365, 730, 1095, 1825];

export const hestonCalibration: Case = {
  summary: "Heston's five parameters from 104 quotes",
  sizes: {},
  float64Only: true,
  peerCase: 'heston-calibration',
  async prepare(_, options) {
    const terms = DAYS.map((days) => days / 365).flatMap((expiry) =>
      linspace(-1.5, 1.5, 13).map((z) => ({
        right: z < 0 ? ('put' as const) : ('call' as const),
        strike: market.spot * Math.exp(market.rate * expiry + 0.2 * z * Math.sqrt(expiry)),
        expiry,
      })),
    );
    // The interpreter makes the quotes, so that the first call finds nothing compiled.
    const model = { type: 'heston', ...TRUTH } as const;
    const { prices } = await fourierPrices({ model, market, options: terms }, { device: 'js' });
    const quotes = terms.map((option, i) => ({ ...option, price: prices[i].price }));
    return trial(
      () => calibrate({ model: 'heston', market, quotes, loss: 'relative-price', start: START, ...options }),
      ({ parameters, runtime }) => {
        const value = NAMES.map((name) => parameters[name]);
        return { value, error: largestDistance(value, Object.values(TRUTH)), runtime };
      },
    );
  },
};
