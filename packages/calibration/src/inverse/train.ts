// From a history of quotes to a trained inverse.
import { refuse } from '@kolmo/kernel/errors';
import { addTenor, validate } from '@kolmo/market';
import { mean, percentile } from '@kolmo/math';
import { calibrateHistory, type HistoryRequest } from '../history.js';
import { between } from '../progress.js';
import { calibrationModel, checkFixedShape, type ModelChoice, type ProblemRequest } from '../request.js';
import { drawExamples } from './examples.js';
import { distanceOf, featuresOf, inputsOf } from './features.js';
import { generatorOf } from './generators.js';
import { cornersOf, LearnedInverse } from './inverse.js';
import { trainNetwork } from './network.js';
import { recordOf } from './record.js';
import { checkDates, inverseSchema, type InverseRequest, type TrainingDay } from './request.js';

const HIDDEN = [48, 48];
const IN_RANGE = 0.99;
/** The options that say what is minimised, and so belong to the network. */
// oxfmt-ignore
const KEPT = new Set(['loss', 'robust', 'bounds', 'fixed', 'conventions', 'minExpiry', 'maxExpiry', 'outOfTheMoney', 'weights']);

/** The options of `calibrate` among those of a training. */
function problemOptions(request: InverseRequest): Omit<ProblemRequest, 'quotes' | 'market'> {
  const { model, device, threads, executor, signal, seed } = request;
  const kept = Object.entries(request).filter(([key]) => KEPT.has(key));
  return { ...Object.fromEntries(kept), model, device, threads, executor, signal, seed };
}

/** Step 1. Days that cannot be fitted stay without parameters. */
export async function withFits(
  request: InverseRequest,
  days: readonly TrainingDay[],
): Promise<TrainingDay[]> {
  const open = days.filter(({ parameters }) => !parameters);
  const entries = await calibrateHistory({
    ...problemOptions(request),
    days: open.map(({ parameters: _, ...day }) => day),
    onProgress: request.onProgress,
  } as HistoryRequest);
  if (open.length === days.length && !entries.some(({ fit }) => fit))
    refuse('days', `has no day that can be fitted. The first: ${entries[0].reason?.replace(/\.$/, '')}`);
  const fits = new Map(open.map((day, k) => [day, entries[k].fit?.parameters]));
  return days.map((day) => ({ ...day, parameters: day.parameters ?? fits.get(day) }));
}

export function trainingDays({ days, until, window }: InverseRequest): readonly TrainingDay[] {
  if ((until ?? window ?? days.find(({ date }) => date)) === undefined) return days;
  checkDates(days);
  const last = until ?? days.at(-1)!.date!;
  const before = window === undefined ? '' : addTenor(last, `-${window}`);
  const chosen = days.filter(({ date }) => date! > before && date! <= last);
  if (chosen.length > 0) return chosen;
  return refuse('days', `has none to train on ${before && `after ${before} and `}up to ${last}`);
}

/** Learns the map from a day's quotes and curve to the parameters that `calibrate` would find. */
export async function trainInverse<const Given extends ModelChoice>(
  given: InverseRequest<Given>,
): Promise<LearnedInverse<Given>> {
  validate(inverseSchema, given);
  const request = given as InverseRequest;
  const { model, device, threads, signal, seed = 1, onProgress } = request;
  checkFixedShape(calibrationModel(model));
  const { generator = 'normal', widening = 2.5, hidden = HIDDEN } = request;
  const [shared, options] = [problemOptions(request), { device, threads, signal, seed }];

  const history = await withFits(
    { ...request, onProgress: between(onProgress, 0, 0.2) },
    trainingDays(request),
  );
  const days = history.flatMap(({ date, parameters, ...day }) =>
    parameters ? { date, parameters, request: { ...shared, ...day } as ProblemRequest } : [],
  );
  const record = await recordOf(days, signal);
  const { space, nodes } = record;
  const { samples = 500 * (space.free.length + 1), steps = 4 * samples } = request;
  const draw = await generatorOf(record.rows, { generator, widening }, options);
  const drawing = { samples, draw, seed, signal, onProgress: between(onProgress, 0.2, 0.85) };
  const { examples, discarded } = await drawExamples(days, record, drawing);

  const features = featuresOf(examples);
  const inputs = examples.map((example) => inputsOf(features, example));
  const fitting = { ...options, hidden, steps, onProgress: between(onProgress, 0.85, 1) };
  const { network, heldOut } = await trainNetwork(examples, inputs, space, fitting);
  // A list of weights belongs to one day's quotes.
  const kept = Object.entries(days.at(-1)!.request).filter(
    ([key, value]) => KEPT.has(key) && !(key === 'weights' && typeof value === 'object'),
  );
  return new LearnedInverse(model as Given, {
    modelName: typeof model === 'string' ? model : undefined,
    corners: cornersOf(space),
    settings: structuredClone(Object.fromEntries(kept)),
    nodes,
    features,
    hidden: [...hidden],
    network,
    range: percentile(inputs.map(distanceOf), IN_RANGE),
    training: {
      from: days[0].date,
      to: days.at(-1)!.date,
      days: record.rows.length,
      generator,
      samples,
      discarded,
      heldOutError: mean(heldOut),
      heldOutTail: percentile(heldOut, IN_RANGE),
      seed,
    },
  });
}
