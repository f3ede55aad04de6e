// One rate product at a time, on top of the book.
import { InputError, type RunOptions, type Runtime } from '@kolmo/kernel';
import { validate, type MarketInput } from '@kolmo/market';
import { makesOwnCurve } from '@kolmo/sde/engine';
import * as z from 'zod';
import { refuse } from '../analytic/rows.js';
import type { GreekChoice } from '../greeks/names.js';
import { RateBook, type RateGreeks } from './book.js';
import type { RateDetails } from './flows.js';
import { type Quoting, quotingSchema, type RateModel } from './models.js';
import type { RateProduct } from './products.js';

export interface RateTrade {
  /** Bonds and swaps need none. */
  readonly model?: RateModel | undefined;
  /** Under Vasicek and CIR it is needed only for its date and calendar. */
  readonly market?: Partial<MarketInput> | undefined;
  readonly product: RateProduct;
}

export interface RateValue extends RateDetails {
  readonly price: number;
  readonly greeks?: RateGreeks;
  readonly error?: number;
  readonly notes: readonly string[];
  readonly runtime: Runtime;
}

const CERTAIN: readonly string[] = ['zero-bond', 'bond', 'swap'] satisfies RateProduct['type'][];
/** Per unit of notional. */
const ERROR_WORTH_A_NOTE = 1e-8;

function bookOf({ model, market, product }: RateTrade): RateBook {
  const book = new RateBook({ model, market, products: [product] });
  if (book.rejected.length > 0) refuse(book.rejected[0]);
  return book;
}

/** What a request asks for or gives in vain. */
export function rateNotes(
  { model, market }: Omit<RateTrade, 'product'>,
  greeks: GreekChoice = false,
): string[] {
  const notes = (typeof greeks === 'boolean' ? [] : greeks)
    .filter((name) => ['delta', 'theta', 'dividendYield'].includes(name))
    .map((name) => `A rate product has no ${name}. Its sensitivity to the curve is rho.`);
  const isCurveUnused = makesOwnCurve(model?.type) && market?.rate !== undefined;
  const unused = `market.rate is not used, because the ${model?.type} model makes its own curve. The hull-white and g2 models fit the market's.`;
  return isCurveUnused ? [...notes, unused] : notes;
}

const firstOf = (columns: object): RateGreeks =>
  Object.fromEntries(
    Object.entries(columns).map(([name, part]) => [
      name,
      part instanceof Float64Array ? part[0] : firstOf(part),
    ]),
  );

export async function rateClosedForm(
  trade: RateTrade,
  choice: GreekChoice,
  options: RunOptions,
): Promise<RateValue> {
  const book = bookOf(trade);
  const { model, product } = trade;
  if (!model && !CERTAIN.includes(product.type)) {
    const message = `model is missing: a ${product.type} needs one, such as { "type": "hull-white", "a": 0.05, "sigma": 0.01 }.`;
    throw new InputError(message, { field: 'model' });
  }
  const onCurve =
    choice && (['rho', 'gamma'] as const).filter((name) => choice === true || choice.includes(name));
  const { prices, greeks, errors, rejected, runtime } = await book.prices(
    model ?? { type: 'bachelier', volatility: 0 },
    { ...options, greeks: model ? choice : onCurve },
  );
  if (rejected.length > 0) refuse(rejected[0]);
  const notes = rateNotes(trade, choice);
  if (errors && errors[0] > ERROR_WORTH_A_NOTE * (product.notional ?? 1)) {
    notes.push(`The quadrature over the second factor has an error of about ${errors[0].toPrecision(2)}.`);
  }
  return {
    price: prices[0],
    ...book.details[0],
    ...(greeks && { greeks: firstOf(greeks) }),
    ...(errors && { error: errors[0] }),
    notes,
    runtime,
  };
}

/** For the schema of a rate request. What its trade must hold depends on the model, and is checked later. */
export const unreadTradeFields = { model: z.any().optional(), market: z.any().optional(), product: z.any() };

const detailsSchema = z.strictObject(unreadTradeFields);
const volatilitySchema = z.strictObject({ ...unreadTradeFields, price: z.number(), quoting: quotingSchema });

/** The par rate and annuity of a swap, swaption, cap or floor, or the accrued interest of a bond. */
export const rateDetails = (trade: RateTrade): RateDetails =>
  bookOf(validate(detailsSchema, trade)).details[0];

/** The lognormal, shifted-lognormal or normal volatility at which a swaption, cap or floor has a price. */
export function rateVolatility(
  quote: RateTrade & { readonly price: number; readonly quoting: Quoting },
): number {
  const { price, quoting, ...trade } = validate(volatilitySchema, quote);
  const { volatilities, rejected } = bookOf(trade).volatilities([price], quoting);
  return rejected.length > 0 ? refuse(rejected[0]) : volatilities[0];
}
