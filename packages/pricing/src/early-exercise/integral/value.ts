// An American call or put in the Black-Scholes model with flat rates, as formulas.
import { add, and, div, exp, formula, ge, gt, le, log, lt, max, min, mul, neg, not } from '@kolmo/kernel';
import { largest, or, select, sqrt, stack, sub, type Expr } from '@kolmo/kernel';
import { blackSensitivities, type Sensitivities } from '../../analytic/formulas.js';
import { type BoundarySearch, type PutTerms, solveBoundary } from './boundary.js';
import { logBoundary, type Premium, premium } from './premium.js';
import { type Rule, RULES } from './rules.js';

export interface AmericanFormulas {
  /** 1 for a call, -1 for a put. */
  readonly sign: Expr;
  readonly spot: Expr;
  readonly strike: Expr;
  readonly expiry: Expr;
  readonly rate: Expr;
  readonly dividendYield: Expr;
}

export interface Valuation {
  /** Smooth outside the exercise region, where its numerical error may take it just below `certainValue`. */
  readonly value: Expr;
  readonly isExercised: Expr;
  /** The spot beyond which the option is exercised today: 0 or infinity if there is none. */
  readonly boundary: Expr;
  /** False where the grid is needed. */
  readonly isSolved: Expr;
  readonly shape: Expr;
  /** The undiscounted European option, and the premium of the put with strike 1 that the option reduces to. */
  readonly european: Sensitivities;
  readonly early: Premium;
  readonly hasPremium: Expr;
}

/** The premium at a lower volatility is taken as the one at this. */
const LEAST_VOLATILITY = 1e-7;
/** Interest below this share of the strike is lost in rounding. */
const LEAST_INTEREST = 1e-14;
/** With a negative yield, a lower rate lets the boundary fall so far that its slopes are lost. */
const LEAST_RATE = 1e-9;

export const forwardOf = ({ spot, rate, dividendYield, expiry }: AmericanFormulas): Expr =>
  mul(spot, exp(mul(sub(rate, dividendYield), expiry)));

/** The value at volatility 0, which is the least: exercise today, at expiry or when the carry turns. */
export function certainValue(option: AmericanFormulas): Expr {
  const scope = { ...option };
  const turn = formula('log(rate * strike / (dividendYield * spot)) / (rate - dividendYield)', scope);
  const t = stack([0, option.expiry, select(gt(turn, 0), min(turn, option.expiry), 0)]);
  const values = formula('sign * (spot * exp(-dividendYield * t) - strike * exp(-rate * t))', {
    ...scope,
    t,
  });
  return max(largest(values), 0);
}

export function valuation(
  option: AmericanFormulas,
  volatility: Expr,
  search: BoundarySearch,
  rule: Rule = RULES.high,
): Valuation {
  const { sign, spot, strike, expiry, rate, dividendYield } = option;
  // A call is a put with spot and strike exchanged, and rate and yield too.
  const isCall = gt(sign, 0);
  const [r, q] = [select(isCall, dividendYield, rate), select(isCall, rate, dividendYield)];
  const put: PutTerms = {
    rate: select(lt(q, 0), max(r, LEAST_RATE), r),
    dividendYield: q,
    volatility: max(volatility, LEAST_VOLATILITY),
    expiry,
    rule,
  };
  const logSpot = mul(sign, log(div(strike, spot)));
  const mayPay = gt(mul(max(r, sub(r, q)), expiry), LEAST_INTEREST);
  const hasOneBoundary = and(mayPay, ge(r, 0));
  const hasTwoBoundaries = and(mayPay, lt(r, 0));

  const isWanted = and(search.isWanted, hasOneBoundary);
  const boundary = solveBoundary(put, { ...search, isWanted });
  const edge = select(hasOneBoundary, logBoundary(boundary), -Infinity);
  const isExercised = le(logSpot, edge);
  const hasPremium = and(isWanted, boundary.converged, not(isExercised));
  const early = premium(put, boundary, logSpot, hasPremium);
  const deviation = mul(volatility, sqrt(expiry));
  const european = blackSensitivities({ sign, strike, forward: forwardOf(option), deviation }, false);
  const held = add(
    mul(exp(neg(mul(rate, expiry))), european.value),
    mul(select(isCall, spot, strike), early.value),
  );
  return {
    value: select(isExercised, mul(sign, sub(spot, strike)), held),
    isExercised,
    boundary: mul(strike, exp(mul(neg(sign), edge))),
    isSolved: and(not(hasTwoBoundaries), or(not(hasOneBoundary), boundary.converged)),
    shape: boundary.shape,
    european,
    early,
    hasPremium,
  };
}

export const GREEKS = ['delta', 'gamma', 'vega', 'theta', 'rho', 'dividendYield'] as const;

/** Of a valuation that was searched with slopes. */
export function greekFormulas(
  option: AmericanFormulas,
  volatility: Expr,
  { value, isExercised, european, early, hasPremium }: Valuation,
): Record<(typeof GREEKS)[number], Expr> {
  const { sign, spot, strike, expiry, rate, dividendYield } = option;
  const isCall = gt(sign, 0);
  const scale = select(isCall, spot, strike);
  const [bySigma, byRate, byYield] = early.slopes.map((slope) => select(hasPremium, slope, 0));
  const scope = {
    ...option,
    ...european,
    volatility,
    discount: exp(neg(mul(rate, expiry))),
    growth: exp(mul(sub(rate, dividendYield), expiry)),
  };
  const held = (ofEuropean: string, ofPremium: Expr): Expr =>
    select(isExercised, 0, add(mul(scope.discount, formula(ofEuropean, scope)), mul(scale, ofPremium)));
  const slope = div(select(isCall, sub(early.value, early.slope), early.slope), spot);
  const delta = select(isExercised, sign, held('dF * growth', slope));
  const gamma = held('dFF * growth^2', div(div(early.curvature, spot), spot));
  const decay = formula(
    'rate * value - spot * ((rate - dividendYield) * delta + 0.5 * volatility^2 * spot * gamma)',
    { ...scope, value, delta, gamma },
  );
  return {
    delta,
    gamma,
    vega: held('ds * sqrt(expiry)', select(gt(volatility, LEAST_VOLATILITY), bySigma, 0)),
    theta: select(isExercised, 0, min(decay, 0)),
    rho: held('expiry * (spot * growth * dF - value)', select(isCall, byYield, byRate)),
    dividendYield: held('-expiry * spot * growth * dF', select(isCall, byRate, byYield)),
  };
}
