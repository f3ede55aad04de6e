// Exact steps of a short rate together with its discount factor, so that one step per date has no bias.
import {
  add,
  div,
  exp,
  formula,
  gather,
  gt,
  max,
  min,
  mul,
  neg,
  select,
  sqrt,
  square,
  sub,
} from '@kolmo/kernel';
import type { Expr, Value } from '@kolmo/kernel';
import { GAMMA_FACTORS, gammaAt, poissonAt } from '../../schemes/draws.js';
import { decayedTime } from '../../schemes/transitions.js';
import { cirParameters } from './cir.js';
import { decayTimesDecayed } from './decay-integrals.js';
import { GaussianRate, type GaussianType } from './gaussian.js';
import { makesOwnCurve } from './models.js';

type Factors = Readonly<Record<string, Expr>>;

/** The part of the short rate that the model adds to the market's forward rate. */
export interface RateTransition {
  readonly normals: number;
  readonly initial: Readonly<Record<string, Value>>;
  /** Whether the factors tell more than the rate does. */
  readonly showsFactors: boolean;
  rate(factors: Readonly<Record<string, Value>>, time: Value): Expr;
  /** `integral` is that of `rate` over the step. */
  step(factors: Factors, start: Expr, dt: Expr, normals: Expr): { factors: Factors; integral: Expr };
}

/** A pivot with less than this share of its variance left is rounding error. */
const SINGULAR = 1e-12;

/** Normal variables with a covariance matrix that may be singular, given as the rows of its lower triangle. */
function correlated(covariance: readonly (readonly Expr[])[], normals: Expr): Expr[] {
  const factor: Expr[][] = [];
  for (const [i, entries] of covariance.entries()) {
    const row: Expr[] = [];
    let left = entries[i];
    for (let j = 0; j < i; j++) {
      const shared = row.reduce((rest, loading, k) => sub(rest, mul(loading, factor[j][k])), entries[j]);
      const [pivot, room] = [factor[j][j], sqrt(max(left, 0))];
      const isClear = gt(square(pivot), mul(SINGULAR, covariance[j][j]));
      row.push(select(isClear, max(min(div(shared, pivot), room), neg(room)), 0));
      left = sub(left, square(row[j]));
    }
    factor.push([...row, sqrt(max(left, 0))]);
  }
  return factor.map((row) =>
    row.map((loading, k) => mul(loading, gather(normals, k))).reduce((a, b) => add(a, b)),
  );
}

/** The factors and their integral over a step are jointly normal. */
export function gaussianTransition(type: GaussianType): RateTransition {
  const model = new GaussianRate(type);
  const all = model.factors;
  return {
    normals: all.length + 1,
    initial: Object.fromEntries(all.map(({ name }) => [name, 0])),
    showsFactors: !makesOwnCurve(type),
    rate: (factors, time) => add(model.trend(time), ...all.map(({ name }) => factors[name])),
    step(factors, start, dt, normals) {
      const among = all.map((i, k) => all.slice(0, k + 1).map((j) => model.covariance(i, j, dt)));
      const withIntegral = [
        ...all.map((i) => model.covarianceWithIntegral(i, dt)),
        model.integralVariance(dt),
      ];
      const shocks = correlated([...among, withIntegral], normals);
      const trend = sub(model.integratedTrend(add(start, dt)), model.integratedTrend(start));
      const carried = model.sum(({ name, reversion }) => mul(decayedTime(reversion, dt), factors[name]));
      const next = all.map(({ name, reversion }, k) => [
        name,
        add(mul(exp(neg(mul(reversion, dt))), factors[name]), shocks[k]),
      ]);
      return { factors: Object.fromEntries(next), integral: add(trend, carried, shocks[all.length]) };
    },
  };
}

/** Below this γ dt, three terms of a series are closer than the closed forms, which cancel. */
const SHORT_STEP = 0.03;

/**
 * The next rate is a gamma draw whose shape has a Poisson part n. The integral has no simple law, but given n
 * and both ends the mean of its discount factor is elementary, and that mean stands in for it:
 *   exp(-(r + r') (γ coth(γ dt / 2) - κ coth(κ dt / 2)) / σ²) β^(2κθ / σ² + 2n),
 *   β = γ sinh(κ dt / 2) / (κ sinh(γ dt / 2)).
 * Below, both are rearranged so that nothing small is divided by σ².
 */
export function cirTransition(): RateTransition {
  const parameters = cirParameters();
  const { r0, kappa, gamma } = parameters;
  const gap = formula('2 * sigma^2 / (gamma + kappa)', parameters);
  const shape = formula('2 * kappa * theta / sigma^2', parameters);
  return {
    normals: GAMMA_FACTORS + 1,
    initial: { x: r0 },
    showsFactors: false,
    rate: ({ x }) => add(x, 0),
    step({ x }, _, length, normals) {
      const dt = max(length, 1e-12);
      const [slow, fast] = [decayedTime(kappa, dt), decayedTime(gamma, dt)];
      const scope = { ...parameters, gap, dt, slow, fast, cross: decayTimesDecayed(kappa, gap, dt) };
      const scale = formula('0.5 * sigma^2 * slow', scope);
      const count = poissonAt(gather(normals, GAMMA_FACTORS), mul(div(exp(neg(mul(kappa, dt))), scale), x));
      const next = select(gt(length, 0), mul(scale, gammaAt(normals, add(shape, count))), x);
      const squares = { u: square(mul(0.5, kappa, dt)), v: square(mul(0.5, gamma, dt)) };
      const either = (series: string, closed: string): Expr =>
        select(
          gt(mul(gamma, dt), SHORT_STEP),
          formula(closed, scope),
          formula(series, { ...scope, ...squares }),
        );
      const perEnd = either(
        'dt * (1 / 3 - (u + v) / 45 + (u^2 + u * v + v^2) * 2 / 945)',
        '2 * (2 * cross / (slow * fast) - 1) / (gamma + kappa)',
      );
      const perCount = either(
        '(sigma * dt)^2 * (1 / 12 - (u + v) / 360 + (u^2 + u * v + v^2) / 5670)',
        'gap * dt / 2 + log1p(-gap * cross / slow)',
      );
      const integral = add(mul(perEnd, add(x, next)), mul(perCount, add(shape, mul(2, count))));
      return { factors: { x: next }, integral: select(gt(length, 0), integral, 0) };
    },
  };
}
