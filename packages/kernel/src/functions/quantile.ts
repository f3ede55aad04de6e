// The inverse of the normal distribution function, in the variables of Wichura's algorithm AS 241.
import { polynomial } from '../algebra/polynomial.js';
import { abs, div, le, lt, min, mul, neg, select, sqrt, square, sub } from '../graph/arithmetic.js';
import type { Expr } from '../graph/node.js';
import { withSignOf, type ByPrecision, type Format } from './format.js';
import { log } from './logarithm.js';
import { cappedPolynomial, type Rational } from './series.js';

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

/** The quantile's size in √(-log p) - 1.625, from p = 1/16 to the smallest subnormal. Errors as above. */
const TAIL: ByPrecision<Rational> = {
  // Degrees 11 and 10, error 3.5e-18.
  float64: {
    numerator: [
      1.4660547737013727, 5.026076100890137, 6.897851757466898, 5.096283882955761, 2.2688155479600765,
      0.63768857800817, 0.11379682462172246, 0.012517737896903969, 0.0007965960879207695,
      2.648062902051067e-5, 3.8864395823490344e-7, 1.7597685486481896e-9,
    ],
    denominator: [
      1.0, 2.2675671671109408, 2.1541572026245586, 1.123482315456786, 0.3530431286499663, 0.06850947295512674,
      0.008027831916444161, 0.0005343718697744289, 1.8286015249583044e-5, 2.72792268632511e-7,
      1.2443427024166192e-9,
    ],
  },
  // Degrees 4 and 3, error 9.1e-9.
  float32: {
    numerator: [1.466054828, 3.129482202, 1.939077473, 0.431496628, 0.02793885083],
    denominator: [1.0, 0.9738962349, 0.2733634667, 0.0197516565],
  },
};

export function normalQuantile(format: Format, p: Expr): Expr {
  const [central, tail] = [CENTRAL[format.precision], TAIL[format.precision]];
  const q = sub(p, 0.5);
  const inner = sub(CENTRAL_REACH ** 2, square(q));
  const outer = sub(sqrt(neg(log(format, select(lt(q, 0), p, sub(1, p))))), TAIL_ORIGIN);
  const capped = min(outer, TAIL_CAP);
  const isCentral = le(abs(q), CENTRAL_REACH);
  const numerator = select(
    isCentral,
    mul(q, polynomial(inner, central.numerator)),
    withSignOf(q, cappedPolynomial(outer, capped, tail.numerator)),
  );
  const denominator = select(
    isCentral,
    polynomial(inner, central.denominator),
    polynomial(capped, tail.denominator),
  );
  return div(numerator, denominator);
}
