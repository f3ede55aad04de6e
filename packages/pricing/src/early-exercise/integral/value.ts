// An American call or put in the Black-Scholes model with flat rates, as formulas.
import { add, and, div, exp, formula, ge, gt, le, log, lt, max, min, mul, neg, not } from '@kolmo/kernel';
import { or, select, sqrt, sub, type Expr, type Value } from '@kolmo/kernel';
import { blackFormula } from '../../analytic/formulas.js';
import { differentiable, type PutTerms, solveBoundary } from './boundary.js';
import { logBoundary, premium } from './premium.js';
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
}

/** The premium at a lower volatility is taken as the one at this. */
const LEAST_VOLATILITY = 1e-7;
/** Interest below this share of the strike is lost in rounding. */
const LEAST_INTEREST = 1e-14;

export const forwardOf = ({ spot, rate, dividendYield, expiry }: AmericanFormulas): Expr =>
  mul(spot, exp(mul(sub(rate, dividendYield), expiry)));

/** The value at volatility 0, which is the least: exercise today, at expiry or when the carry turns. */
export function certainValue(option: AmericanFormulas): Expr {
  const scope = { ...option };
  const at = (t: Value): Expr =>
    formula('sign * (spot * exp(-dividendYield * t) - strike * exp(-rate * t))', { ...scope, t });
  const turn = formula('log(rate * strike / (dividendYield * spot)) / (rate - dividendYield)', scope);
  return max(at(0), at(option.expiry), at(select(gt(turn, 0), min(turn, option.expiry), 0)), 0);
}

/** `shape` starts the search for the boundary. Only with `hasDerivatives` are those in volatility and rates exact. */
export function valuation(
  option: AmericanFormulas,
  volatility: Expr,
  {
    isWanted,
    shape,
    hasDerivatives,
    rule = RULES.high,
  }: { isWanted: Expr; shape?: Expr; hasDerivatives?: boolean; rule?: Rule },
): Valuation {
  const { sign, spot, strike, expiry, rate, dividendYield } = option;
  // A call is a put with spot and strike exchanged, and rate and yield too.
  const isCall = gt(sign, 0);
  const put: PutTerms = {
    rate: select(isCall, dividendYield, rate),
    dividendYield: select(isCall, rate, dividendYield),
    volatility: max(volatility, LEAST_VOLATILITY),
    expiry,
    rule,
  };
  const logSpot = mul(sign, log(div(strike, spot)));
  const mayPay = gt(mul(max(put.rate, sub(put.rate, put.dividendYield)), expiry), LEAST_INTEREST);
  const hasOneBoundary = and(mayPay, ge(put.rate, 0));
  const hasTwoBoundaries = and(mayPay, lt(put.rate, 0));

  const found = solveBoundary(put, and(isWanted, hasOneBoundary), shape);
  const boundary = hasDerivatives ? differentiable(put, found) : found;
  const edge = select(hasOneBoundary, logBoundary(boundary), -Infinity);
  const isExercised = le(logSpot, edge);
  const hasPremium = and(isWanted, hasOneBoundary, found.converged, not(isExercised));
  const early = select(hasPremium, premium(put, boundary, logSpot, hasPremium), 0);
  const european = mul(
    exp(neg(mul(rate, expiry))),
    blackFormula({ sign, strike, forward: forwardOf(option), deviation: mul(volatility, sqrt(expiry)) }),
  );
  const held = add(european, mul(select(isCall, spot, strike), early));
  return {
    value: select(isExercised, mul(sign, sub(spot, strike)), held),
    isExercised,
    boundary: mul(strike, exp(mul(neg(sign), edge))),
    isSolved: and(not(hasTwoBoundaries), or(not(hasOneBoundary), found.converged)),
    shape: found.shape,
  };
}
