import { JOB_LIMITS, solveFile } from '@kolmo/jobs/solve';
import { execute, readInput } from '../execute.js';
import type { CommonFlags } from '../flags.js';
import { filesBeside } from '../job-files.js';
import { outcomeOf } from '../solved.js';

interface SolveFlags extends CommonFlags {
  readonly out?: string;
}

export function solve(path: string, flags: SolveFlags): Promise<void> {
  const { out } = flags;
  return execute(flags, { inputs: [path], out }, async (options) => {
    const job = await readInput(path, JOB_LIMITS.bytes);
    const solved = await solveFile(job, {
      ...options,
      needsSolution: out !== undefined,
      locate: filesBeside(path).besideJob,
    });
    return outcomeOf(solved, path, out);
  });
}
