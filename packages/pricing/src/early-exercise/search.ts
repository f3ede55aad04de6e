// The search for an American implied volatility, as formulas that serve the integral equation and the grid alike.
//
// It takes secant steps inside a bracket, on the root of the price above its least. Deep in the money the price
// stays at that least up to some volatility and then rises as a square, which the root makes a line.
import { abs, and, div, formula, ge, gt, le, log, lt, max, min, mul, normalPdf, or } from '@kolmo/kernel';
import { select, sqrt, sub, type Expr, type Value } from '@kolmo/kernel';
import { HIGHEST_VOLATILITY } from '../analytic/contract.js';
import { moneyness, type ForwardTerms } from '../analytic/formulas.js';
import { ROUNDING } from '../analytic/implied-volatility.js';
import { blackDeviation } from '../analytic/inversion.js';

export const STATUS = { searching: 0, found: 1, tooHigh: 2 } as const;
export const MOST_TRIALS = 60;

export interface Search<Each = Expr> {
  /** The one to try next, or the answer. */
  readonly volatility: Each;
  readonly low: Each;
  readonly high: Each;
  /** The last volatility that gave more than the least price, or 0, and by how much it missed. */
  readonly last: Each;
  readonly lastMiss: Each;
  readonly slope: Each;
  readonly status: Each;
}

export interface Goal {
  readonly price: Expr;
  /** The price at volatility 0. */
  readonly least: Expr;
  /** The search ends with a step from a price that is this near, or with a relative step that is this short. */
  readonly priceTolerance: Value;
  readonly stepTolerance: Value;
}

const NARROWEST_BRACKET = 1e-10;
/** Where to begin if no European option is worth the price. */
const USUAL_VOLATILITY = 0.5;

export interface EuropeanTwin extends ForwardTerms {
  readonly expiry: Expr;
  readonly discount: Expr;
}

/** Starts from the European implied volatility, which is a little too high, and the European vega there. */
export function firstTrial(
  twin: EuropeanTwin,
  goal: Pick<Goal, 'price' | 'least'>,
  isWanted: Expr,
): Search<Value> {
  const { forward, strike, expiry, discount } = twin;
  const { intrinsic, lesser } = moneyness(twin);
  const timeValue = sub(div(goal.price, discount), intrinsic);
  const isReached = and(isWanted, gt(timeValue, 0), lt(timeValue, lesser));
  const european = div(blackDeviation(twin, timeValue, isReached), sqrt(expiry));
  const volatility = select(isReached, min(european, HIGHEST_VOLATILITY), USUAL_VOLATILITY);
  const d = formula('x / s + 0.5 * s', { x: log(div(forward, strike)), s: mul(volatility, sqrt(expiry)) });
  const vega = mul(discount, forward, normalPdf(d), sqrt(expiry));
  return {
    volatility,
    low: 0,
    high: Infinity,
    last: 0,
    lastMiss: 0,
    slope: div(vega, mul(2, sqrt(sub(goal.price, goal.least)))),
    status: select(isWanted, STATUS.searching, STATUS.found),
  };
}

/** `price` is the one at the search's `volatility`. */
export function nextTrial(search: Search, price: Expr, goal: Goal): Search {
  const { volatility } = search;
  const excess = sub(price, goal.least);
  const hasRisen = gt(excess, mul(ROUNDING, goal.least));
  const miss = sub(sqrt(max(excess, 0)), sqrt(sub(goal.price, goal.least)));
  const isLow = lt(miss, 0);
  const [low, high] = [select(isLow, volatility, search.low), select(isLow, search.high, volatility)];
  const secant = div(sub(miss, search.lastMiss), sub(volatility, search.last));
  const slope = select(and(hasRisen, gt(search.last, 0), gt(secant, 0)), secant, search.slope);
  const aim = sub(volatility, div(miss, slope));

  const isInside = and(hasRisen, ge(aim, low), le(aim, high), gt(aim, 0));
  const next = select(isInside, aim, formula('(low + high) / 2', { low, high }));
  const isNear = or(
    le(abs(sub(aim, volatility)), mul(goal.stepTolerance, volatility)),
    and(
      le(abs(sub(price, goal.price)), goal.priceTolerance),
      lt(abs(sub(aim, volatility)), mul(0.01, volatility)),
    ),
  );
  const isFound = or(and(isInside, isNear), lt(sub(high, low), NARROWEST_BRACKET));
  const isTooHigh = and(isLow, ge(volatility, HIGHEST_VOLATILITY));
  return {
    volatility: min(next, mul(3, volatility), HIGHEST_VOLATILITY),
    low,
    high,
    last: select(hasRisen, volatility, search.last),
    lastMiss: select(hasRisen, miss, search.lastMiss),
    slope,
    status: select(isTooHigh, STATUS.tooHigh, select(isFound, STATUS.found, STATUS.searching)),
  };
}
