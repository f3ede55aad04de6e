// The inverse of the normal distribution function, in the variables of Wichura's algorithm AS 241.
import { polynomial } from '../algebra/polynomial.js';
import { abs, add, div, le, lt, min, mul, neg, select, sqrt, square, sub } from '../graph/arithmetic.js';
import type { Expr, Value } from '../graph/node.js';
import { withSignOf, type ByPrecision, type Format } from './format.js';
import { log } from './logarithm.js';
import type { Rational } from './series.js';

const CENTRAL_REACH = 7 / 16;
const TAIL_ORIGIN = 1.625;
/** Only p = 0 or 1 takes the tail's variable past this. */
const TAIL_CAP = 26;

/** The quantile over q in (7/16)² - q², for q = p - ½ within 7/16 of 0. Errors are minimax and relative. */
const CENTRAL: ByPrecision<Rational> = {
  // Degrees 8 and 8, error 3.7e-18.
  float64: {
    numerator: [
      3.5065612442343914, 183.55742878742623, 3750.147497572411, 37979.410880372496, 200559.57279612927,
      533991.4054818922, 638373.1913864554, 262293.7291832261, 16386.855770505314,
    ],
    denominator: [
      1.0, 55.79197231304544, 1231.997929707548, 13750.273305104743, 82306.25942827559, 259405.75629993732,
      395188.4715872621, 240700.86995416865, 36779.276706406206,
    ],
  },
  // Degrees 4 and 4, error 8.6e-10.
  float32: {
    numerator: [3.506561241, 84.68518496, 570.7913847, 1043.562739, 245.5367582],
    denominator: [1.0, 27.59561631, 228.170673, 595.3780386, 329.7423913],
  },
};

/**
 * The quantile's size less √2 v, in v = √(-log p) - 1.625, from p = 1/16 to the smallest subnormal.
 * Errors are minimax, relative to the quantile.
 */
const TAIL: ByPrecision<Rational> = {
  // Degrees 10 and 10, error 1.7e-17.
  float64: {
    numerator: [
      1.4660547737013732, 3.504603553190456, 3.442274386531383, 1.8151478506898835, 0.563169402462711,
      0.105255791245833, 0.011517143724135483, 0.0006858225847941364, 1.9792119026881978e-5,
      2.2912299598743643e-7, 7.087310512061371e-10,
    ],
    denominator: [
      1.0, 2.1944055177301625, 1.9988285842465918, 0.9879160523537573, 0.29000800472158494,
      0.051645655494946686, 0.00542154898967058, 0.00031237941755253974, 8.80580756654126e-6,
      1.0046091946167466e-7, 3.0851707109718075e-10,
    ],
  },
  // Degrees 4 and 4, error 4.2e-10.
  float32: {
    numerator: [1.466054777, 1.93661322, 0.7867986853, 0.1025690114, 0.00306971993],
    denominator: [1.0, 1.124875056, 0.3972495024, 0.04702699259, 0.001340091062],
  },
};

export function normalQuantile(format: Format, p: Expr): Expr {
  const [central, tail] = [CENTRAL[format.precision], TAIL[format.precision]];
  const q = sub(p, 0.5);
  const inner = sub(CENTRAL_REACH ** 2, square(q));
  const outer = sub(sqrt(neg(log(format, select(lt(q, 0), p, sub(1, p))))), TAIL_ORIGIN);
  const capped = min(outer, TAIL_CAP);
  const isCentral = le(abs(q), CENTRAL_REACH);
  const part = (name: keyof Rational, factor: Value): Expr =>
    select(isCentral, mul(factor, polynomial(inner, central[name])), polynomial(capped, tail[name]));
  const quotient = div(part('numerator', abs(q)), part('denominator', 1));
  return withSignOf(q, add(select(isCentral, 0, mul(outer, Math.SQRT2)), quotient));
}
