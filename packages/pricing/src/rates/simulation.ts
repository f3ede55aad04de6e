// Lets `monteCarlo` take a short-rate model, with a rate product or with a user's own formulas.
import { InputError } from '@kolmo/kernel/errors';
import { resolveTimes, validate, type Market, type MarketInput } from '@kolmo/market';
import { shortRateModelSchema, type ShortRateModel } from '@kolmo/sde';
import { isShortRateModel } from '@kolmo/sde/engine';
import { chosenGreeks, type GreekChoice, type GreekName } from '../greeks/names.js';
import { curveNotes } from '../market-notes.js';
import type { Contract } from '../products/contract.js';
import { contractOf, type Product, type ProductInput, productSchema } from '../products/index.js';
import { RateBook } from './book.js';
import { rateContract } from './contract.js';
import { checkedMarket } from './models.js';
import { isRateProduct, RATE_PRODUCT_TYPES, type RateProduct, rateProductSchema } from './products.js';
import { rateNotes } from './trade.js';

export interface ShortRateTrade {
  readonly model: ShortRateModel;
  /** Under Vasicek and CIR it is needed only for its date and calendar. */
  readonly market?: Partial<MarketInput> | undefined;
  /** Besides a rate product, a `path` or a `european` with a formula in the short rate `r`. */
  readonly product: RateProduct | ProductInput;
}

/** Looks at types alone, so the request need not have been checked. */
export const isRateRequest = (request: { readonly model?: unknown; readonly product?: unknown }): boolean =>
  isRateProduct(request?.product) || isShortRateModel(request?.model);

const SIMULATED_GREEKS: readonly GreekName[] = ['vega', 'rho', 'parameters'];

function contractUnder(model: ShortRateModel, market: Market, product: unknown): Contract {
  if (isRateProduct(product))
    return rateContract(validate(rateProductSchema, product, 'product'), model, market);
  const { type, payoff } = (product ?? {}) as { type?: unknown; payoff?: unknown };
  if (type === 'path' || (type === 'european' && payoff !== undefined)) {
    return contractOf(validate(productSchema, resolveTimes<Product>(product as Product, market), 'product'));
  }
  const message = `The ${model.type} model has a short rate r and no asset, so product.type must be one of ${RATE_PRODUCT_TYPES.join(', ')}, or else path or european with a payoff formula; got ${JSON.stringify(type)}.`;
  throw new InputError(message, { field: 'product.type' });
}

/** Checks the trade, and keeps of the Greeks those that a short rate has. */
export function shortRateSimulation(
  trade: Partial<ShortRateTrade>,
  choice: GreekChoice = false,
): { model: ShortRateModel; market: Market; contract: Contract; greeks: GreekChoice; notes: string[] } {
  const model = validate(shortRateModelSchema, trade.model, 'model');
  const market = checkedMarket(model, trade.market);
  const notes = rateNotes(trade, choice);
  if (typeof choice === 'object' && choice.includes('gamma'))
    notes.push('Only the closed forms give the gamma of a rate product.');
  const greeks = choice && chosenGreeks(choice).filter((name) => SIMULATED_GREEKS.includes(name));
  const { product } = trade;
  const contract = contractUnder(model, market, product);
  const ofCurve = isRateProduct(product)
    ? new RateBook({ model, market, products: [product] }).notesOn(0)
    : curveNotes({ rate: market.rate }, contract.expiry);
  return { model, market, contract, greeks, notes: [...notes, ...ofCurve] };
}
