// European prices and Greeks from any characteristic function, with Heston's built in.
import { InputError, type Runtime } from '@kolmo/kernel';
import {
  assetCount,
  discountFactor,
  dividendYieldOf,
  forward,
  forwardRate,
  marketSchema,
} from '@kolmo/market';
import { spotOf, validate, type Market, type Right } from '@kolmo/market';
import { hestonSchema, type HestonModel } from '@kolmo/sde';
import * as z from 'zod';
import type { CharacteristicFunction } from './characteristic.js';
import { FourierGrid, type FourierValues } from './fourier-grid.js';
import { hestonCharacteristic, type HestonParameter } from './heston-moments.js';
import type { BatchOptions } from './rows.js';

/** A model given by its characteristic function. */
export interface FourierModel<Name extends string = string> {
  readonly characteristic: CharacteristicFunction<Name>;
  readonly parameters: Readonly<Record<Name, number>>;
}

export interface EuropeanTerms {
  readonly right: Right;
  readonly strike: number;
  readonly expiry: number;
}

export interface FourierSettings {
  readonly market: Market;
  readonly greeks?: boolean | undefined;
  /** The error to aim for, relative to the time value. Default 1e-13. */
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
  /** For a model with a starting variance `v0`: the derivative in its square root. */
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
const WORST_ERROR = 1e-7;
/** Stands for an expiry of 0 in the kernel, whose answer is then not used. */
const ANY_EXPIRY = 1;

const termsSchema = z.strictObject({
  right: z.enum(['call', 'put']),
  strike: z.number().positive(),
  expiry: z.number().nonnegative().max(1000),
});
const settingsShape = {
  market: marketSchema.refine((market) => assetCount(market) === 1, 'must have one spot'),
  greeks: z.boolean().optional(),
  tolerance: z.number().min(1e-15).max(1e-3).default(1e-13),
};
const oneSchema = z.strictObject({ model: hestonSchema, ...termsSchema.shape, ...settingsShape });
const manySchema = z.strictObject({
  model: z.looseObject({}),
  options: z.array(termsSchema),
  ...settingsShape,
});

type Settings = FourierSettings & { readonly tolerance: number };

function fourierModel(model: HestonModel | FourierModel): FourierModel {
  if (!('characteristic' in model)) {
    const { type: _, ...parameters } = validate(hestonSchema, model, 'model');
    return { characteristic: hestonCharacteristic, parameters };
  }
  const shape = Object.fromEntries(model.characteristic.parameters.map((name) => [name, z.number()]));
  validate(z.strictObject(shape), model.parameters, 'model.parameters');
  return model;
}

const parameterList = ({ characteristic, parameters }: FourierModel): number[] =>
  characteristic.parameters.map((name) => parameters[name]);

function gridOf(model: FourierModel, options: readonly EuropeanTerms[], settings: Settings): FourierGrid {
  return new FourierGrid(model.characteristic, {
    expiry: options.map(({ expiry }) => expiry || ANY_EXPIRY),
    logStrike: options.map(({ strike, expiry }) => Math.log(strike / forward(settings.market, expiry))),
    slopes: settings.greeks ? 'all' : 'none',
    tolerance: settings.tolerance,
  });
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
    throw new InputError(`${message} Check the model, or price by simulation.`, { field: 'model' });
  }
  const sign = right === 'call' ? 1 : -1;
  const forwardsHeld = strike >= F === (right === 'call') ? 0 : sign;
  const price = discount * (F * live(values[index]) + forwardsHeld * (F - strike));
  if (!greeks) return { price, error: discount * F * error };

  const names = characteristic.parameters;
  const slope = (run: number): number => discount * F * live(slopes[run * values.length + index]);
  const spot = spotOf(market);
  const held = expiry === 0 && strike === F ? sign / 2 : forwardsHeld;
  const exposure = slope(names.length + 1) + discount * F * held;
  const [rate, payout] = [market.rate, dividendYieldOf(market)].map((curve) =>
    forwardRate(curve, expiry, expiry),
  );
  const byParameter = Object.fromEntries(names.map((name, j) => [name, slope(j)]));
  return {
    price,
    error: discount * F * error,
    greeks: {
      delta: exposure / spot,
      gamma: slope(names.length + 2) / spot ** 2,
      ...('v0' in parameters && { vega: 2 * Math.sqrt(parameters.v0) * byParameter.v0 }),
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
  const found = gridOf(model, [checked], checked).evaluateSync(parameterList(model), options);
  return {
    ...(priceAt(0, found, checked, model, checked) as FourierPrice<HestonGreeks>),
    runtime: found.runtime,
  };
}

export interface FourierRequest extends FourierSettings {
  readonly model: HestonModel | FourierModel;
  readonly options: readonly EuropeanTerms[];
}

/** Many European options in one model. Neighbouring strikes of an expiry share most of the work. */
export async function fourierPrices(
  request: FourierRequest,
  runOptions?: BatchOptions,
): Promise<{ readonly prices: readonly FourierPrice[]; readonly runtime: Runtime }> {
  const checked = validate(manySchema, request);
  const model = fourierModel(request.model);
  const found = await gridOf(model, checked.options, checked).evaluate(parameterList(model), runOptions);
  const prices = checked.options.map((terms, index) => priceAt(index, found, terms, model, checked));
  return { prices, runtime: found.runtime };
}
