import { describeBacktest, JOB_LIMITS, positionTable, readBacktest } from '@kolmo/jobs/backtest';
import { execute, readInput } from '../execute.js';
import type { CommonFlags } from '../flags.js';
import { filesBeside } from '../job-files.js';
import { writerOf } from '../table-writer.js';

export async function backtest(path: string, flags: CommonFlags & { readonly out?: string }): Promise<void> {
  const { out } = flags;
  const write = writerOf(out);
  const job = await readBacktest(await readInput(path, JOB_LIMITS.bytes));
  const { besideJob } = filesBeside(path);
  return execute(flags, { inputs: [path, ...job.files.map(besideJob)], out }, async (options) => {
    const outcome = await job.run((name) => readInput(besideJob(name)), options);
    await write?.(positionTable(outcome));
    return {
      result: outcome.result,
      table: out,
      describe: () => describeBacktest(outcome.result),
      report: ({ backtestReport }) => backtestReport(outcome.result, path),
    };
  });
}
