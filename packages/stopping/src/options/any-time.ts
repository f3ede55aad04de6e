// From exercise on some dates to exercise at any time, by Richardson's extrapolation.
//
// What the dates lose falls with their spacing if the value meets the payoff smoothly, as a put's does. If the holder
// stops at a jump or a cap, it falls only with the square root. All further dates then add 1 / (√2 - 1) = 2.41 times
// what the last doubling did, in place of once that.
import { joined } from '@kolmo/pricing/engine';
import type { PolicyGreeks } from '../greeks.js';
import type { Policy } from '../policy/policy.js';
import { NORMAL_QUANTILE, sizeOf, type Solution, WIDE } from '../solution.js';

const FACTOR = { smooth: 1, rough: 2.5 };
/** From this many standard errors, the last doubling's gain is sure enough to be compared with the one before. */
const CLEAR = 15;
/** The upper bound takes this multiple of a measured factor. */
const SAFETY = 1.5;
/** A standard error of this share of the price is only rounding. */
const CERTAIN = 1e-7;

export interface AnyTime {
  readonly solution: Solution;
  /** On all the dates and on half of them. */
  readonly policies: Policy[];
  /** The price is that on all the dates, and this multiple of what they earn over half as many. */
  readonly factor: number;
}

const short = (value: number): number => Number(value.toPrecision(2));

/** Where the coarser policy exercises today, its price hides what the dates cost. The values of holding still show it. */
function gainInHolding(all: Solution, half: Solution): number | undefined {
  if (half.standardError > CERTAIN * Math.abs(half.price)) return undefined;
  const [fine, coarse] = [all, half].map(({ policy }) => policy.today()!.values);
  if (!(coarse.exercise > coarse.hold)) return undefined;
  return 2 * fine.hold - coarse.hold - Math.max(fine.hold, fine.exercise);
}

export async function atAnyTime(
  all: Solution,
  dates: number,
  onDates: (count: number) => Promise<Solution>,
): Promise<AnyTime> {
  const half = await onDates(Math.ceil(dates / 2));
  const hidden = gainInHolding(all, half);
  const gain = Math.max(hidden ?? all.price - half.price, 0);
  const error = Math.hypot(all.standardError, half.standardError, hidden === undefined ? 0 : gain / 2);
  let [factor, most] = [FACTOR.smooth, FACTOR.rough];
  if (dates > 2 && gain > CLEAR * error) {
    const quarter = Math.ceil(dates / 4);
    // The sum of a geometric series, from the gain over a whole doubling.
    const before = (half.price - (await onDates(quarter)).price) / Math.log2(Math.ceil(dates / 2) / quarter);
    factor = Math.max(gain / Math.max(before - gain, gain / FACTOR.rough), FACTOR.smooth);
    most = SAFETY * factor;
  }
  const errorWith = (own: number, times: number): number =>
    Math.sqrt(own ** 2 + (times * error) ** 2 + 2 * times * all.standardError ** 2);
  const added =
    gain > 0
      ? `about ${short(factor * gain)}, which the price includes, and up to ${short(most * gain)}, which the upper bound does`
      : 'nothing';
  const note = `The lower bound is for exercise on ${dates} dates. Judged from fewer dates, exercise at any time adds ${added}.`;
  const notes = [...all.notes, note];
  const price = all.price + factor * gain;
  const found = { ...all, price, standardError: errorWith(all.standardError, factor), notes };
  const rest = { policies: [all.policy, half.policy], factor };
  if (all.upper === undefined) return { solution: found, ...rest };

  const [upper, upperError] = [all.upper + most * gain, errorWith(all.upperError!, most)];
  const isWide = upper - all.price > WIDE * sizeOf({ ...all, value: price });
  if (isWide && all.converged) {
    notes.unshift(
      `The bounds are ${short(upper - all.price)} apart, since more dates would still add to the value. Give more exerciseDates.`,
    );
  }
  const interval = [all.interval![0], upper + NORMAL_QUANTILE * upperError] as const;
  return {
    solution: { ...found, upper, upperError, interval, converged: all.converged && !isWide },
    ...rest,
  };
}

export const greeksAtAnyTime = ([all, half]: readonly PolicyGreeks[], factor: number): PolicyGreeks => ({
  greeks: joined([all.greeks, half.greeks], (fine, coarse) => fine + factor * (fine - coarse)),
  greekErrors: joined([all.greekErrors, half.greekErrors], (fine, coarse) =>
    Math.hypot((1 + factor) * fine, factor * coarse),
  ),
  notes: all.notes,
});
