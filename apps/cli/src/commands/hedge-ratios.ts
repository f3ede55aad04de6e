import { hedgeRatiosFile } from '@kolmo/jobs/hedge-ratios';
import { execute, readInput } from '../execute.js';
import type { TableFlags } from '../flags.js';
import { outcomeOf } from '../solved.js';

interface RatioFlags extends TableFlags {
  readonly testFrom?: string;
  readonly rate?: number;
  readonly out?: string;
}

export function hedgeRatios(path: string, flags: RatioFlags): Promise<void> {
  const { testFrom, rate, sheet, out } = flags;
  return execute(flags, { inputs: [path], out }, async (options) => {
    const solved = await hedgeRatiosFile(await readInput(path), { testFrom, rate, sheet }, options);
    return outcomeOf(solved, path, out);
  });
}
