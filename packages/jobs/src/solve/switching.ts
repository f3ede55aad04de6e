import { type SwitchingRequest, solveSwitching } from '@kolmo/stopping';
import { during } from '../options.js';
import { describeSwitching } from '../summary/switching.js';
import type { Solver } from './solver.js';

export const solve: Solver = async (job, options) => {
  const request = job as unknown as SwitchingRequest;
  const solution = await solveSwitching(request, { ...during('Solving', options), seed: options.seed });
  const { policy } = solution;
  const today = policy.today();
  const result = { ...solution, ...(today && { today }), job: request };
  return {
    result,
    solution: policy,
    describe: () => describeSwitching(result),
    report: async (source) => (await import('../report/switching.js')).switchingReport(result, source),
  };
};
