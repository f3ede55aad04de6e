import { compareFile, describeComparison, JOB_LIMITS } from '@kolmo/jobs';
import { execute, readInput } from '../execute.js';
import type { CommonFlags } from '../flags.js';

interface CompareFlags extends CommonFlags {
  readonly learners?: readonly string[];
  readonly seeds?: number;
}

export function compare(path: string, flags: CompareFlags): Promise<void> {
  const { learners, seeds } = flags;
  return execute(flags, { inputs: [path] }, async (options) => {
    const result = await compareFile(await readInput(path, JOB_LIMITS.bytes), {
      ...options,
      learners,
      seeds,
    });
    return {
      result,
      describe: () => describeComparison(result),
      report: ({ comparisonReport }) => comparisonReport(result, path),
    };
  });
}
