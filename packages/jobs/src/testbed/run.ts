// Runs reference problems with several learners. For one seed, all train on the same paths and are judged on the same fresh ones.
import type { Runtime } from '@kolmo/kernel';
import { validate } from '@kolmo/market';
import { mean } from '@kolmo/math';
import type { LearnerChoice } from '@kolmo/surrogates';
import * as z from 'zod';
import { columnsOf } from '../columns.js';
import { during, type JobOptions } from '../options.js';
import { pooledError, seedsFrom } from '../seeds.js';
import { type Attempt, checkServes, type Contender, type Sizes } from './problem.js';
import { type Chosen, chosenProblems, contenderOf } from './selection.js';

export interface TestBedRequest extends Partial<Record<keyof Sizes, number | undefined>> {
  /** Groups, problems, or patterns such as `ls-put-*`. By default every group. */
  readonly problems?: readonly string[] | undefined;
  /** Takes all of a group's problems, and not only its core. */
  readonly all?: boolean | undefined;
  /** Names, or learners by the names that their rows should have. `default` is each solver's own choice. */
  readonly learners?: readonly string[] | Readonly<Record<string, LearnerChoice>> | undefined;
  /** How many seeds to repeat with. Default 1. */
  readonly seeds?: number | undefined;
  /** The longest that one run may take. Default 300. */
  readonly seconds?: number | undefined;
}

interface Figures extends Omit<Attempt, 'runtime'> {
  /** `estimate` less `reference`. */
  readonly error?: number | undefined;
  readonly seconds: number;
}

/** Figures, or else the reason why the learner cannot serve the problem. */
export interface TestBedRow extends Partial<Figures> {
  readonly group: string;
  readonly problem: string;
  readonly learner: string;
  readonly reason?: string;
}

export interface TestBedRun extends TestBedRow, Sizes {
  readonly seed: number;
  readonly device?: Runtime['device'] | undefined;
}

export interface TestBedResult {
  /** Means over the seeds. */
  readonly rows: readonly TestBedRow[];
  /** One for each seed, up to the first that fails. */
  readonly runs: readonly TestBedRun[];
  readonly seeds: readonly number[];
}

const USUAL_LEARNERS = ['least-squares', 'piecewise-linear'];

const size = z
  .int()
  .min(16)
  .max(2 ** 24)
  .optional();
const requestSchema = z.strictObject({
  problems: z.array(z.string()).optional(),
  all: z.boolean().optional(),
  learners: z
    .union([z.array(z.string()), z.record(z.string(), z.custom<LearnerChoice>())])
    .refine((given) => Object.keys(given).length > 0, 'must name a learner')
    .optional(),
  seeds: z.number().optional(),
  seconds: z.number().positive().max(1e6).optional(),
  trainingSize: size,
  testSize: size,
});

interface Task extends Chosen {
  readonly name: string;
  readonly contender: Contender;
  readonly sizes: Sizes;
  readonly limit: number;
}

async function runOnce(
  { group, problem, name, contender, sizes, limit }: Task,
  seed: number,
  options: JobOptions,
): Promise<TestBedRun> {
  const run = { group: group.name, problem: problem.id, learner: name, seed, ...sizes };
  const late = AbortSignal.timeout(Math.ceil(1000 * limit));
  const signal = AbortSignal.any(options.signal ? [options.signal, late] : [late]);
  const stage = `${problem.id}, ${name}, seed ${seed}`;
  options.onProgress?.({ stage, fraction: 0 });
  const start = performance.now();
  try {
    checkServes(group, contender);
    const { runtime, ...found } = await problem.attempt(
      contender,
      sizes,
      seed,
      during(stage, { ...options, signal }),
    );
    if (!Number.isFinite(found.estimate)) return { ...run, reason: 'Its estimate is not finite.' };
    const error = found.reference === undefined ? undefined : found.estimate - found.reference;
    return { ...run, ...found, error, seconds: (performance.now() - start) / 1e3, device: runtime?.device };
  } catch (error) {
    options.signal?.throwIfAborted();
    // A researcher's own learner may throw anything, and the other rows are still worth having.
    const reason = late.aborted
      ? `It took over ${limit} s, the limit that "seconds" sets.`
      : error instanceof Error
        ? error.message
        : String(error);
    return { ...run, reason };
  }
}

function pooled(runs: readonly TestBedRun[]): TestBedRow {
  const { group, problem, learner, reason, reference, standardError } = runs.at(-1)!;
  if (reason !== undefined) return { group, problem, learner, reason };
  const meanOf = (field: keyof Figures): number | undefined =>
    runs[0][field] === undefined ? undefined : mean(runs.map((run) => run[field]!));
  const estimates = runs.map((run) => run.estimate!);
  const hasSpread = runs.length > 1 || standardError !== undefined;
  return {
    group,
    problem,
    learner,
    reference,
    estimate: mean(estimates),
    standardError: hasSpread
      ? pooledError(
          estimates,
          runs.map((run) => run.standardError ?? 0),
        )
      : undefined,
    error: meanOf('error'),
    testError: meanOf('testError'),
    largestError: meanOf('largestError'),
    seconds: meanOf('seconds'),
  };
}

export async function runTestBed(
  request: TestBedRequest = {},
  options: JobOptions = {},
): Promise<TestBedResult> {
  const {
    problems = [],
    all = false,
    learners = USUAL_LEARNERS,
    seconds: limit = 300,
    ...given
  } = validate(requestSchema, request);
  const seeds = seedsFrom(options.seed ?? 1, given.seeds);
  const choices = Array.isArray(learners)
    ? Object.fromEntries(learners.map((name) => [name, name]))
    : learners;
  const contenders = Object.entries(choices).map(([name, choice]) => ({
    name,
    contender: contenderOf(choice),
  }));

  const repeats: TestBedRun[][] = [];
  for (const chosen of chosenProblems(problems, all)) {
    const { trainingSize = chosen.group.sizes.trainingSize, testSize = chosen.group.sizes.testSize } = given;
    for (const contender of contenders) {
      const task = { ...chosen, ...contender, sizes: { trainingSize, testSize }, limit };
      const runs: TestBedRun[] = [];
      for (const seed of seeds)
        if (runs.at(-1)?.reason === undefined) runs.push(await runOnce(task, seed, options));
      repeats.push(runs);
    }
  }
  return { rows: repeats.map(pooled), runs: repeats.flat(), seeds };
}

// oxfmt-ignore
const COLUMNS = [
  'group', 'problem', 'learner', 'seed', 'trainingSize', 'testSize', 'reference', 'estimate', 'standardError', 'error',
  'testError', 'largestError', 'seconds', 'device', 'reason',
] as const;

/** A row for each run, as columns for `writeCsv` or `writeParquet` of @kolmo/io/write. */
export const testBedColumns = ({ runs }: TestBedResult): Record<string, (string | number | undefined)[]> =>
  columnsOf(runs, COLUMNS);
