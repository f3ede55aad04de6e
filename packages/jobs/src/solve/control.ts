import { type ControlRequest, solveControl } from '@kolmo/stopping';
import { during } from '../options.js';
import { describeControl } from '../summary/control.js';
import type { Solver } from './solver.js';

export const solve: Solver = async (job, options) => {
  const request = job as unknown as ControlRequest;
  const solution = await solveControl(request, { ...during('Solving', options), seed: options.seed });
  const { policy } = solution;
  const today = policy.today();
  const result = { ...solution, ...(today && { today }), job: request };
  return {
    result,
    solution: policy,
    describe: () => describeControl(result),
    report: async (source) => (await import('../report/control.js')).controlReport(result, source),
  };
};
