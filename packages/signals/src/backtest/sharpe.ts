// The deflated Sharpe ratio (Bailey and López de Prado 2014).
import { refuse } from '@kolmo/kernel/errors';
import { wholeNumber } from '@kolmo/kernel/settings';
import { normalAt, normalBelow } from './normal.js';

const EULER = 0.5772156649015329;

export interface TrackRecord {
  /** For one period, not a year. */
  readonly sharpe: number;
  readonly periods: number;
  /** Default 0. */
  readonly skewness?: number | undefined;
  /** Default 3, as for a normal law. */
  readonly kurtosis?: number | undefined;
  /** The independent strategies that were tried, this one among them. Default 1. */
  readonly trials?: number | undefined;
  /** Of their Sharpe ratios for one period. By default what luck alone would give, 1 / periods. */
  readonly trialVariance?: number | undefined;
}

/** The variance of an estimated Sharpe ratio, times the number of periods (Mertens 2002). */
export const sharpeVariance = (sharpe: number, skewness: number, kurtosis: number): number =>
  Math.max(1 - skewness * sharpe + ((kurtosis - 1) / 4) * sharpe ** 2, 1e-12);

/** The confidence, from 0 to 1, that the true Sharpe ratio beats the best that luck gives in so many trials. */
export function deflatedSharpe(record: TrackRecord): number {
  const { sharpe, periods, skewness = 0, kurtosis = 3, trials = 1, trialVariance = 1 / periods } = record;
  wholeNumber('periods', periods, 2, 1e12);
  wholeNumber('trials', trials, 1, 1e12);
  if (!(trialVariance >= 0)) refuse('trialVariance', `must be at least 0, got ${trialVariance}`);
  if (!Number.isFinite(sharpe + skewness + kurtosis))
    refuse('sharpe', 'must be finite, as must the skewness and kurtosis');
  const variance = sharpeVariance(sharpe, skewness, kurtosis);
  const luckiest =
    trials === 1 ? 0 : -(1 - EULER) * normalAt(1 / trials) - EULER * normalAt(1 / (trials * Math.E));
  return normalBelow((sharpe - luckiest * Math.sqrt(trialVariance)) * Math.sqrt((periods - 1) / variance));
}
