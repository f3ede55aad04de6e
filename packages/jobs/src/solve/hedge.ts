import { loadPolicy } from '@kolmo/control';
import { solveHedge, type Backtest, type HedgeOptions, type HedgeProblem } from '@kolmo/control/hedging';
import { validate } from '@kolmo/market';
import * as z from 'zod';
import { during } from '../options.js';
import { describeHedge } from '../summary/hedge.js';
import type { Solver } from './solver.js';

const figuresOf = ({ value, standardError, mean, deviation, costs }: Backtest): object => ({
  value,
  standardError,
  mean,
  deviation,
  costs,
});

export const solve: Solver = async (job, options) => {
  const { type: _, method, baselines, policy, paths, seed, ...fields } = job;
  const problem = fields as object as HedgeProblem;
  const saved = validate(z.string().optional(), policy, 'policy');
  const hedge = await solveHedge(problem, {
    ...({ method, baselines, paths, seed: options.seed ?? seed } as HedgeOptions),
    ...during('Training the hedge', options),
    policy: saved === undefined ? undefined : await loadPolicy(options.locate?.(saved) ?? saved),
  });
  const { expectedPayoff, withoutSale, history, replacedBy, converged, warnings, runtime } = hedge;
  const rivals = Object.entries(hedge.baselines).map(([name, baseline]) => [
    name,
    { ...figuresOf(baseline), advantage: baseline.advantage },
  ]);
  return {
    result: {
      ...figuresOf(hedge),
      expectedPayoff,
      withoutSale,
      baselines: Object.fromEntries(rivals) as object,
      paths: hedge.profits.length,
      history,
      replacedBy,
      converged,
      warnings,
      runtime,
    },
    solution: hedge.policy,
    describe: () => describeHedge(problem, hedge),
    report: async (source) => (await import('../report/hedge.js')).hedgeReport(problem, hedge, source),
  };
};
