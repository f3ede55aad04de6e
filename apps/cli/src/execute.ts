// What all commands do around their job: checks, the device, progress, files and printing.
import { readFileLimited } from '@kolmo/io/files';
import type { InputFile, JobOptions, Section } from '@kolmo/jobs';
import { EXIT } from './exit.js';
import type { CommonFlags } from './flags.js';
import { checkOutputs } from './outputs.js';
import { printJson } from './print-json.js';
import { progressBar } from './progress.js';
import { type Draw, preparePlots, wantsReport, writeReport } from './report-files.js';
import { asText } from './text.js';

export interface Outcome {
  /** What `--json` prints. A long list in it may be an async iterable of batches. */
  readonly result: object;
  /** The model file that the job saved. */
  readonly model?: string | undefined;
  /** The table that the job saved. */
  readonly table?: string | undefined;
  /** What went wrong with some of the input. It is said after the result, and the exit code is that of bad input. */
  readonly shortfall?: string | false;
  describe(): Section[];
  /** A command without one calls `refuseReport` first. */
  readonly report?: Draw;
}

export interface Files {
  readonly inputs: readonly (string | undefined)[];
  /** Where the job means to save its model or table. */
  readonly out?: string | undefined;
  /** Any more files that it writes, by flag. */
  readonly others?: Readonly<Record<string, string | undefined>>;
}

export async function readInput(name: string, maxBytes?: number): Promise<InputFile> {
  return { name, contents: await readFileLimited(name, maxBytes) };
}

export const readIfGiven = async (name: string | undefined): Promise<InputFile | undefined> =>
  name === undefined ? undefined : readInput(name);

async function deviceOf({ device }: CommonFlags): Promise<JobOptions['device']> {
  if (device === 'js' || device === 'wasm') return device;
  return (await import('@kolmo/native')).deviceByName(device);
}

async function print(
  outcome: Outcome,
  { json, report }: CommonFlags,
  plots: string[] | undefined,
): Promise<void> {
  const { model, table } = outcome;
  if (json) {
    const files = model || table || report || plots ? { files: { model, table, report, plots } } : {};
    return printJson({ ...outcome.result, ...files });
  }
  const written = Object.entries({ Model: model, Table: table, Report: report }).filter(
    ([, path]) => path,
  ) as [string, string][];
  if (plots?.length === 0) written.push(['Plots', 'none: this result has no plot']);
  for (const path of plots ?? []) written.push(['Plot', path]);
  const saved = written.length > 0 ? [{ title: 'Saved', facts: written }] : [];
  process.stdout.write(asText([...outcome.describe(), ...saved]));
}

export async function execute(
  flags: CommonFlags,
  { inputs, out, others }: Files,
  job: (options: JobOptions) => Promise<Outcome>,
): Promise<void> {
  const { report, threads, seed, cluster } = flags;
  await checkOutputs({ '--out': out, '--report': report, ...others }, inputs);
  if (flags.plots) await preparePlots(flags.plots);
  const device = await deviceOf(flags);
  const executor = cluster ? await (await import('@kolmo/cluster')).connectCluster(cluster) : undefined;
  const progress = await progressBar();
  let outcome: Outcome;
  let plots: string[] | undefined;
  try {
    outcome = await job({
      device,
      threads,
      seed,
      ...(executor && { executor }),
      onProgress: progress.update,
    });
    if (wantsReport(flags) && outcome.report) {
      progress.update?.({ stage: 'Drawing the report', fraction: 0 });
      plots = await writeReport(outcome.report, flags);
    }
  } finally {
    progress.stop();
    await executor?.close();
  }
  await print(outcome, flags, plots);
  if (!outcome.shortfall) return;
  process.stderr.write(`kolmo: ${outcome.shortfall}\n`);
  process.exitCode = EXIT.badInput;
}
