// Published problems with several rights, regimes or impulses, and callable products.
import { defineModel } from '@kolmo/sde';
import type { Control } from '@kolmo/stopping';
import type { Described } from '../problem.js';
import { DEEP_STOPPING, type StoppingProblem } from './stopping.js';

const swing: StoppingProblem = {
  summary: 'A swing put with one, two and three rights',
  source: 'Carmona and Touzi (2008); values by quadrature',
  trades: [1, 2, 3].map((rights) => ({
    model: { type: 'black-scholes', volatility: 0.3 },
    market: { spot: 100, rate: 0.05 },
    product: {
      type: 'swing',
      right: 'put',
      strike: 100,
      expiry: 1,
      exerciseTimes: 50,
      rights,
      refraction: 0.1,
    },
  })),
  known: [9.8574, 19.2311, 28.093],
};

const YEARS = Array.from({ length: 11 }, (_, k) => k + 1);

const swaptions: StoppingProblem = {
  summary: 'Bermudan swaptions under Hull-White, at and out of the money',
  source: 'Quadrature',
  trades: [
    { expiry: 1, tenor: 10, strike: 0.040601318652476855 },
    { expiry: 5, tenor: 5, strike: 0.06334602380500998 },
  ].map((terms) => ({
    model: { type: 'hull-white', a: 0.05, sigma: 0.01 },
    market: { rate: { times: YEARS, rates: YEARS.map((t) => 0.04 - 0.02 * Math.exp(-t / 4)) } },
    product: { type: 'bermudan-swaption', side: 'payer', ...terms },
  })),
  known: [0.054759073769337724, 0.007731542890505144],
};

/** By assets, for correlations 0.6 and 0.1. */
const CONVERTIBLES = {
  '2': [98.243, 97.634],
  '3': [96.933, 95.244],
  '5': [94.872, 90.81],
  '10': [91.599, 83.123],
  '15': [89.606, 78.526],
  '30': [86.126, 72.393],
};
/** A dividend of 5% after half a year, as a yield that acts between two closes. */
const DROP = -Math.log(0.95);
const DIVIDEND = { times: [0.499, 0.5, 1], rates: [0, 2 * DROP, DROP], interpolation: 'log-linear' } as const;

const convertible = (assets: number, correlation: number, known: number): StoppingProblem => ({
  summary: 'A callable multi-barrier reverse convertible',
  source: `${DEEP_STOPPING}, table 3: the middle of their bounds`,
  trades: [
    {
      model: { type: 'black-scholes', volatility: 0.2, correlation },
      market: { spot: Array<number>(assets).fill(100), rate: 0, dividendYield: DIVIDEND },
      product: {
        type: 'callable-note',
        expiry: 1,
        observations: 12,
        initial: 100,
        notional: 100,
        coupon: 0.07 / 12,
        knockInBarrier: 0.7,
        monitoring: 252,
      },
    },
  ],
  known: [known],
});

export const switchingTrades: Readonly<Record<string, StoppingProblem>> = Object.fromEntries([
  ['swing-carmona-touzi', swing],
  ['bermudan-swaptions', swaptions],
  ...Object.entries(CONVERTIBLES).flatMap(([assets, values]) =>
    [0.6, 0.1].map((rho, k): [string, StoppingProblem] => [
      `mbrc-d${assets}-rho${rho}`,
      convertible(Number(assets), rho, values[k]),
    ]),
  ),
]);

export interface ControlProblem extends Described {
  readonly control: Control;
  readonly known: number;
}

export const controlProblems: Readonly<Record<string, ControlProblem>> = {
  'storage-quantlib': {
    summary: 'A gas store with 51 levels and 366 dates',
    source: "QuantLib's tests; value from a grid that has converged",
    control: {
      type: 'storage',
      model: { type: 'ornstein-uhlenbeck', start: 3, kappa: 1, theta: 3, volatility: 0.5 },
      market: { rate: 0.1, date: '2011-12-18', dayCount: 'Act/Act' },
      horizon: '2012-12-18',
      times: '1D',
      price: 'exp(S)',
      capacity: 50,
      injection: 1,
      withdrawal: 1,
      terminal: 'inventory * price',
    },
    known: 69.759,
  },
  'impulse-forest': {
    summary: 'A forest that is harvested again and again',
    source: 'An example of mlOSP; value by quadrature',
    control: {
      type: 'impulse',
      model: defineModel({ state: { x: 1 }, diffusion: { x: 1 } }),
      market: { rate: 0.5 },
      horizon: 5,
      times: 100,
      impulses: { harvest: { moveTo: { x: 0 }, reward: 'x - 1' } },
      terminal: 'max(x - 1, 0)',
    },
    known: 0.41771,
  },
};
