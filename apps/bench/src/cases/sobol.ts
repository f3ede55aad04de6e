import { monteCarlo } from '@kolmo/pricing';
import { type Case, trial } from '../case.js';
import { basketTrade } from './simulation.js';

/** Its `errorRatio` is the standard error of pseudo-random paths over that of as many Sobol paths. */
export const sobolBasket: Case<'paths' | 'steps'> = {
  summary: 'The price of basket-greeks on Sobol points, with no control variates',
  sizes: { paths: 98_304, steps: 52 },
  async prepare({ paths, steps }, options) {
    const request = { ...basketTrade(10, steps), paths, seed: 1, controlVariates: false, ...options };
    const plain = await monteCarlo(request);
    return trial(
      () => monteCarlo({ ...request, sobol: true }),
      ({ price, standardError, paths: taken, runtime }) => ({
        value: price,
        standardError,
        paths: taken,
        errorRatio: (plain.standardError * Math.sqrt(paths / taken)) / standardError,
        runtime,
      }),
    );
  },
};
