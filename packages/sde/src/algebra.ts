// Rearrangements of a user's coefficients that the compiler may not make, because they change rounding.
import { add, constant, div, mul, neg, postorder, select, square, sub, type Expr } from '@kolmo/kernel';

/** Symbols are kernel parameters, so they match by name. */
export const dependsOn = (formula: Expr, symbols: readonly Expr[]): boolean =>
  postorder([formula]).some(
    (node) => node.op === 'parameter' && symbols.some(({ name }) => name === node.name),
  );

/** `formula / symbol` if every term of the formula has `symbol` as a factor. */
export function quotient(formula: Expr, symbol: Expr): Expr | undefined {
  if (formula === symbol) return constant(1);
  const [a, b, c] = formula.args;
  switch (formula.op) {
    case 'constant':
      return formula.value === 0 ? formula : undefined;
    case 'neg': {
      const inner = quotient(a, symbol);
      return inner && neg(inner);
    }
    case 'mul': {
      const left = quotient(a, symbol);
      if (left) return mul(left, b);
      const right = quotient(b, symbol);
      return right && mul(a, right);
    }
    case 'div': {
      // Dividing by the symbol again, as in S / sqrt(S), can let the state reach zero.
      const top = dependsOn(b, [symbol]) ? undefined : quotient(a, symbol);
      return top && div(top, b);
    }
    case 'add':
    case 'sub': {
      const [left, right] = [quotient(a, symbol), quotient(b, symbol)];
      return left && right && (formula.op === 'add' ? add : sub)(left, right);
    }
    case 'select': {
      const [yes, no] = [quotient(b, symbol), quotient(c, symbol)];
      return yes && no && select(a, yes, no);
    }
    default:
      return undefined;
  }
}

/** A product whose `fixed` part is the same on all paths, so that it can join the step length. */
export interface Factored {
  readonly fixed: Expr;
  readonly random: Expr;
}

export function factored(formula: Expr, states: readonly Expr[]): Factored {
  if (!dependsOn(formula, states)) return { fixed: formula, random: constant(1) };
  const [a, b] = formula.args;
  if (formula.op === 'mul') {
    const [left, right] = [factored(a, states), factored(b, states)];
    return { fixed: mul(left.fixed, right.fixed), random: mul(left.random, right.random) };
  }
  if (formula.op === 'neg' || (formula.op === 'div' && !dependsOn(b, states))) {
    const { fixed, random } = factored(a, states);
    return { fixed: formula.op === 'neg' ? neg(fixed) : div(fixed, b), random };
  }
  return { fixed: constant(1), random: formula };
}

/** The square, without taking a root first. */
export const squareOf = (formula: Expr): Expr => (formula.op === 'sqrt' ? formula.args[0] : square(formula));
