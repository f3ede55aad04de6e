// The noncentral chi-square distribution, by inverting its Laplace transform (1 + 2s)^-μ exp(-λ s / (1 + 2s)).
// With 1 + 2s = v², the probability below x is the integral, up a line Re v > 1, of
//   exp(x (v² - 1) / 2 + λ (v⁻² - 1) / 2) v^(-2μ) v / (v² - 1) dv / (π i).
// On a line near the saddle point the integrand is a bell about 1 / √x wide whatever μ and λ are, so one
// trapezoid rule serves from no degrees of freedom to 10¹⁴, where a series would need millions of terms.
import {
  add,
  and,
  broadcast,
  complex,
  div,
  formula,
  gt,
  loop,
  lt,
  max,
  min,
  mul,
  select,
} from '@kolmo/kernel';
import { sqrt, stopGradient, sub, type Expr } from '@kolmo/kernel';

/** All in units of 1 / √x: the rule's spacing, and how far the line keeps from v = 1 and from v = 0. */
const SPACING = 0.2;
const FROM_POLE = 1.25;
const FROM_ORIGIN = 2.5;
const NODES = 46;
/** Below this the probability differs from that at 0 only if there are almost no degrees of freedom. */
const LEAST_X = 1e-100;

/** The probability below `x`, to about 1e-13 while `x` is under a million, and `eps √x` beyond. */
export function noncentralChiSquareCdf(x: Expr, freedom: Expr, noncentrality: Expr): Expr {
  const at = max(x, LEAST_X);
  const [mu, lambda] = [mul(0.5, freedom), noncentrality];
  const width = stopGradient(div(1, sqrt(at)));
  const saddle = formula('sqrt((mu + sqrt(mu^2 + at * lambda)) / at)', { mu, lambda, at });
  const [pole, origin] = [mul(FROM_POLE, width), mul(FROM_ORIGIN, width)];
  // Above the mean the saddle is left of the pole, whose residue is 1.
  const isLeft = and(lt(saddle, 1), lt(add(pole, origin), 1));
  const offset = stopGradient(
    max(select(isLeft, min(sub(saddle, 1), mul(-1, pole)), max(sub(saddle, 1), pole)), sub(origin, 1)),
  );

  const total = loop({
    count: NODES,
    state: broadcast(0, offset.length),
    step(before, k) {
      const fromPole = complex.of(offset, mul(add(k, 0.5), SPACING, width));
      const v = complex.add(fromPole, 1);
      const excess = complex.mul(fromPole, complex.add(fromPole, 2));
      const rate = complex.sub(mul(0.5, at), complex.div(mul(0.5, lambda), complex.square(v)));
      const exponent = complex.sub(complex.mul(excess, rate), complex.mul(freedom, complex.log1p(fromPole)));
      const term = complex.mul(complex.exp(exponent), complex.div(v, excess)).re;
      // Where it underflows, its phase may be too large to have a cosine.
      return add(before, select(gt(exponent.re, -700), term, 0));
    },
  });
  return select(gt(x, 0), add(select(isLeft, 1, 0), mul((2 * SPACING) / Math.PI, width, total)), 0);
}
