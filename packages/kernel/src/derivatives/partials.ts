// The partial derivatives of the element-wise operations, for forward and reverse mode alike.
import { InputError } from '../errors.js';
import { add, div, eq, gt, lt, mul, neg, not, select, square, sub, toReal } from '../graph/arithmetic.js';
import { cos, exp, log, normalPdf, sin } from '../graph/functions.js';
import { isConstant, type Expr, type FunctionOp, type Op, type Value } from '../graph/node.js';
import { restrict, scale, type Term } from './terms.js';

/** A factor, or the condition under which the result is that argument. */
type Slope = Value | { readonly passes: Expr };
type Rule = (y: Expr, ...args: Expr[]) => readonly (Slope | undefined)[];

const TWO_OVER_ROOT_PI = 2 / Math.sqrt(Math.PI);

const choice = (first: Expr): Slope[] => [{ passes: first }, { passes: not(first) }];

/** A tie goes to a constant, so that max(v, 0) is flat at 0, and otherwise to the second argument. */
function extreme(beats: (a: Expr, b: Expr) => Expr): Rule {
  return (_, a, b) => (isConstant(a) ? choice(beats(b, a)).toReversed() : choice(beats(a, b)));
}

function power(y: Expr, x: Expr, n: Expr): Slope[] {
  const atZero = eq(x, 0);
  // n y / x saves a second pow. At 0, only x¹ and x² have a finite first or second derivative other than 0.
  const nearZero = add(toReal(eq(n, 1)), mul(select(eq(n, 2), 2, 0), x));
  return [select(atZero, nearZero, div(mul(n, y), x)), select(atZero, 0, mul(y, log(x)))];
}

const functions: Record<FunctionOp, Rule> = {
  exp: (y) => [y],
  expm1: (_, x) => [exp(x)],
  log: (_, x) => [div(1, x)],
  coarseLog: (_, x) => [div(1, x)],
  log1p: (_, x) => [div(1, add(1, x))],
  pow: power,
  sin: (_, x) => [cos(x)],
  cos: (_, x) => [neg(sin(x))],
  atan2: (_, a, b) => {
    const inverse = div(1, add(square(a), square(b)));
    return [mul(b, inverse), neg(mul(a, inverse))];
  },
  tanh: (y) => [sub(1, square(y))],
  erf: (_, x) => [mul(TWO_OVER_ROOT_PI, exp(neg(square(x))))],
  erfc: (_, x) => [mul(-TWO_OVER_ROOT_PI, exp(neg(square(x))))],
  erfcx: (y, x) => [sub(mul(2, x, y), TWO_OVER_ROOT_PI)],
  normalCdf: (_, x) => [normalPdf(x)],
  normalQuantile: (y) => [mul(Math.sqrt(2 * Math.PI), exp(mul(0.5, square(y))))],
};

const primitives: Partial<Record<Op, Rule>> = {
  add: () => [1, 1],
  sub: () => [1, -1],
  neg: () => [-1],
  broadcast: () => [1],
  mul: (_, a, b) => [b, a],
  div: (y, _, b) => {
    const inverse = div(1, b);
    return [inverse, neg(mul(y, inverse))];
  },
  abs: (_, x) => [select(gt(x, 0), 1, select(lt(x, 0), -1, 0))],
  // A root of exactly 0 nearly always sits on a floor, as in sqrt(max(v, 0) dt), where the slope is 0.
  sqrt: (y) => [select(eq(y, 0), 0, div(0.5, y))],
  max: extreme(gt),
  min: extreme(lt),
  select: (_, condition) => [undefined, ...choice(condition)],
};

/** For each argument of an element-wise node, the product of a term with that partial derivative. */
export function partialsOf(node: Expr): ((term: Term) => Term)[] {
  const rule = primitives[node.op] ?? functions[node.op as FunctionOp];
  if (!rule) throw new InputError(`${node.op} has no derivative; wrap its argument in stopGradient.`);
  return rule(node, ...node.args).map(
    (slope = 0) =>
      (term) =>
        typeof slope === 'object' && 'passes' in slope ? restrict(term, [slope.passes]) : scale(term, slope),
  );
}
