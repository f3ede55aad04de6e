// Every tail is exp(-x²) times erfcx, which varies slowly, so none loses relative accuracy.
import { polynomial } from '../algebra/polynomial.js';
import { abs, add, div, lt, min, mul, select, square, sub } from '../graph/arithmetic.js';
import { isConstant, type Expr } from '../graph/node.js';
import { expOfSum } from './exponential.js';
import { leadingDigits, withSignOf, type ByPrecision, type Format } from './format.js';
import { splitPolynomial, type Coefficients, type Rational } from './series.js';

/**
 * g on [0, ∞), where erfcx x = 1 / (√π (x + g(x))). Its terms are all positive, and where their rounding
 * errors add up g is small beside x. Errors are minimax, relative to erfcx.
 */
const ERFCX_SHIFT: ByPrecision<Rational> = {
  // Degrees 9 and 10, error 1.2e-17.
  float64: {
    numerator: [
      0.5641895835477563, 1.0099054222418484, 0.9205888370834844, 0.5442695649104609, 0.22687813814478414,
      0.06868243599228369, 0.015067396686361825, 0.0023140453068372265, 0.00022720179280665307,
      1.1014153122484037e-5,
    ],
    denominator: [
      1.0, 2.434085438512925, 2.926194493831001, 2.252100661694228, 1.2190788446289307, 0.4832093838060307,
      0.1419599236960513, 0.030589196849858852, 0.004650118922013437, 0.00045440358559120533,
      2.202830624505997e-5,
    ],
  },
  // Degrees 4 and 5, error 1.5e-9.
  float32: {
    numerator: [0.5641895844, 0.5239099833, 0.2504927894, 0.0655227258, 0.008037790185],
    denominator: [1.0, 1.572681122, 1.18366849, 0.5166158487, 0.1310679019, 0.01607513971],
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

/** weight erfcx(stretch x) for x ≥ 0, with both factors folded into the coefficients. */
function erfcxOfPositive(x: Expr, { precision, fractionBits }: Format, stretch = 1, weight = 1): Expr {
  const { numerator, denominator } = ERFCX_SHIFT[precision];
  // Past the cap g no longer counts. The common scale keeps both polynomials below 1 there.
  const cap = 2 ** Math.ceil(fractionBits / 2 + 2);
  const scaled = (terms: Coefficients, offset: number): Expr =>
    polynomial(
      min(x, cap),
      terms.map((term, k) => (term * stretch ** (k + offset)) / cap ** (denominator.length - 1)),
    );
  const [above, below] = [scaled(numerator, -1), scaled(denominator, 0)];
  // g(0) is 1 / √π.
  return div(mul(below, weight * numerator[0] * stretch ** -1), add(mul(x, below), above));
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
  const scaledTail = erfcxOfPositive(abs(x), format, Math.SQRT1_2, 0.5);
  const tail = mul(expOfSquare(abs(x), -0.5, format), scaledTail);
  return select(lt(x, 0), tail, sub(1, tail));
}
