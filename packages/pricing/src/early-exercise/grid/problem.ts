// What the grid solves, in numbers and plain functions.
import { type CashDividend, forwardRate, type Rate } from '@kolmo/market';

export interface LocalVolatility {
  /** The lognormal volatility at each of `spots`: the diffusion coefficient over the spot. */
  at(spots: Float64Array, moment: Pick<PathPoint, 'time' | 'rate' | 'dividendYield'>): Float64Array;
  /** The times at which it may bend or jump. */
  pillars(expiry: number): readonly number[];
  /** It moves with today's spot. */
  readonly usesSpot: boolean;
}

export interface Payoff {
  at(spots: Float64Array): Float64Array;
  /** The spots in a range at which it has a kink or a jump, rising. */
  breaks(low: number, high: number): number[];
  /** 1 for a call and -1 for a put. A formula has none. */
  readonly sign?: number;
}

export interface Problem {
  readonly spot: number;
  readonly rate: Rate;
  readonly dividendYield: Rate;
  /** After today and not after expiry. At each the spot falls by the amount, but not below zero. */
  readonly dividends: readonly CashDividend[];
  readonly volatility: number | LocalVolatility;
  readonly payoff: Payoff;
  readonly expiry: number;
  /** When the holder may exercise before expiry. */
  readonly exercise: 'any time' | readonly number[];
}

export function plainPayoff(sign: number, strike: number): Payoff {
  return {
    sign,
    breaks: () => [strike],
    at(spots) {
      const values = new Float64Array(spots.length);
      for (let i = 0; i < spots.length; i++) values[i] = Math.max(sign * (spots[i] - strike), 0);
      return values;
    },
  };
}

export const payoffAt = ({ payoff }: Problem, spot: number): number => payoff.at(Float64Array.of(spot))[0];

/** The spot with no volatility at one of the times, and the rates over the step that ends there. */
export interface PathPoint {
  readonly time: number;
  readonly rate: number;
  readonly dividendYield: number;
  readonly dividend: number;
  readonly cumDividend: number;
  readonly exDividend: number;
}

/** `times` start at 0 and include those of the dividends. */
export function certainPath(problem: Problem, times: readonly number[], spot = problem.spot): PathPoint[] {
  const { dividends } = problem;
  let [level, paid] = [spot, 0];
  return times.map((time, k) => {
    const start = times[Math.max(k - 1, 0)];
    const rate = forwardRate(problem.rate, start, time);
    const dividendYield = forwardRate(problem.dividendYield, start, time);
    const cumDividend = level * Math.exp((rate - dividendYield) * (time - start));
    let dividend = 0;
    while (paid < dividends.length && dividends[paid].time <= time) dividend += dividends[paid++].amount;
    level = Math.max(cumDividend - dividend, 0);
    return { time, rate, dividendYield, dividend, cumDividend, exDividend: level };
  });
}

/** The value of an American option at volatility 0, if it can be exercised at `times` only. */
export function certainValue(problem: Problem, times: readonly number[]): number {
  const path = certainPath(problem, times);
  const before = problem.payoff.at(Float64Array.from(path, (point) => point.cumDividend));
  const after = problem.payoff.at(Float64Array.from(path, (point) => point.exDividend));
  let [best, discount] = [before[0], 1];
  for (let k = 1; k < path.length; k++) {
    discount *= Math.exp(-path[k].rate * (times[k] - times[k - 1]));
    best = Math.max(best, discount * before[k], discount * after[k]);
  }
  return best;
}
