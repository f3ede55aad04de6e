// Prices on a grid in the spot and time, refined until they meet a tolerance.
import { runtimeOf, InputError, type RunOptions, type Runtime } from '@kolmo/kernel';
import { pauser } from '@kolmo/kernel/pause';
import { dividendMarketSchema, type MarketInput, resolveTimes, validate } from '@kolmo/market';
import { type Model, modelSchema } from '@kolmo/sde';
import { runFields } from '@kolmo/sde/engine';
import * as z from 'zod';
import {
  chosenGreeks,
  type GreekChoice,
  greekChoiceSchema,
  type Greeks,
  shapedGreeks,
} from '../greeks/names.js';
import { type Product, type ProductInput, productSchema } from '../products/index.js';
import { deltaAtExpiry } from './grid/greeks.js';
import { payoffAt, type Problem } from './grid/problem.js';
import { type GridLevel, plainTolerance, Refinement, RELATIVE_TOLERANCE } from './grid/refine.js';
import { greeksOf } from './trade-greeks.js';
import { problemOf } from './trade.js';

export interface FiniteDifferenceRequest extends RunOptions {
  readonly model: Model;
  readonly market: MarketInput;
  readonly product: ProductInput;
  /** The error allowed in the price. By default a millionth of the spot, or of the size of a payoff formula. */
  readonly tolerance?: number | undefined;
  /** `true` for all of them, or a list. None by default. */
  readonly greeks?: GreekChoice | undefined;
}

export interface FiniteDifferenceResult {
  /** Extrapolated from the last two `levels`. */
  readonly price: number;
  /** An estimate of the error in the price. */
  readonly error: number;
  readonly converged: boolean;
  /** The meshes that were solved, each twice as fine as the one before. */
  readonly levels: readonly GridLevel[];
  readonly greeks?: Greeks;
  readonly notes: readonly string[];
  readonly runtime: Runtime;
}

export const gridFields = { tolerance: z.number().positive().optional() };

const schema = z.strictObject({
  model: modelSchema,
  market: dividendMarketSchema,
  product: productSchema,
  greeks: greekChoiceSchema.optional(),
  ...gridFields,
  ...runFields,
});

function defaultTolerance(problem: Problem): number {
  const { payoff, spot } = problem;
  if (payoff.sign) return plainTolerance(problem);
  const nearby = Float64Array.from({ length: 65 }, (_, k) => spot * 2 ** (k / 32 - 1));
  return RELATIVE_TOLERANCE * (Math.max(...payoff.at(nearby).map(Math.abs)) || spot);
}

/** European, digital, American and Bermudan options on one asset, with curves and cash dividends. */
export async function finiteDifference(request: FiniteDifferenceRequest): Promise<FiniteDifferenceResult> {
  const product = request?.product && resolveTimes<Product>(request.product as Product, request.market);
  const { tolerance: given, greeks: choice = false, ...trade } = validate(schema, { ...request, product });
  const problem = problemOf(trade);
  const tolerance = given ?? defaultTolerance(problem);
  const pause = pauser(request.signal);
  const grid = problem.expiry > 0 ? new Refinement(problem) : undefined;
  while (grid?.isShortOf(tolerance)) {
    await pause();
    grid.addLevel();
  }
  const { price, error, levels, delta, gamma } = grid?.estimate() ?? {
    price: payoffAt(problem, problem.spot),
    error: 0,
    levels: [],
    delta: deltaAtExpiry(problem),
    gamma: 0,
  };
  if (!Number.isFinite(price)) {
    throw new InputError('The price overflows on the grid. Check the payoff, the expiry and the rates.', {
      field: 'product',
    });
  }
  const converged = error <= tolerance;
  const shortfall = `The finest grid leaves an error of about ${error.toPrecision(2)}, above the tolerance of ${tolerance.toPrecision(2)}.`;
  const { greeks, notes } = await greeksOf(trade, grid, chosenGreeks(choice), pause);
  request.onProgress?.(1);
  return {
    price,
    error,
    converged,
    levels,
    ...(choice && { greeks: shapedGreeks({ delta, gamma, ...greeks }, choice, trade.market) }),
    notes: converged ? notes : [shortfall, ...notes],
    runtime: runtimeOf({ device: 'js' }),
  };
}
