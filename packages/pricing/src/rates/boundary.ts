// Jamshidian's observation: where one variable moves all bond prices, an option on a sum of bonds is exercised
// on one side of one point.
import {
  abs,
  div,
  dot,
  exp,
  gt,
  implicitRoot,
  log,
  loop,
  lt,
  max,
  min,
  mul,
  neg,
  select,
} from '@kolmo/kernel';
import { add, stopGradient, sub, sum, type Expr, type Value } from '@kolmo/kernel';

/** Cash, and a bond worth Σ weights exp(-loadings (z + offsets)) when the variable is z. */
export interface Exposure {
  readonly cash: Expr;
  readonly weights: Expr;
  readonly loadings: Expr;
  readonly offsets: Value;
}

/** Derivatives of prices are exact up to this order. */
export type Order = 1 | 2;

/** A boundary further out than this counts as being there: the option is always or never exercised. */
const FAR = 30;
/** The step after one of this size would be about its square, and a price's error the square of that. */
const LAST_STEP = 1e-5;
const MOST_STEPS = 50;
const TINY = 1e-300;

const termsAt = ({ weights, loadings, offsets }: Exposure, z: Value): Expr =>
  mul(weights, exp(neg(mul(loadings, add(z, offsets)))));

/**
 * The logarithm of what the bond's holder gets over what they give, negative coupons included, and the rate at
 * which it falls with z. One side has a single term, so it is convex or concave, and Newton's method needs no
 * bracket.
 */
function balance({ cash, loadings }: Exposure, terms: Expr): { gap: Expr; slope: Expr } {
  const [got, given] = [max(terms, 0), max(neg(terms), 0)];
  const [assets, debts] = [max(sum(got), TINY), max(add(cash, sum(given)), TINY)];
  const slope = sub(div(dot(got, loadings), assets), div(dot(given, loadings), debts));
  return { gap: log(div(assets, debts)), slope };
}

export const slopeAt = (exposure: Exposure, z: Value): Expr => balance(exposure, termsAt(exposure, z)).slope;

const newtonStep = (z: Value, { gap, slope }: { gap: Expr; slope: Expr }): Expr =>
  min(max(add(z, div(gap, max(slope, TINY))), -FAR), FAR);

/** The z at which the bond is worth the cash, or NaN if the search fails. */
export function exerciseBoundary(exposure: Exposure, order: Order): Expr {
  // With every offset taken as that of the whole bond, a first step needs no exponential.
  const linear = balance(exposure, exposure.weights);
  const start = newtonStep(exposure.offsets === 0 ? 0 : mul(-0.5, linear.slope), linear);
  const search = loop({
    count: MOST_STEPS,
    state: { z: start, step: 1 },
    while: ({ step }) => gt(step, LAST_STEP),
    step({ z }) {
      const next = newtonStep(z, balance(exposure, termsAt(exposure, z)));
      return { z: next, step: abs(sub(next, z)) };
    },
  });
  const found = stopGradient(select(gt(search.step, LAST_STEP), NaN, search.z));
  // A price is stationary in its boundary, so the boundary's own motion enters one order later.
  if (order === 1) return found;
  const root = implicitRoot((z) => sub(sum(termsAt(exposure, z)), exposure.cash), found, { order: 1 });
  return select(lt(abs(found), FAR), root, found);
}
