// Every tail is exp(-x²) times erfcx, which varies slowly, so none loses relative accuracy.
import { polynomial } from '../algebra/polynomial.js';
import { abs, add, div, lt, min, mul, select, square, sub } from '../graph/arithmetic.js';
import { isConstant, type Expr } from '../graph/node.js';
import { expOfSum } from './exponential.js';
import { leadingDigits, withSignOf, type ByPrecision, type Format } from './format.js';
import { cappedPolynomial, splitPolynomial, type Coefficients, type Rational } from './series.js';

/** erfcx on [0, ∞). Errors are minimax and relative. All terms are positive, so nothing cancels. */
const ERFCX: ByPrecision<Rational> = {
  // Degrees 10 and 11, error 9.6e-18.
  float64: {
    numerator: [
      1.0, 2.4260653182401626, 2.9078274384282214, 2.2313802039287127, 1.2042295106537728, 0.4758191030162274,
      0.13931835265563966, 0.0299102061501348, 0.004528455668839939, 0.00044046735656601786,
      2.123409385600345e-5,
    ],
    denominator: [
      1.0, 3.554444485335678, 5.918588546278392, 6.107600510890023, 4.351170880345755, 2.253942710856932,
      0.869484277622594, 0.25092977178185283, 0.05340481410339918, 0.008045296914602743,
      0.0007807080623436122, 3.7636451425562475e-5,
    ],
  },
  // Degrees 4 and 5, error 4.3e-8.
  float32: {
    numerator: [1.000000042, 1.342455793, 0.8455074797, 0.2854399788, 0.04531216732],
    denominator: [1.0, 2.47083869, 2.63349832, 1.53872319, 0.5059302948, 0.08031372213],
  },
};

/** erf(x) / x in x² for |x| ≤ 1. Errors are minimax and relative. */
const ERF_SERIES: ByPrecision<Coefficients> = {
  // Degree 11, error 7.4e-18.
  float64: [
    1.1283791670955126, -0.3761263890318352, 0.11283791670944246, -0.026866170643120715, 0.005223977606191259,
    -0.0008548325932683142, 0.00012055293674474023, -1.4924714120523459e-5, 1.6447153363890243e-6,
    -1.6206475993672695e-7, 1.3711663041329417e-8, -7.780708904420282e-10,
  ],
  // Degree 6, error 1.2e-9.
  float32: [
    1.128379166, -0.3761262593, 0.112835863, -0.0268538585, 0.005188414404, -0.0008010944453, 7.856310257e-5,
  ],
};

/** Beyond this x², exp(-x²) is 0 and exp(x²) infinite. */
const LARGEST_SQUARE: ByPrecision<number> = { float64: 750, float32: 106 };

function erfcxOfPositive(x: Expr, { precision, fractionBits }: Format): Expr {
  const { numerator, denominator } = ERFCX[precision];
  // Past the cap only the leading terms count. The common scale keeps them below 1 there.
  const cap = 2 ** (fractionBits + 3);
  const scaled = (terms: Coefficients): number[] => terms.map((term) => term / cap ** (numerator.length - 1));
  const capped = min(x, cap);
  return div(polynomial(capped, scaled(numerator)), cappedPolynomial(x, capped, scaled(denominator)));
}

/** exp(factor size²), without rounding the square. `factor` is a signed power of two. */
function expOfSquare(size: Expr, factor: number, format: Format): Expr {
  const x = min(size, Math.sqrt(LARGEST_SQUARE[format.precision] / Math.abs(factor)));
  const head = leadingDigits(x, format);
  return expOfSum(mul(square(head), factor), mul(sub(x, head), add(x, head), factor), format);
}

const erfcOfPositive = (x: Expr, format: Format): Expr =>
  mul(expOfSquare(x, -1, format), erfcxOfPositive(x, format));

function isNeverNegative({ op, args }: Expr): boolean {
  if (op === 'max') return args.some((arg) => isConstant(arg) && arg.value! >= 0);
  return op === 'abs' || op === 'sqrt';
}

export function erfcx(format: Format, x: Expr): Expr {
  if (isNeverNegative(x)) return erfcxOfPositive(x, format);
  const right = erfcxOfPositive(abs(x), format);
  return select(lt(x, 0), sub(mul(2, expOfSquare(abs(x), 1, format)), right), right);
}

export function erfc(format: Format, x: Expr): Expr {
  const tail = erfcOfPositive(abs(x), format);
  return select(lt(x, 0), sub(2, tail), tail);
}

export function erf(format: Format, x: Expr): Expr {
  const central = mul(x, splitPolynomial(square(x), ERF_SERIES[format.precision]));
  return select(lt(abs(x), 1), central, withSignOf(x, sub(1, erfcOfPositive(abs(x), format))));
}

export function normalCdf(format: Format, x: Expr): Expr {
  const scaledTail = mul(0.5, erfcxOfPositive(mul(abs(x), Math.SQRT1_2), format));
  const tail = mul(expOfSquare(abs(x), -0.5, format), scaledTail);
  return select(lt(x, 0), tail, sub(1, tail));
}
