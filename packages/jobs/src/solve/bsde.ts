import { solveBsde, type BsdeRequest } from '@kolmo/bsde';
import { refuse } from '@kolmo/kernel/errors';
import { during } from '../options.js';
import { describeBsde } from '../summary/bsde.js';
import type { Solver } from './solver.js';

/** `solveBsde` takes these from its caller, and a job from the command line. */
const RUN_FIELDS = ['device', 'threads', 'executor', 'signal', 'onProgress', 'needsSolution'];

export const solve: Solver = async (job, options) => {
  for (const field of RUN_FIELDS.filter((name) => name in job)) refuse(field, 'is not a field of a job');
  const request = {
    ...job,
    ...during('Solving', options),
    seed: options.seed ?? job.seed,
    needsSolution: options.needsSolution,
  } as BsdeRequest;
  const found = await solveBsde(request);
  const { solution, ...result } = found;
  return {
    result: request.evaluateAt ? { ...result, values: result.points.map(({ value }) => value) } : result,
    solution,
    describe: () => describeBsde(found),
    report: async (source) => (await import('../report/bsde.js')).bsdeReport(request, found, source),
  };
};
