// Polynomials in several variables as formulas, with one node for each term.
import { add, constant, mul, toExpr, type Expr, type Value } from '@kolmo/kernel';

/** The power of each variable in one term. */
export type Exponents = readonly number[];

export const lowered = (exponents: Exponents, variable: number): Exponents =>
  exponents.with(variable, exponents[variable] - 1);

/** How many terms have a total degree up to `degree`. */
export function termCount(dimension: number, degree: number): number {
  let count = 1;
  for (let k = 1; k <= degree; k++) count = (count * (dimension + k)) / k;
  return count;
}

/** The terms up to a total degree. Lower degrees come first, so that they are a prefix. */
export function termsUpTo(dimension: number, degree: number): Exponents[] {
  const exactly = (variables: number, total: number): Exponents[] =>
    variables === 1
      ? [[total]]
      : Array.from({ length: total + 1 }, (_, rest) =>
          exactly(variables - 1, rest).map((tail) => [total - rest, ...tail]),
        ).flat();
  return Array.from({ length: degree + 1 }, (_, total) => exactly(dimension, total)).flat();
}

const isZero = (x: Value): boolean =>
  x === 0 || (typeof x === 'object' && x.op === 'constant' && x.value === 0);

/** The sum of the products, without those that have a constant zero in them: the compiler must keep such terms. */
export function sumOfProducts(products: readonly (readonly Value[])[]): Expr {
  const kept = products.filter((factors) => !factors.some(isZero));
  const terms = kept.map((factors) => factors.map(toExpr).reduce((a, b) => mul(a, b)));
  return terms.length > 0 ? terms.reduce((a, b) => add(a, b)) : constant(0);
}

/**
 * E[X^exponents] for a Gaussian X, by Stein's identity E[X_i g(X)] = mean_i E[g] + Σ_j covariance_ij E[∂_j g].
 * Without a covariance these are the powers of `mean`. With minus the identity they are the Hermite polynomials.
 */
export function gaussianMoments(
  mean: readonly Value[],
  covariance?: readonly (readonly Value[])[],
): (exponents: Exponents) => Expr {
  const known = new Map<string, Expr>();
  const moment = (exponents: Exponents): Expr => {
    const i = exponents.findLastIndex((power) => power > 0);
    if (i < 0) return constant(1);
    const key = exponents.join();
    if (!known.has(key)) {
      const rest = lowered(exponents, i);
      const spread = rest.flatMap((power, j) =>
        power > 0 && covariance ? [[power, covariance[i][j], moment(lowered(rest, j))]] : [],
      );
      known.set(key, sumOfProducts([[mean[i], moment(rest)], ...spread]));
    }
    return known.get(key)!;
  };
  return moment;
}

/** A function's value and derivatives at a point. A kernel computes only those that it uses. */
export interface Derivatives {
  readonly value: Expr;
  readonly gradient: readonly Expr[];
  readonly hessian: readonly (readonly Expr[])[];
}

/** Σ coefficient × `moment`(term) and its derivatives by the mean, which lower a moment as they lower a power. */
export function polynomialAt(
  terms: readonly Exponents[],
  coefficients: readonly Value[],
  moment: (exponents: Exponents) => Expr,
): Derivatives {
  const differentiated = (...variables: number[]): Expr =>
    sumOfProducts(
      terms.flatMap((term, k) => {
        let [exponents, multiple] = [term, 1];
        for (const i of variables) [exponents, multiple] = [lowered(exponents, i), multiple * exponents[i]];
        return multiple > 0 ? [[multiple, moment(exponents), coefficients[k]]] : [];
      }),
    );
  const variables = terms[0].map((_, i) => i);
  const lower = variables.map((i) => variables.slice(0, i + 1).map((j) => differentiated(i, j)));
  return {
    value: differentiated(),
    gradient: variables.map((i) => differentiated(i)),
    hessian: variables.map((i) => variables.map((j) => lower[Math.max(i, j)][Math.min(i, j)])),
  };
}
