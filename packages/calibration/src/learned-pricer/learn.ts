// Trains a surrogate on any model's volatilities, and opens a saved one.
import { decodeModel } from '@kolmo/io/model-file';
import { type ModelSource, modelBytes } from '@kolmo/io/open-model';
import { InputError, refuse } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import { groupBy } from '@kolmo/market/chain';
import { loadMultiSurrogate, loadSurrogate, neuralNetwork } from '@kolmo/surrogates';
import type { Columns, Design, Domain, FitOptions, Learner, Surrogate } from '@kolmo/surrogates';
import { hasSeveralOutputs } from '@kolmo/surrogates/predict';
import * as z from 'zod';
import type { OptionModel } from '../model.js';
import { type Limits, ParameterSpace } from '../space.js';
import { asPricer, type LearnedPricer, type PricerSettings, SAVED_VERSION } from './model.js';
import { accurateOf, optionModel, volatilitiesBy } from './true-model.js';

type Range = readonly [lower: number, upper: number];

export interface LearnRequest extends Limits {
  readonly model: string | OptionModel;
  /** Years. Default 0.1 to 2. */
  readonly expiries?: Range | undefined;
  /** ln(K / F) over √T. Default -0.5 to 0.3. */
  readonly scaledStrikes?: Range | undefined;
  /** Default `neuralNetwork()`. */
  readonly learner?: Learner | undefined;
  readonly design?: Partial<Design> | undefined;
}

const rangeOf = (end: z.ZodNumber): z.ZodType<Range> =>
  z.tuple([end, end]).refine(([lower, upper]) => lower < upper, 'must rise');

export const limitFields = {
  model: z.unknown(),
  bounds: z.record(z.string(), rangeOf(z.number())).optional(),
  fixed: z.record(z.string(), z.number()).optional(),
  learner: z.custom((given) => typeof (given as Learner)?.fit === 'function', 'must be a learner').optional(),
};

const requestSchema = z.strictObject({
  ...limitFields,
  expiries: rangeOf(z.number().positive()).optional(),
  scaledStrikes: rangeOf(z.number()).optional(),
  design: z.unknown().optional(),
});

/** Each parameter runs over its `bounds`, or else its usual range. Labels come from the model's best pricer. */
export async function learnPricer(
  request: LearnRequest,
  options: Omit<FitOptions, 'details'> = {},
): Promise<LearnedPricer<unknown, Surrogate>> {
  validate(requestSchema, request);
  const { expiries = [0.1, 2], scaledStrikes = [-0.5, 0.3], learner = neuralNetwork(), design } = request;
  const truth = optionModel(request.model);
  const space = new ParameterSpace(truth, request);
  const { names, free, lower } = space;
  if (free.length === 0) refuse('fixed', 'leaves no parameter to learn');
  const [from, to] = space.corners;
  const domain: Domain = {
    ...Object.fromEntries(free.map((j) => [names[j], request.bounds?.[names[j]] ?? [from[j], to[j]]])),
    logExpiry: [Math.log(expiries[0]), Math.log(expiries[1])],
    scaledStrike: scaledStrikes,
  };

  const { device, threads, executor, signal } = options;
  // Each call has its own seed, so that a simulation's noise averages out.
  let seed = (options.seed ?? 1) * 2 ** 24;
  const batchPricer = async (points: Columns): Promise<Float64Array> => {
    const labels = new Float64Array(points.logExpiry.length);
    const parametersOf = (row: number): Float64Array =>
      lower.map((held, j) => points[names[j]]?.[row] ?? held);
    for (const rows of groupBy(labels.keys(), (row) => parametersOf(row).join()).values()) {
      signal?.throwIfAborted();
      const expiry = Float64Array.from(rows, (row) => Math.exp(points.logExpiry[row]));
      const logStrike = expiry.map((time, k) => points.scaledStrike[rows[k]] * Math.sqrt(time));
      const own = { device, threads, executor, signal, seed: seed++ };
      const found = await volatilitiesBy(
        accurateOf(truth),
        { expiry, logStrike },
        own,
      )(parametersOf(rows[0]));
      rows.forEach((row, k) => (labels[row] = found[k]));
    }
    return labels;
  };

  const learnedPricer = {
    version: SAVED_VERSION,
    model: typeof request.model === 'string' ? request.model : undefined,
    fixed: Object.fromEntries(names.flatMap((name, j) => (free.includes(j) ? [] : [[name, lower[j]]]))),
  };
  const surrogate = await learner.fit(
    { domain, design, batchPricer },
    { ...options, details: { learnedPricer } },
  );
  return asPricer(surrogate, { model: request.model });
}

/** Opens a saved surrogate, from its bytes or in Node from a path, as `asPricer` takes it. */
export async function loadPricer(
  file: ModelSource,
  { name: given, ...settings }: PricerSettings & { name?: string } = {},
): Promise<LearnedPricer> {
  const { bytes, name } = await modelBytes(file, given);
  const { kind } = decodeModel(bytes, name);
  if (kind.startsWith('calibration-')) throw new InputError(`${name} holds a ${kind}, not a learned pricer.`);
  const load = hasSeveralOutputs(bytes, name) ? loadMultiSurrogate : loadSurrogate;
  return asPricer(await load(bytes, { name }), settings);
}
