// What calibration needs from a model. A new model is one such object and an entry in `models/index.ts`.
import type { RunOptions, Runtime } from '@kolmo/kernel';

/** The options to price, in units of each one's forward. */
export interface Smiles {
  readonly expiry: Float64Array;
  /** ln(K / F) */
  readonly logStrike: Float64Array;
  /** The market's. */
  readonly volatility: Float64Array;
}

/** Undiscounted values over the forward, of the call where `logStrike` >= 0 and of the put elsewhere. */
export interface ModelValues {
  readonly values: Float64Array;
  /** Estimates. NaN, or a large share of the value, marks parameters at which the model cannot be priced. */
  readonly errors: Float64Array;
  /** The derivative of value i in parameter j is at j * values.length + i. */
  readonly slopes: Float64Array;
  readonly runtime: Runtime;
}

export interface ParameterRange {
  readonly lower: number;
  readonly upper: number;
  /** A change that matters even where the parameter is near 0. */
  readonly scale: number;
  /** Quotes with fewer expiries than this cannot identify the parameter, however good they are. */
  readonly expiriesNeeded?: number;
}

export interface CalibrationModel<Name extends string = string, Model = unknown> {
  /** The default bounds, in the order in which `pricer` takes the parameters. */
  readonly parameters: Readonly<Record<Name, ParameterRange>>;
  /** The best guess first. A later one is tried only if the search from the earlier ones does not converge. */
  starts(smiles: Smiles): Record<Name, number>[];
  /** Called once per fit. */
  pricer(smiles: Smiles, options: RunOptions): (parameters: Float64Array) => Promise<ModelValues>;
  /** The model as pricers take it. Throws an `InputError` below `field` for values that it does not allow. */
  build(parameters: Readonly<Record<Name, number>>, field: string): Model;
}
