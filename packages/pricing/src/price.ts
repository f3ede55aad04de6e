import { InputError, type RunOptions, type Runtime } from '@kolmo/kernel';
import { type MarketInput, resolveTimes, validate } from '@kolmo/market';
import { isShortRateModel, runFields, runOptionsOf } from '@kolmo/sde/engine';
import * as z from 'zod';
import { type CharacteristicModel, characteristicSchema } from './analytic/typed-characteristic.js';
import {
  finiteDifference,
  type FiniteDifferenceResult,
  gridFields,
} from './early-exercise/finite-difference.js';
import { gridRefusal, hasEarlyExercise } from './early-exercise/trade.js';
import { EXACT_METHODS, type Trade } from './exact-methods.js';
import { type GreekChoice, greekChoiceSchema, shapedGreeks } from './greeks/names.js';
import { marketNotes } from './market-notes.js';
import { monteCarlo, type MonteCarloResult } from './monte-carlo/monte-carlo.js';
import { simulationFields, tradeFields } from './monte-carlo/request.js';
import type { Product, ProductInput } from './products/index.js';
import type { RateDetails } from './rates/flows.js';
import { isRateProduct } from './rates/products.js';
import { isRateRequest, type ShortRateTrade } from './rates/simulation.js';
import { rateClosedForm, rateDetails, type RateTrade, unreadTradeFields } from './rates/trade.js';

export const methodSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('closed-form') }),
  z.strictObject({ type: z.literal('fourier') }),
  z.strictObject({ type: z.literal('cos') }),
  z.strictObject({ type: z.literal('carr-madan') }),
  z.strictObject({ type: z.literal('hagan') }),
  z.strictObject({ type: z.literal('integral-equation') }),
  z.strictObject({ type: z.literal('finite-difference'), ...gridFields }),
  z.strictObject({ type: z.literal('monte-carlo'), ...simulationFields }),
]);

export type Method = z.infer<typeof methodSchema>;

export interface PriceRequest extends RunOptions {
  readonly model: Trade['model'] | CharacteristicModel;
  readonly market: MarketInput;
  readonly product: ProductInput;
  /** By default the first that suits the trade: closed form, Fourier, integral equation, grid, simulation. */
  readonly method?: Method | undefined;
  /** `true` for all of them, or a list. None by default. */
  readonly greeks?: GreekChoice | undefined;
  /** For a simulation, in place of the method's own. */
  readonly seed?: number | undefined;
}

/** A rate product, or a user's own formulas under a short-rate model. */
export type RatePriceRequest = (RateTrade | ShortRateTrade) & Omit<PriceRequest, keyof RateTrade>;

/** `paths`, `steps`, `scheme`, `seed` and `greekErrors` come from a simulation only. */
export interface PriceResult
  extends
    Partial<Omit<MonteCarloResult, 'levels'>>,
    Partial<Pick<FiniteDifferenceResult, 'converged'>>,
    RateDetails {
  /** `regression` is that of @kolmo/stopping. */
  readonly method: Method['type'] | 'regression';
  /** The grids of finite differences, or the levels of a multilevel simulation. */
  readonly levels?: FiniteDifferenceResult['levels'] | MonteCarloResult['levels'];
  readonly price: number;
  /** Zero unless the price was simulated. */
  readonly standardError: number;
  /** An estimate of the error of an integral or a grid. */
  readonly error?: number;
  readonly notes: readonly string[];
  readonly runtime: Runtime;
}

const schema = z.strictObject({
  ...tradeFields,
  method: methodSchema.optional(),
  greeks: greekChoiceSchema.optional(),
  seed: simulationFields.seed,
  ...runFields,
});

/** Such a model has no paths. Only the Fourier methods look past its type. */
const byCharacteristic = schema.extend({ model: characteristicSchema }) as unknown as typeof schema;
const isCharacteristic = (model?: { readonly type: string }): boolean => model?.type === 'characteristic';

/** In order of preference. */
function suitableMethods(trade: Trade): Method['type'][] {
  const exact = (Object.keys(EXACT_METHODS) as (keyof typeof EXACT_METHODS)[]).filter((name) =>
    EXACT_METHODS[name](trade),
  );
  if (isCharacteristic(trade.model)) {
    if (exact.length > 0) return exact;
    const message =
      'A characteristic model prices only European calls and puts on one asset, without cash dividends.';
    throw new InputError(message, { field: 'product' });
  }
  // An expansion's error is unknown, so it is never the default.
  if (exact.includes('hagan')) return ['monte-carlo', ...exact];
  const refusal = gridRefusal(trade);
  const grid = refusal ? [] : (['finite-difference'] as const);
  if (hasEarlyExercise(trade.product)) {
    if (refusal) throw refusal;
    return [...exact, ...grid];
  }
  return [...exact, ...grid, 'monte-carlo'];
}

function unsuitable(type: string, suitable: readonly string[], product: string, model: string): InputError {
  const choices = suitable.map((name) => `"${name}"`).join(' or ');
  const message = `method.type must be ${choices} for this ${product} product in the ${model} model, got "${type}".`;
  return new InputError(message, { field: 'method.type' });
}

const rateSchema = schema.extend(unreadTradeFields);

async function priceRates(request: unknown): Promise<PriceResult> {
  const { model, market, product, method, greeks = false, seed, ...options } = validate(rateSchema, request);
  const trade = { model, market, product };
  const hasClosedForm = isRateProduct(product);
  const { type, ...settings } = method ?? { type: hasClosedForm ? 'closed-form' : 'monte-carlo' };
  if (type === 'closed-form' && hasClosedForm) {
    return { method: type, standardError: 0, ...(await rateClosedForm(trade, greeks, options)) };
  }
  const details = hasClosedForm && rateDetails(trade);
  if (type === 'monte-carlo' && isShortRateModel(model)) {
    const simulation = { ...trade, ...settings, ...(seed !== undefined && { seed }), greeks, ...options };
    return { method: type, ...(await monteCarlo(simulation)), ...details };
  }
  const suitable = [
    ...(hasClosedForm ? ['closed-form'] : []),
    ...(isShortRateModel(model) ? ['monte-carlo'] : []),
  ];
  throw unsuitable(type, suitable, product?.type, model?.type ?? 'missing');
}

/** Prices a product by the method asked for, or else by the most accurate fast one. */
export async function price(request: PriceRequest | RatePriceRequest): Promise<PriceResult> {
  if (isRateRequest(request)) return priceRates(request);
  const inYears = request?.product && resolveTimes<Product>(request.product as Product, request.market!);
  const { model, market, product, method, greeks, seed } = validate(
    isCharacteristic(request?.model) ? byCharacteristic : schema,
    {
      ...request,
      product: inYears,
    },
  );
  const result = await priceOnAssets(
    { model, market, product },
    { method, greeks, seed },
    runOptionsOf(request),
  );
  return { ...result, notes: [...result.notes, ...marketNotes(market, product.expiry)] };
}

async function priceOnAssets(
  trade: Trade,
  { method, greeks = false, seed }: Pick<PriceRequest, 'method' | 'greeks' | 'seed'>,
  options: RunOptions,
): Promise<PriceResult> {
  const { model, market, product } = trade;
  const suitable = suitableMethods(trade);
  const { type, ...settings } = method ?? { type: suitable[0] };
  if (type === 'finite-difference') {
    return {
      method: type,
      standardError: 0,
      ...(await finiteDifference({ ...trade, ...settings, greeks, ...options })),
    };
  }
  if (!suitable.includes(type)) throw unsuitable(type, suitable, product.type, model.type);
  if (type === 'monte-carlo') {
    const simulation = { ...trade, ...settings, ...(seed !== undefined && { seed }), greeks, ...options };
    return { method: type, ...(await monteCarlo(simulation)) };
  }

  const compute = EXACT_METHODS[type](trade)!;
  const { greeks: all, ...found } = await compute(greeks !== false, { ...options, precision: undefined });
  const chosen = all && { greeks: shapedGreeks(all, greeks, market) };
  return { method: type, standardError: 0, notes: [], ...found, ...chosen };
}
