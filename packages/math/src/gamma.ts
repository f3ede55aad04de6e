// The gamma function and the distributions built on it, accurate for large shapes too.

/** The two tails of a distribution. Each keeps its relative accuracy when it is small. */
export interface Tails {
  readonly lower: number;
  readonly upper: number;
}

const STIRLING = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360];
const STIRLING_FROM = 15;
/** Above this shape the leading term of Temme's expansion is good to 1e-12, and the series are long. */
const TEMME_FROM = 1e6;

/** ln Γ(a + 1) less Stirling's formula. */
const stirlingRest = (a: number): number => STIRLING.reduceRight((rest, c) => c + rest / (a * a), 0) / a;

/** ln Γ(x), for x > 0. */
export function logGamma(x: number): number {
  let [a, product] = [x, 1];
  while (a < STIRLING_FROM) product *= a++;
  return (a - 0.5) * Math.log(a) - a + 0.5 * Math.log(2 * Math.PI) + stirlingRest(a) - Math.log(product);
}

/** x - a - a ln(x / a), free of cancellation. */
function deviance(a: number, x: number): number {
  const v = (x - a) / (x + a);
  if (Math.abs(v) > 0.1) return x - a - a * Math.log(x / a);
  let oddTerms = 0;
  for (let k = 19; k > 1; k -= 2) oddTerms = (oddTerms + 1 / k) * v * v;
  return v * (x - a - 2 * a * oddTerms);
}

/** xᵃ exp(-x) / Γ(a + 1): the chance of `a` events when `x` are expected, and a gamma density. */
function poissonDensity(a: number, x: number): number {
  if (x === 0) return a === 0 ? 1 : 0;
  if (a < STIRLING_FROM) return Math.exp(a * Math.log(x) - x - logGamma(a + 1));
  return Math.exp(-deviance(a, x) - stirlingRest(a)) / Math.sqrt(2 * Math.PI * a);
}

function temme(a: number, x: number): Tails {
  const [d, half] = [(x - a) / a, deviance(a, x)];
  const eta = Math.sign(d) * Math.sqrt((2 * half) / a);
  const leading = Math.abs(d) < 1e-5 ? d / 12 - 1 / 3 : 1 / d - 1 / eta;
  const correction = (leading * Math.exp(-half)) / Math.sqrt(2 * Math.PI * a);
  const smaller = gammaTails(0.5, half).upper / 2 + (d < 0 ? -correction : correction);
  return d < 0 ? { lower: smaller, upper: 1 - smaller } : { lower: 1 - smaller, upper: smaller };
}

/** The regularised incomplete gamma functions P(a, x) and Q(a, x), for a > 0 and x ≥ 0. */
export function gammaTails(a: number, x: number): Tails {
  if (a > TEMME_FROM && x > 0) return temme(a, x);
  const density = poissonDensity(a, x);
  if (x < a + 1) {
    let series = 1;
    for (let k = 1, term = 1; term > 1e-17 * series; k++) series += term *= x / (a + k);
    return { lower: density * series, upper: 1 - density * series };
  }
  // Legendre's continued fraction, by Lentz's method.
  let [c, d] = [Infinity, 1 / (x + 1 - a)];
  let fraction = d;
  for (let k = 1, change = 0; Math.abs(change - 1) > 1e-15; k++) {
    const [top, bottom] = [k * (a - k), x + 1 - a + 2 * k];
    d = 1 / (bottom + top * d);
    c = bottom + top / c;
    fraction *= change = c * d;
  }
  return { lower: 1 - a * density * fraction, upper: a * density * fraction };
}

/** The quantile of a gamma law with a shape of at least 1, at the rank that `z` has among standard normals. */
export function gammaAtNormal(shape: number, z: number): number {
  const target = gammaTails(0.5, (z * z) / 2).upper / 2;
  let x = shape * Math.exp(z / Math.sqrt(shape));
  // The log of either tail is concave in ln x, so Newton's method converges from anywhere.
  if (z > 0) x = Math.min(x, shape + z * Math.sqrt(shape) + z * z);
  for (let step = Infinity, left = 100; Math.abs(step) > 1e-14 && left > 0; left--) {
    const tail = gammaTails(shape, x)[z < 0 ? 'lower' : 'upper'];
    step = ((z < 0 ? -1 : 1) * Math.log(tail / target) * tail) / (shape * poissonDensity(shape, x));
    x *= Math.exp(step);
  }
  return x;
}

/** The tails and density at `x` of a noncentral chi-square law. The density needs `degrees` ≥ 2. */
export function noncentralChiSquare(
  x: number,
  degrees: number,
  noncentrality: number,
): Tails & { readonly density: number } {
  const mean = noncentrality / 2;
  const reach = 12 * Math.sqrt(mean) + 40;
  // The terms of the Poisson mixture vary on a scale of √mean, so a few of them stand for all.
  const stride = mean > reach ? Math.floor(Math.sqrt(mean) / 3) : 1;
  let [lower, upper, density] = [0, 0, 0];
  for (let j = Math.max(Math.floor(mean - reach), 0); j < mean + reach; j += stride) {
    const weight = stride * poissonDensity(j, mean);
    const tails = gammaTails(degrees / 2 + j, x / 2);
    lower += weight * tails.lower;
    upper += weight * tails.upper;
    density += (weight * poissonDensity(degrees / 2 + j - 1, x / 2)) / 2;
  }
  return { lower, upper, density };
}
