// What the expansions need to know about a precision, and the bit tricks that they share.
import { bits } from '../graph/arithmetic.js';
import type { Expr, Precision, Value } from '../graph/node.js';

export type ByPrecision<T> = Readonly<Record<Precision, T>>;

export interface Format {
  readonly precision: Precision;
  readonly width: number;
  readonly fractionBits: number;
  readonly bias: number;
  readonly smallestNormal: number;
  /** The number whose encoding is 1. Its multiples spell other small encodings. */
  readonly lowestBit: number;
  /** Adding this rounds to an integer, and leaves that integer in the low bits of the encoding. */
  readonly rounder: number;
}

function describe(precision: Precision, width: number, fractionBits: number): Format {
  const bias = 2 ** (width - fractionBits - 2) - 1;
  const smallestNormal = 2 ** (1 - bias);
  const lowestBit = smallestNormal / 2 ** fractionBits;
  return {
    precision,
    width,
    fractionBits,
    bias,
    smallestNormal,
    lowestBit,
    rounder: 1.5 * 2 ** fractionBits,
  };
}

export const formats: ByPrecision<Format> = {
  float64: /* @__PURE__ */ describe('float64', 64, 52),
  float32: /* @__PURE__ */ describe('float32', 32, 23),
};

/** ln 2 as a short head, whose product with any exponent is exact, and the rest. */
export const LN2_PARTS: ByPrecision<readonly number[]> = {
  float64: [0.6931471803691238, 1.9082149292705877e-10],
  float32: [0.693145751953125, 1.4286068203094173e-6],
};

/** -0 for a negative number or -0, and otherwise 0. */
export const signBit = (x: Expr): Expr => bits.and(x, -0);

/** The power of two at or below a normal number's size. Infinity's encoding is the exponent mask. */
export const exponentBits = (x: Expr): Expr => bits.and(x, Infinity);

/** `magnitude` with the sign of `x`. It must be positive or have that sign already. */
export const withSignOf = (x: Expr, magnitude: Value): Expr => bits.or(magnitude, signBit(x));

/**
 * `x` cut to a `1 / ways` share of its digits, so that a product of `ways` such numbers is exact. Unlike
 * Veltkamp's splitting, this holds whether or not a target fuses multiplications with additions.
 */
export function leadingDigits(x: Expr, { fractionBits }: Format, ways = 2): Expr {
  const digits = fractionBits + 1;
  const dropped = digits - Math.floor(digits / ways);
  return bits.shiftLeft(bits.shiftRight(x, dropped), dropped);
}
