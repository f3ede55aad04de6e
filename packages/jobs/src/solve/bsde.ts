import { solveBsde, type BsdeRequest } from '@kolmo/bsde';
import { describeBsde } from '../summary/bsde.js';
import { requestOf } from './request.js';
import type { Solver } from './solver.js';

export const solve: Solver = async (job, options) => {
  const request = { ...requestOf(job, options), needsSolution: options.needsSolution } as BsdeRequest;
  const found = await solveBsde(request);
  const { solution, ...result } = found;
  return {
    result: request.evaluateAt ? { ...result, values: result.points.map(({ value }) => value) } : result,
    solution,
    describe: () => describeBsde(found),
    report: async (source) => (await import('../report/bsde.js')).bsdeReport(request, found, source),
  };
};
