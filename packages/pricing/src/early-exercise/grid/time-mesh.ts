// The time steps. Each level halves those of the one before, and every date is a node at all levels.
import { InputError } from '@kolmo/kernel/errors';
import { zeroRate } from '@kolmo/market';
import type { Problem } from './problem.js';

interface Interval {
  readonly start: number;
  readonly end: number;
  /** At level 0. */
  readonly steps: number;
  /** The steps are even in the root of the time left until this one. Otherwise they are even. */
  readonly towards?: number;
}

export type TimeMesh = readonly Interval[];

/** At level 0, for an option with no date but its expiry. */
const STEPS = 4;
/** The most that discounting or carry may amount to in a step at level 0. */
const STEP_CARRY = 0.25;
/** Every date takes a step on the coarsest mesh, and so several on the others. */
const MOST_DATES = 20_000;
/** A curve with more pillars is taken as smooth. */
const MOST_PILLARS = 256;
/** As a share of the expiry. */
export const SAME_TIME = 1e-7;

const rising = (times: readonly number[]): number[] => [...new Set(times)].toSorted((a, b) => a - b);

/** The times after today at which the value gets a kink or a jump, the last being the expiry. */
export function eventsOf({ exercise, dividends, expiry }: Problem): number[] {
  const dates = [...(exercise === 'any time' ? [] : exercise), ...dividends.map(({ time }) => time), expiry];
  return rising(dates.filter((time) => time > 0));
}

/** The times between events at which a forward rate or the volatility may jump. */
function pillarsOf(
  { rate, dividendYield, volatility, expiry }: Problem,
  events: readonly number[],
): number[] {
  const ofCurves = [rate, dividendYield].map((curve) => (typeof curve === 'number' ? [] : curve.times));
  const isApart = (time: number): boolean =>
    [0, ...events].every((event) => Math.abs(time - event) > SAME_TIME * expiry);
  return [...ofCurves, typeof volatility === 'number' ? [] : volatility.pillars(expiry)]
    .map((times) => times.filter((time) => time < expiry))
    .flatMap((times) => (times.length <= MOST_PILLARS ? times.filter(isApart) : []));
}

export function timeMesh(problem: Problem): TimeMesh {
  const { expiry, rate, dividendYield } = problem;
  const events = eventsOf(problem);
  if (events.length > MOST_DATES) {
    const advice = 'Use an American option for the first, or a dividendYield for the second.';
    throw new InputError(
      `A grid takes at most ${MOST_DATES} exercise and dividend dates, got ${events.length}. ${advice}`,
    );
  }
  const carry = (Math.abs(zeroRate(rate, expiry)) + Math.abs(zeroRate(dividendYield, expiry))) * expiry;
  const density = Math.max(STEPS, carry / STEP_CARRY);
  const ends = rising([...events, ...pillarsOf(problem, events)]);
  let next = 0;
  return ends.map((end, k) => {
    const start = ends[k - 1] ?? 0;
    if (events[next] < end) next++;
    const rootLeft = (time: number): number => Math.sqrt((events[next] - time) / expiry);
    const steps = Math.max(Math.ceil(density * (rootLeft(start) - rootLeft(end))), 1);
    // After a kink the exercise boundary moves as the root of the time, and even steps would lose an order.
    return { start, end, steps, ...(problem.exercise === 'any time' && { towards: events[next] }) };
  });
}

export function timesAt(mesh: TimeMesh, level: number): number[] {
  const times = [0];
  for (const { start, end, steps, towards } of mesh) {
    const count = steps * 2 ** level;
    for (let k = 1; k < count; k++) {
      const between = (from: number, to: number): number => from + ((to - from) * k) / count;
      times.push(
        towards === undefined
          ? between(start, end)
          : towards - between(Math.sqrt(towards - start), Math.sqrt(towards - end)) ** 2,
      );
    }
    times.push(end);
  }
  return times;
}
