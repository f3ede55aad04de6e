import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';

export const JOB_VERSION = 1;

/** Comes before a job's schema, which would call the new fields of a later version typos. */
export function checkVersion(job: unknown): void {
  const { version = JOB_VERSION } = (job ?? {}) as { version?: unknown };
  if (version === JOB_VERSION) return;
  const fix = typeof version === 'number' && version > JOB_VERSION ? ' Update Kolmo to run this job.' : '';
  throw new InputError(`version must be ${JOB_VERSION}, got ${quote(version)}.${fix}`, { field: 'version' });
}
