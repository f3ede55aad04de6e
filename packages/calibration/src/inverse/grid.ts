// A network needs the same inputs every day, while quotes come and go. So they are read off at fixed nodes.
import { groupBy } from '@kolmo/market/chain';
import type { Smiles, Swaptions } from '../model.js';

/** Expiry, then tenor and distance from the par rate, or for an option ln(K / F) / √T. */
export type Place = readonly number[];

export function placesOf(instruments: Smiles | Swaptions): Place[] {
  return Array.from(instruments.expiry, (expiry, i) => {
    if (!('book' in instruments)) return [expiry, instruments.logStrike[i] / Math.sqrt(expiry)];
    const { strike, parRate } = instruments.book;
    return [expiry, instruments.tenor[i], Math.round(1e8 * (strike[i] - parRate[i])) / 1e8];
  });
}

type Shares = readonly (readonly [source: number, share: number])[];

/** Linear in each coordinate in turn and flat beyond the last point. Points in one place are averaged. */
function interpolation(
  places: readonly Place[],
  members: readonly number[],
  axis: number,
): (place: Place) => Shares {
  if (axis === places[0].length) return () => members.map((i) => [i, 1 / members.length]);
  const groups = groupBy(members, (i) => places[i][axis]);
  const levels = [...groups.keys()].sort((a, b) => a - b);
  const inner = levels.map((level) => interpolation(places, groups.get(level)!, axis + 1));
  return (place) => {
    const above = levels.findIndex((level) => level >= place[axis]);
    if (above <= 0 || levels[above] === place[axis]) return inner.at(above)!(place);
    const upper = (place[axis] - levels[above - 1]) / (levels[above] - levels[above - 1]);
    const side = (k: number, weight: number): Shares =>
      inner[k](place).map(([i, share]) => [i, share * weight]);
    return [...side(above - 1, 1 - upper), ...side(above, upper)];
  };
}

export type Resample = (values: Float64Array) => Float64Array;

/** From values at some places to values at others. */
export function resampler(from: readonly Place[], to: readonly Place[]): Resample {
  if (from.length === to.length && from.every((place, i) => place.every((x, axis) => x === to[i][axis])))
    return (values) => values;
  const shares = to.map(interpolation(from, [...from.keys()], 0));
  return (values) =>
    Float64Array.from(shares, (terms) => terms.reduce((total, [i, share]) => total + share * values[i], 0));
}

/** A day's market at the nodes. */
export interface Snapshot {
  /** Logarithms. For swaptions they are of normal volatilities, which depend little on the curve. */
  readonly volatilities: Float64Array;
  /** The swaps' par rates. Options have none: their strikes are measured from the forward. */
  readonly rates: Float64Array;
}

export function snapshotOf(
  instruments: Smiles | Swaptions,
  quoted: Float64Array,
  toNodes: Resample,
): Snapshot {
  if (!('book' in instruments))
    return { volatilities: toNodes(quoted.map(Math.log)), rates: new Float64Array() };
  const { normalVolatility, expiry, book } = instruments;
  // Hagan's correction of a lognormal volatility times its rate. For a normal quote it is all but 1.
  const logs = normalVolatility.map((rough, i) => Math.log(rough / (1 + (quoted[i] ** 2 * expiry[i]) / 24)));
  return { volatilities: toNodes(logs), rates: toNodes(book.parRate) };
}
