// Stopping a process that is not Markov, which by default takes networks.
import { DEEP_STOPPING, type StoppingProblem } from './stopping.js';

/** For Hurst indices 0.01, 0.05, 0.1 and so on to 1. */
const FRACTIONAL = [
  1.518, 1.293, 1.048, 0.838, 0.658, 0.501, 0.369, 0.255, 0.155, 0.067, 0, 0.057, 0.115, 0.163, 0.206, 0.242,
  0.276, 0.308, 0.336, 0.365, 0.395,
];

const fractional = (hurst: number, known: number): StoppingProblem => ({
  summary: 'Stopping a fractional Brownian motion on 100 dates',
  source: `${DEEP_STOPPING}, table 4: their lower bound`,
  trades: [
    {
      model: { type: 'fractional-brownian', hurst, volatility: 1, start: 0 },
      market: { spot: 1, rate: 0 },
      product: { type: 'bermudan', expiry: 1, exerciseTimes: 100, payoff: 'S' },
    },
  ],
  known: [known],
  method: { algorithm: 'deep-stopping' },
});

export const fractionalProblems: Readonly<Record<string, StoppingProblem>> = Object.fromEntries(
  FRACTIONAL.map((known, k) => {
    const hurst = k / 20 || 0.01;
    return [`fbm-H${hurst.toFixed(2)}`, fractional(hurst, known)];
  }),
);
