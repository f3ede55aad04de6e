import { InputError, type Runtime } from '@kolmo/kernel';
import { discountFactor, validate, type MarketInput, type RateMarket } from '@kolmo/market';
import { makesOwnCurve, runFields, runOptionsOf } from '@kolmo/sde/engine';
import * as z from 'zod';
import { type BatchOptions, inFloat64, type RejectedRow } from '../analytic/rows.js';
import { chosenGreeks, type GreekChoice, greekChoiceSchema } from '../greeks/names.js';
import { curveNotes } from '../market-notes.js';
import { agedFlows } from './aged.js';
import { type Discount, type Flows, flowsOf, horizonOf, type RateDetails } from './flows.js';
import { LARGEST_DEVIATION } from './gaussian-options.js';
import { outputFor } from './kernels.js';
import { batchModelSchema, checkedMarket, discountsOf, isQuote, quotingSchema } from './models.js';
import type { Quoting, RateModel } from './models.js';
import { type RateProduct, rateProductSchema } from './products.js';
import { quotedVolatility, shiftFault } from './quotes.js';
import { type Group, groupsOf, MOST_PAYMENTS } from './rows.js';
import { MOST_NODES, valueGroup, type Wanted } from './valuation.js';

export type BatchModel = RateModel<number | ArrayLike<number>>;

export interface RateBookOptions {
  readonly products: readonly RateProduct[];
  /** Under Vasicek and CIR it is needed only for its date and calendar. */
  readonly market?: Partial<MarketInput> | undefined;
  /** Give a Vasicek or CIR model here, because its curve sets par rates and strikes at the money. */
  readonly model?: BatchModel | undefined;
}

export interface RatePriceOptions extends BatchOptions {
  /** `true`, or a list of `rho`, `gamma`, `vega` and `parameters`. None by default. */
  readonly greeks?: GreekChoice | undefined;
  /** Fixes the nodes of G2++'s quadrature, which keeps prices smooth for a fit. By default, enough for 1e-11. */
  readonly nodes?: number | undefined;
}

export interface RateGreeks<Each = number> {
  /** By a parallel shift of the zero curve, per 1.00, with the strikes held. */
  readonly rho?: Each;
  /** The second derivative by that shift. */
  readonly gamma?: Each;
  /** By the quoted `volatility`, or by `sigma`. */
  readonly vega?: Each;
  readonly parameters?: Readonly<Record<string, Each>>;
}

export interface RatePrices {
  /** NaN in rejected rows, as is every Greek. */
  readonly prices: Float64Array;
  readonly greeks?: RateGreeks<Float64Array>;
  /** Estimates of the error of G2++'s quadrature, unless `nodes` was given. */
  readonly errors?: Float64Array;
  readonly rejected: readonly RejectedRow[];
  readonly runtime: Runtime;
}

const MOST_PRODUCTS = 1_000_000;

const bookSchema = z.strictObject({
  products: z.array(z.unknown()).max(MOST_PRODUCTS),
  market: z.unknown().optional(),
  model: batchModelSchema.optional(),
});
const optionsSchema = z.strictObject({
  greeks: greekChoiceSchema.optional(),
  nodes: z.int().min(1).max(MOST_NODES).optional(),
  ...runFields,
});

function rejection(row: number, error: unknown): RejectedRow {
  if (!(error instanceof InputError)) throw error;
  return { row, kind: 'invalid', field: error.place.field ?? 'product', reason: error.message };
}

const byRow = (a: RejectedRow, b: RejectedRow): number => a.row - b.row;

/**
 * Rate products in a market. Schedules and discount factors are worked out once, so that pricing them under
 * model after model, as a calibration does, costs only the formulas. A bad product does not affect the others.
 */
export class RateBook {
  /** Par rates, annuities and accrued interest, by product. */
  readonly details: readonly RateDetails[];
  /** The products that could not be read. */
  readonly rejected: readonly RejectedRow[];
  readonly #flows: readonly (Flows | undefined)[];
  readonly #types: readonly (RateProduct['type'] | undefined)[];
  readonly #hasOwnCurve: boolean;
  readonly #market: RateMarket;
  readonly #discount: Discount;
  #groups: readonly Group[] | undefined;

  /** With `age`, prices are those of so many years from today, on a curve that has kept its shape. */
  constructor(options: RateBookOptions, age = 0) {
    const { products, market, model } = validate(bookSchema, options);
    this.#hasOwnCurve = makesOwnCurve(model?.type);
    this.#market = checkedMarket(model, market);
    this.#discount = discountsOf(model, this.#market);
    const rejected: RejectedRow[] = [];
    let payments = 0;
    this.#flows = products.map((product, row) => {
      if (payments > MOST_PAYMENTS) {
        const message = `products must have at most ${MOST_PAYMENTS} periods in all, but the first ${row} have ${payments}. Split them into several books.`;
        throw new InputError(message, { field: 'products' });
      }
      try {
        const flows = flowsOf(validate(rateProductSchema, product, 'product'), this.#market, this.#discount);
        payments += flows.options.reduce((count, { bond }) => count + bond.length, flows.payments.length);
        return age > 0 ? agedFlows(flows, age, this.#discount) : flows;
      } catch (error) {
        rejected.push(rejection(row, error));
        return undefined;
      }
    });
    this.#types = products.map((product) => (product as RateProduct | undefined)?.type);
    this.details = this.#flows.map((flows) => flows?.details ?? {});
    this.rejected = rejected;
  }

  /** Says if a product goes on beyond the market's curve. */
  notesOn(row: number): string[] {
    const flows = this.#flows[row];
    return flows ? curveNotes({ rate: this.#market.rate }, horizonOf(flows)) : [];
  }

  /** Prices every product, with exact derivatives if asked. */
  async prices(given: BatchModel, options: RatePriceOptions = {}): Promise<RatePrices> {
    const model = this.#checked(given);
    const { greeks: choice = false, nodes } = validate(optionsSchema, options);
    const chosen = chosenGreeks(choice);
    const names = isQuote(model) ? ['volatility'] : Object.keys(model).filter((name) => name !== 'type');
    const vega = isQuote(model) ? 'volatility' : 'sigma';
    const wanted: Wanted = {
      parameters: chosen.includes('parameters') ? names : chosen.includes('vega') ? [vega] : [],
      rho: chosen.includes('rho'),
      gamma: chosen.includes('gamma'),
    };

    const totals = new Map<string, Float64Array>();
    const total = (name: string): Float64Array =>
      totals.get(name) ?? totals.set(name, new Float64Array(this.#flows.length)).get(name)!;
    const runOptions = inFloat64({ ...runOptionsOf(options), onProgress: undefined });
    this.#groups ??= groupsOf(this.#flows, (time) => discountFactor(this.#market, time));
    let runtime: Runtime | undefined;
    for (const [k, group] of this.#groups.entries()) {
      const found = await valueGroup(group, model, { wanted, nodes }, runOptions);
      for (const [name, values] of Object.entries(found.outputs)) this.#addUp(total(name), group, values);
      runtime = found.runtime;
      options.onProgress?.((k + 1) / this.#groups.length);
    }

    const greeks: RateGreeks<Float64Array> = {
      ...(wanted.rho && { rho: total('rho') }),
      ...(wanted.gamma && { gamma: total('gamma') }),
      ...(chosen.includes('vega') && { vega: total(outputFor(vega)) }),
      ...(chosen.includes('parameters') && {
        parameters: Object.fromEntries(names.map((name) => [name, total(outputFor(name))])),
      }),
    };
    const prices = total('price');
    const rejected = [...this.rejected, ...this.#faults(model, prices)].sort(byRow);
    for (const values of totals.values()) for (const { row } of rejected) values[row] = NaN;
    return {
      prices,
      ...(choice !== false && { greeks }),
      ...(totals.has('error') && { errors: total('error') }),
      rejected,
      runtime: runtime!,
    };
  }

  /** The quoted volatility of each swaption, cap or floor at its price. A cap has one for all its periods. */
  volatilities(
    prices: ArrayLike<number>,
    quoting: Quoting,
  ): { volatilities: Float64Array; rejected: readonly RejectedRow[] } {
    const checked = validate(quotingSchema, quoting, 'quoting');
    this.#checkLength('prices', prices);
    const rejected = [...this.rejected];
    const volatilities = Float64Array.from(this.#flows, (flows, row) => {
      if (!flows) return NaN;
      try {
        if (!QUOTED.includes(this.#types[row])) throw notQuoted(this.#types[row]);
        return quotedVolatility(flows, prices[row], checked, this.#discount);
      } catch (error) {
        rejected.push(rejection(row, error));
        return NaN;
      }
    });
    return { volatilities, rejected: rejected.sort(byRow) };
  }

  #checked(given: BatchModel): RateModel<number | readonly number[]> {
    const model = validate(batchModelSchema, given, 'model');
    if (makesOwnCurve(model.type) !== this.#hasOwnCurve) {
      const message = this.#hasOwnCurve
        ? `This book has the curve of a Vasicek or CIR model, and a ${model.type} model needs the market's. Make a book without a model.`
        : `A ${model.type} model makes its own curve. Give it as the book's model too.`;
      throw new InputError(message, { field: 'model.type' });
    }
    if (isQuote(model) && typeof model.volatility !== 'number')
      this.#checkLength('model.volatility', model.volatility);
    return model;
  }

  #checkLength(field: string, values: ArrayLike<number>): void {
    if (values?.length === this.#flows.length) return;
    const message = `${field} must have one entry for each of the ${this.#flows.length} products, got ${values?.length}.`;
    throw new InputError(message, { field });
  }

  #addUp(totals: Float64Array, { owners }: Group, values: Float64Array): void {
    for (let row = 0; row < owners.length; row++) {
      totals[owners[row]] += this.#flows[owners[row]]!.notional * values[row];
    }
  }

  #faults(model: RateModel<unknown>, prices: Float64Array): RejectedRow[] {
    const faults: RejectedRow[] = [];
    this.#flows.forEach((flows, row) => {
      if (!flows) return;
      if (isQuote(model) && this.#types[row] === 'bond-option')
        faults.push(rejection(row, notQuoted('bond-option')));
      else if (!Number.isFinite(prices[row])) {
        const fault = isQuote(model) && shiftFault(flows, model, this.#discount);
        faults.push(rejection(row, fault || new InputError(TOO_VOLATILE, { field: 'model' })));
      }
    });
    return faults;
  }
}

const QUOTED: readonly unknown[] = ['swaption', 'cap', 'floor'];
const TOO_VOLATILE = `The model moves this product's bonds too far to price it: their logarithms must have a deviation below ${LARGEST_DEVIATION}. Check that volatilities are decimals, and that no reversion is far below 0.`;

const notQuoted = (type: unknown): InputError =>
  new InputError(
    `Only swaptions, caps and floors have a "black" or "bachelier" volatility, but this is a ${String(type)}.`,
    {
      field: 'product.type',
    },
  );
