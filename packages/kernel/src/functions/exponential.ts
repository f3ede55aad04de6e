import { abs, add, bits, div, eq, max, min, mul, select, square, sub } from '../graph/arithmetic.js';
import type { Expr, Value } from '../graph/node.js';
import { exponentBits, LN2_PARTS, withSignOf, type ByPrecision, type Format } from './format.js';
import { splitPolynomial, type Coefficients } from './series.js';

/** (eʳ - 1 - r) / r² for |r| ≤ 0.3467. Errors are minimax, relative to eʳ - 1. */
const EXP_SERIES: ByPrecision<Coefficients> = {
  // Degree 9, error 1.7e-17.
  float64: [
    0.5000000000000007, 0.16666666666666585, 0.041666666666565294, 0.008333333333390132,
    0.0013888888934391462, 0.00019841269720718662, 2.4801502501274798e-5, 2.7557403881534406e-6,
    2.7626980361963335e-7, 2.505548967919905e-8,
  ],
  // Degree 4, error 1.3e-8.
  float32: [0.4999999811, 0.1666654322, 0.04166721587, 0.008366572542, 0.001388153383],
};

/** Beyond these exp is 0 or infinite. */
export const EXP_RANGE: ByPrecision<readonly [number, number]> = {
  float64: [-746, 710],
  float32: [-104, 89],
};

/** Beyond this size eˣ - 1 rounds to -1, and tanh(x / 2) to 1. */
const SATURATION = 40;

export const clamp = (x: Expr, [low, high]: readonly [number, number]): Expr => min(max(x, low), high);

interface Reduced {
  /** The nearest whole multiple of ln 2. */
  readonly k: Expr;
  /** Holds k + offset in the low bits of its encoding. */
  readonly encoded: Expr;
  /** The exponential is 2ᵏ (1 + excess). */
  readonly excess: Expr;
}

function reduce(head: Expr, tail: Value, offset: number, { precision, rounder }: Format): Reduced {
  const [ln2Head, ln2Tail] = LN2_PARTS[precision];
  const encoded = add(mul(add(head, tail), Math.LOG2E), rounder + offset);
  const k = sub(encoded, rounder + offset);
  const r = add(add(head, mul(k, -ln2Head)), add(tail, mul(k, -ln2Tail)));
  return { k, encoded, excess: add(r, mul(square(r), splitPolynomial(r, EXP_SERIES[precision]))) };
}

/** exp(head + tail) with the sum unrounded, which must lie within about twice `EXP_RANGE`. */
export function expOfSum(head: Expr, tail: Value, format: Format): Expr {
  const { encoded, excess } = reduce(head, tail, 2 * format.bias, format);
  // 2ᵏ may itself be out of range, so multiply by 2^floor(k / 2) and then by 2^ceil(k / 2).
  const half = bits.shiftLeft(encoded, format.fractionBits - 1);
  const lower = exponentBits(half);
  const upper = exponentBits(bits.add(half, format.smallestNormal / 2));
  return mul(mul(add(excess, 1), lower), upper);
}

export const exp = (format: Format, x: Expr): Expr =>
  expOfSum(clamp(x, EXP_RANGE[format.precision]), 0, format);

export function expm1(format: Format, x: Expr): Expr {
  const clamped = clamp(x, [-SATURATION, EXP_RANGE[format.precision][1]]);
  const { k, encoded, excess } = reduce(clamped, 0, format.bias - 1, format);
  // Half the scale is finite even where the result nearly overflows.
  const halfScale = bits.shiftLeft(encoded, format.fractionBits);
  const half = add(mul(halfScale, excess), sub(halfScale, 0.5));
  return select(eq(k, 0), withSignOf(x, excess), add(half, half));
}

export function tanh(format: Format, x: Expr): Expr {
  const { encoded, excess } = reduce(min(mul(2, abs(x)), SATURATION), 0, format.bias, format);
  const scale = bits.shiftLeft(encoded, format.fractionBits);
  const growth = add(mul(scale, excess), sub(scale, 1));
  return withSignOf(x, div(growth, add(growth, 2)));
}
