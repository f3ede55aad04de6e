// What a fit needs to know of its quotes, whatever they are quotes of.
import type { LeftOutQuote } from './chain.js';
import type { Converter } from './converter.js';

export interface Fitted {
  readonly volatility: number;
  readonly weight: number;
  readonly modelVolatility: number;
  /** The model's volatility minus the market's. */
  readonly residual: number;
}

export interface QuoteSet<Instruments = unknown, Quote extends Fitted = Fitted> {
  readonly instruments: Instruments;
  readonly expiry: Float64Array;
  /** The market's. */
  readonly volatility: Float64Array;
  readonly weight: Float64Array;
  /** The price of a value of 1. */
  readonly priceUnit: Float64Array;
  readonly converter: Converter;
  /** A change of volatility that no market would show. */
  readonly resolution: number;
  readonly rejected: readonly LeftOutQuote[];
  readonly notes: readonly string[];
  /** The quotes beside a model's volatilities. */
  fitted(modelVolatility: Float64Array): Quote[];
}
