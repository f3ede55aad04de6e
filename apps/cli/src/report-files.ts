// `--report` and `--plots`.
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFileAtomic } from '@kolmo/io/files';
import type * as Reports from '@kolmo/jobs/report';
import { InputError } from '@kolmo/kernel/errors';
import type { CommonFlags } from './flags.js';
import { checkOutputs } from './outputs.js';

export type Draw = (reports: typeof Reports) => Promise<string>;

export const wantsReport = ({ report, plots }: CommonFlags): boolean => Boolean(report ?? plots);

/** For a command that has none. */
export function refuseReport(flags: CommonFlags, message: string): void {
  if (wantsReport(flags)) throw new InputError(message);
}

/** Before any work is done, as for other outputs. */
export async function preparePlots(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true }).catch(({ code }: NodeJS.ErrnoException) => {
    throw new InputError(`Cannot make the folder ${folder} (${code}). Give --plots another.`);
  });
  await checkOutputs({ '--plots': join(folder, '1.svg') }, []);
}

/** Returns the paths of the plots. */
export async function writeReport(draw: Draw, { report, plots }: CommonFlags): Promise<string[] | undefined> {
  const reports = await import('@kolmo/jobs/report');
  const page = await draw(reports);
  if (report) await writeFileAtomic(report, page);
  if (!plots) return undefined;
  const files = [...reports.plotsOf(page)].map(([name, svg]) => ({ path: join(plots, name), svg }));
  for (const { path, svg } of files) await writeFileAtomic(path, svg);
  return files.map(({ path }) => path);
}
