// The problems of Buehler, Gonon, Teichmann and Wood (2019), section 5.
import { solveHedge, type HedgeOptions, type HedgeProblem } from '@kolmo/control/hedging';
import { type Case, trial } from '../case.js';

const call = {
  market: { spot: 100, rate: 0 },
  product: { right: 'call', strike: 100, expiry: 30 / 365 },
  rebalances: 30,
} as const;

const heston = (level: number, cost = 0): HedgeProblem => ({
  ...call,
  model: { type: 'heston', v0: 0.04, kappa: 1, theta: 0.04, volOfVol: 2, rho: -0.7 },
  instruments: { shares: { type: 'asset' }, swap: { type: 'variance-swap' } },
  cost,
  risk: { type: 'cvar', level },
});

const entropic = (cost: number): HedgeProblem => ({
  ...call,
  model: { type: 'black-scholes', volatility: 0.2 },
  cost,
  risk: { type: 'entropic', aversion: 1 },
});

const caseOf = (
  summary: string,
  problem: HedgeProblem,
  settings: HedgeOptions,
  paths: number,
): Case<'paths'> => ({
  summary,
  sizes: { paths },
  prepare: (sizes, { precision: _, ...options }) =>
    trial(
      () => solveHedge(problem, { ...settings, ...sizes, ...options }),
      ({ value, standardError, baselines, runtime }) => {
        const rivals = Object.entries(baselines).map(([name, { advantage, ...own }]) => [
          name,
          { value: own.value, advantage },
        ]);
        const figures = { value, standardError, baselines: Object.fromEntries(rivals) as object };
        return { ...figures, runtime };
      },
    ),
});

const alone = { baselines: {} };

export const hedgingCases: Readonly<Record<string, Case>> = {
  'deep-hedge-training': {
    ...caseOf(
      'Trains a Heston hedge to a price below 1.94 at 50% CVaR, and values it',
      heston(0.5),
      { ...alone, method: { iterations: 500 } },
      32_768,
    ),
    peerCase: 'deep-hedge-training',
  },
  'deep-hedge-heston': caseOf('A Heston call at 50% CVaR; published: 1.94', heston(0.5), alone, 1e6),
  'deep-hedge-heston-99': caseOf('The same at 99% CVaR; published: 3.49', heston(0.99), alone, 1e6),
  'deep-hedge-heston-costs': caseOf(
    'The same with costs of 1%; published: 5.51',
    heston(0.99, 0.01),
    {},
    250_000,
  ),
  'deep-hedge-band': caseOf(
    'A Black-Scholes call with costs of 1% and entropic risk, beside Whalley-Wilmott',
    entropic(0.01),
    {},
    250_000,
  ),
};
