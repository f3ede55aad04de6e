// Vasicek, Hull-White and G2++ are one model: the rate is a function of time plus one or two factors
// dx = -a x dt + σ dW that start at zero. I stands for the integral of the factors' sum.
import { add, exp, math, mul, neg, sub, type Expr, type Value } from '@kolmo/kernel';
import { decayedTime, modelParameter } from '../../schemes/transitions.js';
import { decayedTimesDecayed, decayTimesDecayed } from './decay-integrals.js';
import type { ShortRateType } from './models.js';

export type GaussianType = Exclude<ShortRateType, 'cir-short-rate'>;

export interface GaussianFactor {
  readonly name: 'x' | 'y';
  readonly reversion: Expr;
  readonly volatility: Expr;
}

/** The model's moments, as formulas in its parameters. Times count from a moment when the factors are known. */
export class GaussianRate {
  readonly factors: readonly GaussianFactor[];
  readonly #isFitted: boolean;

  constructor(type: GaussianType) {
    this.#isFitted = type !== 'vasicek';
    const factor = (name: 'x' | 'y', reversion: string, volatility: string): GaussianFactor => ({
      name,
      reversion: modelParameter(reversion),
      volatility: modelParameter(volatility),
    });
    const first = factor('x', this.#isFitted ? 'a' : 'kappa', 'sigma');
    this.factors = type === 'g2' ? [first, factor('y', 'b', 'eta')] : [first];
  }

  covariance(i: GaussianFactor, j: GaussianFactor, t: Value): Expr {
    return mul(covarianceRate(i, j), decayedTime(add(i.reversion, j.reversion), t));
  }

  covarianceWithIntegral(i: GaussianFactor, t: Value): Expr {
    return this.sum((j) => mul(covarianceRate(i, j), decayTimesDecayed(i.reversion, j.reversion, t)));
  }

  integralVariance(t: Value): Expr {
    return this.#sumOfPairs((i, j) =>
      mul(covarianceRate(i, j), decayedTimesDecayed(i.reversion, j.reversion, t)),
    );
  }

  /** The mean of the rate at `t`, less the market's forward rate. */
  trend(t: Value): Expr {
    if (this.#isFitted) {
      const rise = this.#sumOfPairs((i, j) =>
        mul(covarianceRate(i, j), decayedTime(i.reversion, t), decayedTime(j.reversion, t)),
      );
      return mul(0.5, rise);
    }
    const [r0, kappa, theta] = ['r0', 'kappa', 'theta'].map(modelParameter);
    return add(theta, mul(sub(r0, theta), exp(neg(mul(kappa, t)))));
  }

  /** The integral of `trend` from today. In a fitted model it cancels the convexity of exp(-I). */
  integratedTrend(t: Value): Expr {
    return this.#isFitted ? mul(0.5, this.integralVariance(t)) : vasicekMean(modelParameter('r0'), t);
  }

  /** The logarithm of a fitted model's bond price at `time` over the market's forward price for it. */
  logBondOverForward(states: Readonly<Record<string, Expr>>, time: Value, term: Value): Expr {
    const loading = ({ reversion }: GaussianFactor): Expr => decayedTime(reversion, term);
    const moved = this.sum((i) => mul(loading(i), add(states[i.name], this.covarianceWithIntegral(i, time))));
    const variance = this.#sumOfPairs((i, j) => mul(loading(i), loading(j), this.covariance(i, j, time)));
    return sub(mul(-0.5, variance), moved);
  }

  sum(term: (factor: GaussianFactor) => Expr): Expr {
    return this.factors.map(term).reduce((total, next) => add(total, next));
  }

  /** `term` must be symmetric. */
  #sumOfPairs(term: (i: GaussianFactor, j: GaussianFactor) => Expr): Expr {
    const [x, y] = this.factors;
    const own = this.sum((i) => term(i, i));
    return y ? add(own, mul(2, term(x, y))) : own;
  }
}

const covarianceRate = (i: GaussianFactor, j: GaussianFactor): Expr =>
  mul(i.volatility, j.volatility, i === j ? 1 : modelParameter('rho'));

function vasicekMean(rate: Value, term: Value): Expr {
  const theta = modelParameter('theta');
  return math`${theta} * ${term} + (${rate} - ${theta}) * ${decayedTime(modelParameter('kappa'), term)}`;
}

export function vasicekLogBond(rate: Value, term: Value): Expr {
  return sub(mul(0.5, new GaussianRate('vasicek').integralVariance(term)), vasicekMean(rate, term));
}
