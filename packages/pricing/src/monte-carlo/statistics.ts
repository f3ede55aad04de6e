import type { Precision } from '@kolmo/kernel';
import { totalOf } from '@kolmo/math';

export interface Estimate {
  readonly value: number;
  readonly standardError: number;
}

/** The sums of a value over some rows. */
export interface Tally {
  readonly count: number;
  readonly sum: number;
  readonly squares: number;
  /** Of third and fourth powers. Only the error of Sobol points needs them. */
  readonly cubes?: number | undefined;
  readonly fourths?: number | undefined;
}

/** Student's 97.5% quantile over the normal one, by Fisher's expansion: good to 1e-4 from 15 degrees of freedom. */
const studentFactor = (freedom: number): number =>
  1 + 1.21036 / freedom + 1.44008 / freedom ** 2 + 1.304 / freedom ** 3;

/** About 3 for a normal value, and a few over their share if few rows carry it. Zero if it is not known. */
export function kurtosisOf(tallies: readonly Tally[]): number {
  const rows = totalOf(tallies, ({ count }) => count);
  const [m1, m2, m3, m4] = (['sum', 'squares', 'cubes', 'fourths'] as const).map(
    (power) => totalOf(tallies, (tally) => tally[power] ?? NaN) / rows,
  );
  const kurtosis = (m4 - 4 * m1 * m3 + 6 * m1 ** 2 * m2 - 3 * m1 ** 4) / (m2 - m1 ** 2) ** 2;
  return Number.isFinite(kurtosis) ? Math.min(Math.max(kurtosis, 0), rows) : 0;
}

/**
 * Nearly all copies may put the same number of points beyond a jump in the value, which hides it from their scatter,
 * so the error never falls below one row's crossing it. Copies with equal sums show a value that only jumps.
 */
function jumpOf(tallies: readonly Tally[], deviation: number, rows: number): number {
  const distinct = new Set(tallies.map(({ sum }) => sum.toPrecision(10))).size;
  const size = totalOf(tallies, ({ squares }) => squares) / Math.abs(totalOf(tallies, ({ sum }) => sum));
  const onlyJump = distinct <= tallies.length / 2 ? Math.min(size || 0, deviation * Math.sqrt(rows)) : 0;
  // An event that no copy shows may still be expected three times, which is two errors of 1.5.
  return Math.max(2 * deviation, 1.5 * onlyJump);
}

/** Twice what a count of equal values needs, since their sizes vary too. */
const TAIL_ROWS = 2;

/**
 * The mean over all rows. If each tally is one `scrambled` copy of a point set, its rows are not independent, so the
 * error comes from the scatter of the copies, widened so that 1.96 errors still make a 95% interval.
 */
export function estimateOf(
  tallies: readonly Tally[],
  scrambled = false,
  kurtosis = kurtosisOf(tallies),
): Estimate & { deviation: number } {
  const rows = totalOf(tallies, ({ count }) => count);
  const value = totalOf(tallies, ({ sum }) => sum) / rows;
  const deviation = Math.sqrt(Math.max(totalOf(tallies, ({ squares }) => squares) / rows - value ** 2, 0));
  if (!scrambled) return { value, deviation, standardError: deviation / Math.sqrt(rows - 1) };
  const freedom = tallies.length - 1;
  const scatter = totalOf(tallies, ({ sum, count }) => (sum / count - value) ** 2) / freedom;
  const measured = studentFactor(freedom) * Math.sqrt(scatter / tallies.length);
  // A sample that missed a rare, large value is low and scatters too little. If about rows / kurtosis rows carry the
  // value, a score interval for that count reaches this much further than the plain one.
  const tail = (TAIL_ROWS * deviation * kurtosis) / rows ** 1.5;
  return {
    value,
    deviation,
    standardError: Math.hypot(measured, jumpOf(tallies, deviation, rows) / rows) + tail,
  };
}

/** Sums over a sample of a payoff, which is variable 0, and of its controls. */
export interface Moments {
  readonly count: number;
  readonly sums: readonly number[];
  readonly products: readonly (readonly number[])[];
}

type Weights = readonly number[];

const dot = (a: Weights, b: Weights): number => a.reduce((total, x, i) => total + x * b[i], 0);

/** The sum over the sample of the product of two weighted sums of the variables. */
const productSum = ({ products }: Moments, a: Weights, b: Weights): number =>
  a.reduce((total, weight, i) => total + weight * dot(products[i], b), 0);

function covariance(moments: Moments, a: Weights, b: Weights): number {
  const { count, sums } = moments;
  return productSum(moments, a, b) / count - (dot(a, sums) * dot(b, sums)) / count ** 2;
}

/** A control with less than this share of its variance left by the earlier ones is only rounding error. */
const DEPENDENT = { float64: 1e-10, float32: 1e-5 };
/** A control whose mean is this many standard errors from 0 hangs on events that the sample lacks. */
const IMPLAUSIBLE = 5;

/** The weights of the payoff less its least-squares fit on the controls, by Gram-Schmidt. */
function residualWeights(moments: Moments, precision: Precision): Weights {
  const { count, sums, products } = moments;
  const basis: { weights: Weights; variance: number }[] = [];
  const residual = (variable: number): Weights =>
    basis.reduce<Weights>(
      (rest, { weights, variance }) => {
        const slope = covariance(moments, rest, weights) / variance;
        return rest.map((weight, i) => weight - slope * weights[i]);
      },
      sums.map((_, i) => Number(i === variable)),
    );
  for (let control = 1; control < sums.length; control++) {
    const weights = residual(control);
    const variance = covariance(moments, weights, weights);
    const isNew = variance > (DEPENDENT[precision] * products[control][control]) / count;
    if (isNew && dot(weights, sums) ** 2 < IMPLAUSIBLE ** 2 * variance * count)
      basis.push({ weights, variance });
  }
  return residual(0);
}

const merged = (groups: readonly Moments[]): Moments => ({
  count: totalOf(groups, ({ count }) => count),
  sums: groups[0].sums.map((_, i) => totalOf(groups, ({ sums }) => sums[i])),
  products: groups[0].products.map((row, i) =>
    row.map((_, j) => totalOf(groups, ({ products }) => products[i][j])),
  ),
});

/**
 * The payoff less its control variates in each group of rows. Even groups take the slopes fitted on the odd ones
 * and the reverse, so the fit neither biases the mean nor flatters its error.
 */
export function crossFitted(groups: readonly Moments[], precision: Precision): Tally[] {
  const fits = [1, 0].map((parity) =>
    residualWeights(merged(groups.filter((_, k) => k % 2 === parity)), precision),
  );
  return groups.map((group, k) => ({
    count: group.count,
    sum: dot(fits[k % 2], group.sums),
    squares: productSum(group, fits[k % 2], fits[k % 2]),
  }));
}
