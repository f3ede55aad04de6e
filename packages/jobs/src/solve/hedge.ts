import { solveHedge, type Backtest, type HedgeOptions, type HedgeProblem } from '@kolmo/control/hedging';
import { describeHedge } from '../summary/hedge.js';
import type { Solver } from './solver.js';

const figuresOf = ({ value, standardError, mean, deviation, costs }: Backtest): object => ({
  value,
  standardError,
  mean,
  deviation,
  costs,
});

export const solve: Solver = async (job, { device, threads, signal, onProgress, ...options }) => {
  const { type: _, method, baselines, paths, seed, ...fields } = job;
  const problem = fields as object as HedgeProblem;
  const hedge = await solveHedge(problem, {
    ...({ method, baselines, paths, seed: options.seed ?? seed } as HedgeOptions),
    device,
    threads,
    signal,
    onProgress: ({ done, total }) => onProgress?.({ stage: 'Training the hedge', fraction: done / total }),
  });
  const { expectedPayoff, withoutSale, history, converged, warnings, runtime } = hedge;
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
      converged,
      warnings,
      runtime,
    },
    solution: hedge.policy,
    describe: () => describeHedge(problem, hedge),
    report: async (source) => (await import('../report/hedge.js')).hedgeReport(problem, hedge, source),
  };
};
