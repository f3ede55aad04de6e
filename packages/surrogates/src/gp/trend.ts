/** The degree of each trend. With `none` the prior mean is the mean of the labels. */
export const TREND_DEGREES = { none: -1, constant: 0, linear: 1, quadratic: 2 } as const;
export type Trend = keyof typeof TREND_DEGREES;

/** The positions of the inputs that are multiplied, each measured from the middle of its range. */
export type Monomial = readonly number[];

export function monomialsOf(trend: Trend, size: number): Monomial[] {
  const inputs = Array.from({ length: size }, (_, i) => i);
  const degree = TREND_DEGREES[trend];
  const pairs = degree < 2 ? [] : inputs.flatMap((i) => inputs.slice(i).map((j) => [i, j]));
  return [[], ...inputs.map((i) => [i]), ...pairs].filter(({ length }) => length <= degree);
}

/** A monomial at `u`, differentiated by the inputs at the positions `by`. */
export function monomialAt(monomial: Monomial, u: Float64Array, by: readonly number[]): number {
  if (by.length === 0) return monomial.reduce((product, i) => product * (u[i] - 0.5), 1);
  const without = (k: number): Monomial => monomial.filter((_, other) => other !== k);
  return monomial.reduce(
    (sum, i, k) => (i === by[0] ? sum + monomialAt(without(k), u, by.slice(1)) : sum),
    0,
  );
}
