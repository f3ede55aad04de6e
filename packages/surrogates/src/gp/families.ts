// Every covariance is P(t) exp(-t) / P(0), where t is gain * s or its square root, and s is the squared distance
// in length scales. Predictions, formulas and all derivatives are worked out from this one table.

export type FamilyName = 'squared-exponential' | 'matern32' | 'matern52';

export interface Family {
  readonly root: boolean;
  readonly gain: number;
  /** From the constant up. Whole numbers, so that what should cancel in derivatives does so exactly. */
  readonly polynomial: Quadratic;
  /** How many derivatives of the process have a finite variance. */
  readonly smoothness: number;
}

export type Quadratic = readonly [number, number, number];

export const FAMILIES: Readonly<Record<FamilyName, Family>> = {
  'squared-exponential': { root: false, gain: 0.5, polynomial: [1, 0, 0], smoothness: Infinity },
  matern32: { root: true, gain: 3, polynomial: [1, 1, 0], smoothness: 1 },
  matern52: { root: true, gain: 5, polynomial: [3, 3, 1], smoothness: 2 },
};

/** The polynomials that stand for P in the first and second derivatives by s. With `root`, divide the second by t. */
export function derivativesOf({ root, gain, polynomial }: Family): [Quadratic, Quadratic] {
  const rate = root ? gain / 2 : gain;
  const derive = ([a, b, c]: Quadratic): Quadratic => [rate * (b - a), rate * (2 * c - b), -rate * c];
  const [a, b, c] = derive(polynomial);
  const first: Quadratic = root ? [b, c, 0] : [a, b, c];
  return [first, derive(first)];
}

/** One family, with 1 / length² for each input, or 0 for an input that it ignores. */
export interface Factor<Real = number> {
  readonly family: FamilyName;
  readonly rates: readonly Real[];
}

/** A covariance is a sum of these. */
export interface Term<Real = number> {
  readonly variance: Real;
  readonly factors: readonly Factor<Real>[];
}

export const priorVariance = (terms: readonly Term[]): number =>
  terms.reduce((total, { variance }) => total + variance, 0);
