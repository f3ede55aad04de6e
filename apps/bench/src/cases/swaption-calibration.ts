import { calibrationProblem } from '@kolmo/calibration';
import { RateBook } from '@kolmo/pricing';
import type { G2Model, HullWhiteModel } from '@kolmo/sde';
import { type Case, largestDistance, linspace, trial } from '../case.js';

const times = linspace(1, 40, 40);
const market = { rate: { times, rates: times.map((time) => 0.04 - 0.02 * Math.exp(-time / 4)) } };
const TEN_YEARS = linspace(1, 10, 10);
const TERMS = [...TEN_YEARS, 15, 20].flatMap((expiry) =>
  [...TEN_YEARS, 12, 15, 20].map((tenor) => ({ expiry, tenor })),
);

function swaptionCase(name: string, truth: HullWhiteModel | G2Model, start: Record<string, number>): Case {
  const { type, ...known } = truth;
  return {
    summary: `The ${Object.keys(known).length} parameters of ${type} from ${TERMS.length} swaptions`,
    sizes: {},
    float64Only: true,
    peerCase: name,
    async prepare(_, options) {
      const products = TERMS.map(
        (terms) => ({ type: 'swaption', side: 'payer', strike: 'at-the-money', ...terms }) as const,
      );
      const book = new RateBook({ market, products });
      // The interpreter makes the quotes, so that the first call finds nothing compiled.
      const { prices } = await book.prices(truth, { device: 'js' });
      const quoting = { type: 'black' } as const;
      const { volatilities } = book.volatilities(prices, quoting);
      const swaptions = TERMS.map((terms, i) => ({ ...terms, volatility: volatilities[i] }));
      // As with the peers, discount factors, strikes and market prices are input data.
      const problem = await calibrationProblem({
        model: type,
        market,
        quotes: { quoting, swaptions },
        ...options,
      });
      return trial(
        () => problem.solve({ start }),
        ({ parameters, runtime }) => {
          const value = Object.values(parameters);
          return { value, error: largestDistance(value, Object.values(known)), runtime };
        },
      );
    },
  };
}

export const swaptionCases: Readonly<Record<string, Case>> = {
  'swaption-calibration-hw': swaptionCase(
    'swaption-calibration-hw',
    { type: 'hull-white', a: 0.05, sigma: 0.01 },
    { a: 0.1, sigma: 0.02 },
  ),
  'swaption-calibration-g2': swaptionCase(
    'swaption-calibration-g2',
    { type: 'g2', a: 0.5, sigma: 0.012, b: 0.05, eta: 0.01, rho: -0.7 },
    { a: 0.3, sigma: 0.01, b: 0.1, eta: 0.008, rho: -0.5 },
  ),
};
