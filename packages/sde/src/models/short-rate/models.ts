import type { MarketInput } from '@kolmo/market';
import * as z from 'zod';
import { correlationCoefficient } from '../fields.js';

interface Reverting {
  /** Today's short rate. */
  readonly r0: number;
  readonly kappa: number;
  /** The level that the rate reverts to. */
  readonly theta: number;
  readonly sigma: number;
}

/** dr = kappa (theta - r) dt + sigma dW. The model makes its own curve. */
export interface VasicekModel extends Reverting {
  readonly type: 'vasicek';
}

/** dr = kappa (theta - r) dt + sigma √r dW. The model makes its own curve. */
export interface CirShortRateModel extends Reverting {
  readonly type: 'cir-short-rate';
}

/** r = x + φ(t), dx = -a x dt + sigma dW, with φ fitted to the market's curve. */
export interface HullWhiteModel {
  readonly type: 'hull-white';
  readonly a: number;
  /** In units of the rate: 0.01 is 100 basis points a year. */
  readonly sigma: number;
}

/** G2++: r = x + y + φ(t), with x as in Hull-White, dy = -b y dt + eta dZ and dW dZ = rho dt. */
export interface G2Model extends Omit<HullWhiteModel, 'type'> {
  readonly type: 'g2';
  readonly b: number;
  readonly eta: number;
  readonly rho: number;
}

export type ShortRateModel = VasicekModel | CirShortRateModel | HullWhiteModel | G2Model;
export type ShortRateType = ShortRateModel['type'];

const upTo = (most: number): z.ZodNumber => z.number().nonnegative().max(most);
const reversion = z.number().min(-1).max(100);
const rate = z.number().min(-0.5).max(1);

export const shortRateSchemas = [
  z.strictObject({ type: z.literal('vasicek'), r0: rate, kappa: reversion, theta: rate, sigma: upTo(0.25) }),
  z.strictObject({
    type: z.literal('cir-short-rate'),
    r0: upTo(1),
    kappa: upTo(100),
    theta: upTo(1),
    sigma: upTo(2),
  }),
  z.strictObject({ type: z.literal('hull-white'), a: reversion, sigma: upTo(0.25) }),
  // Two factors that nearly cancel can each be very volatile.
  z.strictObject({
    type: z.literal('g2'),
    a: reversion,
    sigma: upTo(2),
    b: reversion,
    eta: upTo(2),
    rho: correlationCoefficient,
  }),
] as const;

export const shortRateModelSchema: z.ZodType<ShortRateModel> = z.discriminatedUnion('type', shortRateSchemas);

const TYPES: readonly unknown[] = ['vasicek', 'cir-short-rate', 'hull-white', 'g2'] satisfies ShortRateType[];

/** Looks at the type alone, so the model need not have been checked. */
export const isShortRateModel = (model: unknown): model is ShortRateModel =>
  TYPES.includes((model as { type?: unknown } | undefined)?.type);

/** Whether the model's parameters, and not the market, give today's discount factors. */
export const makesOwnCurve = (type: unknown): type is 'vasicek' | 'cir-short-rate' =>
  type === 'vasicek' || type === 'cir-short-rate';

/** The values of `modelParameter`. */
export function modelValues(model: ShortRateModel): Record<string, number> {
  const { type: _, ...numbers } = model;
  return Object.fromEntries(Object.entries(numbers).map(([name, value]) => [`model.${name}`, value]));
}

/**
 * A market as a rate model sees it, for a schema to check: without equities, and with no curve if the model
 * makes its own. The spot is that of a unit of cash.
 */
export function marketFor(model: { readonly type: string } | undefined, market: unknown = {}): unknown {
  if (typeof market !== 'object' || market === null) return market;
  const { dividendYield: _, dividends: __, ...rest } = market as MarketInput;
  return { ...rest, spot: 1, ...(makesOwnCurve(model?.type) && { rate: 0 }) };
}
