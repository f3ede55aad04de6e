import { refuse } from '@kolmo/kernel/errors';
import { during } from '../options.js';
import type { SolveOptions } from './solver.js';

/** A solver takes these from its caller, and a job from the command line. */
export const RUN_FIELDS = ['device', 'threads', 'executor', 'signal', 'onProgress', 'needsSolution'];

/** A job with its options, for a solver that checks all the fields itself. */
export function requestOf(job: Record<string, unknown>, options: SolveOptions): object {
  for (const field of RUN_FIELDS.filter((name) => name in job)) refuse(field, 'is not a field of a job');
  return { ...job, ...during('Solving', options), seed: options.seed ?? job.seed };
}
