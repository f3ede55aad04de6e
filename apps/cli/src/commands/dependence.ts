import { dependenceFile, describeDependence } from '@kolmo/jobs/dependence';
import { execute, readInput } from '../execute.js';
import type { TableFlags } from '../flags.js';

interface DependenceFlags extends TableFlags {
  readonly x?: string;
  readonly y: string;
  readonly measure?: string;
  readonly draws?: number;
  readonly independentRows?: boolean;
  readonly fdr?: number;
  readonly set?: object;
}

export function dependence(path: string, flags: DependenceFlags): Promise<void> {
  const { x, y, measure, draws, independentRows, fdr, sheet } = flags;
  const settings = { ...flags.set, x, y, measure, draws, independentRows, falseDiscoveryRate: fdr, sheet };
  return execute(flags, { inputs: [path] }, async (options) => {
    const outcome = await dependenceFile(await readInput(path), settings, options);
    return {
      result: outcome.result,
      describe: () => describeDependence(outcome.result),
      report: ({ dependenceReport }) => dependenceReport(outcome, path),
    };
  });
}
