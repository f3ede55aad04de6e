// A search by values alone that was trained for one model and one set of instruments.
import { writeFileAtomic } from '@kolmo/io/files';
import { encodeModel } from '@kolmo/io/model-file';
import { modelBytes } from '@kolmo/io/open-model';
import type { RunOptions } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import * as z from 'zod';
import { openModel, type Bytes } from '../learned-files.js';
import type { ValueSearch } from '../optimisers.js';
import { calibrationProblem } from '../problem.js';
import { between } from '../progress.js';
import { problemSchema, type ModelChoice, type ProblemRequest } from '../request.js';
import { policyParts } from './policy.js';
import { searchWith } from './search.js';
import { simulate, trainStandIn } from './simulation.js';
import { trainPolicy } from './training.js';

export interface OptimiserSettings extends Pick<RunOptions, 'onProgress'> {
  /** The length of a search. Default 50. */
  readonly evaluations?: number | undefined;
  /** Simulated problems to train on, each of which prices the quotes once. Default 8,192. */
  readonly problems?: number | undefined;
  /** Of the LSTM. Default 48. */
  readonly units?: number | undefined;
  /** Of Adam. Default 10,000. */
  readonly steps?: number | undefined;
}

/** The quotes and market are a pattern: the simulated problems have their instruments. */
export type OptimiserRequest<Given = ModelChoice> = ProblemRequest<Given> & OptimiserSettings;

const trainingSchema = z.object({
  /** The free parameters. */
  parameters: z.array(z.string()).min(1),
  evaluations: z.int().min(2).max(1000),
  units: z.int().min(1).max(512),
  costUnit: z.number().positive(),
  /** The relative error, root mean square, of the network that stood in for the model. */
  standInError: z.number(),
  seed: z.int(),
});

export type OptimiserTraining = Readonly<z.infer<typeof trainingSchema>>;

/** Give it as the `optimiser` of a calibration. */
export interface LearnedOptimiser extends ValueSearch {
  readonly training: OptimiserTraining;
  toBytes(): Uint8Array<ArrayBuffer>;
  save(path: string): Promise<void>;
}

const KIND = 'calibration-optimiser';

const requestSchema = problemSchema.omit({ prior: true, robust: true }).extend({
  evaluations: trainingSchema.shape.evaluations.optional(),
  units: trainingSchema.shape.units.optional(),
  problems: z.int().min(100).max(1_000_000).optional(),
  steps: z.int().min(1).max(10_000_000).optional(),
  onProgress: z.unknown().optional(),
});

function optimiserOf(training: OptimiserTraining, weights: Float64Array): LearnedOptimiser {
  const dimension = training.parameters.length;
  const model = { parts: policyParts(dimension, training.units), weights };
  const toBytes = (): Uint8Array<ArrayBuffer> =>
    encodeModel({
      kind: KIND,
      details: training,
      tensors: { weights: { shape: [weights.length], data: weights } },
    });
  return Object.assign(searchWith({ ...training, model, dimension }), {
    training,
    toBytes,
    save: (path: string) => writeFileAtomic(path, toBytes()),
  });
}

/** Trains an LSTM to propose a model's next parameters from the costs of the earlier ones. */
export async function trainOptimiser<const Given extends ModelChoice>(
  request: OptimiserRequest<Given>,
): Promise<LearnedOptimiser> {
  validate(requestSchema, request);
  const {
    evaluations = 50,
    problems = 8192,
    units = 48,
    steps = 10_000,
    onProgress,
    ...pattern
  } = request as OptimiserRequest;
  const { device, threads, signal, seed = 1 } = pattern;
  const options = { device, threads, signal, seed };
  const problem = await calibrationProblem(pattern as ProblemRequest);
  const { space, inner } = problem;
  if (space.free.length === 0) refuse('fixed', 'leaves no parameter to search');
  const simulation = await simulate(problem, problems, options);
  const standIn = await trainStandIn(simulation, Math.min(2 * steps, 20_000), options);
  const { weights } = await trainPolicy(simulation, standIn, {
    ...options,
    evaluations,
    units,
    steps,
    isRelative: inner.loss === 'relative-price',
    onProgress: between(onProgress, 0.1, 1),
  });
  const parameters = space.free.map((j) => space.names[j]);
  const [costUnit, standInError] = [inner.parts.misses.size, Math.sqrt(standIn.loss)];
  return optimiserOf({ parameters, evaluations, units, costUnit, standInError, seed }, weights);
}

/** From a path or bytes. */
export async function loadOptimiser(source: string | Bytes): Promise<LearnedOptimiser> {
  const { bytes, name } = await modelBytes(source);
  const { file, corrupt, network } = openModel(bytes, KIND, name);
  const training =
    trainingSchema.safeParse(file.details).data ?? corrupt('its details are not those of an optimiser');
  return optimiserOf(training, network(policyParts(training.parameters.length, training.units)).weights);
}
