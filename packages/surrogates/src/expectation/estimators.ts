// Three ways to estimate E[y(X2) | X1] from samples (Bender and Schweizer, 2021), behind one interface.
import { div, gather, mul, stack, sub, toExpr, type Expr, type Value } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { checkSettings, positiveNumber, wholeNumber } from '@kolmo/kernel/settings';
import { normalEquations } from './normal-equations.js';
import { gaussianMoments, polynomialAt, sumOfProducts, termCount, termsUpTo } from './powers.js';
import type { Derivatives } from './powers.js';

/** From X1 = `now`, X2 = `mean` + `factor` ξ with ξ standard normal. Coordinates should be of size about 1. */
export interface GaussianStep {
  readonly now: readonly Value[];
  readonly mean: readonly Value[];
  /** Rows of a square matrix. Weights for `regressNow` need it lower triangular. */
  readonly factor: readonly (readonly Value[])[];
}

/** Made of formulas, so that samples need never leave the kernel that draws them. */
export interface Estimator {
  readonly dimension: number;
  /** The lengths of `statistics` and of the coefficients. */
  readonly sums: number;
  readonly size: number;
  /** The highest derivative that `expectations` gives. */
  readonly order: number;
  /** What one sample adds to the sums of its cell. */
  statistics(step: GaussianStep, later: readonly Value[], value: Value, weight?: Value): Expr;
  /** The coefficients from a cell's sums, or undefined if its samples are too badly placed to trust. */
  solve(sums: ArrayLike<number>): Float64Array | undefined;
  /**
   * E[y(X2) | X1], and the same with the Malliavin weights w = C⁻¹(X2 − mean) and w wᵀ − C⁻¹ for C = factor factorᵀ.
   * By parts, those are the means of y's gradient and Hessian.
   */
  expectations(coefficients: Expr, step: GaussianStep): Derivatives;
}

export interface EstimatorOptions {
  readonly dimension: number;
  /** The total degree of the polynomials. Default 3. */
  readonly degree?: number;
  /** The least eigenvalue of the mean Gram matrix of Legendre polynomials on [-1, 1] that a fit needs. Default 1e-10. */
  readonly threshold?: number;
}

const MOST_TERMS = 500;

function checked(owner: string, options: EstimatorOptions, ...more: string[]): Required<EstimatorOptions> {
  checkSettings(owner, options, ['dimension', 'degree', 'threshold', ...more]);
  return {
    dimension: wholeNumber('dimension', options.dimension, 1, 100),
    degree: wholeNumber('degree', options.degree ?? 3, 0, 12),
    threshold: positiveNumber('threshold', options.threshold ?? 1e-10),
  };
}

function checkSize(terms: number): void {
  if (terms > MOST_TERMS) refuse('degree', `gives ${terms} terms, and the limit is ${MOST_TERMS}. Lower it`);
}

const elements = (vector: Expr, start: number, count: number): Expr[] =>
  Array.from({ length: count }, (_, k) => gather(vector, start + k));

const timesTranspose = (rows: GaussianStep['factor']): Expr[][] =>
  rows.map((a) => rows.map((b) => sumOfProducts(a.map((entry, k) => [entry, b[k]]))));

/** The rows of the transposed inverse of a lower triangle. */
function inverseTranspose(lower: GaussianStep['factor']): Expr[][] {
  return lower.map((_, unit) => {
    const solved: Expr[] = [];
    lower.forEach((line, i) => {
      const rest = sub(i === unit ? 1 : 0, sumOfProducts(solved.map((entry, j) => [line[j], entry])));
      solved.push(i < unit ? toExpr(0) : div(rest, line[i]));
    });
    return solved;
  });
}

/** 1, then the first-order weights, then the second-order ones row by row. */
function malliavinWeights({ mean, factor }: GaussianStep, later: readonly Value[], order: number): Value[] {
  if (order === 0) return [1];
  const precision = timesTranspose(inverseTranspose(factor));
  const first = precision.map((line) =>
    sumOfProducts(line.map((entry, j) => [entry, sub(later[j], mean[j])])),
  );
  const second = precision.flatMap((line, i) => line.map((entry, j) => sub(mul(first[i], first[j]), entry)));
  return [1, ...first, ...(order > 1 ? second : [])];
}

/** Regresses y(X2) times each Malliavin weight up to `order` (default 0) on polynomials of X1. */
export function regressNow(options: EstimatorOptions & { readonly order?: 0 | 1 | 2 }): Estimator {
  const { dimension, degree, threshold } = checked('regressNow', options, 'order');
  const order = wholeNumber('order', options.order ?? 0, 0, 2);
  checkSize(termCount(dimension, degree));
  const terms = termsUpTo(dimension, degree);
  const equations = normalEquations(terms, threshold);
  const targets = [1, 1 + dimension, 1 + dimension + dimension ** 2][order];
  return {
    dimension,
    order,
    size: targets * terms.length,
    sums: equations.powers.length + targets * terms.length,
    solve: (sums) => equations.solve(sums),
    statistics(step, later, value, weight = 1) {
      const power = gaussianMoments(step.now);
      const labels = malliavinWeights(step, later, order).map((malliavin) => mul(weight, value, malliavin));
      return stack([
        ...equations.powers.map((exponents) => mul(weight, power(exponents))),
        ...labels.flatMap((label) => terms.map((term) => mul(label, power(term)))),
      ]);
    },
    expectations(coefficients, { now }) {
      const power = gaussianMoments(now);
      const [value, ...rest] = Array.from({ length: targets }, (_, target) =>
        sumOfProducts(terms.map((term, k) => [power(term), gather(coefficients, target * terms.length + k)])),
      );
      const gradient = rest.splice(0, dimension);
      return { value, gradient, hessian: order > 1 ? gradient.map(() => rest.splice(0, dimension)) : [] };
    },
  };
}

/**
 * Regresses y(X2) on polynomials of X2 times polynomials of X1 up to `nowDegree` (default 0), and integrates the
 * fit in closed form. With sums kept apart for cells of X1, the basis also has each cell's indicator.
 */
export function regressAnytime(options: EstimatorOptions & { readonly nowDegree?: number }): Estimator {
  const { dimension, degree, threshold } = checked('regressAnytime', options, 'nowDegree');
  const nowDegree = wholeNumber('nowDegree', options.nowDegree ?? 0, 0, 12);
  checkSize(termCount(dimension, degree) * termCount(dimension, nowDegree));
  const [nowTerms, laterTerms] = [termsUpTo(dimension, nowDegree), termsUpTo(dimension, degree)];
  const terms = laterTerms.flatMap((later) => nowTerms.map((now) => [...now, ...later]));
  const equations = normalEquations(terms, threshold);
  return {
    dimension,
    order: 2,
    size: terms.length,
    sums: equations.powers.length + terms.length,
    solve: (sums) => equations.solve(sums),
    statistics({ now }, later, value, weight = 1) {
      const power = gaussianMoments([...now, ...later]);
      const label = mul(weight, value);
      return stack([
        ...equations.powers.map((exponents) => mul(weight, power(exponents))),
        ...terms.map((term) => mul(label, power(term))),
      ]);
    },
    expectations(coefficients, { now, mean, factor }) {
      const power = gaussianMoments(now);
      const given = laterTerms.map((_, k) => {
        const own = elements(coefficients, k * nowTerms.length, nowTerms.length);
        return sumOfProducts(nowTerms.map((term, j) => [power(term), own[j]]));
      });
      return polynomialAt(laterTerms, given, gaussianMoments(mean, timesTranspose(factor)));
    },
  };
}

/** Regresses y(X2) on polynomials of X2 alone (Glasserman and Yu, 2004). The labels then carry no noise. */
export const regressLater = (options: EstimatorOptions): Estimator =>
  regressAnytime(checked('regressLater', options));
