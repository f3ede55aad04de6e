// What a search is asked for and what it reports. The report is saved with the model.
import type { Validation } from '../validation.js';

/** A warp that is also a function in formulas. */
export type NamedWarp = 'linear' | 'sqrt' | 'log';

export type Metric = 'maxError' | 'rmse';

export interface AutoOptions {
  /** In the labels' unit. For a pricer the default is 0.1% of the labels' range, unless there are `seconds`. */
  readonly targetError?: number;
  /** What the target limits. By default `maxError` for a pricer without noise, and otherwise `rmse`. */
  readonly metric?: Metric;
  /** Time for the whole fit. With it, a fit need not repeat from its seed. */
  readonly seconds?: number;
  /** The most calls to a pricer, validation included. */
  readonly maxLabels?: number;
  /** The learners that may compete, by their names on the leaderboard. By default all that suit the data. */
  readonly learners?: readonly string[];
  /** Admits only smooth learners, whose derivatives can serve as Greeks. Default false. */
  readonly smooth?: boolean;
}

/** A learner's best fit, scored on the points that made the choice. These scores flatter the winner. */
export interface Standing {
  readonly learner: string;
  /** What set this fit apart from others of the same learner. */
  readonly variant?: string;
  readonly samples: number;
  readonly rmse: number;
  readonly maxError: number;
}

export interface Search {
  readonly learner: string;
  readonly metric: Metric;
  readonly targetError?: number;
  /** The `metric` on points that took no part in the choice. With label noise, an upper limit on it without the noise. */
  readonly error?: number;
  /** Whether `error` is within the target, if there are both. */
  readonly met?: boolean;
  readonly stopped: 'target' | 'labels' | 'time' | 'stalled' | 'table';
  /** Calls to the pricer, or rows of the table. */
  readonly labels: number;
  /** The standard deviation of one label, if it is known or was measured. */
  readonly labelNoise?: number;
  /** Best first. */
  readonly leaderboard: readonly Standing[];
}

/** Errors well below the labels' standard errors show that the labels share their noise, which then does not cancel. */
const LEAST_VISIBLE_NOISE = 0.8;

/** The error that a validation vouches for. Label noise is taken out only as far as the points can show it. */
export function errorOf({ rmse, maxError, labelNoise, points }: Validation, metric: Metric): number {
  if (metric === 'maxError') return maxError;
  if (!labelNoise || rmse < LEAST_VISIBLE_NOISE * labelNoise.rms) return rmse;
  // Two standard errors of the mean squared error, if the errors have a kurtosis of 5.
  const doubt = (4 * rmse ** 2) / Math.sqrt(points);
  return Math.min(rmse, Math.sqrt(labelNoise.surrogateRmse ** 2 + doubt));
}

/** Whether the errors could be label noise alone. */
export const isAllNoise = ({ rmse, labelNoise, points }: Validation): boolean =>
  labelNoise !== undefined && labelNoise.surrogateRmse ** 2 < (4 * rmse ** 2) / Math.sqrt(points);

export const deadlineAfter = (seconds: number | undefined): number =>
  performance.now() + 1000 * (seconds ?? Infinity);

/** What `work` gives, or `undefined` if the deadline stopped it. */
export async function before<Result>(
  deadline: number,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal | undefined) => Promise<Result>,
): Promise<Result | undefined> {
  const left = deadline - performance.now();
  // A timer cannot wait longer than this.
  if (left >= 2 ** 31) return work(signal);
  if (left <= 0) return undefined;
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  const timer = setTimeout(stop, left);
  signal?.throwIfAborted();
  signal?.addEventListener('abort', stop);
  try {
    return await work(controller.signal);
  } catch (error) {
    signal?.throwIfAborted();
    if (controller.signal.aborted) return undefined;
    throw error;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
  }
}
