// Point-in-time joins. A cut-off sees only the events strictly before it.
import { refuse } from '@kolmo/kernel/errors';
import { positiveNumber } from '@kolmo/kernel/settings';
import { MILLISECONDS_PER_DAY } from '@kolmo/market';
import { sortingOrder } from '../ranks.js';
import { seriesOf } from '../series.js';

export interface Events {
  /** When each became known, in Unix milliseconds, in any order. */
  readonly times: ArrayLike<number>;
  readonly values: ArrayLike<number>;
}

/** Feeds the events to `take` in time order, and calls `read` at each cut-off. */
function replay(
  events: Events,
  cutOffs: ArrayLike<number>,
  take: (time: number, value: number) => void,
  read: (cutOff: number) => number,
): Float64Array {
  const [times, values] = [Float64Array.from(events.times), Float64Array.from(events.values)];
  if (times.length !== values.length || !times.every(Number.isFinite) || !values.every(Number.isFinite)) {
    refuse('events', 'must have a finite time and a finite value for each event');
  }
  const order = sortingOrder(times);
  let next = 0;
  return seriesOf(cutOffs.length, (k) => {
    if (!(cutOffs[k] > (k > 0 ? cutOffs[k - 1] : -Infinity)))
      refuse(`cutOffs[${k}]`, `must be later than the one before, got ${cutOffs[k]}`);
    for (; next < order.length && times[order[next]] < cutOffs[k]; next++)
      take(times[order[next]], values[order[next]]);
    return read(cutOffs[k]);
  });
}

/** The latest value at each cut-off, or NaN if there is none within `maxAgeDays`. */
export function asOf(events: Events, cutOffs: ArrayLike<number>, maxAgeDays?: number): Float64Array {
  const maxAge =
    maxAgeDays === undefined ? Infinity : positiveNumber('maxAgeDays', maxAgeDays) * MILLISECONDS_PER_DAY;
  let [latest, known] = [NaN, -Infinity];
  const take = (time: number, value: number): void => void ([latest, known] = [value, time]);
  return replay(events, cutOffs, take, (cutOff) => (cutOff - known <= maxAge ? latest : NaN));
}

/** Ten half-lives. A z-score would blow the last traces of old news up into a position that never closes. */
const LEAST_WEIGHT = 2 ** -10;

/**
 * At each cut-off, Σ w v / (1 + Σ w), where a weight halves every `halfLifeDays`. The 1 makes a lone event count for
 * less than many that agree, and lets the result fade when events stop. It is NaN before the first, and 0 once Σ w
 * is under a thousandth.
 */
export function decayedMean(events: Events, cutOffs: ArrayLike<number>, halfLifeDays: number): Float64Array {
  const halfLife = positiveNumber('halfLifeDays', halfLifeDays) * MILLISECONDS_PER_DAY;
  let [total, weight, latest] = [0, 0, -Infinity];
  const fading = (time: number): number => 2 ** ((latest - time) / halfLife);
  const take = (time: number, value: number): void => {
    const kept = fading(time);
    [total, weight, latest] = [kept * total + value, kept * weight + 1, time];
  };
  return replay(events, cutOffs, take, (cutOff) => {
    if (weight === 0) return NaN;
    const kept = fading(cutOff);
    return kept * weight < LEAST_WEIGHT ? 0 : (kept * total) / (1 + kept * weight);
  });
}
