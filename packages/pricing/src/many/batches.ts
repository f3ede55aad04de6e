// Sorts trades into the batch pricers that `price` would use for each alone.
import { InputError, type RunOptions } from '@kolmo/kernel';
import { flatAmerican, flatAmericanPrices } from '../early-exercise/methods.js';
import { blackScholesTerms, type ExactPrice } from '../exact-methods.js';
import { europeansOnCurves } from '../flat-options.js';
import { type GreekChoice, greekChoiceSchema, shapedGreeks } from '../greeks/names.js';
import { marketNotes } from '../market-notes.js';
import type { Method, PriceRequest, PriceResult, RatePriceRequest } from '../price.js';
import { isQuote, rateModelSchema } from '../rates/models.js';
import { isRateProduct } from '../rates/products.js';
import { rateClosedForms, type RateTrade } from '../rates/trade.js';
import { PlainTradeChecker } from './checker.js';

type Without<Request, Names> = Request extends unknown ? Omit<Request, Names & string> : never;
export type TradeRequest = Without<PriceRequest | RatePriceRequest, keyof RunOptions>;

export interface Batch {
  readonly rows: number[];
  /** Nothing for a trade that it leaves to `price`. */
  run(options: RunOptions): Promise<(PriceResult | undefined)[]>;
}

type Pricer<Item> = (items: Item[], options: RunOptions) => ReturnType<Batch['run']>;

const BATCHED_FIELDS = new Set(['model', 'market', 'product', 'method', 'greeks', 'seed']);

const allows = (method: Method | undefined, type: Method['type']): boolean =>
  method === undefined || (method?.type === type && Object.keys(method).length === 1);

export class Batches {
  readonly #byKey = new Map<string, Batch & { readonly items: unknown[] }>();
  readonly #ids = new Map<unknown, number>();
  readonly #checker = new PlainTradeChecker();
  readonly #choices = new Map<unknown, GreekChoice | undefined>();

  get all(): Batch[] {
    return [...this.#byKey.values()];
  }

  /** Takes the trade if a batch pricer serves it. */
  offer(request: TradeRequest, row: number): void {
    if (!request || !Object.keys(request).every((name) => BATCHED_FIELDS.has(name))) return;
    const { greeks: asked = false } = request;
    if (!this.#choices.has(asked)) this.#choices.set(asked, greekChoiceSchema.safeParse(asked).data);
    const greeks = this.#choices.get(asked);
    if (greeks === undefined) return;
    if (isRateProduct(request.product)) this.#offerRates(request, greeks, row);
    else this.#offerPlain(request as PriceRequest, greeks, row);
  }

  #offerPlain(request: PriceRequest, greeks: GreekChoice, row: number): void {
    const trade = this.#checker.check(request);
    if (!trade || typeof trade.market.spot !== 'number') return;
    const resultOf = (
      method: Method['type'],
      found: ExactPrice | { reason: string } | undefined,
      notes: readonly string[],
    ): PriceResult | undefined => {
      if (!found || 'reason' in found) return undefined;
      const chosen = found.greeks && { greeks: shapedGreeks(found.greeks, greeks, trade.market) };
      return { method, standardError: 0, notes, ...found, ...chosen };
    };
    const notes = marketNotes(trade.market, trade.product.expiry);
    // The first trade's pricer serves the whole batch, so each item brings its own notes.
    const european = allows(request.method, 'closed-form') && blackScholesTerms(trade);
    if (european) {
      return this.#add(
        `${trade.product.type} ${String(greeks)}`,
        row,
        { ...european, notes },
        async (items, options) =>
          (await europeansOnCurves(items, greeks !== false, options)).map((one, k) =>
            resultOf('closed-form', one, items[k].notes),
          ),
      );
    }
    const american = allows(request.method, 'integral-equation') && flatAmerican(trade);
    if (!american) return;
    this.#add(`american ${String(greeks)}`, row, { ...american, notes }, async (items, options) =>
      (await flatAmericanPrices(items, greeks !== false, options)).map((one, k) =>
        resultOf('integral-equation', one, items[k].notes),
      ),
    );
  }

  #offerRates(request: TradeRequest, greeks: GreekChoice, row: number): void {
    const trade = request as RateTrade;
    const model = trade.model && rateModelSchema.safeParse(trade.model).data;
    if (!allows(request.method, 'closed-form') || (trade.model !== undefined && !model)) return;
    // Quotes that differ only in their volatility share a book.
    const shared = JSON.stringify(model && isQuote(model) ? { ...model, volatility: 0 } : model);
    if (!this.#ids.has(trade.market)) this.#ids.set(trade.market, this.#ids.size);
    const key = `${shared} ${this.#ids.get(trade.market)} ${String(greeks)}`;
    this.#add(key, row, trade, async (items, options) => {
      const found = await rateClosedForms(items, greeks, options).catch((error: unknown) => {
        if (error instanceof InputError) return [];
        throw error;
      });
      return found.map((one) =>
        'reason' in one ? undefined : { method: 'closed-form', standardError: 0, ...one },
      );
    });
  }

  #add<Item>(key: string, row: number, item: Item, pricer: Pricer<Item>): void {
    let batch = this.#byKey.get(key);
    if (!batch) {
      const items: Item[] = [];
      this.#byKey.set(key, (batch = { rows: [], items, run: (options) => pricer(items, options) }));
    }
    batch.rows.push(row);
    batch.items.push(item);
  }
}
