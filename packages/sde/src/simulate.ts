import { add, chooseDevice, defineKernel, estimateWork, InputError, iota, mul, run } from '@kolmo/kernel';
import { scatter, seedParameters, unset } from '@kolmo/kernel';
import type { Kernel, Runtime } from '@kolmo/kernel';
import { type MarketInput, marketSchema, validate } from '@kolmo/market';
import * as z from 'zod';
import { structureCache } from './cache.js';
import { gridIn, marketUntil } from './dividends.js';
import { stepCount, timeSchema, timesSchema } from './grid.js';
import { LIMITS } from './limits.js';
import type { Model } from './models/index.js';
import { isShortRateModel, marketFor, shortRateModelSchema } from './models/short-rate/models.js';
import type { ShortRateModel } from './models/short-rate/models.js';
import { type Process, processOf } from './process.js';
import { mapValues } from './records.js';
import {
  DEFAULT_SEED,
  modelFields,
  NOT_FINITE_ADVICE,
  runFields,
  runOptionsOf,
  settingFields,
} from './request.js';
import type { SimulationRequest } from './request.js';
import type { SchemeName } from './schemes/index.js';
import { walk } from './walk.js';

export interface SimulateRequest extends Omit<SimulationRequest, 'model' | 'market'> {
  readonly model: Model | ShortRateModel;
  /** A model with a `start` or a curve of its own needs none. */
  readonly market?: MarketInput | undefined;
  /** Under a short-rate model, terms in years. `values.bonds` gives their zero-coupon bonds, laid out as assets. */
  readonly bonds?: readonly number[] | undefined;
  /** When to record the states, in years from today. */
  readonly times: readonly number[];
  /** The number of the first path. A path depends only on the seed and its number. */
  readonly firstPath?: number | undefined;
}

export interface StreamRequest extends SimulateRequest {
  /** Paths per block. By default as many as hold about a million values. */
  readonly blockSize?: number | undefined;
}

export interface Paths {
  readonly times: readonly number[];
  /** Each state by name. Asset `a` of `n` on path `p` at time `k` is at `(p * times.length + k) * n + a`. */
  readonly values: Record<string, Float64Array>;
  readonly paths: number;
  readonly firstPath: number;
  readonly steps: number;
  readonly scheme: SchemeName;
  readonly seed: number;
  readonly runtime: Runtime;
}

const DEFAULT_PATHS = 1000;
const STEPS_PER_YEAR = 252;
const MOST_VALUES_PER_PATH = 200_000;
const VALUES_PER_BLOCK = 2 ** 20;
/** Stands in for the market of a model that reads none. */
const UNREAD_MARKET = { spot: 1, rate: 0 };

const schema = z.strictObject({
  ...modelFields,
  ...settingFields,
  ...runFields,
  times: timesSchema,
  paths: z.int().min(1).max(LIMITS.paths).optional(),
  firstPath: z.int().nonnegative().max(LIMITS.paths).optional(),
});

const streamSchema = schema.extend({ blockSize: z.int().min(1).optional() });
const shortRateFields = {
  market: marketSchema,
  model: shortRateModelSchema,
  bonds: z.array(timeSchema).min(1).max(LIMITS.assets).optional(),
};

const kernels = /* @__PURE__ */ structureCache<Kernel>();

function recordingKernel(process: Process, dates: number): Kernel {
  const { state } = walk(process, {
    start: ({ variables }) => mapValues(variables, ({ length }) => unset(dates * (length || 1))),
    // What an added ex-date writes, the next date overwrites.
    observe: (history, { variables }, { index }) =>
      mapValues(variables, (value, name) => {
        const { length } = value;
        return scatter(history[name], length ? add(mul(index, length), iota(length)) : index, value);
      }),
  });
  return defineKernel({ outputs: state });
}

function checkSize(paths: number, perPath: number): void {
  if (perPath > MOST_VALUES_PER_PATH) {
    const message = `times and states make ${perPath} values on each path; the limit is ${MOST_VALUES_PER_PATH}. Record fewer times.`;
    throw new InputError(message, { field: 'times' });
  }
  if (paths * perPath > LIMITS.storedValues) {
    const message = `${paths} paths make ${paths * perPath} values; the limit is ${LIMITS.storedValues}. Take them in smaller blocks, with streamPaths.`;
    throw new InputError(message, { field: 'paths' });
  }
}

const withMarket = (request: SimulateRequest): SimulateRequest =>
  request?.market === undefined && (request?.model as { start?: number })?.start !== undefined
    ? { ...request, market: UNREAD_MARKET }
    : request;

type Checked = Omit<z.output<typeof streamSchema>, 'model'> & Pick<SimulateRequest, 'model' | 'bonds'>;

function checked(fields: typeof schema, request: SimulateRequest): Checked {
  if (!isShortRateModel(request?.model)) return validate(fields, withMarket(request));
  return validate(fields.extend(shortRateFields), {
    ...request,
    market: marketFor(request.model, request.market),
  });
}

function checkFinite({ values, paths, firstPath }: Paths): void {
  for (const [name, all] of Object.entries(values)) {
    let position = 0;
    while (position < all.length && Number.isFinite(all[position])) position++;
    if (position === all.length) continue;
    const path = firstPath + Math.floor((position * paths) / all.length);
    const message = `The model's state ${name} became ${all[position]} on path ${path}. ${NOT_FINITE_ADVICE}`;
    throw new InputError(message, { field: 'model' });
  }
}

async function* blocksOf(request: Checked): AsyncGenerator<Paths, void> {
  const { times, paths = DEFAULT_PATHS, seed = DEFAULT_SEED, firstPath = 0, onProgress } = request;
  const horizon = times[times.length - 1];
  const market = marketUntil(request.market, horizon);
  const process = processOf({ ...request, market, dates: times.length });
  const perPath = times.length * process.width;
  const blockSize = Math.min(request.blockSize ?? Math.ceil(VALUES_PER_BLOCK / perPath), paths);
  checkSize(blockSize, perPath);
  const steps = request.steps ?? Math.max(STEPS_PER_YEAR * horizon, 4 * process.coarsestSteps(horizon));
  const grid = gridIn(market, times, process.exact ? 1 : steps);

  const kernel = kernels(`${times.length} ${process.key}`, () => recordingKernel(process, times.length));
  const parameters = { ...process.values(grid), ...seedParameters(seed) };
  const options = runOptionsOf(request);
  // One device for all the blocks, so that their size changes no bit.
  const device = chooseDevice(options, estimateWork(kernel, { rows: paths, parameters }), kernel);
  const shared = { times, steps: stepCount(grid), scheme: process.scheme, seed };

  for (let done = 0; done < paths; done += blockSize) {
    const call = { rows: Math.min(blockSize, paths - done), firstRow: firstPath + done, parameters };
    const { outputs, runtime } = await run(kernel, call, {
      ...options,
      device,
      onProgress: onProgress && ((share) => onProgress((done + share * call.rows) / paths)),
    });
    const block = { ...shared, values: outputs, paths: call.rows, firstPath: call.firstRow, runtime };
    checkFinite(block);
    yield block;
  }
}

/** Simulated paths of every state of a model. By default 1,000 paths, with 252 steps a year. */
export async function simulate(request: SimulateRequest): Promise<Paths> {
  const blocks = blocksOf({ ...checked(schema, request), blockSize: Infinity });
  return (await blocks.next()).value as Paths;
}

/** The paths of `simulate` in blocks, each made when it is asked for, so memory does not grow with their number. */
export function streamPaths(request: StreamRequest): AsyncGenerator<Paths, void> {
  return blocksOf(checked(streamSchema, request));
}
