// A tangent or adjoint that remembers where it is zero. Zero times NaN is NaN, so the zeros of a branch not
// taken are put in last, when terms from different branches meet: one `select` for a whole branch.
import { add, and, mul, neg, or, select, sub, toExpr } from '../graph/arithmetic.js';
import { constant, isConstant, SCALAR, type Expr, type Value } from '../graph/node.js';
import { broadcast } from '../graph/vectors.js';

/** Conditions that all hold. The empty mask is everywhere. */
export type Mask = readonly Expr[];

export interface Term {
  /** A scalar stands for a vector of equal elements. */
  readonly value: Expr;
  /** Outside this the term is zero. */
  readonly where: Mask;
  /** The part of `where` outside which `value` is still arbitrary. */
  readonly pending: Mask;
}

/** Longer masks become one condition, so that a long chain of branches takes linear time. */
const MAX_CONDITIONS = 8;
/** For the same reason, a term looks only this far back for another of its branch. */
const RECENT_BRANCHES = 16;

const negates = (a: Expr, b: Expr): boolean => a.op === 'not' && a.args[0] === b;
const same = (a: Expr, b: Expr): boolean => a === b || (b.op === 'not' && negates(a, b.args[0]));
const within = (mask: Mask, other: Mask): Mask => mask.filter((a) => other.some((b) => same(a, b)));
const opposite = (a: Mask, b: Mask): boolean =>
  a.length === 1 && b.length === 1 && (negates(a[0], b[0]) || negates(b[0], a[0]));

export const without = (mask: Mask, other: Mask): Mask => mask.filter((a) => !other.some((b) => same(a, b)));
export const both = (a: Mask, b: Mask): Mask => [...a, ...without(b, a)];
export const commonTo = (masks: readonly Mask[]): Mask => masks.reduce(within);
export const scalarsOf = (mask: Mask): Mask => mask.filter(({ length }) => length === SCALAR);
export const holds = (mask: Mask): Expr => and(constant(true), ...mask);

export function either(a: Mask, b: Mask): Mask {
  const [common, onlyA, onlyB] = [within(a, b), without(a, b), without(b, a)];
  const covered = onlyA.length === 0 || onlyB.length === 0 || opposite(onlyA, onlyB);
  return covered ? common : [...common, or(holds(onlyA), holds(onlyB))];
}

export const termOf = (value: Value, where: Mask = []): Term => ({
  value: toExpr(value),
  where,
  pending: [],
});

export const zeros = (length: number): Expr => broadcast(0, length);

function zeroOutside(mask: Mask, value: Expr): Expr {
  const condition = holds(mask);
  return condition.op === 'not' ? select(condition.args[0], 0, value) : select(condition, value, 0);
}

/** The term as an ordinary formula. */
export function settle(term: Term | undefined, length: number): Expr {
  return term ? broadcast(zeroOutside(term.pending, term.value), length) : zeros(length);
}

export function restrict(term: Term, mask: Mask): Term {
  const added = without(mask, term.where);
  const where = [...term.where, ...added];
  if (where.length <= MAX_CONDITIONS) return { ...term, where, pending: [...term.pending, ...added] };
  const merged = [holds(where)];
  return { value: term.value, where: merged, pending: merged };
}

/** The term after a linear map that could turn a zero into NaN. */
export const tainted = (term: Term, value: Expr): Term => ({ value, where: term.where, pending: term.where });

export function scale(term: Term, factor: Value): Term {
  const by = toExpr(factor);
  if (isConstant(by, -1)) return { ...term, value: neg(term.value) };
  const value = mul(term.value, by);
  return isConstant(by) && Number.isFinite(by.value) ? { ...term, value } : tainted(term, value);
}

/** The same term, with `length` elements and a mask that does not tell them apart. */
export function whole(term: Term, length: number): Term {
  const pending = scalarsOf(term.pending);
  const value = broadcast(zeroOutside(without(term.pending, pending), term.value), length);
  return { value, where: scalarsOf(term.where), pending };
}

function plus(a: Term, b: Term): Term {
  const pending = within(both(a.pending, b.pending), within(a.where, b.where));
  const [onlyA, onlyB] = [without(a.pending, pending), without(b.pending, pending)];
  const where = either(a.where, b.where);
  if (opposite(onlyA, onlyB)) {
    const [chosen, other, [condition]] = onlyA[0].op === 'not' ? [b, a, onlyB] : [a, b, onlyA];
    return { value: select(condition, chosen.value, other.value), where, pending };
  }
  const [x, y] = [zeroOutside(onlyA, a.value), zeroOutside(onlyB, b.value)];
  return { value: y.op === 'neg' ? sub(x, y.args[0]) : add(x, y), where, pending };
}

/** The sum, or undefined for a zero. Terms of one branch are added first and share its `select`. */
export function total(terms: readonly (Term | undefined)[]): Term | undefined {
  const branches: Term[] = [];
  for (const term of terms) {
    if (!term) continue;
    const { length } = term.where;
    const first = Math.max(branches.length - RECENT_BRANCHES, 0);
    const k = branches
      .slice(first)
      .findIndex(({ where }) => where.length === length && within(where, term.where).length === length);
    if (k < 0) branches.push(term);
    else branches[first + k] = plus(branches[first + k], term);
  }
  if (branches.length === 0) return undefined;
  return branches.toSorted((a, b) => b.where.length - a.where.length).reduce(plus);
}
