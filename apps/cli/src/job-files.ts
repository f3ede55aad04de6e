import { dirname, isAbsolute, join } from 'node:path';
import { readFileLimited, streamFile } from '@kolmo/io/files';
import type { RiskFiles } from '@kolmo/jobs/risk';

/** The files that a job names are found from its own folder. */
export function filesBeside(job: string): { besideJob: (name: string) => string; files: RiskFiles } {
  const besideJob = (name: string): string => (isAbsolute(name) ? name : join(dirname(job), name));
  return {
    besideJob,
    files: {
      read: (name) => readFileLimited(besideJob(name)),
      stream: (name) => streamFile(besideJob(name)),
    },
  };
}
