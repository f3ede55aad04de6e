// With x = 2ᵉ m and m in [√½, √2), log x = e ln 2 + 2 atanh s, where s = (m - 1) / (m + 1).
import { polynomial } from '../algebra/polynomial.js';
import { add, and, bits, div, eq, gt, lt, mul, select, square, sub } from '../graph/arithmetic.js';
import type { Expr, Value } from '../graph/node.js';
import { exponentBits, withSignOf, type ByPrecision, type Format } from './format.js';
import type { Coefficients } from './series.js';

/** (2 atanh(s) / s - 2) / s² in s² for |s| ≤ 0.1716. Errors are minimax, relative to atanh. */
const LOG_SERIES: ByPrecision<Coefficients> = {
  // Degree 6, error 1.2e-18.
  float64: [
    0.6666666666666734, 0.3999999999941736, 0.28571428741978383, 0.22222198605033283, 0.18183562997922392,
    0.15314078630103023, 0.14795714693791145,
  ],
  // Degree 2, error 8.2e-10.
  float32: [0.6666677563, 0.3997760223, 0.2987054077],
};

/** 2 atanh(s) / s in s² for |s| ≤ 0.1716: degree 3, minimax relative error 6.9e-10. */
const COARSE_SERIES = [1.999999998630764, 0.6666681538347713, 0.3997484537587727, 0.29924530374734704];

/**
 * Numbers first move this many binades toward 1. That makes subnormal ones normal, and keeps the largest
 * from taking a NaN's encoding on the way, whose bits JavaScript does not preserve.
 */
const LIFT = 64;

const rootHalf = ({ precision }: Format): number =>
  precision === 'float32' ? Math.fround(Math.SQRT1_2) : Math.SQRT1_2;

/** Adds the gap between the encodings of √½ and 1, so that the exponent steps up at √2. */
const recentre = (x: Expr, format: Format): Expr =>
  bits.add(x, (2 - 2 * rootHalf(format)) * format.smallestNormal);

/** What `rawExponent` gives for 2 to this power. */
const rawExponentOf = (power: number, { fractionBits, bias }: Format): number =>
  2 ** fractionBits + bias + power;

/** The exponent field, placed in the low bits of a power of two whose last place is 1. */
const rawExponent = (x: Expr, { fractionBits }: Format): Expr =>
  bits.or(bits.shiftRight(x, fractionBits), 2 ** fractionBits);

/** e and m - 1, both exact, for a positive finite number. */
export function decompose(x: Expr, format: Format): { exponent: Expr; fraction: Expr } {
  const isSmall = lt(x, 1);
  const centred = recentre(mul(x, select(isSmall, 2 ** LIFT, 2 ** -LIFT)), format);
  const origin = select(isSmall, rawExponentOf(LIFT, format), rawExponentOf(-LIFT, format));
  const mantissa = bits.add(bits.and(centred, format.smallestNormal - format.lowestBit), rootHalf(format));
  return { exponent: sub(rawExponent(centred, format), origin), fraction: sub(mantissa, 1) };
}

/** `ordinary` where `x` is positive and finite, and elsewhere log x. */
export function orLogLimit(x: Expr, ordinary: Expr): Expr {
  const limit = select(gt(x, 0), x, select(eq(x, 0), -Infinity, NaN));
  return select(and(gt(x, 0), lt(x, Infinity)), ordinary, limit);
}

function logOfPositive(x: Expr, correction: Value, format: Format): Expr {
  const { exponent, fraction } = decompose(x, format);
  const s = div(fraction, add(fraction, 2));
  const w = square(s);
  // 2s = f - s f, which keeps the rounding of s out of the leading term.
  const shortfall = sub(
    mul(s, sub(fraction, mul(w, polynomial(w, LOG_SERIES[format.precision])))),
    correction,
  );
  return add(mul(exponent, Math.LN2), sub(fraction, shortfall));
}

export const log = (format: Format, x: Expr): Expr => orLogLimit(x, logOfPositive(x, 0, format));

export function log1p(format: Format, x: Expr): Expr {
  const rounded = add(x, 1);
  const lost = div(sub(x, sub(rounded, 1)), rounded);
  return withSignOf(x, orLogLimit(rounded, logOfPositive(rounded, lost, format)));
}

/** For random draws: good to 1e-9 on normal numbers in (0, 2¹²⁶), and meaningless elsewhere. */
export function coarseLog(format: Format, x: Expr): Expr {
  const centred = recentre(x, format);
  const power = exponentBits(centred);
  const s = div(sub(x, power), add(x, power));
  const exponent = sub(rawExponent(centred, format), rawExponentOf(0, format));
  return add(mul(exponent, Math.LN2), mul(s, polynomial(square(s), COARSE_SERIES)));
}
