import { add, defineKernel, InputError, iota, mul, run, scatter, seedParameters, unset } from '@kolmo/kernel';
import type { Expr, Kernel, Runtime } from '@kolmo/kernel';
import { validate } from '@kolmo/market';
import * as z from 'zod';
import { structureCache } from './cache.js';
import { stepCount, timeGrid, timesSchema } from './grid.js';
import { LIMITS } from './limits.js';
import { type Process, processOf } from './process.js';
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

export interface SimulateRequest extends SimulationRequest {
  /** When to record the states, in years from today. */
  readonly times: readonly number[];
  /** The number of the first path. Paths never depend on their batch, so this streams any number of them. */
  readonly firstPath?: number | undefined;
}

export interface Paths {
  readonly times: readonly number[];
  /** Each state by name. Asset `a` of `n` on path `p` at time `k` is at `(p * times.length + k) * n + a`. */
  readonly values: Record<string, Float64Array>;
  readonly paths: number;
  readonly steps: number;
  readonly scheme: SchemeName;
  readonly seed: number;
  readonly runtime: Runtime;
}

const DEFAULT_PATHS = 1000;
const STEPS_PER_YEAR = 252;
const MOST_VALUES_PER_PATH = 200_000;

const schema = z.strictObject({
  ...modelFields,
  ...settingFields,
  ...runFields,
  times: timesSchema,
  paths: z.int().min(1).max(LIMITS.paths).optional(),
  firstPath: z.int().nonnegative().max(LIMITS.paths).optional(),
});

const kernels = /* @__PURE__ */ structureCache<Kernel>();

const eachState = (
  states: Readonly<Record<string, Expr>>,
  map: (x: Expr, name: string) => Expr,
): Record<string, Expr> =>
  Object.fromEntries(Object.entries(states).map(([name, value]) => [name, map(value, name)]));

function recordingKernel(process: Process, dates: number): Kernel {
  const { state } = walk(process, {
    start: ({ variables }) => eachState(variables, ({ length }) => unset(dates * (length || 1))),
    observe: (history, { variables }, { index }) =>
      eachState(variables, (value, name) => {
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
    const message = `${paths} paths make ${paths * perPath} values; the limit is ${LIMITS.storedValues}. Ask for them in batches, with firstPath.`;
    throw new InputError(message, { field: 'paths' });
  }
}

/** Simulated paths of every state of a model. By default 1,000 paths, with 252 steps a year. */
export async function simulate(request: SimulateRequest): Promise<Paths> {
  const checked = validate(schema, request);
  const { times, paths = DEFAULT_PATHS, seed = DEFAULT_SEED, firstPath = 0 } = checked;
  const process = processOf(checked);
  checkSize(paths, times.length * process.width);
  const horizon = times[times.length - 1];
  const steps = checked.steps ?? Math.max(STEPS_PER_YEAR * horizon, 4 * process.coarsestSteps(horizon));
  const grid = timeGrid(times, process.exact ? 1 : steps);

  const kernel = kernels(`${times.length} ${process.key}`, () => recordingKernel(process, times.length));
  const parameters = { ...process.values(grid), ...seedParameters(seed) };
  const call = { rows: paths, firstRow: firstPath, parameters };
  const { outputs, runtime } = await run(kernel, call, runOptionsOf(request));

  for (const [name, values] of Object.entries(outputs)) {
    const position = values.findIndex((value) => !Number.isFinite(value));
    if (position < 0) continue;
    const path = firstPath + Math.floor((position * paths) / values.length);
    const message = `The model's state ${name} became ${values[position]} on path ${path}. ${NOT_FINITE_ADVICE}`;
    throw new InputError(message, { field: 'model' });
  }
  return { times, values: outputs, paths, steps: stepCount(grid), scheme: process.scheme, seed, runtime };
}
