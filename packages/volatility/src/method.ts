// What every way of fitting a surface takes and gives. All of it is on a forward of 1: `x` is strike over forward.
import type { RunOptions } from '@kolmo/kernel';

export interface Point {
  readonly x: number;
  readonly volatility: number;
  /** The spread in volatility, or what stands in for it. Residuals are measured in widths. */
  readonly width: number;
}

export interface Smile {
  readonly time: number;
  /** The quoted volatility near the money. */
  readonly level: number;
  /** By increasing strike. */
  readonly points: readonly Point[];
}

export type Field = (x: number, time: number) => number;

/** A fitted surface. Where it has arbitrage, `deviation` and `localVolatility` may be NaN. */
export interface Shape {
  /** The undiscounted price of the option that is out of the money. */
  readonly value: Field;
  /** Implied volatility times the root of time. */
  readonly deviation: Field;
  readonly density: Field;
  readonly localVolatility: Field;
  /** The standard deviation of `value`. */
  readonly uncertainty?: Field;
  /** The times at which local volatility bends, if it is smooth between them. */
  readonly bends?: readonly number[];
}

/** The numbers of a fit, as they are saved. Bytes are another model's file. */
export type Saved = Readonly<Record<string, Float64Array | Uint8Array>>;
export type State = Readonly<Record<string, Float64Array>>;

export interface FitOptions extends RunOptions {
  readonly seed?: number | undefined;
  /** A multiple of the penalties on roughness. */
  readonly smoothing: number;
}

export interface Fitted<Own = Saved> {
  readonly state: Own;
  readonly converged: boolean;
}

export interface Method {
  /** `smiles` are by increasing time. */
  fit(smiles: readonly Smile[], options: FitOptions): Promise<Fitted>;
  open(state: Saved): Shape;
}

/** The last position whose entry is at or below `value`, or else 0. */
export function placeOf(sorted: ArrayLike<number>, value: number): number {
  let [low, high] = [0, sorted.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= value) low = middle;
    else high = middle;
  }
  return low;
}

/** The entries either side of `value`, and the share of the way from one to the other. Flat beyond the ends. */
export function bracket(
  sorted: ArrayLike<number>,
  value: number,
): [low: number, high: number, share: number] {
  const low = placeOf(sorted, value);
  if (low === sorted.length - 1 || value <= sorted[low]) return [low, low, 0];
  return [low, low + 1, (value - sorted[low]) / (sorted[low + 1] - sorted[low])];
}
