// Labels look ahead by design. The splits keep that look-ahead out of training.
import { refuse } from '@kolmo/kernel/errors';
import { checkSettings, wholeNumber } from '@kolmo/kernel/settings';
import { checkPrices, type Series, seriesOf } from '../series.js';
import { LONGEST_WINDOW } from './transforms.js';

/** The simple return from each session's price to that `horizon` sessions later. */
export function forwardReturns(prices: Series, horizon = 1): Float64Array {
  checkPrices(prices, 'prices');
  wholeNumber('horizon', horizon, 1, LONGEST_WINDOW);
  return seriesOf(prices.length, (t) =>
    t + horizon < prices.length ? prices[t + horizon] / prices[t] - 1 : NaN,
  );
}

/** 1 above `threshold`, -1 below its negative, and 0 between. */
export function directionLabels(returns: Series, threshold = 0): Float64Array {
  if (!(threshold >= 0)) refuse('threshold', `must be at least 0, got ${threshold}`);
  return Float64Array.from(returns, (value) => (Math.abs(value) <= threshold ? 0 : Math.sign(value)));
}

/** Sessions from `start` up to, but without, `end`. */
export type Span = readonly [start: number, end: number];

export interface SplitOptions {
  /** Sessions before the first test. Default 120. */
  readonly training?: number | undefined;
  /** Sessions in each test. Default 60. */
  readonly test?: number | undefined;
  /** Sessions that a label looks ahead. That many are purged from the end of each training span. Default 1. */
  readonly horizon?: number | undefined;
  /** Further sessions to leave out before each test. Default 0. */
  readonly embargo?: number | undefined;
  /** Whether training keeps its length. By default it grows. */
  readonly rolling?: boolean | undefined;
}

/** Purged walk-forward splits. They are counted from the start, so that more data never moves an earlier one. */
export function walkForward(sessions: number, options: SplitOptions = {}): { training: Span; test: Span }[] {
  checkSettings('walkForward', options, ['training', 'test', 'horizon', 'embargo', 'rolling']);
  const { training = 120, test = 60, horizon = 1, embargo = 0, rolling = false } = options;
  const gap =
    wholeNumber('horizon', horizon, 1, LONGEST_WINDOW) + wholeNumber('embargo', embargo, 0, LONGEST_WINDOW);
  wholeNumber('training', training, 1, 1e9);
  if (training <= gap)
    refuse('training', `must be longer than the horizon and the embargo, ${gap} sessions, got ${training}`);
  const count = Math.ceil(
    (wholeNumber('sessions', sessions, 0, 1e9) - training) / wholeNumber('test', test, 1, 1e9),
  );
  return Array.from({ length: count }, (_, k) => {
    const start = training + k * test;
    return {
      training: [rolling ? k * test : 0, start - gap],
      test: [start, Math.min(start + test, sessions)],
    };
  });
}
