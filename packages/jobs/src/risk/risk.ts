// The risk job: a table of trades, and scenarios from a file or a simulation.
import { InputError } from '@kolmo/kernel/errors';
import { didYouMean, list, quote } from '@kolmo/kernel/messages';
import { type Dating, validate, yearsTo } from '@kolmo/market';
import { type CheckpointStore, type Contribution, type Failure, type Measures } from '@kolmo/risk';
import { type CompleteRisk, type IncompleteRisk, portfolioRisk, type SimulatedScenarios } from '@kolmo/risk';
import type { Stage, Trade } from '@kolmo/risk';
import * as z from 'zod';
import { OF_THE_JOB, readJson } from '../json-file.js';
import type { InputFile, JobOptions } from '../options.js';
import { checkVersion } from '../version.js';
import { FactorNames } from './factors.js';
import { type Portfolio, readPortfolio } from './portfolio.js';
import { type ReadScenarios, readScenarios } from './scenario-file.js';
import { type RiskFiles, type RiskJob, riskSchema, scenarioFileSchema } from './schema.js';
import { type Simulation, simulationSchema } from './schema.js';
import { tablePlace } from './table.js';

export interface RiskJobOptions extends JobOptions {
  readonly checkpoint?: CheckpointStore | undefined;
}

/** With the trades' places in their table, and the names that the scenarios have in theirs. */
export interface TableMeasures extends Measures {
  readonly contributions: readonly (Contribution & { readonly line: number; readonly underlying: string })[];
  readonly worst: readonly (Measures['worst'][number] & { readonly label?: string | undefined })[];
}

export type RiskJobResult = { readonly trades: number; readonly notes: readonly string[] } & (
  | (Omit<CompleteRisk, keyof TableMeasures> & TableMeasures)
  | (Omit<IncompleteRisk, 'failures' | 'withoutFailed'> & {
      readonly failures: readonly (Failure & { readonly line: number })[];
      readonly withoutFailed?: TableMeasures | undefined;
    })
);

const STAGES: Readonly<Record<Stage, string>> = {
  scenarios: 'Surveying the scenarios',
  learning: 'Learning stand-ins',
  revaluation: 'Revaluing',
  tail: 'Repricing the tail',
};
/** These may be negative, so they move by amounts. */
const ADDITIVE = ['rate', 'dividendYield', 'rho', 'correlation'];

/** The kind of scenarios is told first, so that a fault in them is described in its terms. */
function checkJob(job: RiskJob): void {
  checkVersion(job);
  const isFile = typeof job?.scenarios === 'object' && !!job.scenarios && 'file' in job.scenarios;
  const simulation = z
    .looseObject({}, 'must be an object with "file" and "shocks", or with "count" and "factors"')
    .pipe(simulationSchema);
  validate(riskSchema.extend({ scenarios: isFile ? scenarioFileSchema : simulation }), job);
}

function factorNamed(name: string, field: string, names: FactorNames): string {
  const factor = names.find(name);
  if (factor) return factor;
  const hint = didYouMean(name, names.all) || `The factors are ${list(names.all.map(quote), 12)}.`;
  throw new InputError(`${field} has ${quote(name)}, which is no risk factor of the trades. ${hint}`, {
    field,
  });
}

function simulated(given: Simulation, names: FactorNames, seed: number | undefined): SimulatedScenarios {
  const factors = Object.entries(given.factors).map(([name, settings]) => {
    const factor = factorNamed(name, 'scenarios.factors', names);
    return [
      factor,
      { shock: ADDITIVE.includes(names.fieldOf(factor)) ? 'absolute' : 'log', ...settings },
    ] as const;
  });
  const twice = factors.find(([factor], k) => factors.findIndex(([other]) => other === factor) < k);
  if (twice)
    throw new InputError(`scenarios.factors has ${quote(twice[0])} twice.`, { field: 'scenarios.factors' });
  return { ...given, factors: Object.fromEntries(factors), seed: seed ?? given.seed };
}

/** A spot or a curve that no scenario moves would count as free of risk. */
function checkShocked(
  job: RiskJob,
  { factors }: Portfolio,
  shocked: readonly string[],
  names: FactorNames,
): void {
  const excused = (job.unshocked ?? []).map((name) => factorNamed(name, 'unshocked', names));
  const missing = [...factors.needed].filter(
    (factor) => !shocked.includes(factor) && !excused.includes(factor),
  );
  if (missing.length === 0) return;
  const message = `scenarios has no shocks for ${list(missing.map(quote), 12)}, which trades depend on. To hold one still, name it in the job's "unshocked" list.`;
  throw new InputError(message, { field: 'scenarios' });
}

/** Each trade could move with every number of its model. It is left with the factors that the scenarios have. */
const movedBy =
  (shocked: ReadonlySet<string>) =>
  (trade: Trade): Trade => ({
    ...trade,
    inputs: Object.fromEntries(
      Object.entries(trade.inputs).map(([name, input]) => [
        name,
        typeof input === 'object' && !shocked.has(input.factor!) ? { ...input, factor: undefined } : input,
      ]),
    ),
  });

export async function riskJob(
  job: RiskJob,
  files: RiskFiles,
  options: RiskJobOptions = {},
): Promise<RiskJobResult> {
  checkJob(job);
  const { date, calendar, dayCount } = (job.market ?? {}) as Dating;
  const horizon = yearsTo({ date, calendar, dayCount }, job.horizon, 'horizon');
  const { decay, confidence, standInTolerance, repricing, fullRevaluation } = job;
  const portfolio = await readPortfolio(job, files, decay === false ? 0 : horizon, options);
  const { lines, underlyings, factors } = portfolio;
  const names = new FactorNames(
    factors.all,
    new Set([...Object.keys(job.underlyings ?? {}), ...underlyings.flat()]),
  );
  const read: Partial<ReadScenarios> =
    'file' in job.scenarios ? await readScenarios(job.scenarios, files, names) : {};
  const scenarios = read.scenarios ?? simulated(job.scenarios as Simulation, names, options.seed);
  const shocked = Object.keys(scenarios.factors);
  checkShocked(job, portfolio, shocked, names);

  const { seed: _, onProgress, ...running } = options;
  const trades = portfolio.trades.map(movedBy(new Set(shocked)));
  const result = await portfolioRisk(
    { trades, scenarios, horizon, decay, confidence, standInTolerance, repricing, fullRevaluation },
    {
      ...running,
      identity: portfolio.terms,
      onProgress: onProgress && (({ stage, fraction }) => onProgress({ stage: STAGES[stage], fraction })),
    },
  );

  const placed = (measures: Measures): TableMeasures => ({
    ...measures,
    contributions: measures.contributions.map((one) => ({
      ...one,
      line: lines[one.trade],
      underlying: underlyings[one.trade].join('; '),
    })),
    worst: measures.worst.map((one) => ({ ...one, label: read.labelOf?.(one.scenario) })),
  });
  const used = new Set(
    portfolio.trades.flatMap(({ inputs }) =>
      Object.values(inputs).flatMap((input) => (typeof input === 'object' && input.factor) || []),
    ),
  );
  const unshocked = [...used].filter((factor) => !shocked.includes(factor));
  const more = { unshocked, trades: trades.length, notes: [...portfolio.notes, ...(read.notes ?? [])] };
  if (result.complete) return { ...result, ...placed(result), ...more };
  const failures = result.failures.map((failure) => ({ ...failure, line: lines[failure.trade] }));
  return {
    ...result,
    failures,
    withoutFailed: result.withoutFailed && placed(result.withoutFailed),
    ...more,
  };
}

/** Reads a job file. Faults in it give their line and column. `files` are those that it names. */
export async function readRiskJob({ name, contents }: InputFile): Promise<{
  readonly files: readonly string[];
  run(files: RiskFiles, options?: RiskJobOptions): Promise<RiskJobResult>;
}> {
  const file = readJson(contents, name);
  const job = file.value as RiskJob;
  await file.locating(() => checkJob(job));
  return {
    files: [tablePlace(job).file, ...('file' in job.scenarios ? [job.scenarios.file] : [])],
    run: (files, options) => file.locating(() => riskJob(job, files, options), '', OF_THE_JOB),
  };
}
