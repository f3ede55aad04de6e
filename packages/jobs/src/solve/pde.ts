import { solveGalerkin, solveKolmogorov, type GalerkinRequest, type KolmogorovRequest } from '@kolmo/pde';
import { describePde } from '../summary/pde.js';
import { requestOf } from './request.js';
import type { Solver } from './solver.js';

export const solve: Solver = async (job, options) => {
  const request = requestOf(job, options);
  const found = await (job.type === 'galerkin'
    ? solveGalerkin(request as GalerkinRequest)
    : solveKolmogorov(request as KolmogorovRequest));
  const { solution, ...result } = found;
  return {
    result: job.evaluateAt ? { ...result, values: result.points.map(({ value }) => value) } : result,
    solution,
    describe: () => describePde(found),
    report: async (source) => (await import('../report/pde.js')).pdeReport(found, source),
  };
};
