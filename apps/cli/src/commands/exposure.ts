import { describeExposure, JOB_LIMITS, profileTable, readExposureJob } from '@kolmo/jobs/exposure';
import { execute, readInput } from '../execute.js';
import type { CommonFlags } from '../flags.js';
import { filesBeside } from '../job-files.js';
import { writerOf } from '../table-writer.js';

export async function exposure(path: string, flags: CommonFlags & { readonly out?: string }): Promise<void> {
  const { out } = flags;
  const write = writerOf(out);
  const job = await readExposureJob(await readInput(path, JOB_LIMITS.bytes));
  const { besideJob, files } = filesBeside(path);
  await execute(flags, { inputs: [path, ...job.files.map(besideJob)], out }, async (options) => {
    const result = await job.run(files, options);
    await write?.(profileTable(result));
    const failed = result.failures.length;
    return {
      result,
      table: out,
      shortfall: failed > 0 && `${failed} of the trades failed, so their counterparties have no figures.`,
      describe: () => describeExposure(result),
      report: ({ exposureReport }) => exposureReport(result, path),
    };
  });
}
