import { groupBy, median } from '../tables/collections.js';
import type { Draft } from './draft.js';

/** A call and a put of one strike and expiry. By parity, `difference` = discount * (forward - strike). */
export interface Pair {
  readonly strike: number;
  readonly difference: number;
  /** The uncertainty of `difference`, up to a factor that the pairs share. */
  spread: number;
  readonly line: number;
}

/** The pairs among the drafts of one expiry, by increasing strike. */
export function pairsOf(drafts: readonly Draft[]): Pair[] {
  const pairs: Pair[] = [];
  for (const [strike, same] of groupBy(drafts, (draft) => draft.strike)) {
    const classes = same.length > 2 ? groupBy(same, (draft) => draft.optionClass).values() : [same];
    for (const quotes of classes) {
      const call = quotes.find((draft) => draft.right === 'call');
      const put = quotes.find((draft) => draft.right === 'put');
      if (!call || !put) continue;
      // Without a spread, trust the strikes near the money, where neither price is likely to be stale.
      const spread = Math.hypot(call.ask - call.bid, put.ask - put.bid) || 0.01 * (call.mid + put.mid);
      pairs.push({ strike, difference: call.mid - put.mid, spread, line: call.line });
    }
  }
  // One quote that happens to be very tight must not outweigh all the others.
  const tightest = median(pairs.map((pair) => pair.spread)) / 4;
  for (const pair of pairs) pair.spread = Math.max(pair.spread, tightest);
  return pairs.sort((a, b) => a.strike - b.strike);
}

/** The discount factor as a median of slopes between far-apart strikes: rough, but blind to bad quotes. */
export function roughDiscount(pairs: readonly Pair[]): number {
  const half = Math.ceil(pairs.length / 2);
  const slopes = pairs
    .slice(half)
    .map((high, i) => (pairs[i].difference - high.difference) / (high.strike - pairs[i].strike));
  return median(slopes.filter(Number.isFinite));
}

export interface ParityFit {
  readonly forward: number;
  readonly discount: number;
  readonly discountError: number;
}

const ITERATIONS = 6;
// Tukey's biweight at 95% efficiency, and the normal deviation per unit of median absolute deviation.
const BIWEIGHT_CUTOFF = 4.685;
const DEVIATION_PER_MAD = 1.4826;
const NORMAL_90 = 1.645;
/** The deviation of a price that is uniform inside its spread. */
const DEVIATION_PER_SPREAD = Math.sqrt(1 / 12);

/** The noise, in spreads, that pairs have even when they lie exactly on a line. */
function leastDeviation(pairs: readonly Pair[]): number {
  if (pairs.length < 4) return DEVIATION_PER_SPREAD;
  const isInCents = pairs.every(
    ({ difference }) => Math.abs(200 * difference - Math.round(200 * difference)) < 1e-6,
  );
  return isInCents ? (0.01 * DEVIATION_PER_SPREAD) / median(pairs.map((pair) => pair.spread)) : 1e-9;
}

/** Robust weighted regression of call less put on strike. With `knownDiscount`, only the forward is fitted. */
export function fitParity(pairs: readonly Pair[], knownDiscount?: number): ParityFit {
  let discount = knownDiscount ?? roughDiscount(pairs);
  let prepaid = median(pairs.map(({ strike, difference }) => difference + discount * strike));
  let discountError = Infinity;
  const least = leastDeviation(pairs);
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const residuals = pairs.map(
      ({ strike, difference, spread }) => (difference + discount * strike - prepaid) / spread,
    );
    const sizes = Float64Array.from(residuals, Math.abs).sort();
    // Half of the pairs may lie on one line by chance, so the larger residuals count too, up to the spread.
    const large = Math.min(sizes[Math.floor(0.9 * sizes.length)] / NORMAL_90, DEVIATION_PER_SPREAD);
    const scale = Math.max(DEVIATION_PER_MAD * median(sizes), large, least);
    const weights = residuals.map(
      (residual, i) => (Math.max(0, 1 - (residual / (BIWEIGHT_CUTOFF * scale)) ** 2) / pairs[i].spread) ** 2,
    );
    const sum = (term: (pair: Pair) => number): number =>
      pairs.reduce((total, pair, i) => total + weights[i] * term(pair), 0);
    const weight = sum(() => 1);
    const meanStrike = sum((pair) => pair.strike) / weight;
    const meanDifference = sum((pair) => pair.difference) / weight;
    const variation = sum((pair) => (pair.strike - meanStrike) ** 2);
    if (knownDiscount === undefined && variation > 1e-12 * weight * meanStrike ** 2) {
      discount = -sum((pair) => (pair.strike - meanStrike) * (pair.difference - meanDifference)) / variation;
      discountError = scale / Math.sqrt(variation);
    }
    prepaid = meanDifference + discount * meanStrike;
  }
  return { forward: prepaid / discount, discount, discountError };
}
