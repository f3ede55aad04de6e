import type { RunOptions, Runtime } from '@kolmo/kernel';
import type { SchemeName } from '@kolmo/sde';
import { DEFAULT_SEED, modelFields, processOf, settingFields, stepCount } from '@kolmo/sde/engine';
import type { SimulationRequest } from '@kolmo/sde/engine';
import * as z from 'zod';
import { contractOf, type Product, productSchema } from '../products/index.js';
import { during, gridFor, hasStepBias, type Plan } from './plan.js';
import type { Sampling } from './sample.js';
import { chooseSteps } from './steps.js';

export const DEFAULT_PATHS = 100_000;

/** Without `steps`, enough are taken to leave a bias below the standard error. */
export interface PricingRequest extends SimulationRequest {
  readonly product: Product;
  /** On by default. */
  readonly controlVariates?: boolean | undefined;
}

/** What was run, and so what repeats it. */
export interface SimulationRecord {
  readonly paths: number;
  readonly steps: number;
  readonly scheme: SchemeName;
  readonly seed: number;
  readonly runtime: Runtime;
  /** Whatever fell short of the request, in words. */
  readonly notes: readonly string[];
}

export const simulationFields = { ...settingFields, controlVariates: z.boolean().optional() };
export const tradeFields = { ...modelFields, product: productSchema };

export interface Prepared {
  readonly plan: Plan;
  readonly sampling: Sampling;
  readonly record: Omit<SimulationRecord, 'runtime'>;
  /** The options for the rest of the job. */
  readonly options: RunOptions;
}

/** The share of the progress that choosing the steps takes. */
const CHOOSING = 0.3;

/** Fills in the defaults of a request that has passed its schema. */
export async function prepare(
  request: PricingRequest,
  options: RunOptions,
  scales?: readonly number[],
): Promise<Prepared> {
  const { seed = DEFAULT_SEED, controlVariates = true, product } = request;
  const [process, contract] = [processOf(request), contractOf(product)];
  // At expiry all paths agree.
  const paths = product.expiry === 0 ? 2 : (request.paths ?? DEFAULT_PATHS);
  const sampling = { paths, controlVariates };
  const choose = request.steps === undefined && hasStepBias(process, contract);
  const { steps, notes } = choose
    ? await chooseSteps({ process, contract, seed, scales }, sampling, during(options, 0, CHOOSING))
    : { steps: request.steps ?? 1, notes: [] };
  const grid = gridFor(process, contract, steps);
  return {
    plan: { process, contract, grid, seed, scales },
    sampling,
    record: { paths, steps: stepCount(grid), scheme: process.scheme, seed, notes },
    options: during(options, choose ? CHOOSING : 0, 1),
  };
}
