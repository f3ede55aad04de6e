// Prices by a method of @kolmo/pricing or, for decisions that no grid can take, by regression.
import { validate } from '@kolmo/market';
import { isRateProduct, methodSchema, price, type PriceRequest, type PriceResult } from '@kolmo/pricing';
import { gridRefusal } from '@kolmo/pricing/engine';
import { priceByRegression, PRODUCTS, regressionSchema } from '@kolmo/stopping';
import type { RegressionRequest, RegressionResult } from '@kolmo/stopping';
import * as z from 'zod';

export type AnyPriceResult = PriceResult & Partial<Omit<RegressionResult, keyof PriceResult>>;

export const regressionMethodSchema: z.ZodObject = regressionSchema.extend({ type: z.literal('regression') });
export const anyMethodSchema: z.ZodType = z.discriminatedUnion('type', [
  ...methodSchema.options,
  regressionMethodSchema,
]);

/** The parts are unchecked. Whichever pricer gets them refuses bad ones. */
export function takesRegression(
  job: Partial<Record<'model' | 'market' | 'product' | 'method', unknown>>,
): boolean {
  const { model, market, product, method } = job as PriceRequest;
  if (method !== undefined) return (method?.type as string) === 'regression';
  if (!Object.hasOwn(PRODUCTS, product?.type)) return false;
  if (product.type !== 'american' && product.type !== 'bermudan') return true;
  return (
    !!model && !!market && !!gridRefusal({ model, market, product } as Parameters<typeof gridRefusal>[0])
  );
}

export function priceByAnyMethod(request: PriceRequest): Promise<AnyPriceResult> {
  validate(anyMethodSchema.optional(), request.method, 'method');
  return takesRegression(request) ? priceByRegression(request as RegressionRequest) : price(request);
}

/** Its strike is a rate, and its Greeks are by the curve. */
export const isOnRates = (product: unknown): boolean =>
  isRateProduct(product) || (product as { type?: unknown } | undefined)?.type === 'bermudan-swaption';
