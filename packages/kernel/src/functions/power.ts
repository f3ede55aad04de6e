// xʸ = exp(y log x). The exponential magnifies an error in the product up to 745 times, so the logarithm
// and the product are carried as a head of few digits and a tail.
import { polynomial } from '../algebra/polynomial.js';
import { abs, add, and, bits, div, eq, floor, gt, lt, mul, ne } from '../graph/arithmetic.js';
import { select, sqrt, square, sub } from '../graph/arithmetic.js';
import { constant, type Expr } from '../graph/node.js';
import { clamp, EXP_RANGE, expOfSum } from './exponential.js';
import { leadingDigits, LN2_PARTS, signBit, type ByPrecision, type Format } from './format.js';
import { decompose, orLogLimit } from './logarithm.js';
import type { Coefficients } from './series.js';

/** (atanh(s) - s - s³/3) / s⁵ in s² for |s| ≤ 0.1716. Errors are minimax, relative to atanh. */
const ATANH_SERIES: ByPrecision<Coefficients> = {
  // Degree 6, error 1.1e-20.
  float64: [
    0.20000000000001122, 0.1428571428505126, 0.11111111259754286, 0.09090892199028766, 0.0769337802917753,
    0.0662842244630749, 0.06598047436064433,
  ],
  // Degree 2, error 8.6e-12.
  float32: [0.2000007615, 0.1427355396, 0.1170966756],
};

/** Longer products would lose more to rounding than the general method does. */
const MAX_FACTORS = 6;

function preciseLog(x: Expr, format: Format): { rounded: Expr; head: Expr; tail: Expr } {
  const { exponent, fraction: f } = decompose(x, format);
  // atanh(f / (f + 2)) = atanh(s) + atanh(rest), where s is short enough for its cube to be exact.
  const s = leadingDigits(div(f, add(f, 2)), format, 3);
  const fHead = leadingDigits(f, format);
  const residual = sub(sub(sub(f, add(s, s)), mul(s, fHead)), mul(s, sub(f, fHead)));
  const rest = div(residual, sub(add(f, 2), mul(f, s)));
  const cube = mul(square(s), s);
  const third = leadingDigits(mul(cube, 1 / 3), format);
  const small = add(
    mul(add(sub(cube, mul(third, 3)), mul(square(rest), rest)), 1 / 3),
    mul(cube, square(s), polynomial(square(s), ATANH_SERIES[format.precision])),
    rest,
  );
  const [ln2Head, ln2Tail] = LN2_PARTS[format.precision];
  const large = mul(exponent, ln2Head);
  const others = [mul(2, s), mul(2, third), add(mul(exponent, ln2Tail), mul(2, small))];
  const rounded = add(large, ...others);
  const head = leadingDigits(rounded, format);
  return { rounded, head, tail: add(sub(large, head), ...others) };
}

export function pow(format: Format, x: Expr, y: Expr): Expr {
  const size = abs(x);
  const { rounded, head, tail } = preciseLog(size, format);
  const product = mul(y, orLogLimit(size, rounded));
  const clamped = clamp(product, EXP_RANGE[format.precision]);
  const isInRange = eq(clamped, product);
  const yHead = leadingDigits(y, format);
  const magnitude = expOfSum(
    select(isInRange, mul(yHead, head), clamped),
    select(isInRange, add(mul(sub(y, yHead), head), mul(y, tail)), 0),
    format,
  );
  const isWhole = eq(floor(y), y);
  const isOdd = and(isWhole, ne(floor(mul(y, 0.5)), mul(y, 0.5)));
  const signed = bits.or(magnitude, select(isOdd, signBit(x), 0));
  const isComplex = and(lt(x, 0), gt(x, -Infinity), ne(floor(y), y));
  return select(eq(y, 0), 1, select(isComplex, NaN, signed));
}

/** A cheaper form of xʸ for a known y, if there is one. */
export function simplePower(x: Expr, y: number): Expr | undefined {
  if (y === 0.5) return select(eq(x, -Infinity), Infinity, abs(sqrt(x)));
  if (!Number.isInteger(y) || y > MAX_FACTORS || y < -MAX_FACTORS / 2) return undefined;
  const factor = y < 0 ? div(1, x) : x;
  return mul(constant(1), ...Array.from({ length: Math.abs(y) }, () => factor));
}
