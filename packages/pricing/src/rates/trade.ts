// One rate product at a time, on top of the book.
import type { RunOptions, Runtime } from '@kolmo/kernel';
import { validate, type MarketInput } from '@kolmo/market';
import { makesOwnCurve } from '@kolmo/sde/engine';
import * as z from 'zod';
import { refuse, type RejectedRow } from '../analytic/rows.js';
import type { GreekChoice } from '../greeks/names.js';
import { RateBook, type RateGreeks } from './book.js';
import type { RateDetails } from './flows.js';
import { isQuote, type QuoteModel, type Quoting, quotingSchema, type RateModel } from './models.js';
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

const rowOf = (columns: object, row: number): RateGreeks =>
  Object.fromEntries(
    Object.entries(columns).map(([name, part]) => [
      name,
      part instanceof Float64Array ? part[row] : rowOf(part, row),
    ]),
  );

function missingModel({ type }: RateProduct, row: number): RejectedRow {
  const reason = `model is missing: a ${type} needs one, such as { "type": "hull-white", "a": 0.05, "sigma": 0.01 }.`;
  return { row, kind: 'invalid', field: 'model', reason };
}

/** For trades that share a market and a model, but for a quoted volatility, which each may have its own. */
export async function rateClosedForms(
  trades: readonly RateTrade[],
  choice: GreekChoice,
  options: RunOptions,
  age = 0,
): Promise<(RateValue | RejectedRow)[]> {
  const [{ model, market }] = trades;
  const book = new RateBook({ model, market, products: trades.map(({ product }) => product) }, age);
  if (book.rejected.length === trades.length) return [...book.rejected];
  const onCurve =
    choice && (['rho', 'gamma'] as const).filter((name) => choice === true || choice.includes(name));
  const quotes = model &&
    isQuote(model) && { ...model, volatility: trades.map((trade) => (trade.model as QuoteModel).volatility) };
  const { prices, greeks, errors, rejected, runtime } = await book.prices(
    quotes || (model ?? { type: 'bachelier', volatility: 0 }),
    { ...options, greeks: model ? choice : onCurve },
  );
  const faults = new Map(rejected.map((fault) => [fault.row, fault]));
  const unread = new Set(book.rejected.map(({ row }) => row));
  return trades.map((trade, row) => {
    const { product } = trade;
    if (!model && !unread.has(row) && !CERTAIN.includes(product.type)) return missingModel(product, row);
    if (faults.has(row)) return faults.get(row)!;
    const notes = [...rateNotes(trade, choice), ...book.notesOn(row)];
    if (errors && errors[row] > ERROR_WORTH_A_NOTE * (product.notional ?? 1)) {
      notes.push(
        `The quadrature over the second factor has an error of about ${errors[row].toPrecision(2)}.`,
      );
    }
    return {
      price: prices[row],
      ...book.details[row],
      ...(greeks && { greeks: rowOf(greeks, row) }),
      ...(errors && { error: errors[row] }),
      notes,
      runtime,
    };
  });
}

export async function rateClosedForm(
  trade: RateTrade,
  choice: GreekChoice,
  options: RunOptions,
): Promise<RateValue> {
  const [found] = await rateClosedForms([trade], choice, options);
  return 'reason' in found ? refuse(found) : found;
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
