// Implied deviations as formulas: a first guess good to about 1e-4, then Householder steps of fifth order.
// One step is the rule. Rows with a very large deviation repeat it, and only their neighbours wait for them.
import { abs, add, and, div, formula, gt, log, log1p, loop, lt, max, min, mul, neg } from '@kolmo/kernel';
import { normalQuantile, polynomial, select, sqrt, square, sub, when } from '@kolmo/kernel';
import type { Expr, Value } from '@kolmo/kernel';
import { logGap, moneyness, type ForwardTerms } from './formulas.js';
import { scaledBachelier, scaledBlack } from './time-value.js';

const SQRT_2PI = Math.sqrt(2 * Math.PI);
const MOST_STEPS = 12;
/** A relative step of this size leaves an error of its fifth power, which is below rounding. */
const LAST_STEP = 1.2e-3;

/** Minimax fit of (w / h)² against w = ln(1 + gap / value) for Bachelier's model; h is good to 6e-5. */
const GUESS_NUMERATOR = [6.28251699, 1.11261003, 0.18782635, 0.0123617429, 4.38908666e-5];
const GUESS_DENOMINATOR = [1, 0.176161829, 0.0235794802, 8.77559044e-5];

/** `distance` over the h at which Bachelier's model gives `value` at `gap` from the money. */
function normalGuess(value: Expr, gap: Expr, distance: Expr): Expr {
  const w = min(log1p(div(gap, value)), 745);
  const root = sqrt(div(polynomial(w, GUESS_NUMERATOR), polynomial(w, GUESS_DENOMINATOR)));
  return mul(root, select(gt(w, 1e-30), div(distance, w), value));
}

/**
 * Bachelier's deviation s0 in log units, corrected by a series in u = s0² ln(sinh(x/2) / (x/2)) / x². The
 * series is 1 + u + 2.1 u² + ... at the money and Catalan's 1 + u + 2 u² + ... far from it.
 */
function blackGuess(value: Expr, relativeGap: Expr, x: Expr, isValid: Expr): Expr {
  const s0 = normalGuess(value, relativeGap, x);
  const u = formula('s0^2 / (13.2 + sqrt(116.64 + 4.35 * x^2))', { s0, x });
  const corrected = mul(s0, polynomial(u, [1, 1, 2.1, 4.6, 20, 0, 420]));
  return when(
    and(isValid, gt(u, 0.2)),
    { value, x },
    (row) => {
      // Here the value is nearly N(d1), and the second term of Black's formula only shifts d1.
      const d1 = formula('d + 1 / sqrt(d^2 + 2 * x + 4)', { d: normalQuantile(row.value), x: row.x });
      return formula('d1 + sqrt(d1^2 + 2 * x)', { d1, x: row.x });
    },
    corrected,
  );
}

/**
 * The step in s, relative to s, towards the root of the log of the value, or of its complement. `newton` is
 * Newton's step and `slope` the first derivative. The others follow from the log of vega, -(h² + t²) / 2.
 */
function householderStep(newton: Expr, slope: Expr, h: Expr, t: Value): Expr {
  const [h2, t2] = [square(h), square(t)];
  const second = sub(sub(h2, t2), slope);
  const bend = formula('-3 * h2 - t2 - slope * second', { h2, t2, slope, second });
  const third = add(square(second), bend);
  const terms = { n: newton, h2, slope, second, bend, third };
  const fourth = formula('second * (third + 2 * bend) + 12 * h2 - slope * third', terms);
  const above = polynomial(newton, [1, second, mul(third, 1 / 6)]);
  const curvature = add(mul(0.25, square(second)), mul(third, 1 / 3));
  const below = polynomial(newton, [1, mul(1.5, second), curvature, mul(fourth, 1 / 24)]);
  return div(mul(newton, above), below);
}

/** `stepAt` gives the relative step, and how much more than usual its error counts. */
function refine(guess: Expr, isValid: Expr, stepAt: (s: Expr) => [step: Expr, stiffness: Value]): Expr {
  return loop({
    count: MOST_STEPS,
    state: { s: guess, change: select(isValid, 1, 0) },
    while: ({ change }) => gt(change, LAST_STEP),
    step: ({ s }) => {
      const [step, stiffness] = stepAt(s);
      return { s: add(s, mul(s, max(step, -0.5))), change: mul(abs(step), stiffness) };
    },
  }).s;
}

/** ln(target / (pdf(d) scaled)), without the exponential, which would underflow. */
const logMiss = (target: Expr, scaled: Expr, d: Expr): Expr =>
  add(log(div(mul(target, SQRT_2PI), scaled)), mul(0.5, square(d)));

/**
 * The deviation at which Black's formula exceeds the intrinsic value by `timeValue`, which must lie strictly
 * between 0 and the smaller of forward and strike. Rows where `isValid` fails cost nothing and give anything.
 */
export function blackDeviation(terms: ForwardTerms, timeValue: Expr, isValid: Expr): Expr {
  const money = moneyness(terms);
  const x = logGap(money);
  const value = max(div(timeValue, money.lesser), Number.MIN_VALUE);
  const guess = blackGuess(value, div(money.gap, money.lesser), x, isValid);
  return refine(guess, isValid, (s) => {
    const [h, t] = [div(x, s), mul(0.5, s)];
    const { scaled, isComplement } = scaledBlack(h, t);
    const target = select(isComplement, div(sub(money.lesser, timeValue), money.lesser), value);
    const slope = div(select(isComplement, neg(s), s), scaled);
    const newton = div(logMiss(target, scaled, sub(h, t)), slope);
    return [householderStep(newton, slope, h, t), max(t, 1)];
  });
}

/** The same for Bachelier's formula, where `timeValue` need only be positive. */
export function bachelierDeviation(terms: ForwardTerms, timeValue: Expr, isValid: Expr): Expr {
  const { gap } = moneyness(terms);
  return refine(normalGuess(timeValue, gap, gap), isValid, (s) => {
    const h = div(gap, s);
    const scaled = scaledBachelier(h, s);
    const slope = div(s, scaled);
    return [householderStep(div(logMiss(timeValue, scaled, h), slope), slope, h, 0), 1];
  });
}

/**
 * The positive roots of s² / 2 + d2 s = ln(F / K) for a digital worth `probability`, or NaN for a missing one.
 * There are two when the forward is below the strike.
 */
export function digitalBlackDeviations(terms: ForwardTerms, probability: Expr): [first: Expr, second: Expr] {
  const money = moneyness(terms);
  const x = mul(money.side, logGap(money));
  const d2 = mul(terms.sign, normalQuantile(probability));
  const radius = sqrt(max(add(square(d2), mul(2, x)), 0));
  const larger = select(lt(d2, 0), sub(radius, d2), div(mul(2, x), add(radius, d2)));
  const hasTwo = lt(x, 0);
  return [select(hasTwo, div(mul(-2, x), larger), larger), select(hasTwo, larger, NaN)];
}
