// Bond prices as formulas: today's, and those on a path. All four models sit on top of the market's curve,
// which for Vasicek and CIR is zero unless rho moves it.
import { add, exp, mul, parameter, sub, type Expr, type Value } from '@kolmo/kernel';
import { forwardRate, instantaneousForward, type Rate } from '@kolmo/market';
import { modelParameter } from '../../schemes/transitions.js';
import { cirLogBond } from './cir.js';
import { GaussianRate, vasicekLogBond } from './gaussian.js';
import { makesOwnCurve, type ShortRateType } from './models.js';

const OWN_CURVES = { vasicek: vasicekLogBond, 'cir-short-rate': cirLogBond };

/** Today's discount factor in a model that makes its own curve. */
export const ownDiscount = (type: keyof typeof OWN_CURVES, maturity: Value): Expr =>
  exp(OWN_CURVES[type](modelParameter('r0'), maturity));

/** The market's rate for the next instant. A flat rate, or a shift of the curve, is in `rate`. */
export const curveLevel = (): Expr => add(parameter('rate'), parameter('curveLevel'));

/** The market's forward rate from `start` to `end`, less `curveLevel`. A parallel shift leaves it as it is. */
export const forwardSpread = (rate: Rate, start: number, end: number): number =>
  forwardRate(rate, start, end) - instantaneousForward(rate, 0);

export interface BondTerms {
  /** When the path is at its states, in years from today. */
  readonly time: Value;
  /** Years from then to the payment: one, or a vector. */
  readonly term: Value;
  /** `forwardSpread` over that term. */
  readonly spread: Value;
}

/** The price of a zero-coupon bond on a path, from the `variables` of its snapshot. */
export function bondOnPath(
  type: ShortRateType,
  states: Readonly<Record<string, Expr>>,
  { time, term, spread }: BondTerms,
): Expr {
  const own = makesOwnCurve(type)
    ? OWN_CURVES[type](sub(states.r, curveLevel()), term)
    : new GaussianRate(type).logBondOverForward(states, time, term);
  return exp(sub(own, mul(add(curveLevel(), spread), term)));
}
