// A covariance and its derivatives in plain arithmetic, for predictions that carry no compiler.
import { derivativesOf, FAMILIES, priorVariance, type Quadratic, type Term } from './families.js';

interface Prepared {
  readonly root: boolean;
  readonly gain: number;
  readonly rates: Float64Array;
  readonly polynomial: Float64Array;
  readonly first: Float64Array;
  readonly second: Float64Array;
}

const at = (p: Float64Array, t: number): number => p[0] + t * (p[1] + t * p[2]);
/** Stands for a distance of 0 where one is divided by. */
const TINY = 1e-100;

/** The second derivative by s of a factor's logarithm, whose first is `slope`. */
function logBend({ root, polynomial, second }: Prepared, t: number, slope: number): number {
  const safe = Math.max(t, TINY);
  return at(second, safe) / (root ? safe : 1) / at(polynomial, t) - slope * slope;
}

export class Covariance {
  /** Derivatives by the first point, which `differentiate` fills. */
  readonly gradient: Float64Array;
  readonly hessian: Float64Array;
  readonly #terms: readonly { readonly variance: number; readonly factors: readonly Prepared[] }[];
  readonly #logGradient: Float64Array;
  readonly #logHessian: Float64Array;
  #scratch: readonly Float64Array[] = [];

  constructor(
    readonly terms: readonly Term[],
    readonly size: number,
  ) {
    [this.gradient, this.#logGradient] = [new Float64Array(size), new Float64Array(size)];
    [this.hessian, this.#logHessian] = [new Float64Array(size ** 2), new Float64Array(size ** 2)];
    this.#terms = terms.map(({ variance, factors }) => ({
      variance,
      factors: factors.map(({ family, rates }) => {
        const { root, gain, polynomial: given } = FAMILIES[family];
        const scaled = (p: Quadratic): Float64Array => Float64Array.from(p, (c) => c / given[0]);
        const [polynomial, first, second] = [given, ...derivativesOf(FAMILIES[family])].map(scaled);
        return { root, gain, rates: Float64Array.from(rates), polynomial, first, second };
      }),
    }));
  }

  /** Between `u` and each of `points`, in an array that the next call reuses. Short loops run much faster than one. */
  values(u: Float64Array, points: Float64Array): Float64Array {
    const count = points.length / this.size;
    if (this.#scratch[0]?.length !== count) this.#scratch = [0, 1, 2, 3].map(() => new Float64Array(count));
    const [totals, squares, products, exponents] = this.#scratch;
    totals.fill(0);
    for (const { variance, factors } of this.#terms) {
      products.fill(variance);
      exponents.fill(0);
      for (const factor of factors) {
        squaredDistances(factor.rates, u, points, squares);
        applyFactor(factor, squares, products, exponents);
      }
      for (let j = 0; j < count; j++) totals[j] += products[j] * Math.exp(exponents[j]);
    }
    return totals;
  }

  /** Works with derivatives of logarithms, which add up over a product and never underflow. */
  differentiate(u: Float64Array, points: Float64Array, start: number, order: number): void {
    const { size, gradient, hessian } = this;
    const [slopes, bends] = [this.#logGradient, this.#logHessian];
    for (let i = 0; i < size; i++) gradient[i] = 0;
    if (order > 1) hessian.fill(0);
    for (const { variance, factors } of this.#terms) {
      let value = variance;
      for (let i = 0; i < size; i++) slopes[i] = 0;
      if (order > 1) bends.fill(0);
      for (const factor of factors) {
        const { rates } = factor;
        const t = distance(factor, u, points, start);
        const height = at(factor.polynomial, t);
        const slope = at(factor.first, t) / height;
        const bend = order > 1 ? logBend(factor, t, slope) : 0;
        value *= height * Math.exp(-t);
        for (let i = 0; i < size; i++) {
          const pull = 2 * rates[i] * (u[i] - points[start + i]);
          slopes[i] += slope * pull;
          if (order < 2) continue;
          bends[i * size + i] += 2 * slope * rates[i];
          for (let j = 0; j < size; j++)
            bends[i * size + j] += bend * (pull * (2 * rates[j] * (u[j] - points[start + j])));
        }
      }
      for (let i = 0; i < size; i++) {
        gradient[i] += value * slopes[i];
        for (let j = 0; order > 1 && j < size; j++)
          hessian[i * size + j] += value * (bends[i * size + j] + slopes[i] * slopes[j]);
      }
    }
  }

  /** The derivative by the inputs at the positions `by`, of which there are one or two. */
  derivative(u: Float64Array, points: Float64Array, start: number, by: readonly number[]): number {
    this.differentiate(u, points, start, by.length);
    return by.length === 1 ? this.gradient[by[0]] : this.hessian[by[0] * this.size + by[1]];
  }

  /** The prior variance of that derivative of the process, from the covariance's Taylor series at no distance. */
  prior(by: readonly number[]): number {
    if (by.length === 0) return priorVariance(this.terms);
    const [i, j] = by;
    let total = 0;
    for (const { variance, factors } of this.#terms) {
      const over = (part: (factor: Prepared) => number): number =>
        factors.reduce((sum, f) => sum + part(f), 0);
      const slope = (input: number): number => over(({ first, rates }) => first[0] * rates[input]);
      if (by.length === 1) total -= 2 * variance * slope(i);
      else {
        const bend = over(
          (factor) => logBend(factor, 0, factor.first[0]) * factor.rates[i] * factor.rates[j],
        );
        total += (i === j ? 12 : 4) * variance * (slope(i) * slope(j) + bend);
      }
    }
    return total;
  }
}

/** As `distance` before its gain and root, to each of `points`. */
function squaredDistances(
  rates: Float64Array,
  u: Float64Array,
  points: Float64Array,
  out: Float64Array,
): void {
  const [size, count] = [rates.length | 0, out.length | 0];
  out.fill(0);
  for (let i = 0; i < size; i++) {
    const rate = rates[i];
    const own = u[i];
    for (let j = 0, place = i; j < count; j++, place = (place + size) | 0) {
      const gap = own - points[place];
      out[j] += rate * gap * gap;
    }
  }
}

function applyFactor(
  { root, gain, polynomial }: Prepared,
  squares: Float64Array,
  products: Float64Array,
  exponents: Float64Array,
): void {
  const a = polynomial[0];
  const b = polynomial[1];
  const c = polynomial[2];
  const scale = +gain;
  for (let j = 0, count = squares.length | 0; j < count; j++) {
    const t = root === true ? Math.sqrt(scale * squares[j]) : scale * squares[j];
    products[j] *= a + t * (b + t * c);
    exponents[j] -= t;
  }
}

function distance(
  { root, gain, rates }: Prepared,
  u: Float64Array,
  points: Float64Array,
  start: number,
): number {
  let s = 0;
  for (let i = 0; i < rates.length; i++) {
    const gap = u[i] - points[start + i];
    s += rates[i] * gap * gap;
  }
  return root ? Math.sqrt(gain * s) : gain * s;
}
