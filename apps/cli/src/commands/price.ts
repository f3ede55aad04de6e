import { describePrice, JOB_LIMITS, priceFile } from '@kolmo/jobs';
import { execute, readInput } from '../execute.js';
import type { CommonFlags } from '../flags.js';

export function price(path: string, flags: CommonFlags): Promise<void> {
  return execute(flags, { inputs: [path] }, async (options) => {
    const result = await priceFile(await readInput(path, JOB_LIMITS.bytes), options);
    return {
      result,
      describe: () => describePrice(result),
      report: ({ priceReport }) => priceReport(result, path, options),
    };
  });
}
