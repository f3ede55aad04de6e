import { InputError, type RunOptions, type Runtime } from '@kolmo/kernel';
import { validate } from '@kolmo/market';
import { runFields, runOptionsOf } from '@kolmo/sde/engine';
import * as z from 'zod';
import { EXACT_METHODS, type Trade } from './exact-methods.js';
import { chosenGreeks, type GreekChoice, greekChoiceSchema, type Greeks } from './greeks/names.js';
import { monteCarlo, type MonteCarloResult } from './monte-carlo/monte-carlo.js';
import { simulationFields, tradeFields } from './monte-carlo/request.js';

export const methodSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('closed-form') }),
  z.strictObject({ type: z.literal('fourier') }),
  z.strictObject({ type: z.literal('monte-carlo'), ...simulationFields }),
]);

export type Method = z.infer<typeof methodSchema>;

export interface PriceRequest extends Trade, RunOptions {
  /** By default the first that suits the trade: closed form, Fourier, simulation. */
  readonly method?: Method | undefined;
  /** `true` for all of them, or a list. None by default. */
  readonly greeks?: GreekChoice | undefined;
  /** For a simulation, in place of the method's own. */
  readonly seed?: number | undefined;
}

/** `paths`, `steps`, `scheme`, `seed` and `greekErrors` come from a simulation only. */
export interface PriceResult extends Partial<MonteCarloResult> {
  readonly method: Method['type'];
  readonly price: number;
  /** Zero unless the price was simulated. */
  readonly standardError: number;
  /** An estimate of the error of a Fourier integral. */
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

/** The chosen Greeks, shaped as a simulation gives them: lists if the spot is a list. */
function selected(all: Greeks, choice: GreekChoice, { market }: Trade): Greeks {
  const perAsset = typeof market.spot === 'number' ? [] : ['delta', 'gamma', 'vega', 'dividendYield'];
  return Object.fromEntries(
    chosenGreeks(choice).map((name) => [name, perAsset.includes(name) ? [all[name]] : all[name]]),
  );
}

/** Prices a product by the method asked for, or else by the most accurate fast one. */
export async function price(request: PriceRequest): Promise<PriceResult> {
  const { model, market, product, method, greeks = false, seed } = validate(schema, request);
  const trade = { model, market, product };
  const options = runOptionsOf(request);
  const suitable = (['closed-form', 'fourier'] as const).filter((name) => EXACT_METHODS[name](trade));
  const { type, ...settings } = method ?? { type: suitable.at(0) ?? 'monte-carlo' };
  if (type === 'monte-carlo') {
    const simulation = { ...trade, ...settings, ...(seed !== undefined && { seed }), greeks, ...options };
    return { method: type, ...(await monteCarlo(simulation)) };
  }

  const compute = EXACT_METHODS[type](trade);
  if (!compute) {
    const choices = [...suitable, 'monte-carlo'].map((name) => `"${name}"`).join(' or ');
    const message = `method.type must be ${choices} for this ${product.type} product in the ${model.type} model, got "${type}".`;
    throw new InputError(message, { field: 'method.type' });
  }
  const { greeks: all, ...found } = await compute(greeks !== false, { ...options, precision: undefined });
  const chosen = all && { greeks: selected(all, greeks, trade) };
  return { method: type, standardError: 0, ...found, ...chosen, notes: [] };
}
