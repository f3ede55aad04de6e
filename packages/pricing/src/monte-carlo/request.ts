import { InputError, type RunOptions, type Runtime } from '@kolmo/kernel';
import { type MarketInput, resolveTimes, type WithTimes } from '@kolmo/market';
import type { SchemeName } from '@kolmo/sde';
import { DEFAULT_SEED, marketUntil, modelFields, processOf, settingFields } from '@kolmo/sde/engine';
import type { Process, SimulationRequest } from '@kolmo/sde/engine';
import * as z from 'zod';
import type { Contract } from '../products/contract.js';
import { type Product, productSchema } from '../products/index.js';
import { chooseByOrder } from './extrapolation.js';
import { Level, type Study, totalOf } from './level.js';
import { chooseLevels, coupledProcess } from './multilevel.js';
import { gridFor, hasStepBias, roundsOf } from './plan.js';
import { roundRows } from './row-value.js';
import type { Estimate } from './statistics.js';
import { chooseSteps, type StepChoice } from './steps.js';
import { checkPaths, DEFAULT_PATHS, type Goal, meetTolerance } from './tolerance.js';

/** Without `steps`, enough are taken to leave a bias below the standard error. */
export interface PricingRequest extends SimulationRequest {
  readonly product: Product;
  /** On by default. */
  readonly controlVariates?: boolean | undefined;
  /** The standard error to reach, in place of `paths`. */
  readonly tolerance?: number | undefined;
  /** Pairs each path with its mirror image. */
  readonly antithetic?: boolean | undefined;
  /** Takes scrambled Sobol points through a Brownian bridge, and rounds `paths` to suit them. */
  readonly sobol?: boolean | undefined;
  /** Takes most paths on few steps, and corrects their price with few paths on many. */
  readonly multilevel?: boolean | undefined;
}

/** A request as users write it, with dates and tenors where it has times. */
export type Dated<Request extends PricingRequest> = Omit<Request, 'market' | 'product'> & {
  readonly market: MarketInput;
  readonly product: WithTimes<Product>;
};

/** Leaves all but the product's times for the schema to check. */
export const inYears = (request: Dated<PricingRequest>): unknown =>
  request?.product
    ? { ...request, product: resolveTimes<Product>(request.product as Product, request.market) }
    : request;

/** A request that has passed its schema, with its product as a simulation sees it. */
export interface CheckedRequest extends Omit<PricingRequest, 'model' | 'product'>, Pick<Process, 'model'> {
  readonly contract: Contract;
}

export interface LevelRecord {
  readonly steps: number;
  readonly paths: number;
  /** The price on the first level, and its change from the level before on the others. */
  readonly mean: number;
  readonly standardError: number;
}

/** What was run, and so what repeats it. */
export interface SimulationRecord {
  readonly paths: number;
  readonly steps: number;
  readonly scheme: SchemeName;
  readonly seed: number;
  readonly runtime: Runtime;
  /** Of a multilevel run, whose `paths` are their sum and whose `steps` are those of the last. */
  readonly levels?: readonly LevelRecord[];
  /** The price is extrapolated from `steps` and a quarter as many, on the same noise. */
  readonly extrapolated?: true;
  /** Whatever fell short of the request, in words. */
  readonly notes: readonly string[];
}

export const simulationFields = {
  ...settingFields,
  tolerance: z.number().positive().optional(),
  controlVariates: z.boolean().optional(),
  antithetic: z.boolean().optional(),
  sobol: z.boolean().optional(),
  multilevel: z.boolean().optional(),
};
export const tradeFields = { ...modelFields, product: productSchema };

export interface Prepared {
  /** Their prices add up to the result. They have been run already if their rows had to be measured. */
  readonly levels: readonly { readonly level: Level; readonly rows: number }[];
  readonly controlVariates: boolean;
  readonly record: Omit<SimulationRecord, 'runtime'>;
  /** The options for the rest of the job. */
  readonly options: RunOptions;
}

/** For several prices from one simulation. */
export interface Spread extends Pick<Study, 'variants'> {
  /** Those to choose the steps on. */
  readonly scales?: readonly number[] | undefined;
}

function goalOf({ paths, tolerance }: CheckedRequest): Goal {
  if (tolerance === undefined) return { paths: paths ?? DEFAULT_PATHS };
  if (paths === undefined) return { tolerance };
  const message = `tolerance decides the number of paths, so give only one of them; got tolerance ${tolerance} and paths ${paths}.`;
  throw new InputError(message, { field: 'tolerance' });
}

const recordOf = ({ steps, rows, pathsPerRow, prices: [{ value, standardError }] }: Level): LevelRecord => ({
  steps,
  paths: rows * pathsPerRow,
  mean: value,
  standardError,
});

/** Fills in the defaults of a request that has passed its schema, measuring what they depend on. */
export async function prepare(
  request: CheckedRequest,
  options: RunOptions,
  spread: Spread = {},
): Promise<Prepared> {
  const { seed = DEFAULT_SEED, controlVariates = true, contract } = request;
  const dates = contract.fixings === 'continuous' ? undefined : contract.fixings.length + 1;
  const market = marketUntil(request.market, contract.expiry);
  const process = request.multilevel
    ? coupledProcess({ ...request, market }, contract)
    : processOf({ ...request, market, dates });
  // At expiry all paths agree.
  const isOver = contract.expiry === 0;
  const goal = isOver ? { paths: 2 } : goalOf(request);
  const plan = { process, contract, seed, scales: spread.scales, antithetic: request.antithetic };
  const study = { plan, controlVariates, sobol: !isOver && !!request.sobol, variants: spread.variants };
  const rounds = roundsOf(options);
  const isBiased = hasStepBias(process, contract);

  const search = (on: Study): Promise<StepChoice> =>
    process.weakOrder ? chooseByOrder(on, goal, rounds, process.weakOrder) : chooseSteps(on, goal, rounds);

  async function oneLevel(): Promise<{ levels: Level[]; notes: readonly string[] }> {
    const { grids, notes } =
      request.steps === undefined && isBiased
        ? await search({ ...study, variants: undefined })
        : { grids: { grid: gridFor(process, contract, request.steps ?? 1) }, notes: [] };
    const levels = [await Level.on(study, grids, 0, rounds(0))];
    if ('paths' in goal) checkPaths(levels[0], goal.paths);
    if ('tolerance' in goal) await meetTolerance(levels, goal.tolerance, rounds);
    else if (request.multilevel) await levels[0].grow(goal.paths / levels[0].pathsPerRow, rounds(0.9));
    return { levels, notes };
  }
  const { levels, notes } =
    request.multilevel && isBiased
      ? await chooseLevels(study, goal, request.steps, rounds)
      : await oneLevel();

  const sized = levels.map((level) => ({
    level,
    rows: level.rows || roundRows(level.plan, (goal as { paths: number }).paths / level.pathsPerRow),
  }));
  const record = {
    paths: sized.reduce((total, { level, rows }) => total + rows * level.pathsPerRow, 0),
    steps: levels[levels.length - 1].steps,
    scheme: process.scheme,
    seed,
    ...(request.multilevel && { levels: levels.map(recordOf) }),
    ...(levels[0].plan.extrapolation && { extrapolated: true as const }),
    notes,
  };
  return { levels: sized, controlVariates, record, options: rounds(1) };
}

/** Runs whatever `prepare` has not. The runtime is that of the level with the most work. */
export async function pricesOf({
  levels,
  options,
}: Prepared): Promise<{ prices: Estimate[]; runtime: Runtime }> {
  for (const { level, rows } of levels) await level.grow(rows, options);
  options.onProgress?.(1);
  const all = levels.map(({ level }) => level);
  const dearest = all.reduce((a, b) => (b.rows * b.cost > a.rows * a.cost ? b : a));
  return { prices: totalOf(all), runtime: dearest.runtime };
}
