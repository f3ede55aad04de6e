// Single barriers under continuous monitoring, by reflection (Reiner and Rubinstein, 1991). The height of the
// log price above the barrier, or below an upper one, is a Brownian motion with drift.
import {
  add,
  div,
  exp,
  log,
  loop,
  math,
  max,
  min,
  mul,
  neg,
  normalCdf,
  normalPdf,
  parameter,
} from '@kolmo/kernel';
import { sqrt, square, sub, type Expr } from '@kolmo/kernel';
import { spotOf, zeroRate, dividendYieldOf } from '@kolmo/market';
import { type Barrier, sideOf } from '../../products/barrier.js';
import { signOf } from '../../products/terms.js';
import { blackFormula } from '../formulas.js';
import { deviation, discount, type ExoticFormula, expTimesCdf, forward, growth } from './formula.js';
import { hasConstantDrift, interest, type Setting, symbols } from './formula.js';

/** The chance of ending above `floor` without touching 0. All three are in deviations at expiry. */
function survival(height: Expr, drift: Expr, floor: Expr | number): Expr {
  const mirrored = expTimesCdf(mul(-2, drift, height), sub(sub(drift, height), floor));
  return sub(normalCdf(sub(add(drift, height), floor)), mirrored);
}

/** Below the first, the usual root is imaginary or has no derivative. Below the second, the series is too short. */
const DECAY = { leastForRoot: 0.01, least: -5 };
const SERIES_TERMS = 36;

/**
 * Today's value of 1 paid at a hit before expiry. Without its drift, the motion hits at a share t of the time to
 * expiry, and this is exp(-drift height) E[exp(-decay t); t < 1].
 */
function paidAtHit(height: Expr, drift: Expr, bySeries: boolean): Expr {
  const decay = add(mul(0.5, square(drift)), interest());
  if (!bySeries) {
    const root = sqrt(mul(2, decay));
    const term = (speed: Expr): Expr => expTimesCdf(neg(mul(height, add(drift, speed))), sub(speed, height));
    return add(term(root), term(neg(root)));
  }
  // Integration by parts leads from each moment E[tⁿ; t < 1] to the next. Nothing is left beyond the bound.
  const u = min(height, 40);
  const { total } = loop({
    count: SERIES_TERMS,
    state: { moment: mul(2, normalCdf(neg(u))), coefficient: 1, total: 0 },
    step: ({ moment, coefficient, total: sum }, n) => ({
      moment: math`(2 * ${mul(u, normalPdf(u))} - ${u}^2 * ${moment}) / (2 * ${n} + 1)`,
      coefficient: div(mul(coefficient, neg(decay)), add(n, 1)),
      total: add(sum, mul(coefficient, moment)),
    }),
  });
  return mul(exp(neg(mul(drift, u))), total);
}

export function barrierFormula(product: Barrier, setting: Setting): ExoticFormula | undefined {
  const { expiry, right, strike = 0, barrier, barrierType, monitoring = 'continuous', rebate = 0 } = product;
  const { market, volatilities } = setting;
  const watched = monitoring === 'continuous';
  const isHit = product.touched || (watched && sideOf(product) * (spotOf(market) - barrier) <= 0);
  if (strike <= 0 || !(isHit || (watched && hasConstantDrift(setting)))) return undefined;

  const [knocksIn, atHit] = [barrierType.endsWith('in'), product.rebateAt === 'hit' && rebate !== 0];
  const rate = zeroRate(market.rate, expiry);
  const carry = rate - zeroRate(dividendYieldOf(market), expiry);
  const decay = expiry * (0.5 * (carry / volatilities[0] - volatilities[0] / 2) ** 2 + rate);
  if (atHit && decay < DECAY.least) return undefined;
  const bySeries = atHit && decay < DECAY.leastForRoot;
  const paysAwayFromBarrier = signOf(right) === sideOf(product);

  function price(): Expr {
    const [sign, side, K, H, R] = ['sign', 'side', 'strike', 'barrier', 'rebate'].map((name) =>
      parameter(name),
    );
    const [s, F, D] = [deviation(), forward(), discount()];
    const plain = blackFormula({ sign, forward: F, strike: K, deviation: s });
    if (isHit) return knocksIn ? mul(D, plain) : atHit ? R : mul(D, R);

    const heightOf = (level: Expr): Expr => div(mul(side, log(div(level, H))), s);
    const [height, edge] = [heightOf(symbols.spot()), max(heightOf(K), 0)];
    // With cash as the unit of account, and with the asset.
    const [cash, asset] = [-0.5, 0.5].map((half) => mul(side, add(div(growth(), s), mul(half, s))));
    const exercised = (drift: Expr): Expr =>
      paysAwayFromBarrier
        ? survival(height, drift, edge)
        : sub(survival(height, drift, 0), survival(height, drift, edge));
    const knockOut = max(mul(sign, sub(mul(F, exercised(asset)), mul(K, exercised(cash)))), 0);
    const untouched = survival(height, cash, 0);
    if (knocksIn) return mul(D, add(max(sub(plain, knockOut), 0), mul(R, untouched)));
    return add(
      mul(D, knockOut),
      mul(R, atHit ? paidAtHit(height, cash, bySeries) : mul(D, sub(1, untouched))),
    );
  }

  return {
    key: `barrier ${isHit} ${knocksIn} ${atHit} ${bySeries} ${paysAwayFromBarrier}`,
    values: {
      sign: signOf(right),
      side: sideOf(product),
      strike,
      barrier,
      rebate: product.touched && atHit ? 0 : rebate,
    },
    price,
  };
}
