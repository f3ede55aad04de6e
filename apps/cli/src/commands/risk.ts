import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { readFileLimited, writeFileAtomic } from '@kolmo/io/files';
import {
  contributionTable,
  describeRisk,
  JOB_LIMITS,
  readRiskJob,
  type RiskJobOptions,
} from '@kolmo/jobs/risk';
import { execute, readInput } from '../execute.js';
import type { CommonFlags } from '../flags.js';
import { filesBeside } from '../job-files.js';
import { writerOf } from '../table-writer.js';

interface RiskFlags extends CommonFlags {
  readonly out?: string;
  readonly checkpoint?: string;
}

const storeAt = (name: string): RiskJobOptions['checkpoint'] => ({
  name,
  read: async () => (existsSync(name) ? readFileLimited(name, Infinity) : undefined),
  write: (bytes) => writeFileAtomic(name, bytes),
});

export async function risk(path: string, flags: RiskFlags): Promise<void> {
  const { out, checkpoint } = flags;
  const write = writerOf(out);
  const job = await readRiskJob(await readInput(path, JOB_LIMITS.bytes));
  const { besideJob, files } = filesBeside(path);
  const inputs = [path, ...job.files.map(besideJob)];
  await execute(flags, { inputs, out, others: { '--checkpoint': checkpoint } }, async (options) => {
    const result = await job.run(files, {
      ...options,
      checkpoint: checkpoint === undefined ? undefined : storeAt(checkpoint),
    });
    await write?.(contributionTable(result));
    const failed = result.failures.length;
    return {
      result,
      table: out,
      shortfall: failed > 0 && `${failed} of the trades failed, so the portfolio's risk is unknown.`,
      describe: () => describeRisk(result),
      report: ({ riskReport }) => riskReport(result, path),
    };
  });
  // The next run is another job, and would be refused.
  if (checkpoint !== undefined) await rm(checkpoint, { force: true });
}
