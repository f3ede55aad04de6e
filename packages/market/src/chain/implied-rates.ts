import type { ZeroCurve } from '../curves.js';
import { RATE_RANGE } from '../curve-input.js';
import { fitParity, type Pair } from './parity.js';

/** The prior: a zero rate wanders with maturity by about this much over a year, as a random walk. */
const RATE_WANDER = 0.01;
/** Neighbouring strikes err together, so a regression's standard error is too small by about this factor. */
const ERROR_INFLATION = 3;
/** The degrees of freedom of the Student t errors that let a whole expiry be an outlier. */
const FREEDOM = 4;
const REWEIGHTINGS = 6;

export interface ImpliedRates {
  readonly curve: ZeroCurve;
  /** The standard error of the rate where it is best known. */
  readonly error: number;
  /** The share of pairs that miss their expiry's line by more than their spread, as American options do. */
  readonly misfit: number;
}

/**
 * Zero rates from put-call parity, for expiries in increasing order. An error in a discount factor is an error
 * in the rate divided by the expiry, so short expiries say almost nothing alone. Each expiry is therefore
 * weighed by its standard error against its neighbours.
 */
export function implyRates(
  slices: readonly { expiry: number; pairs: readonly Pair[] }[],
): ImpliedRates | undefined {
  let [pairCount, misses] = [0, 0];
  const observations = slices.flatMap(({ expiry, pairs }) => {
    if (pairs.length < 2) return [];
    const { forward, discount, discountError } = fitParity(pairs);
    pairCount += pairs.length;
    misses += pairs.filter(
      (pair) => Math.abs(pair.difference - discount * (forward - pair.strike)) > pair.spread,
    ).length;
    const rate = -Math.log(discount) / expiry;
    const variance = ((ERROR_INFLATION * discountError) / (discount * expiry)) ** 2;
    return Number.isFinite(rate + variance) ? [{ expiry, rate, variance }] : [];
  });
  if (observations.length === 0) return undefined;

  let smoothed = smooth(observations);
  for (let round = 0; round < REWEIGHTINGS; round++) {
    const { rates } = smoothed;
    smoothed = smooth(
      observations.map((one, i) => {
        const variance = (FREEDOM * one.variance + (one.rate - rates[i]) ** 2) / FREEDOM;
        return { ...one, variance };
      }),
    );
  }
  if (!smoothed.rates.every((rate) => rate > RATE_RANGE[0] && rate < RATE_RANGE[1])) return undefined;
  const curve = { times: observations.map((one) => one.expiry), rates: smoothed.rates };
  return {
    curve,
    misfit: misses / pairCount,
    error: Math.sqrt(smoothed.variances.reduce((a, b) => Math.min(a, b))),
  };
}

/** The Rauch-Tung-Striebel smoother of a random walk seen with noise. */
function smooth(observations: readonly { expiry: number; rate: number; variance: number }[]): {
  rates: number[];
  variances: number[];
} {
  const rates = [observations[0].rate];
  const variances = [observations[0].variance];
  const wander = (i: number): number =>
    RATE_WANDER ** 2 * (observations[i].expiry - observations[i - 1].expiry);
  for (let i = 1; i < observations.length; i++) {
    const { rate, variance } = observations[i];
    const predicted = variances[i - 1] + wander(i);
    const gain = predicted / (predicted + variance);
    rates.push(rates[i - 1] + gain * (rate - rates[i - 1]));
    variances.push(gain * variance);
  }
  for (let i = observations.length - 2; i >= 0; i--) {
    const predicted = variances[i] + wander(i + 1);
    const gain = variances[i] / predicted;
    rates[i] += gain * (rates[i + 1] - rates[i]);
    variances[i] += gain ** 2 * (variances[i + 1] - predicted);
  }
  return { rates, variances };
}
