// Checks trades as `price` does, but what many of them share only once.
import { InputError } from '@kolmo/kernel';
import { dividendMarketSchema, type Market, type MarketInput, yearsTo } from '@kolmo/market';
import { type Model, modelSchema } from '@kolmo/sde';
import type { Trade } from '../exact-methods.js';
import type { PriceRequest } from '../price.js';
import { productSchema } from '../products/index.js';

const BATCHED_TYPES: readonly unknown[] = ['european', 'digital', 'american'];
const DATING = ['date', 'timeZone', 'expiryTime', 'dayCount', 'calendar'] as const;

const hasOneSpot = ({ spot }: MarketInput): boolean =>
  typeof spot === 'number' && spot > 0 && spot < Infinity;

function differsInSpotAlone(one: MarketInput, other: MarketInput): boolean {
  const names = Object.keys({ ...one, ...other }) as (keyof MarketInput)[];
  return (
    hasOneSpot(one) &&
    hasOneSpot(other) &&
    names.every((name) => name === 'spot' || one[name] === other[name])
  );
}

export class PlainTradeChecker {
  readonly #models = new Map<unknown, Model | undefined>();
  readonly #markets = new Map<unknown, Market | undefined>();
  #last?: { readonly given: MarketInput; readonly checked: Market };
  #expiries?: { readonly market: MarketInput; readonly years: Map<string, number> };

  /** A call, put or digital in years. Nothing for any other trade, or for a fault, which `price` then words. */
  check({ model, market, product }: PriceRequest): Trade | undefined {
    if (!BATCHED_TYPES.includes(product?.type) || !market) return undefined;
    if (!this.#models.has(model)) this.#models.set(model, modelSchema.safeParse(model).data);
    if (!this.#markets.has(market)) this.#markets.set(market, this.#checkedMarket(market));
    const { expiry } = product as { expiry?: unknown };
    const inYears =
      typeof expiry === 'string' ? { ...product, expiry: this.#years(market, expiry) } : product;
    const trade = {
      model: this.#models.get(model),
      market: this.#markets.get(market),
      product: productSchema.safeParse(inYears).data,
    };
    return trade.model && trade.market && trade.product && (trade as Trade);
  }

  #checkedMarket(given: MarketInput): Market | undefined {
    if (this.#last && differsInSpotAlone(this.#last.given, given)) {
      return { ...this.#last.checked, spot: given.spot as number };
    }
    const checked = dividendMarketSchema.safeParse(given).data;
    if (checked) this.#last = { given, checked };
    return checked;
  }

  #years(market: MarketInput, expiry: string): number {
    const known = this.#expiries?.market;
    if (!known || DATING.some((name) => known[name] !== market[name]))
      this.#expiries = { market, years: new Map() };
    const { years } = this.#expiries!;
    try {
      if (!years.has(expiry)) years.set(expiry, yearsTo(market, expiry));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      years.set(expiry, NaN);
    }
    return years.get(expiry)!;
  }
}
