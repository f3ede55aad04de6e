// The exposure job: a table of trades with their counterparties.
import { validate } from '@kolmo/market';
import { exposure, type ExposureRequest, type ExposureResult, type Failure } from '@kolmo/risk';
import { shortRateModelSchema } from '@kolmo/sde';
import { isShortRateModel } from '@kolmo/sde/engine';
import { OF_THE_JOB, readJson } from '../json-file.js';
import { during, type InputFile, type JobOptions } from '../options.js';
import { tablePlace, tradesTable } from '../risk/table.js';
import type { RiskFiles } from '../risk/schema.js';
import { checkVersion } from '../version.js';
import { readBook } from './book.js';
import { type ExposureJob, exposureSchema } from './schema.js';

export interface ExposureJobResult extends ExposureResult {
  readonly failures: readonly (Failure & { readonly line: number })[];
  readonly trades: number;
  readonly notes: readonly string[];
}

function checkJob(job: ExposureJob): void {
  checkVersion(job);
  validate(exposureSchema, job);
}

export async function exposureJob(
  job: ExposureJob,
  files: RiskFiles,
  options: JobOptions = {},
): Promise<ExposureJobResult> {
  checkJob(job);
  const rateModel = isShortRateModel(job.model)
    ? validate(shortRateModelSchema, job.model, 'model')
    : undefined;
  const table = await tradesTable(job, files);
  const { trades, lines, assets, credit, notes } = await readBook(table, job, rateModel, options);
  const { market, correlation, ownCredit, times, confidence, paths, standInTolerance } = job;
  const settings = { market, correlation, credit, ownCredit, times, confidence, paths, standInTolerance };
  const request = {
    ...settings,
    trades,
    assets,
    rateModel,
    seed: options.seed ?? job.seed,
  } as ExposureRequest;
  const result = await exposure(request, during('Valuing the trades on each date', options));
  const failures = result.failures.map((failure) => ({ ...failure, line: lines[failure.trade] }));
  return { ...result, failures, trades: table.rowCount, notes };
}

/** Reads a job file. Faults in it give their line and column. `files` are those that it names. */
export async function readExposureJob({ name, contents }: InputFile): Promise<{
  readonly files: readonly string[];
  run(files: RiskFiles, options?: JobOptions): Promise<ExposureJobResult>;
}> {
  const file = readJson(contents, name);
  const job = file.value as ExposureJob;
  await file.locating(() => checkJob(job));
  return {
    files: [tablePlace(job).file],
    run: (files, options) => file.locating(() => exposureJob(job, files, options), '', OF_THE_JOB),
  };
}
