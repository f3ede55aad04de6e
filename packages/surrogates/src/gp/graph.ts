import * as k from '@kolmo/kernel';
import type { Expr, Value } from '@kolmo/kernel';
import type { SurrogateKind, Weight } from '../graph.js';
import { gaussianProcessModel } from './evaluator.js';
import { derivativesOf, FAMILIES, type Factor, type Term } from './families.js';
import { processOf, type Mean, type Prior } from './process.js';
import { monomialsOf } from './trend.js';

/** Below this squared distance a Matérn is its tangent in s, as the square root would spoil second derivatives. */
const NEAR = 1e-12;

const total = (parts: readonly Value[]): Expr => k.toReal(parts.reduce((a, b) => k.add(a, b), 0));

function factorFormula({ family, rates }: Factor<Expr | 0>, gaps: readonly Expr[]): Expr {
  const { root, gain, polynomial } = FAMILIES[family];
  const s = total(
    rates.flatMap((rate, i) => (rate === 0 ? [] : [k.mul(k.mul(gain, rate), k.square(gaps[i]))])),
  );
  const t = root ? k.sqrt(s) : s;
  const [highest, ...rest] = polynomial
    .filter((c) => c !== 0)
    .map((c) => c / polynomial[0])
    .reverse();
  const value = k.mul(
    rest.reduce<Value>((sum, c) => k.add(k.mul(sum, t), c), highest),
    k.exp(k.neg(t)),
  );
  if (!root) return value;
  const [[slope]] = derivativesOf(FAMILIES[family]);
  return k.select(k.lt(s, NEAR), k.add(1, k.mul(slope / polynomial[0] / gain, s)), value);
}

/** The covariance of two points that are `gaps` apart. */
export const covarianceFormula = (terms: readonly Term<Expr | 0>[], gaps: readonly Expr[]): Expr =>
  total(
    terms.map(({ variance, factors }) =>
      factors.reduce<Value>((product, factor) => k.mul(product, factorFormula(factor, gaps)), variance),
    ),
  );

/** Replaces the numbers of a covariance, in a fixed order: each term's variance, then its factors' rates. */
export function mapTerms<Real>(
  terms: readonly Term[],
  change: (value: number, position: number) => Real,
): Term<Real | 0>[] {
  let position = 0;
  return terms.map(({ variance, factors }) => ({
    variance: change(variance, position++),
    factors: factors.map(({ family, rates }) => ({
      family,
      rates: rates.map((rate) => (rate === 0 ? 0 : change(rate, position++))),
    })),
  }));
}

/** The standardised posterior mean on the unit cube. */
export function meanFormula(
  process: Prior & Mean,
  size: number,
  weight: Weight,
): (u: readonly Expr[]) => Expr {
  const count = process.centres.length / size;
  const terms = mapTerms(process.terms, (value, position) => weight(`covariance_${position}`, value));
  const [centres, weights] = [weight('centres', process.centres), weight('weights', process.weights)];
  return (u) => {
    const fitted = k.loop({
      count,
      state: 0,
      step(sum, j) {
        const gaps = u.map((coordinate, i) => k.sub(coordinate, k.gather(centres, k.add(k.mul(j, size), i))));
        return k.add(sum, k.mul(k.gather(weights, j), covarianceFormula(terms, gaps)));
      },
    });
    const trend = monomialsOf(process.trend, size).map((monomial, m) =>
      monomial.reduce((product, i) => k.mul(product, k.sub(u[i], 0.5)), k.gather(weights, count + m)),
    );
    return total([fitted, ...trend]);
  };
}

export const gaussianProcessKind: SurrogateKind = {
  ...gaussianProcessModel,
  formula(model, weight) {
    const process = processOf(model);
    const mean = meanFormula(process, model.domain.length, weight);
    const [offset, scale] = [weight('offset', process.offset), weight('scale', process.scale)];
    const ranges = model.domain.map(({ min, max }, i) => [
      weight(`min_${i}`, min),
      weight(`width_${i}`, max - min),
    ]);
    return (x) =>
      k.add(offset, k.mul(scale, mean(ranges.map(([min, width], i) => k.div(k.sub(x[i], min), width)))));
  },
};
