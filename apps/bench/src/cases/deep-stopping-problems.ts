// The problems of Becker, Cheridito and Jentzen (2019), solved with networks.
import { maxCall, put, type StoppingProblem } from './stopping-problems.js';

/** Their table 4: the lower bounds for Hurst indices 0.01, 0.05, 0.1 and so on to 1. */
const FRACTIONAL = [
  1.518, 1.293, 1.048, 0.838, 0.658, 0.501, 0.369, 0.255, 0.155, 0.067, 0, 0.057, 0.115, 0.163, 0.206, 0.242,
  0.276, 0.308, 0.336, 0.365, 0.395,
];

const fractional = (hurst: number, known: number): StoppingProblem => ({
  summary: 'Deep stopping of a fractional Brownian motion on 100 dates',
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

const OPTIONS: Readonly<Record<string, StoppingProblem>> = {
  put: { summary: 'a put with 50 dates', trades: [put(36, 0.2, 1)], known: [4.4778] },
  'maxcall-d5': { summary: 'a call on the best of 5 assets', trades: [maxCall(5, 100)], known: [26.159] },
  'maxcall-d100': {
    summary: 'a call on the best of 100 assets',
    trades: [maxCall(100, 100)],
    known: [83.584],
  },
};

export const deepStoppingProblems: Readonly<Record<string, StoppingProblem>> = Object.fromEntries([
  ...FRACTIONAL.map((known, k) => {
    const hurst = k / 20 || 0.01;
    return [`fbm-H${hurst.toFixed(2)}`, fractional(hurst, known)];
  }),
  ...(['deep-stopping', 'neural-boundary'] as const).flatMap((algorithm) =>
    Object.entries(OPTIONS).map(([name, { summary, ...problem }]) => [
      `${algorithm}-${name}`,
      { ...problem, summary: `The ${algorithm} algorithm on ${summary}`, method: { algorithm } },
    ]),
  ),
]);
