// Lookbacks under continuous monitoring (Goldman, Sosin and Gatto, 1979; Conze and Viswanathan, 1991).
import {
  add,
  derivative,
  div,
  independent,
  log,
  max,
  mul,
  neg,
  parameter,
  sub,
  type Expr,
} from '@kolmo/kernel';
import { dividendYieldOf } from '@kolmo/market';
import { gaussLegendre } from '@kolmo/math';
import { directionOf, type Lookback, peakToBeat } from '../../products/lookback.js';
import { blackFormula } from '../formulas.js';
import { deviation, discount, type ExoticFormula, expTimesCdf, forward, growth } from './formula.js';
import { hasConstantDrift, integralOf, type Setting, symbols } from './formula.js';

/** In deviations. Below it the usual formula nears 0 / 0, and loses too many digits. */
const SMALL_DRIFT = 2e-3;

/** How much more an option on the extreme is worth at expiry than one on the final price, both struck at `level`. */
function premium(direction: Expr, level: Expr, isDriftSmall: boolean): Expr {
  const s = deviation();
  const distance = div(log(div(symbols.spot(), level)), s);
  const d = add(distance, mul(0.5, s));
  const gap = (drift: Expr): Expr =>
    sub(
      expTimesCdf(mul(drift, s), mul(direction, add(d, drift))),
      expTimesCdf(mul(-2, drift, distance), mul(direction, sub(d, drift))),
    );
  const drift = div(growth(), s);
  // The gap is 0 without drift, so gap / drift is its mean slope on the way there.
  const { nodes, weights } = gaussLegendre(3, 0, 1);
  const slopes = Array.from(nodes, (node, k) => {
    const at = independent(mul(node, drift));
    return mul(weights[k], derivative(gap(at), at));
  });
  return mul(0.5, direction, symbols.spot(), s, isDriftSmall ? add(0, ...slopes) : div(gap(drift), drift));
}

export function lookbackFormula(product: Lookback, setting: Setting): ExoticFormula | undefined {
  const { expiry, strike, monitoring = 'continuous' } = product;
  if (monitoring !== 'continuous' || !hasConstantDrift(setting)) return undefined;
  const { market, volatilities } = setting;
  const isFloating = strike === 'floating';
  if (directionOf(product) < 0 && peakToBeat(product) >= 0) return undefined;
  const carry = integralOf(market.rate, expiry) - integralOf(dividendYieldOf(market), expiry);
  const isDriftSmall = Math.abs(carry) < SMALL_DRIFT * volatilities[0] * Math.sqrt(expiry);

  function price(): Expr {
    const direction = parameter('direction');
    // Only what passes the spot, the extreme so far and the strike is still uncertain.
    const peak = max(mul(direction, symbols.spot()), parameter('peak'));
    const level = mul(direction, peak);
    const sign = isFloating ? neg(direction) : direction;
    const plain = blackFormula({ sign, forward: forward(), strike: level, deviation: deviation() });
    const lockedIn = isFloating ? 0 : sub(peak, mul(direction, parameter('strike')));
    return mul(discount(), add(lockedIn, plain, premium(direction, level, isDriftSmall)));
  }

  return {
    key: `lookback ${isFloating} ${isDriftSmall}`,
    values: { direction: directionOf(product), peak: peakToBeat(product), strike: isFloating ? 0 : strike },
    price,
  };
}
