// Compares learners on one job: all train on the same paths, and all are priced on the same fresh ones.
import { InputError } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import { mean } from '@kolmo/math';
import { ALGORITHMS, isNeural, priceByRegression, problemOf, regressionSchema } from '@kolmo/stopping';
import type { RegressionMethod, RegressionRequest, RegressionResult } from '@kolmo/stopping';
import { LEARNERS } from '@kolmo/surrogates';
import { learnerName } from './learner-name.js';
import { withCurve } from './curve-file.js';
import { readJson } from './json-file.js';
import { during, type InputFile } from './options.js';
import { jobSchema, type PriceJob, type PriceOptions } from './price.js';
import { pooledError, seedsFrom } from './seeds.js';
import { checkVersion } from './version.js';

export interface CompareOptions extends PriceOptions {
  /** `polynomial`, which is the default fit, learners of @kolmo/surrogates, or algorithms such as `bundling`. */
  readonly learners?: readonly string[] | undefined;
  /** How many seeds to repeat the comparison with. Default 1. */
  readonly seeds?: number | undefined;
}

/** Means over the seeds, or else why the learner cannot take the job. */
export interface Standing {
  readonly learner: string;
  /** What its policy earns on fresh paths. */
  readonly price?: number;
  readonly standardError?: number;
  readonly lower?: number | undefined;
  readonly upper?: number | undefined;
  readonly seconds?: number;
  /** One for each seed. */
  readonly prices?: readonly number[];
  readonly reason?: string;
}

export interface CompareResult {
  /** The best policy first. */
  readonly learners: readonly Standing[];
  readonly trainingPaths: number;
  readonly paths: number;
  readonly seeds: readonly number[];
  readonly runtime: RegressionResult['runtime'];
  readonly job: PriceJob;
}

const USUAL = ['polynomial', 'least-squares', 'spline', 'piecewise-linear', 'tsitsiklis-van-roy'];
/** Small enough for the slowest learner. The job's method may set each. */
const SIZES = { trainingPaths: 4000, paths: 20_000, outerPaths: 128, innerPaths: 64 };

function methodFor(
  name: string,
  { degree, terms, learner, algorithm, network, ...shared }: RegressionMethod,
): RegressionMethod {
  // Naming the algorithm stops the default from changing its fit after a look at the gap.
  const own = { algorithm: algorithm ?? ALGORITHMS[0], ...shared };
  if (name === 'polynomial') return { ...own, degree, terms };
  const known = ALGORITHMS.find((each) => each === name);
  if (known) return { ...shared, algorithm: known, ...(isNeural({ algorithm: known }) && { network }) };
  const hasSettings = typeof learner === 'object' && 'type' in learner && learner.type === name;
  return { ...own, learner: hasSettings ? learner : name };
}

function namesOf(given: readonly string[]): string[] {
  const known = ['polynomial', ...Object.keys(LEARNERS), ...ALGORITHMS];
  return [...new Set((given.length > 0 ? given : ['']).map((name) => learnerName(name, known, 'learners')))];
}

function standingOf(learner: string, results: readonly RegressionResult[], seconds: number): Standing {
  const meanOf = (field: 'lower' | 'upper'): number | undefined =>
    results[0][field] === undefined ? undefined : mean(results.map((result) => result[field]!));
  const prices = results.map(({ price }) => price);
  return {
    learner,
    price: mean(prices),
    standardError: pooledError(
      prices,
      results.map((result) => result.standardError),
    ),
    lower: meanOf('lower'),
    upper: meanOf('upper'),
    seconds: seconds / results.length,
    prices,
  };
}

export async function compareJob(job: PriceJob, options: CompareOptions = {}): Promise<CompareResult> {
  checkVersion(job);
  validate(jobSchema, job);
  const { market, model, product } = job;
  const given = {
    ...SIZES,
    ...validate(regressionSchema.optional(), job.method, 'method'),
  } as RegressionMethod & typeof SIZES;
  const names = namesOf(options.learners ?? USUAL);
  const seeds = seedsFrom(options.seed ?? given.seed ?? 1, options.seeds);
  // A fault of the job is no learner's.
  const sign = problemOf({ market, model, product }).sense === 'min' ? -1 : 1;

  const standings: Standing[] = [];
  const faults: InputError[] = [];
  let runtime: CompareResult['runtime'] | undefined;
  for (const name of names) {
    const [results, start]: [RegressionResult[], number] = [[], performance.now()];
    try {
      for (const seed of seeds) {
        const request = { market, model, product, method: methodFor(name, given), seed } as RegressionRequest;
        results.push(await priceByRegression({ ...request, ...during(`${name}, seed ${seed}`, options) }));
      }
      standings.push(standingOf(name, results, (performance.now() - start) / 1e3));
      runtime = results[0].runtime;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      faults.push(error);
      standings.push({ learner: name, reason: error.message });
    }
  }
  if (!runtime) throw faults[0];
  const merit = ({ price }: Standing): number => (price === undefined ? -Number.MAX_VALUE : sign * price);
  const { trainingPaths, paths } = given;
  return {
    learners: standings.sort((a, b) => merit(b) - merit(a)),
    trainingPaths,
    paths,
    seeds,
    runtime,
    job,
  };
}

/** Runs a job file. Errors give the line and column of the fault. */
export async function compareFile(
  { name, contents }: InputFile,
  options: CompareOptions = {},
): Promise<CompareResult> {
  const file = readJson(contents, name);
  const { job } = await withCurve(file, options.curve);
  return file.locating(() => compareJob(job as unknown as PriceJob, options));
}
