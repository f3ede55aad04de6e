// European prices and Greeks from any characteristic function.
import { InputError, type Runtime } from '@kolmo/kernel';
import {
  assetCount,
  discountFactor,
  dividendYieldOf,
  forward,
  instantaneousForward,
  marketSchema,
} from '@kolmo/market';
import { spotOf, validate, type Market, type Right } from '@kolmo/market';
import { hestonSchema, type HestonModel } from '@kolmo/sde';
import * as z from 'zod';
import { rightSchema, signOf } from '../products/terms.js';
import { carrMadanMethod } from './carr-madan.js';
import { cosMethod } from './cos.js';
import { FourierGrid, type FourierGridOptions, type FourierValues } from './fourier-grid.js';
import { type FourierModel, fourierModel, type NamedFourierModel } from './fourier-models.js';
import { hestonCharacteristic, type HestonParameter } from './heston-moments.js';
import type { BatchOptions } from './rows.js';
import { type Inversion, invert, withFallback } from './spectrum.js';

export interface EuropeanTerms {
  readonly right: Right;
  readonly strike: number;
  readonly expiry: number;
}

export interface FourierSettings {
  readonly market: Market;
  readonly greeks?: boolean | undefined;
  /** The error to aim for: of the time value on a contour (default 1e-13), or else of the forward (1e-11). */
  readonly tolerance?: number | undefined;
}

/** Per unit. `theta` is per year with the curves held. `rho` and `dividendYield` shift a whole curve. */
export interface FourierGreeks<Name extends string = string> {
  readonly delta: number;
  readonly gamma: number;
  readonly theta: number;
  readonly rho: number;
  readonly dividendYield: number;
  readonly parameters: Readonly<Record<Name, number>>;
  /** By the parameter `volatility` or `sigma`, or else by the square root of `v0`. */
  readonly vega?: number;
}

export interface FourierPrice<Greeks = FourierGreeks> {
  readonly price: number;
  /** An estimate of the numerical error, in the price's unit. */
  readonly error: number;
  readonly greeks?: Greeks;
}

export type HestonGreeks = Required<FourierGreeks<HestonParameter>>;

/** A price whose error exceeds this share of the forward, and the tolerance, is refused. */
export const WORST_ERROR = 1e-7;
/** Stands for an expiry of 0 in the kernel, whose answer is then not used. */
export const ANY_EXPIRY = 1;

const methodSchema = z.enum(['contour', 'cos', 'carr-madan']);
export type FourierMethod = z.infer<typeof methodSchema>;

/** From this many strikes at one expiry, one transform for all costs less than a series for each. */
const MANY_STRIKES = 32;

const either: Inversion = (slice, logStrikes) =>
  logStrikes.length < MANY_STRIKES
    ? withFallback(cosMethod, carrMadanMethod)(slice, logStrikes)
    : withFallback(carrMadanMethod, cosMethod)(slice, logStrikes);

const INVERSIONS = { cos: cosMethod, 'carr-madan': carrMadanMethod, either };
export const TOLERANCES = { contour: 1e-13, others: 1e-11 };

export const termsSchema = z.strictObject({
  right: rightSchema,
  strike: z.number().positive(),
  expiry: z.number().nonnegative().max(1000),
});
export const toleranceSchema = z.number().min(1e-15).max(1e-3);
const settingsShape = {
  market: marketSchema.refine((market) => assetCount(market) === 1, 'must have one spot'),
  greeks: z.boolean().optional(),
  tolerance: toleranceSchema.default(TOLERANCES.contour),
};
const oneSchema = z.strictObject({ model: hestonSchema, ...termsSchema.shape, ...settingsShape });
const manySchema = z.strictObject({
  model: z.looseObject({}),
  options: z.array(termsSchema),
  ...settingsShape,
  method: methodSchema.optional(),
  tolerance: toleranceSchema.optional(),
});

type Settings = FourierSettings & { readonly tolerance: number };

const parameterList = ({ characteristic, parameters }: FourierModel): number[] =>
  characteristic.parameters.map((name) => parameters[name]);

function gridOptions(options: readonly EuropeanTerms[], settings: Settings): FourierGridOptions {
  return {
    expiry: options.map(({ expiry }) => expiry || ANY_EXPIRY),
    logStrike: options.map(({ strike, expiry }) => Math.log(strike / forward(settings.market, expiry))),
    slopes: settings.greeks ? 'all' : 'none',
    tolerance: settings.tolerance,
  };
}

/** Adds the intrinsic value and the discounting to the value of the out-of-the-money option. */
function priceAt(
  index: number,
  { values, errors, slopes }: FourierValues,
  { right, strike, expiry }: EuropeanTerms,
  { characteristic, parameters }: FourierModel,
  { market, greeks, tolerance }: Settings,
): FourierPrice {
  const live = (x: number): number => (expiry > 0 ? x : 0);
  const [F, discount] = [forward(market, expiry), discountFactor(market, expiry)];
  const error = live(errors[index]);
  if (!(error <= Math.max(WORST_ERROR, 100 * tolerance))) {
    const message = `The Fourier integral does not converge at strike ${strike} and expiry ${expiry}.`;
    throw new InputError(`${message} Check the model, or try another method.`, { field: 'model' });
  }
  const sign = signOf(right);
  const forwardsHeld = strike >= F === (right === 'call') ? 0 : sign;
  const price = discount * (F * live(values[index]) + forwardsHeld * (F - strike));
  if (!greeks) return { price, error: discount * F * error };

  const names = characteristic.parameters;
  const slope = (run: number): number => discount * F * live(slopes[run * values.length + index]);
  const spot = spotOf(market);
  const held = expiry === 0 && strike === F ? sign / 2 : forwardsHeld;
  const exposure = slope(names.length + 1) + discount * F * held;
  const [rate, payout] = [market.rate, dividendYieldOf(market)].map((curve) =>
    instantaneousForward(curve, expiry, 'before'),
  );
  const byParameter = Object.fromEntries(names.map((name, j) => [name, slope(j)]));
  const byRoot = 'v0' in parameters ? 2 * Math.sqrt(parameters.v0) * byParameter.v0 : undefined;
  const vega = byParameter.volatility ?? byParameter.sigma ?? byRoot;
  return {
    price,
    error: discount * F * error,
    greeks: {
      delta: exposure / spot,
      gamma: slope(names.length + 2) / spot ** 2,
      ...(vega !== undefined && { vega }),
      theta: rate * price - (rate - payout) * exposure - slope(names.length),
      rho: expiry * (exposure - price),
      dividendYield: -expiry * exposure,
      parameters: byParameter,
    },
  };
}

/** One European option in Heston's model. The price is never negative. */
export function hestonEuropean(
  request: EuropeanTerms & FourierSettings & { readonly model: HestonModel },
  options?: Pick<BatchOptions, 'device'>,
): FourierPrice<HestonGreeks> & { readonly runtime: Runtime } {
  const checked = validate(oneSchema, request);
  const model = {
    characteristic: hestonCharacteristic,
    parameters: checked.model,
  } as unknown as FourierModel;
  const grid = new FourierGrid(model.characteristic, gridOptions([checked], checked));
  const found = grid.evaluateSync(parameterList(model), options);
  return {
    ...(priceAt(0, found, checked, model, checked) as FourierPrice<HestonGreeks>),
    runtime: found.runtime,
  };
}

export interface FourierRequest extends FourierSettings {
  readonly model: NamedFourierModel | FourierModel;
  /** By default `contour` where its path may bend, as under Heston and variance gamma, or else the faster of the others. */
  readonly method?: FourierMethod | undefined;
  readonly options: readonly EuropeanTerms[];
}

/** Many European options in one model. Neighbouring strikes of an expiry share most of the work. */
export async function fourierPrices(
  request: FourierRequest,
  runOptions?: BatchOptions,
): Promise<{ readonly prices: readonly FourierPrice[]; readonly runtime: Runtime }> {
  const settings = validate(manySchema, request);
  const model = fourierModel(request.model);
  const method = settings.method ?? (model.characteristic.isAnalytic ? 'contour' : 'either');
  const checked = {
    ...settings,
    tolerance: settings.tolerance ?? TOLERANCES[method === 'contour' ? method : 'others'],
  };
  const [grid, given] = [gridOptions(checked.options, checked), parameterList(model)];
  const found = await (method === 'contour'
    ? new FourierGrid(model.characteristic, grid).evaluate(given, runOptions)
    : invert(INVERSIONS[method], model.characteristic, given, grid, runOptions));
  const prices = checked.options.map((terms, index) => priceAt(index, found, terms, model, checked));
  return { prices, runtime: found.runtime };
}
