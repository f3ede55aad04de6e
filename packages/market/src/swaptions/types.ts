import type { RejectedQuote } from '../chain/types.js';

/** The rate plus `shift` is lognormal, or the rate is normal. */
export type SwaptionQuoting =
  | { readonly type: 'black'; readonly shift?: number | undefined }
  | { readonly type: 'bachelier' };

export interface SwaptionQuote {
  /** The line of the file, from 1. A line may hold several quotes. */
  readonly line?: number | undefined;
  /** Years to the option's expiry. */
  readonly expiry: number;
  /** Years that the swap then runs. */
  readonly tenor: number;
  /** A decimal: 20% is 0.2, and 85 basis points is 0.0085. */
  readonly volatility: number;
  /** Without this or `strikeOffset`, the swaption is at the money. */
  readonly strike?: number | undefined;
  /** The strike minus the par rate. */
  readonly strikeOffset?: number | undefined;
}

/** The quotes of one day. */
export interface SwaptionGrid {
  /** YYYY-MM-DD */
  readonly date?: string | undefined;
  readonly quoting: SwaptionQuoting;
  readonly swaptions: readonly SwaptionQuote[];
  readonly rejected?: readonly RejectedQuote[] | undefined;
}

export interface SwaptionHistory {
  /** Oldest first, each by expiry and then by tenor. A file without dates has one. */
  readonly days: readonly SwaptionGrid[];
  /** One sentence for each thing that was inferred. Show them to the user. */
  readonly notes: readonly string[];
}

/** What a file does not say. Each option has the name of its command-line flag. */
export interface SwaptionOptions {
  /** YYYY-MM-DD. It picks one day from a history, or dates a file that has no dates. */
  readonly date?: string | undefined;
  readonly quoting?: 'lognormal' | 'normal' | undefined;
  /** Of shifted lognormal volatilities, as a decimal. */
  readonly shift?: number | undefined;
  /** What messages call the file. */
  readonly name?: string | undefined;
}
