// Options on bonds where the rate is Gaussian. In units of the cash, each payment of the bond is lognormal.
import { abs, add, div, dot, exp, formula, gt, largest, lookup, loop, lt, mul, neg } from '@kolmo/kernel';
import { and, normalCdf, select, sqrt, sub, sum, type Expr, type Value } from '@kolmo/kernel';
import { decayedTime, GaussianRate, type GaussianFactor, type GaussianType } from '@kolmo/sde/engine';
import { exerciseBoundary, type Exposure, type Order, slopeAt } from './boundary.js';
import type { ExchangeFormulas } from './rows.js';

/** Beyond this deviation of a log bond price, the boundary can lie outside the range that is searched. */
export const LARGEST_DEVIATION = 15;
/** The payoff must cross zero only once within this many deviations. */
const REACH = 8;

const lognormal = (cash: Expr, weights: Expr, deviations: Expr): Exposure => ({
  cash,
  weights,
  loadings: deviations,
  offsets: mul(0.5, deviations),
});

function jamshidian(sign: Expr, exposure: Exposure, order: Order): Expr {
  const z = exerciseBoundary(exposure, order);
  const exercised = (shift: Value): Expr => normalCdf(mul(neg(sign), add(z, shift)));
  const bond = sum(mul(exposure.weights, exercised(exposure.loadings)));
  return mul(sign, sub(mul(exposure.cash, exercised(0)), bond));
}

/** How much each payment's log value, in units of the cash, falls with a factor at expiry. */
function loadingsOn({ reversion }: GaussianFactor, { expiry, start, times }: ExchangeFormulas): Expr {
  return mul(exp(mul(reversion, sub(expiry, start))), decayedTime(reversion, sub(times, start)));
}

const withinRange = (deviations: Expr, value: Expr): Expr =>
  select(lt(largest(abs(deviations)), LARGEST_DEVIATION), value, NaN);

export function oneFactorOption(type: GaussianType, option: ExchangeFormulas, order: Order): Expr {
  const [factor] = new GaussianRate(type).factors;
  const deviation = mul(factor.volatility, sqrt(decayedTime(mul(2, factor.reversion), option.expiry)));
  const deviations = mul(deviation, loadingsOn(factor, option));
  const value = jamshidian(option.sign, lognormal(option.cash, option.bond, deviations), order);
  return withinRange(deviations, value);
}

/**
 * Splits the factors into two independent normals: the major one is the combination that moves the bond, and
 * the minor one only changes its shape. Jamshidian's formula takes the first, and a few quadrature nodes,
 * from the tables `nodes` and `weights`, take the second, even at a correlation of ±1.
 */
export function twoFactorOption(option: ExchangeFormulas, nodes: Expr, order: Order): Expr {
  const { sign, expiry, cash, bond } = option;
  const rate = new GaussianRate('g2');
  const [x, y] = rate.factors;
  const [xx, xy, yy] = [
    [x, x],
    [x, y],
    [y, y],
  ].map(([i, j]) => rate.covariance(i, j, expiry));
  const [onX, onY] = [loadingsOn(x, option), loadingsOn(y, option)];

  /** The loadings when the major normal is p x + q y, scaled. */
  const split = (p: Expr, q: Expr): { major: Expr; minor: Expr } => {
    const scope = { xx, xy, yy, onX, onY, p, q };
    const variance = formula('p * (p * xx + q * xy) + q * (p * xy + q * yy)', scope);
    const isMoving = gt(variance, formula('1e-15 * (p^2 * xx + q^2 * yy)', scope));
    const scaled = { ...scope, unit: select(isMoving, div(1, sqrt(variance)), 0) };
    return {
      major: formula('unit * (p * xx + q * xy) * onX + unit * (p * xy + q * yy) * onY', scaled),
      minor: formula('unit * sqrt(max(xx * yy - xy^2, 0)) * (q * onX - p * onY)', scaled),
    };
  };
  const [p, q] = [dot(bond, onX), dot(bond, onY)];
  // Where the factors nearly cancel, the payoff can turn back along that direction. Given x it never does.
  const steepest = lognormal(cash, bond, split(p, q).major);
  const turns = and(
    gt(sub(mul(xx, yy), mul(xy, xy)), mul(1e-14, xx, yy)),
    lt(mul(slopeAt(steepest, -REACH), slopeAt(steepest, REACH)), 0),
  );
  const { major, minor } = split(select(turns, neg(xy), p), select(turns, xx, q));

  const value = loop({
    count: nodes,
    state: 0,
    step(total, k) {
      const weights = mul(bond, exp(neg(mul(minor, add(lookup('nodes', k), mul(0.5, minor))))));
      return add(total, mul(lookup('weights', k), jamshidian(sign, lognormal(cash, weights, major), order)));
    },
  });
  return withinRange(add(abs(major), abs(minor)), value);
}
