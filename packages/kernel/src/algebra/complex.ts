// Complex numbers as pairs of formulas. Logarithms and roots have their cut along the negative real axis.
// Nothing is rescaled: `div`, `abs`, `log` and `sqrt` need a modulus whose square is a normal number.
import * as real from '../graph/arithmetic.js';
import * as functions from '../graph/functions.js';
import { isConstant, isExpr, type Expr, type Value } from '../graph/node.js';

export interface Complex {
  readonly re: Expr;
  readonly im: Expr;
}

type Operand = Complex | Value;

/** exp is 0 below this in every precision. */
const UNDERFLOW = -746;

export const of = (re: Value, im: Value = 0): Complex => ({ re: real.toReal(re), im: real.toReal(im) });

const parts = (z: Operand): Complex => (typeof z === 'number' || isExpr(z) ? of(z) : z);

/** A part that is the constant 0 is absent, so real and imaginary operands cost no extra work. */
const times = (a: Expr, b: Expr): Expr => (isConstant(a, 0) ? a : isConstant(b, 0) ? b : real.mul(a, b));
const minus = (a: Expr, b: Expr): Expr => (isConstant(a, 0) && !isConstant(b) ? real.neg(b) : real.sub(a, b));
const squaredModulus = ({ re, im }: Complex): Expr => real.add(real.square(re), real.square(im));

export function add(first: Operand, ...rest: Operand[]): Complex {
  return rest.map(parts).reduce((a, b) => of(real.add(a.re, b.re), real.add(a.im, b.im)), parts(first));
}

export function sub(left: Operand, right: Operand): Complex {
  const [a, b] = [parts(left), parts(right)];
  return of(minus(a.re, b.re), minus(a.im, b.im));
}

export function mul(first: Operand, ...rest: Operand[]): Complex {
  const product = (a: Complex, b: Complex): Complex =>
    of(minus(times(a.re, b.re), times(a.im, b.im)), real.add(times(a.re, b.im), times(a.im, b.re)));
  return rest.map(parts).reduce(product, parts(first));
}

export const neg = (z: Operand): Complex => sub(0, z);
export const conj = (z: Operand): Complex => of(parts(z).re, real.neg(parts(z).im));
export const abs = (z: Operand): Expr => real.sqrt(squaredModulus(parts(z)));

export function square(z: Operand): Complex {
  const { re, im } = parts(z);
  return of(real.mul(real.sub(re, im), real.add(re, im)), real.mul(real.add(re, re), im));
}

/** Quotients with one divisor share its reciprocal. */
export function div(numerator: Operand, denominator: Operand): Complex {
  const z = parts(denominator);
  if (isConstant(z.im, 0)) return mul(numerator, real.div(1, z.re));
  return mul(numerator, mul(conj(z), real.div(1, squaredModulus(z))));
}

export function select(condition: Expr, ifTrue: Operand, ifFalse: Operand): Complex {
  const [a, b] = [parts(ifTrue), parts(ifFalse)];
  return of(real.select(condition, a.re, b.re), real.select(condition, a.im, b.im));
}

/** Where the modulus underflows the phase does not matter, and may be too large for sin and cos. */
const phaseOf = ({ re, im }: Complex): Expr => real.select(real.lt(re, UNDERFLOW), 0, im);

export function exp(z: Operand): Complex {
  const phase = phaseOf(parts(z));
  return mul(functions.exp(parts(z).re), of(functions.cos(phase), functions.sin(phase)));
}

/** exp(z) - 1, accurate near 0. */
export function expm1(z: Operand): Complex {
  const growth = functions.expm1(parts(z).re);
  const halfPhase = real.mul(0.5, phaseOf(parts(z)));
  const [sine, cosine] = [functions.sin(halfPhase), functions.cos(halfPhase)];
  // With cos y = 1 - 2 sin²(y/2), the real part is (eˣ - 1) - 2 eˣ sin²(y/2).
  const chord = real.mul(real.add(growth, 1), real.add(sine, sine));
  return of(real.sub(growth, real.mul(chord, sine)), real.mul(chord, cosine));
}

export function log(z: Operand): Complex {
  const w = parts(z);
  return of(real.mul(0.5, functions.log(squaredModulus(w))), functions.atan2(w.im, w.re));
}

/** log(1 + z), accurate near 0 and near -1. */
export function log1p(z: Operand): Complex {
  const { re, im } = parts(z);
  const shifted = of(real.add(re, 1), im);
  const excess = real.add(real.mul(re, real.add(re, 2)), real.square(im));
  // One logarithm serves both cases: of |1 + z|² as rounded, plus what the rounding lost.
  const rounded = squaredModulus(shifted);
  const isNearOne = real.lt(real.abs(excess), 0.5);
  const lost = real.select(isNearOne, real.div(real.sub(excess, real.sub(rounded, 1)), rounded), 0);
  const logOfSquare = real.add(functions.log(rounded), lost);
  return of(real.mul(0.5, logOfSquare), functions.atan2(im, shifted.re));
}

/** The root with a real part of at least 0. The larger part comes first, free of cancellation. */
export function sqrt(z: Operand): Complex {
  const { re, im } = parts(z);
  const isLeft = real.lt(re, 0);
  // Not abs(re), whose derivative at 0 would disagree with the branch taken.
  const larger = real.sqrt(real.mul(0.5, real.add(abs(z), real.select(isLeft, real.neg(re), re))));
  const smaller = real.div(real.mul(0.5, im), real.select(real.eq(larger, 0), 1, larger));
  const sign = real.select(real.lt(im, 0), -1, 1);
  return select(isLeft, of(real.mul(sign, smaller), real.mul(sign, larger)), of(larger, smaller));
}
