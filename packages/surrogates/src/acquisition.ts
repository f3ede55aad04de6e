import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { oneOf } from '@kolmo/kernel/settings';
import type { Axis, Columns } from './domain.js';
import { pickPoints } from './labels.js';
import { isList } from './point-reader.js';
import { spreadIndices } from './statistics.js';

/** Points that could be labelled next, with what the fit so far says of each. */
export interface Candidates {
  readonly inputs: Columns;
  readonly means: Float64Array;
  /** Standard deviations of `means`. */
  readonly deviations: Float64Array;
}

/** A score of 0 or more for each candidate: how much a label there is worth. */
export type Acquisition = (candidates: Candidates) => ArrayLike<number>;

/** For a small error everywhere. */
export const mostUncertain: Acquisition = ({ deviations }) => deviations;

/** For the contour where the function crosses a level, such as an exercise boundary. The level may vary by point. */
export function nearLevel(level: number | ((inputs: Columns) => ArrayLike<number>)): Acquisition {
  return ({ inputs, means, deviations }) => {
    const levels = typeof level === 'function' ? level(inputs) : means.map(() => level);
    return deviations.map((deviation, row) => within(deviation, means[row] - levels[row]));
  };
}

/** For the `share` of the candidates with the lowest or the highest values, as expected shortfall needs. */
export function inTail(share: number, side: 'lower' | 'upper' = 'lower'): Acquisition {
  if (!(share > 0 && share < 1))
    throw new InputError(`share must be between 0 and 1, got ${quote(share)}.`, { field: 'share' });
  oneOf('side', side, ['lower', 'upper']);
  return ({ means, deviations }) => {
    const signed = side === 'upper' ? means.map((value) => -value) : means;
    const edge = signed.toSorted()[Math.floor(share * signed.length)];
    return deviations.map((deviation, row) => within(deviation, Math.max(signed[row] - edge, 0)));
  };
}

/** Falls more slowly than a normal density, so that a fit that is too sure of itself still ranks its candidates. */
const within = (deviation: number, gap: number): number =>
  deviation > 0 ? deviation / (1 + (gap / (2 * deviation)) ** 2) ** 2 : 0;

/** Labelled points that are searched for a pick's nearest neighbour. */
const MOST_NEIGHBOURS = 4096;

/**
 * The `count` best candidates, taken one by one. Each pick lowers the scores around it, out to about its distance
 * from the nearest labelled point, as its label will lower their uncertainty.
 */
export function pickSpread(
  axes: readonly Axis[],
  candidates: Columns,
  scores: ArrayLike<number>,
  count: number,
  labelled: Columns,
): Columns {
  const total = candidates[axes[0].name].length;
  if (!isList(scores) || scores.length !== total || Array.from(scores).some((score) => score < 0)) {
    throw new InputError(`acquisition must return ${total} scores of 0 or more, one for each candidate.`, {
      field: 'acquisition',
    });
  }
  const inUnits = (points: Columns): Float64Array[] =>
    axes.map(({ name, min, max }) => points[name].map((x) => x / (max - min)));
  const own = inUnits(candidates);
  const known = inUnits(pickPoints(labelled, spreadIndices(labelled[axes[0].name].length, MOST_NEIGHBOURS)));
  const gapsFrom = (row: number, to: readonly Float64Array[]): Float64Array => {
    const gaps = new Float64Array(to[0].length);
    to.forEach((column, i) => {
      const x = own[i][row];
      for (let k = 0; k < gaps.length; k++) gaps[k] += (column[k] - x) * (column[k] - x);
    });
    return gaps;
  };

  // A point that the fit refuses has no score.
  const left = Float64Array.from(scores, (score) => score || 0);
  const picked: number[] = [];
  while (picked.length < Math.min(count, total)) {
    let best = 0;
    for (let row = 1; row < total; row++) if (left[row] > left[best]) best = row;
    const reach = gapsFrom(best, known).reduce((a, b) => Math.min(a, b)) || Number.MIN_VALUE;
    const gaps = gapsFrom(best, own);
    for (let row = 0; row < total; row++)
      if (left[row] > 0 && gaps[row] < 9 * reach) left[row] *= -Math.expm1(-gaps[row] / reach);
    left[best] = -1;
    picked.push(best);
  }
  return pickPoints(candidates, picked);
}
