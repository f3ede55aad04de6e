import type { Table } from '@kolmo/io';
import type { Rate, ZeroCurve } from '../curves.js';
import type { Market } from '../market.js';

export type Right = 'call' | 'put';

/** What a file does not say. Each option has the name of its command-line flag. */
export interface ChainOptions {
  readonly spot?: number | undefined;
  /** The day of the quotes, as YYYY-MM-DD. It also picks one day from a file that holds several. */
  readonly date?: string | undefined;
  /** The expiry, as YYYY-MM-DD, of all quotes in a file that names none. */
  readonly expiry?: string | undefined;
  readonly rate?: number | undefined;
  /** A zero curve, or a table that holds one, or that table's bytes or text. */
  readonly curve?: ZeroCurve | Table | Uint8Array | string | undefined;
  /** For expiries whose forward the file neither states nor implies, and for times after the last. */
  readonly dividendYield?: number | undefined;
  /** The right of every quote in a file that names none. In a file with both, it keeps that one. */
  readonly right?: Right | undefined;
  /** What messages call the chain, such as its file name. */
  readonly name?: string | undefined;
}

export interface ChainQuote {
  /** The line of the file, from 1. A line may hold several quotes. */
  readonly line: number;
  /** A volatility quote that names no right gets the one that is out of the money. */
  readonly right: Right;
  readonly strike: number;
  /** Years to expiry, above 0. */
  readonly expiry: number;
  readonly forward: number;
  readonly discountFactor: number;
  /** What `bid`, `ask` and `mid` are: premiums in the strike's currency, or Black volatilities as decimals. */
  readonly unit: 'price' | 'volatility';
  /** `bid` and `ask` are both present or both absent, and 0 < bid <= mid <= ask. */
  readonly bid?: number;
  readonly ask?: number;
  readonly mid: number;
  /** YYYY-MM-DD, where the file gives dates. */
  readonly expiryDate?: string;
  readonly symbol?: string;
}

export type RejectionKind =
  | 'unreadable'
  | 'expired'
  | 'no-quote'
  | 'no-bid'
  | 'no-ask'
  | 'crossed'
  | 'duplicate'
  | 'no-forward'
  | 'out-of-bounds';

export interface RejectedQuote {
  readonly line: number;
  /** For counting; `reason` is for reading. */
  readonly kind: RejectionKind;
  readonly reason: string;
  readonly right?: Right;
  readonly strike?: number;
  readonly expiry?: number;
}

export interface ChainExpiry {
  readonly expiry: number;
  readonly expiryDate?: string;
  readonly forward: number;
  readonly discountFactor: number;
  /** `parity`: implied by calls and puts. `file`: read. `carry`: from spot and yield. `interpolated`: from its neighbours. */
  readonly forwardSource: 'parity' | 'file' | 'carry' | 'interpolated';
}

export interface Chain {
  /** In the file's order, in and out of the money. */
  readonly quotes: readonly ChainQuote[];
  readonly rejected: readonly RejectedQuote[];
  /** By increasing expiry. */
  readonly expiries: readonly ChainExpiry[];
  /** Reproduces the forward and discount factor of every quote. */
  readonly market: Market & { readonly spot: number; readonly dividendYield: Rate };
  /**
   * Flags for what the quotes do not depend on but `market` does, such as `--rate` for volatilities with
   * their forwards. Until they are given, `market` holds stand-ins: calibrate with it, but do not price.
   */
  readonly marketNeeds: readonly string[];
  /** The day from which expiries are counted, as YYYY-MM-DD, where one is known. */
  readonly date?: string;
  /** One sentence for each thing that was inferred. Show them to the user. */
  readonly notes: readonly string[];
}
