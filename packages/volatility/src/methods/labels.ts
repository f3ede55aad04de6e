import { valueAt, vegaAt } from '../black.js';
import type { Point, Smile } from '../method.js';
import { intrinsicOf } from '../quotes.js';

/** Of the forward. A method that fits prices cannot follow a far wing more closely. */
const LEAST_SPREAD = 2e-5;

export interface CallLabel {
  readonly x: number;
  readonly time: number;
  readonly call: number;
  readonly spread: number;
}

function labelOf({ x, volatility, width }: Point, time: number): CallLabel {
  const root = Math.sqrt(time);
  const spread = Math.max(width * root * vegaAt(x, volatility * root), LEAST_SPREAD);
  return { x, time, call: valueAt(x, volatility * root) + intrinsicOf('call', x), spread };
}

/** The quotes as call prices, with their spreads in price. */
export const callLabels = (smiles: readonly Smile[]): CallLabel[] =>
  smiles.flatMap(({ points, time }) => points.map((point) => labelOf(point, time)));
