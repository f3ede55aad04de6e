import { JOB_LIMITS, solveFile } from '@kolmo/jobs/solve';
import { execute, readInput } from '../execute.js';
import type { CommonFlags } from '../flags.js';

interface SolveFlags extends CommonFlags {
  readonly out?: string;
}

export function solve(path: string, flags: SolveFlags): Promise<void> {
  const { out } = flags;
  return execute(flags, { inputs: [path], out }, async (options) => {
    const job = await readInput(path, JOB_LIMITS.bytes);
    const solved = await solveFile(job, { ...options, needsSolution: out !== undefined });
    if (out) await solved.solution!.save(out);
    return {
      result: solved.result,
      model: out,
      describe: () => solved.describe(),
      report: () => solved.report(path),
    };
  });
}
