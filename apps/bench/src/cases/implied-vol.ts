import { mean } from '@kolmo/math';
import { closedFormPrices, impliedVolatilities } from '@kolmo/pricing';
import { type Case, largestDistance, linspace, trial } from '../case.js';

const FORWARD = 100;

/** Out-of-the-money options, `size` values on each of three axes. */
function grid(size: number): Record<'right' | 'strike' | 'expiry' | 'volatility', Float64Array> {
  const [right, strike, expiry, volatility] = Array.from({ length: 4 }, () => new Float64Array(size ** 3));
  const deviations = linspace(-4, 4, size);
  let row = 0;
  for (const time of linspace(0.05, 5, size)) {
    for (const sigma of linspace(0.05, 1, size)) {
      for (const z of deviations) {
        right[row] = z < 0 ? -1 : 1;
        strike[row] = FORWARD * Math.exp(z * sigma * Math.sqrt(time));
        expiry[row] = time;
        volatility[row++] = sigma;
      }
    }
  }
  return { right, strike, expiry, volatility };
}

export const impliedVol: Case<'size'> = {
  summary: 'Black implied volatilities on a cube of quotes',
  sizes: { size: 100 },
  float64Only: true,
  peerCase: 'implied-vol',
  async prepare({ size }, options) {
    const { volatility: known, ...terms } = grid(size);
    // One thread, so that starting the others counts in the first call.
    const { price } = await closedFormPrices(
      { ...terms, forward: FORWARD, volatility: known },
      { threads: 1 },
    );
    return trial(
      () => impliedVolatilities({ ...terms, forward: FORWARD, price }, options),
      ({ volatility, runtime }) => ({
        value: mean(volatility),
        error: largestDistance(volatility, known),
        runtime,
      }),
    );
  },
};
