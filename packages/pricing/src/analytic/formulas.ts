// Undiscounted option values on a forward, as formulas for use in any kernel.
import { add, div, formula, gt, log1p, max, min, mul, normalCdf, normalPdf } from '@kolmo/kernel';
import { select, sub } from '@kolmo/kernel';
import type { Expr, Value } from '@kolmo/kernel';
import { scaledBachelier, scaledBlack } from './time-value.js';

export interface ForwardTerms {
  /** 1 for a call, -1 for a put. */
  readonly sign: Value;
  readonly forward: Value;
  readonly strike: Value;
}

export interface ForwardOption extends ForwardTerms {
  /** Volatility times the square root of the time to expiry. At 0 the value is the payoff. */
  readonly deviation: Value;
}

/** A value with its derivatives in the forward (F) and the deviation (s). */
export type Sensitivities = Readonly<Record<'value' | 'dF' | 'dFF' | 'ds' | 'dFs' | 'dss', Expr>>;

/** Beyond this many deviations the normal density is zero in float64. */
const FAR = 40;
/** Smaller deviations count as zero. The square of its reciprocal is still finite in float32. */
const LEAST_DEVIATION = 1e-18;

interface Moneyness {
  /** The smaller of forward and strike. */
  readonly lesser: Expr;
  /** |F - K| */
  readonly gap: Expr;
  readonly intrinsic: Expr;
  /** 1 if the forward is above the strike, otherwise -1. */
  readonly side: Expr;
}

/** One condition decides every branch, so that the kinks cancel in derivatives at the money. */
export function moneyness({ sign, forward, strike }: ForwardTerms): Moneyness {
  const isAbove = gt(forward, strike);
  const side = select(isAbove, 1, -1);
  const gap = mul(side, sub(forward, strike));
  const intrinsic = select(gt(mul(sign, side), 0), gap, 0);
  return { lesser: select(isAbove, strike, forward), gap, intrinsic, side };
}

/** |ln(F / K)|, accurate however close the two are. */
export const logGap = ({ gap, lesser }: Moneyness): Expr => log1p(div(gap, lesser));

/** 1 / s, or 0 at expiry, which removes every term with a density in it. */
export const reciprocal = (deviation: Value): Expr =>
  select(gt(deviation, LEAST_DEVIATION), div(1, max(deviation, LEAST_DEVIATION)), 0);

const deviationsIn = (distance: Expr, deviation: Value): Expr =>
  min(div(distance, max(deviation, LEAST_DEVIATION)), add(FAR, deviation));

/** Black's value of a call or put on a lognormal forward, accurate to its last digits far from the money. */
export function blackFormula(option: ForwardOption): Expr {
  const money = moneyness(option);
  const h = deviationsIn(logGap(money), option.deviation);
  const t = mul(0.5, option.deviation);
  const { scaled, isComplement } = scaledBlack(h, t);
  const part = mul(normalPdf(sub(h, t)), scaled);
  return add(money.intrinsic, mul(money.lesser, select(isComplement, sub(1, part), part)));
}

/** Bachelier's value of a call or put on a normal forward. */
export function bachelierFormula(option: ForwardOption): Expr {
  const { gap, intrinsic } = moneyness(option);
  const h = min(deviationsIn(gap, option.deviation), FAR);
  return add(intrinsic, mul(normalPdf(h), scaledBachelier(h, option.deviation)));
}

/** Of the call or put, or of the digital that pays 1 in the money. */
export function blackSensitivities(option: ForwardOption, isDigital: boolean): Sensitivities {
  const { sign, forward: F, deviation } = option;
  const money = moneyness(option);
  const h = mul(money.side, deviationsIn(logGap(money), deviation));
  const [d1, d2] = [add(h, mul(0.5, deviation)), sub(h, mul(0.5, deviation))];
  const density = isDigital ? mul(sign, normalPdf(d2)) : normalPdf(d1);
  const of = (text: string): Expr => formula(text, { F, d1, d2, density, u: reciprocal(deviation) });
  if (isDigital) {
    return {
      value: normalCdf(mul(sign, d2)),
      dF: of('density * u / F'),
      dFF: of('-density * d1 * u^2 / F / F'),
      ds: of('-density * d1 * u'),
      dFs: of('density * (d1 * d2 - 1) * u^2 / F'),
      dss: of('density * (d1 + d2 - d1^2 * d2) * u^2'),
    };
  }
  return {
    value: blackFormula(option),
    dF: mul(sign, normalCdf(mul(sign, d1))),
    dFF: of('density * u / F'),
    ds: of('density * F'),
    dFs: of('-density * d2 * u'),
    dss: of('density * F * d1 * d2 * u'),
  };
}

export function bachelierSensitivities(option: ForwardOption, isDigital: boolean): Sensitivities {
  const { sign, deviation } = option;
  const { gap, side } = moneyness(option);
  const d = mul(side, deviationsIn(gap, deviation));
  const density = isDigital ? mul(sign, normalPdf(d)) : normalPdf(d);
  const u = reciprocal(deviation);
  const probability = normalCdf(mul(sign, d));
  const of = (text: string): Expr => formula(text, { d, density, u });
  if (isDigital) {
    return {
      value: probability,
      dF: of('density * u'),
      dFF: of('-density * d * u^2'),
      ds: of('-density * d * u'),
      dFs: of('density * (d^2 - 1) * u^2'),
      dss: of('density * d * (2 - d^2) * u^2'),
    };
  }
  return {
    value: bachelierFormula(option),
    dF: mul(sign, probability),
    dFF: of('density * u'),
    ds: density,
    dFs: of('-density * d * u'),
    dss: of('density * d^2 * u'),
  };
}
