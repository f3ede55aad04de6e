import { InputError } from '@kolmo/kernel/errors';
import { list } from '@kolmo/kernel/messages';
import { validate } from '@kolmo/market';
import { chebyshev, heldOutDesign, LEARNERS, type Design, type Domain, type Sample } from '@kolmo/surrogates';
import * as z from 'zod';
import { readJson } from '../json-file.js';
import type { InputFile, JobOptions } from '../options.js';
import { jobSchema, type PriceJob } from '../price.js';
import { count } from '../summary/format.js';
import { checkVersion } from '../version.js';
import { fixedNumbers, pathOf, type Path } from './fields.js';
import { JobPricer } from './job-pricer.js';
import { Fitting, learnerNamed, resultOf, type TrainResult, type TrainSettings } from './result.js';

const range = z
  .tuple([z.number(), z.number()])
  .refine(([lowest, highest]) => lowest < highest, 'must be [lowest, highest], the first below the second');

export const trainJobSchema = jobSchema.extend({
  domain: z
    .record(z.string(), range)
    .refine((domain) => Object.keys(domain).length > 0, 'must give a range, like { "spot": [80, 120] }')
    .optional(),
  learner: z.union([z.string(), z.looseObject({ type: z.string().optional() })]).optional(),
  design: z.looseObject({}).optional(),
});

const TABLE_FLAGS = {
  target: 'target',
  inputs: 'inputs',
  dates: 'dates',
  heldOutShare: 'held-out',
  components: 'components',
};
/** Of the spot, either way. */
const USUAL_REACH = 0.2;
const PLOTTED_POINTS = 256;

function usualDomain({ market }: PriceJob): Domain {
  const spot = market?.spot;
  const around = (level: number): number[] => [(1 - USUAL_REACH) * level, (1 + USUAL_REACH) * level];
  if (typeof spot === 'number') return { spot: around(spot) };
  if (Array.isArray(spot)) return Object.fromEntries(spot.map((level, i) => [`spot[${i}]`, around(level)]));
  throw new InputError('Give the ranges of the inputs, like "domain": { "rate": [0, 0.05] }.', {
    field: 'domain',
  });
}

function pathsOf(job: PriceJob, domain: Domain): Record<string, Path> {
  const paths = Object.keys(domain).map((name) => [name, pathOf(job, name)] as const);
  const twins = paths.filter(([name, path]) =>
    paths.some(([other, same]) => other !== name && same.join() === path.join()),
  );
  if (twins.length === 0) return Object.fromEntries(paths);
  throw new InputError(`${list(twins.map(([name]) => name))} name the same number. Keep one.`, {
    field: 'domain',
  });
}

async function train(
  fields: Record<string, unknown>,
  flags: TrainSettings,
  options: JobOptions,
): Promise<TrainResult> {
  checkVersion(fields);
  const { domain: given, learner: own = {}, design, ...rest } = validate(trainJobSchema, fields);
  const job = rest as PriceJob;
  const { type = 'auto', ...ownSettings } = typeof own === 'string' ? { type: own } : own;
  // A job's settings belong to its own learner.
  const settings = { ...((flags.learner ?? type) === type && ownSettings), ...flags.settings };
  const { name, learner } = learnerNamed(flags.learner ?? type, settings, { ...LEARNERS, chebyshev });
  const domain = given ?? usualDomain(job);
  const fitting = new Fitting({
    ...options,
    seed: options.seed ?? (job.method as { seed?: number } | undefined)?.seed,
  });
  const { seed, device: recording } = fitting.options;
  const places = pathsOf(job, domain);
  // A term that varies is an input, and no longer describes the product.
  const varied = Object.values(places).map((path) => path.join('.'));
  const terms = Object.entries(job.product ?? {}).filter(([term]) => !varied.includes(`product.${term}`));
  const product = Object.fromEntries(terms) as { type: string };
  const fixed = fixedNumbers(job, Object.values(places));
  const pricer = new JobPricer(job, places, { ...options, seed, onProgress: undefined }, recording);
  const centre = Object.fromEntries(
    Object.entries(domain).map(([input, [min, max]]) => [input, (min + max) / 2]),
  );
  const first = await pricer.prepare(centre, learner.usesGradients === true);

  const interpolates = first.standardError > 0 && learner.design !== undefined;
  const surrogate = await learner.fit<string>(
    {
      domain,
      design: design as Partial<Design> | undefined,
      batchPricer: interpolates ? pricer.common : pricer.fresh,
      heldOut: interpolates ? { batchPricer: pricer.fresh } : undefined,
    },
    { ...fitting.options, details: { learner: name, settings, ...job, product, fixed, greeks: undefined } },
  );
  const paths = first.paths ? `, with ${count(first.paths)} paths each` : '';
  return resultOf(surrogate, fitting, {
    learner: name,
    target: 'price',
    product,
    split: { training: surrogate.diagnostics.samples },
    rejected: [],
    notes: [
      ...(given ? [] : [`The job has no "domain", so the spot varies by ${100 * USUAL_REACH}% either way.`]),
      `Prices come from the ${first.method} method${paths}. The errors are measured against it${interpolates ? ', on other seeds' : ''}.`,
      ...(pricer.slopes.length > 0
        ? [`The fit also learned from derivatives by ${list(pricer.slopes)}.`]
        : []),
      ...first.notes,
    ],
    warnings: [],
    async heldOut() {
      const inputs = heldOutDesign(domain, { count: PLOTTED_POINTS, seed });
      return { inputs, ...(await pricer.fresh(inputs)) } as Sample;
    },
  });
}

/** Learns the price of a job as a function of the numbers in its `domain`. */
export async function trainOnJob(
  { name, contents }: InputFile,
  flags: TrainSettings,
  options: JobOptions,
): Promise<TrainResult> {
  const foreign = Object.entries(TABLE_FLAGS).find(
    ([key]) => flags[key as keyof TrainSettings] !== undefined,
  );
  if (foreign)
    throw new InputError(`--${foreign[1]} is for tables. ${name} is a job, whose "domain" gives the inputs.`);
  const file = readJson(contents, name);
  return file.locating(() => train(file.value, flags, options));
}
