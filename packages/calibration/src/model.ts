// What calibration needs from a model. A built-in one is such an object with an entry in `models/index.ts`.
import type { RunOptions, Runtime } from '@kolmo/kernel';
import type { SwaptionBook } from '@kolmo/pricing';

/** European options. The value of one is undiscounted and over its forward: a call from `logStrike` 0 up, else a put. */
export interface Smiles {
  readonly expiry: Float64Array;
  /** ln(K / F) */
  readonly logStrike: Float64Array;
  readonly forward: Float64Array;
  /** The market's. */
  readonly volatility: Float64Array;
}

/** The value of a swaption is its price for a notional of 1: a payer from the par rate up, else a receiver. */
export interface Swaptions {
  readonly book: SwaptionBook;
  readonly expiry: Float64Array;
  readonly tenor: Float64Array;
  /** Roughly the market's normal volatility, however it is quoted. */
  readonly normalVolatility: Float64Array;
}

export interface ModelValues {
  /** In the unit that the model `gives`. NaN marks parameters at which it cannot be priced. */
  readonly values: Float64Array;
  /** Estimates. Parameters at which one is a large share of its value are turned down. */
  readonly errors?: Float64Array | undefined;
  /** The derivative of value i in parameter j is at j * values.length + i. Without it, differences are taken. */
  readonly slopes?: Float64Array | undefined;
  readonly runtime?: Runtime | undefined;
}

/** `parameters` are in the model's order. It may leave out slopes that are not wanted. */
export type Pricer = (parameters: Float64Array, wantsSlopes: boolean) => ModelValues | Promise<ModelValues>;

export interface PricerOptions extends Pick<RunOptions, 'device' | 'threads' | 'executor' | 'signal'> {
  readonly seed?: number | undefined;
}

export interface Valuation<Instruments> {
  /** `value`, the default, or the `volatility` in which the market quotes. */
  readonly gives?: 'value' | 'volatility' | undefined;
  /** Called once per problem. */
  pricer(instruments: Instruments, options: PricerOptions): Pricer;
}

/** A slower, better pricer for the fitted parameters. A value of NaN leaves that quote to the quick one. */
export interface Check<Instruments> extends Valuation<Instruments> {
  /** While a volatility differs by more than this share, the quick pricer is corrected and the search goes on. */
  readonly tolerance: number;
  /** The most such corrections. Default 4. */
  readonly corrections?: number | undefined;
  /** For a simulation: errors in the quotes' volatilities, whose outer products add up to its covariance. */
  noise?(parameters: Float64Array, instruments: Instruments, options: PricerOptions): Promise<Float64Array[]>;
}

export interface ParameterRange {
  readonly lower: number;
  readonly upper: number;
  /** A change that matters even where the parameter is near 0. */
  readonly scale: number;
  /** Where a global search looks. By default, between the bounds. */
  readonly usual?: readonly [lower: number, upper: number] | undefined;
  /** Searched as it is. Otherwise one that cannot be negative is searched in logarithms. */
  readonly isLinear?: boolean | undefined;
  /** Quotes with fewer expiries than this cannot identify the parameter, however good they are. */
  readonly expiriesNeeded?: number | undefined;
}

type Values<Name extends string> = Readonly<Record<Name, number>>;

export interface ModelOf<
  Instruments,
  Name extends string = string,
  Model = unknown,
> extends Valuation<Instruments> {
  /** The default bounds, in the order in which `pricer` takes the parameters. */
  readonly parameters: Readonly<Record<Name, ParameterRange>>;
  /** The best guess first. By default, the middle of the usual ranges. `known` has the fixed and given values. */
  starts?(instruments: Instruments, known: Partial<Values<Name>>): Values<Name>[];
  /** Every start is tried. Otherwise a later one is tried only if the search from the earlier ones does not converge. */
  readonly hasLocalMinima?: boolean | undefined;
  /** Held at these values, unless the caller fixes them elsewhere or gives them bounds. */
  readonly fixed?: Partial<Values<Name>> | undefined;
  /** Of the first Levenberg-Marquardt step. The default of 0.01 suits a model that is far from linear. */
  readonly damping?: number | undefined;
  /** A search stops when the cost can fall by no more than this share of itself. Default 1e-9. */
  readonly tolerance?: number | undefined;
  readonly check?: Check<Instruments> | undefined;
  /** Other parameters that are the same model, such as two factors swapped. */
  mirror?(parameters: Values<Name>): Values<Name>;
  /** Of several parameter sets that are the same model, the one to report. */
  canonical?(parameters: Values<Name>): Values<Name>;
  /** Sentences on what is doubtful about a fit. */
  review?(parameters: Values<Name>, instruments: Instruments): string[];
  /** The model as pricers take it. Throws an `InputError` below `field` for values that it does not allow. */
  build?(parameters: Values<Name>, field: string): Model;
}

export interface OptionModel<Name extends string = string, Model = unknown> extends ModelOf<
  Smiles,
  Name,
  Model
> {
  readonly fits?: 'options' | undefined;
  /** For each quote that the pricer cannot take, the reason. The fit leaves those out. */
  refuses?(smiles: Smiles): readonly (string | undefined)[];
  /** The model to fit in place of this one, where the parameters depend on the quotes, as a curve's pieces do. */
  forQuotes?(smiles: Smiles): OptionModel<string, Model>;
}

export interface SwaptionModel<Name extends string = string, Model = unknown> extends ModelOf<
  Swaptions,
  Name,
  Model
> {
  readonly fits: 'swaptions';
}

export type CalibrationModel = OptionModel | SwaptionModel;
