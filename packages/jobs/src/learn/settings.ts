import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { type Chain, resolveTimes, validate, type WithTimes } from '@kolmo/market';
import { type PricingRequest, productSchema } from '@kolmo/pricing';
import * as z from 'zod';

export const INPUTS = ['volatility', 'maturity', 'spot'] as const;
export type Input = (typeof INPUTS)[number];
export type Range = readonly [lowest: number, highest: number];
/** `volatility` is today's, the square root of Heston's v0. `maturity` is in years. */
export type Box = Readonly<Record<Input, Range>>;

/** Any product that simulation prices, with its times in years. */
export type LearnedProduct = Extract<PricingRequest['product'], { readonly expiry: number }>;

export interface LearnSettings {
  /** By default a one-year at-the-money Asian call. Its dates stretch with the maturity. */
  readonly product?: WithTimes<LearnedProduct> | undefined;
  /** By default: spot within 20%, 0.5 to 1.5 times today's volatility, and 0.25 to 2 years. */
  readonly box?: Partial<Box> | undefined;
  /** The largest held-out error to aim for, in the price's unit. By default 0.05% of the spot. */
  readonly tolerance?: number | undefined;
  /** About the most path steps to simulate in all. */
  readonly budget?: number | undefined;
}

export interface CheckedSettings extends LearnSettings {
  readonly product?: LearnedProduct | undefined;
}

const rangeSchema = (most: number): z.ZodType<Range | undefined> =>
  z
    .tuple([z.number().positive().max(most), z.number().positive().max(most)])
    .refine(([lowest, highest]) => lowest < highest, 'must be [lowest, highest], the first below the second')
    .optional();

export const settingsSchema = z.strictObject({
  product: productSchema
    .refine((product) => 'expiry' in product && Number(product.expiry) > 0, {
      path: ['expiry'],
      error: 'must be above 0',
    })
    .optional(),
  box: z
    .strictObject({
      spot: rangeSchema(Number.MAX_VALUE),
      volatility: rangeSchema(5),
      maturity: rangeSchema(100),
    })
    .optional(),
  tolerance: z.number().positive().optional(),
  budget: z.number().min(1e6).max(1e14).optional(),
});

const EARLY_EXERCISE = 'has early exercise';
const OBSTACLES = new Map<unknown, string>([
  ['american', EARLY_EXERCISE],
  ['bermudan', EARLY_EXERCISE],
  ['spread', 'needs two assets'],
  ...['zero-bond', 'bond', 'bond-option', 'swap', 'swaption', 'cap', 'floor'].map(
    (type) => [type, 'needs a model of interest rates'] as const,
  ),
]);

function refuseUnlearnable(type: unknown): void {
  const obstacle = OBSTACLES.get(type);
  if (!obstacle) return;
  throw new InputError(
    `product.type ${quote(type)} ${obstacle}, so it cannot be learned from a chain, which gives plain simulation of one asset. ` +
      'Price it with "kolmo price".',
    { field: 'product.type' },
  );
}

/** A product's dates count from the day of the quotes. */
export function checkedSettings(settings: LearnSettings, { date }: Chain): CheckedSettings {
  refuseUnlearnable(settings?.product?.type);
  const product = settings?.product && resolveTimes(settings.product, { date });
  return validate(settingsSchema, product ? { ...settings, product } : settings) as CheckedSettings;
}
