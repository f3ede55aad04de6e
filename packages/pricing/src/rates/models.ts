import { discountFactor, marketSchema, prepareCalendar, validate } from '@kolmo/market';
import type { Market, RateMarket } from '@kolmo/market';
import { column, defineKernel, rowFunction } from '@kolmo/kernel';
import type { ShortRateModel } from '@kolmo/sde';
import { marketFor, ownDiscount, shortRateSchemas, structureCache } from '@kolmo/sde/engine';
import * as z from 'zod';
import type { Discount } from './flows.js';

/** How a volatility is quoted: the rate plus `shift` is lognormal, or the rate is normal. */
export type Quoting =
  | { readonly type: 'black'; readonly shift?: number | undefined }
  | { readonly type: 'bachelier' };

/** A quoted volatility, as a decimal: 85 basis points is 0.0085. In a batch, one for all or one per product. */
export type QuoteModel<Volatility = number> = Quoting & { readonly volatility: Volatility };

export type RateModel<Volatility = number> = ShortRateModel | QuoteModel<Volatility>;

const black = { type: z.literal('black'), shift: z.number().min(0).max(0.2).optional() };
const bachelier = { type: z.literal('bachelier') };

export const quotingSchema: z.ZodType<Quoting> = z.discriminatedUnion('type', [
  z.strictObject(black),
  z.strictObject(bachelier),
]);

function modelSchemaWith<Volatility>(
  shaped: (one: z.ZodNumber) => z.ZodType<Volatility>,
): z.ZodType<RateModel<Volatility>> {
  const normal = z.number().nonnegative().max(0.25, 'must be at most 0.25 (85 basis points is 0.0085)');
  return z.discriminatedUnion('type', [
    ...shortRateSchemas,
    z.strictObject({ ...black, volatility: shaped(z.number().nonnegative().lt(10)) }),
    z.strictObject({ ...bachelier, volatility: shaped(normal) }),
  ]) as z.ZodType<RateModel<Volatility>>;
}

export const rateModelSchema = /* @__PURE__ */ modelSchemaWith((one) => one);
export const batchModelSchema = /* @__PURE__ */ modelSchemaWith((one) =>
  z.preprocess(
    (value) => (ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value),
    z.union([one, z.array(one)]),
  ),
);

export const isQuote = <Volatility>(model: RateModel<Volatility>): model is QuoteModel<Volatility> =>
  model.type === 'black' || model.type === 'bachelier';

export function checkedMarket(model: RateModel<unknown> | undefined, given: unknown): Market {
  const market = validate(marketSchema, marketFor(model, given), 'market');
  return market.calendar ? { ...market, calendar: prepareCalendar(market.calendar) } : market;
}

const OWN_CURVE_INPUTS = ['maturity', 'model.r0', 'model.kappa', 'model.theta', 'model.sigma'];
const ownCurves = /* @__PURE__ */ structureCache<ReturnType<typeof rowFunction>>();

/** Today's discount factors: the model's if it makes its own, and otherwise the market's. */
export function discountsOf(model: RateModel<unknown> | undefined, market: RateMarket): Discount {
  if (!model || !('r0' in model)) return (time) => discountFactor(market, time);
  const { type, r0, kappa, theta, sigma } = model;
  const curve = ownCurves(type, () =>
    rowFunction(
      defineKernel({ outputs: { discount: ownDiscount(type, column('maturity')) } }),
      OWN_CURVE_INPUTS,
    ),
  );
  return (time) => curve(time, r0, kappa, theta, sigma)[0];
}
