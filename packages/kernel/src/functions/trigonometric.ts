import { polynomial } from '../algebra/polynomial.js';
import { abs, add, bits, div, eq, gt, le, mul, select, square, sub, toReal } from '../graph/arithmetic.js';
import type { Expr } from '../graph/node.js';
import { signBit, withSignOf, type ByPrecision, type Format } from './format.js';
import { splitPolynomial, type Coefficients } from './series.js';

/** Beyond this the reduction below is not exact, and sin and cos are NaN. */
const LARGEST_ANGLE: ByPrecision<number> = { float64: 1e9, float32: 1e5 };

/** π/2 as a sum. All but the last part are short enough for exact products with a count of quadrants. */
const HALF_PI_PARTS: ByPrecision<readonly number[]> = {
  float64: [1.570796251296997, 7.549789415861596e-8, 5.390302529957765e-15, 3.2820035428735005e-22],
  float32: [
    1.5703125, 0.0004825592041015625, 1.2665987014770508e-6, 9.89530235528946e-10, 2.563344151594519e-12,
  ],
};

/** (sin(r) / r - 1) / r² in r² for |r| ≤ π/4 (0.8 in float32). Errors are minimax, relative to sin. */
const SINE_SERIES: ByPrecision<Coefficients> = {
  // Degree 5, error 3.6e-18.
  float64: [
    -0.16666666666666632, 0.008333333333322174, -0.00019841269829620463, 2.755731362974272e-6,
    -2.5050748839859306e-8, 1.5896283252521915e-10,
  ],
  // Degree 2, error 4.5e-9.
  float32: [-0.1666665329, 0.008332074531, -0.0001950340605],
};

/** (cos(r) - 1) / r² in r² on the same intervals. Errors are minimax, relative to cos. */
const COSINE_SERIES: ByPrecision<Coefficients> = {
  // Degree 6, error 3.9e-20.
  float64: [
    -0.5, 0.04166666666666647, -0.0013888888888862084, 2.4801587284127618e-5, -2.7557313124293344e-7,
    2.0875582884022785e-9, -1.1353313918381263e-11,
  ],
  // Degree 3, error 7.8e-11.
  float32: [-0.4999999965, 0.04166661502, -0.001388651405, 2.436796947e-5],
};

/** (atan(t) / t - 1) / t² in t² for |t| ≤ 1. Errors are minimax, relative to atan. */
const ARCTANGENT_SERIES: ByPrecision<Coefficients> = {
  // Degree 18, error 2.8e-17.
  float64: [
    -0.33333333333331877, 0.19999999999756482, -0.14285714271383906, 0.11111110679684015,
    -0.09090901246951401, 0.07692213030349633, -0.06665860993068447, 0.058773107612231736,
    -0.052392438705560804, 0.046739801982210345, -0.04092705226081052, 0.034068953415963686,
    -0.025828305716233266, 0.016979561974876472, -0.00918571752623019, 0.0038566127236584697,
    -0.0011643121210443287, 0.00022307781113064883, -2.0264443288947475e-5,
  ],
  // Degree 7, error 1.7e-8.
  float32: [
    -0.3333315462, 0.1999380222, -0.1421124124, 0.1066662662, -0.07553404, 0.04322489161, -0.01637551408,
    0.002922509087,
  ],
};

/** Both at once. Equal nodes are shared, so the second of the two costs only its last few operations. */
export function sinAndCos(format: Format, angle: Expr): { sin: Expr; cos: Expr } {
  const { precision, rounder, lowestBit, width } = format;
  const x = select(le(abs(angle), LARGEST_ANGLE[precision]), angle, NaN);
  const encoded = add(mul(x, 2 / Math.PI), rounder);
  const quadrants = sub(encoded, rounder);
  const r = HALF_PI_PARTS[precision].reduce((rest, part) => sub(rest, mul(quadrants, part)), x);
  const w = square(r);
  const sine = mul(r, polynomial(w, [1, ...SINE_SERIES[precision]]));
  const cosine = polynomial(w, [1, ...COSINE_SERIES[precision]]);
  // Bit 0 of the count exchanges the two, and bit 1 is the sign.
  const isOdd = eq(bits.or(encoded, lowestBit), encoded);
  const signed = (value: Expr, count: Expr): Expr =>
    bits.xor(value, signBit(bits.shiftLeft(count, width - 2)));
  return {
    sin: signed(select(isOdd, cosine, sine), encoded),
    cos: signed(select(isOdd, sine, cosine), add(encoded, 1)),
  };
}

export function atan2({ precision }: Format, y: Expr, x: Expr): Expr {
  const [rise, run] = [abs(y), abs(x)];
  const isSteep = gt(rise, run);
  const quotient = div(select(isSteep, run, rise), select(isSteep, rise, run));
  // Two zeros lie on the axis and two infinities on the diagonal.
  const t = select(eq(rise, run), toReal(gt(rise, 0)), quotient);
  const w = square(t);
  const octant = add(t, mul(mul(t, w), splitPolynomial(w, ARCTANGENT_SERIES[precision])));
  const turn = bits.xor(octant, signBit(x));
  const axis = sub(Math.PI / 2, withSignOf(x, Math.PI / 2));
  return withSignOf(y, select(isSteep, sub(Math.PI / 2, turn), add(axis, turn)));
}
