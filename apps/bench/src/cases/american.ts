import { mean } from '@kolmo/math';
import { americanPrices } from '@kolmo/pricing';
import { type Case, largestDistance, linspace, trial } from '../case.js';

const PUTS = {
  right: 'put',
  strike: 40,
  spot: [36, 40, 44, 40],
  expiry: [1, 1, 2, 3],
  rate: [0.06, 0.06, 0.06, 0.05],
  dividendYield: [0, 0, 0, 0.03],
  volatility: [0.2, 0.2, 0.4, 0.3],
} as const;

/** From QuantLib's fixed-point engine at its highest precision. */
const KNOWN = [4.486674448, 2.319574279, 5.646731352, 6.738327442];

export const americanPut: Case = {
  summary: 'Four American puts, each good to 1e-4',
  sizes: {},
  float64Only: true,
  peerCase: 'american-put',
  prepare: (_, options) =>
    trial(
      () => americanPrices(PUTS, { ...options, accuracy: 'fast' }),
      ({ price, runtime }) => ({ value: [...price], error: largestDistance(price, KNOWN), runtime }),
    ),
};

export const americanChain: Case<'size'> = {
  summary: 'American puts on a square of strikes and expiries',
  sizes: { size: 100 },
  float64Only: true,
  peerCase: 'american-chain',
  prepare({ size }, options) {
    const strikes = linspace(70, 130, size);
    const chain = {
      strike: Float64Array.from({ length: size ** 2 }, (_, row) => strikes[row % size]),
      expiry: Float64Array.from({ length: size ** 2 }, (_, row) => (7 * (Math.floor(row / size) + 1)) / 365),
      volatility: Float64Array.from({ length: size ** 2 }, (_, row) => 0.45 - strikes[row % size] / 500),
    };
    return trial(
      () => americanPrices({ right: 'put', spot: 100, rate: 0.05, dividendYield: 0.01, ...chain }, options),
      ({ price, runtime }) => ({ value: mean(price), runtime }),
    );
  },
};
