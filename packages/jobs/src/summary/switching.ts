import type { Answer, SwitchingRequest, SwitchingResult } from '@kolmo/stopping';
import { boundFacts } from './bounds.js';
import { count, counted, significant, toError } from './format.js';
import { type Facts, notesSection, type Section, warningSection } from './section.js';

export interface SwitchingJobResult extends SwitchingResult {
  /** What the policy does today, if today is a decision date. */
  readonly today?: Answer;
  readonly job: SwitchingRequest;
}

export const SWITCHING_TITLES = {
  switching: 'Optimal switching',
  storage: 'Storage',
  impulse: 'Impulse control',
};

export function describeSwitching(result: SwitchingJobResult): Section[] {
  const { job, value, standardError, today, policy, paths, seed, runtime } = result;
  const { times, regimes } = policy.problem;
  const levels = job.type === 'storage' ? `, ${counted(regimes, 'level')} of inventory` : '';
  const facts: Facts['facts'] = [
    ['Value', toError(value, standardError), 'today, of following the policy'],
    ['Standard error', significant(standardError, 2)],
    ...(result.interval ? boundFacts(result) : []),
    ...(today ? [['Today', today.action] as const] : []),
    ['Model', job.model.type ?? 'custom'],
    ['Method', 'regression', `${count(paths)} paths${levels}, seed ${seed}`],
    ['Device', runtime.device],
  ];
  return [
    { title: `${SWITCHING_TITLES[job.type]}, ${counted(times.length, 'date')}`, facts },
    ...(result.converged === false ? warningSection : notesSection)(result.notes),
  ];
}
