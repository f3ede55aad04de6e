// The typed builder's element-wise operations. Scalars combine with vectors of any length.
import { InputError } from '../errors.js';
import { fold } from './fold.js';
import { constant, isExpr, SCALAR } from './node.js';
import type { Expr, FunctionOp, Op, Value, ValueType } from './node.js';

type Unary = (x: Value) => Expr;
type Binary = (a: Value, b: Value) => Expr;
type Variadic = (first: Value, ...rest: Value[]) => Expr;

export function commonLength(op: string, args: readonly Expr[]): number {
  const length = args.reduce((longest, arg) => Math.max(longest, arg.length), SCALAR);
  const other = args.find((arg) => arg.length !== SCALAR && arg.length !== length);
  if (other) throw new InputError(`${op}: vectors of lengths ${length} and ${other.length} do not match.`);
  return length;
}

function elementwise(op: Op, type: ValueType, args: Expr[], value?: number): Expr {
  return fold({ op, type, length: commonLength(op, args), args, value });
}

export function toExpr(x: Value): Expr {
  if (typeof x === 'number') return constant(x);
  if (!isExpr(x)) throw new InputError(`Expected a number or a formula, got ${JSON.stringify(x)}.`);
  return x;
}

/** A condition becomes 0 or 1. */
export function toReal(value: Value): Expr {
  const x = toExpr(value);
  if (x.type === 'bool') return select(x, 1, 0);
  return x.type === 'real' ? x : elementwise('toReal', 'real', [x]);
}

/** Rounds toward zero. Outside the 32-bit range the result differs between devices. */
export function toInt(value: Value): Expr {
  const x = toExpr(value);
  if (x.type === 'bool') return select(x, toInt(1), 0);
  return x.type === 'int' ? x : elementwise('toInt', 'int', [x]);
}

function toCondition(op: string, value: Value): Expr {
  const x = toExpr(value);
  if (x.type !== 'bool') throw new InputError(`${op}: expected a condition such as x > 0, got a number.`);
  return x;
}

export function convert(x: Value, type: ValueType): Expr {
  return type === 'real' ? toReal(x) : type === 'int' ? toInt(x) : toCondition('convert', x);
}

const ordering: ReadonlySet<Op> = /* @__PURE__ */ new Set<Op>(['lt', 'le', 'min', 'max']);

/**
 * Integers stay integers among whole literals; any other mixture is real. A literal from 2³¹ up stands for
 * its 32 bits, except where order matters: 3e9 must not compare as a negative number.
 */
function promote(op: Op, values: Value[]): Expr[] {
  const fits = (x: number): boolean =>
    ordering.has(op) ? (x | 0) === x : Number.isInteger(x) && Math.abs(x) < 2 ** 32;
  const isWhole = (x: Value): boolean => (typeof x === 'number' ? fits(x) : toExpr(x).type === 'int');
  const integers = values.every(isWhole) && values.some((x) => typeof x !== 'number');
  return values.map((x) => (integers ? toInt(x) : toReal(x)));
}

function numeric(op: Op, ...values: Value[]): Expr {
  const args = promote(op, values);
  return elementwise(op, args[0].type, args);
}

const real = (op: Op, ...values: Value[]): Expr => elementwise(op, 'real', values.map(toReal));

function logical(op: Op, ...values: Value[]): Expr {
  const args = values.map((x) => toCondition(op, x));
  return elementwise(op, 'bool', args);
}

function chain(combine: (op: Op, a: Value, b: Value) => Expr, op: Op, first: Value, rest: Value[]): Expr {
  return toExpr(rest.reduce((total, x) => combine(op, total, x), first));
}

export const add: Variadic = (first, ...rest) => chain(numeric, 'add', first, rest);
export const mul: Variadic = (first, ...rest) => chain(numeric, 'mul', first, rest);
export const sub: Binary = (a, b) => numeric('sub', a, b);
export const div: Binary = (a, b) => real('div', a, b);
export const neg: Unary = (x) => numeric('neg', x);
export const square: Unary = (x) => mul(x, x);
export const abs: Unary = (x) => real('abs', x);
export const sqrt: Unary = (x) => real('sqrt', x);
export const floor: Unary = (x) => real('floor', x);
/** Halves go to the even neighbour. */
export const round: Unary = (x) => real('round', x);
/** Element by element; NaN if any argument is. `smallest` reduces a vector. */
export const min: Variadic = (first, ...rest) => chain(numeric, 'min', first, rest);
/** Element by element; NaN if any argument is. `largest` reduces a vector. */
export const max: Variadic = (first, ...rest) => chain(numeric, 'max', first, rest);

export const lt: Binary = (a, b) => elementwise('lt', 'bool', promote('lt', [a, b]));
export const le: Binary = (a, b) => elementwise('le', 'bool', promote('le', [a, b]));
export const eq: Binary = (a, b) => elementwise('eq', 'bool', promote('eq', [a, b]));
export const gt: Binary = (a, b) => lt(b, a);
export const ge: Binary = (a, b) => le(b, a);
export const ne: Binary = (a, b) => not(eq(a, b));
export const and: Variadic = (first, ...rest) => chain(logical, 'and', first, rest);
export const or: Variadic = (first, ...rest) => chain(logical, 'or', first, rest);
export const not: Unary = (x) => logical('not', x);

/** Evaluates both branches; a NaN in the one not taken does no harm. `when` skips the work. */
export function select(condition: Value, ifTrue: Value, ifFalse: Value): Expr {
  const given = [toExpr(ifTrue), toExpr(ifFalse)];
  const branches = given.every((x) => x.type === 'bool') ? given : promote('select', [ifTrue, ifFalse]);
  return elementwise('select', branches[0].type, [toCondition('select', condition), ...branches]);
}

/** The same value, with derivative zero. */
export function stopGradient(value: Value): Expr {
  const x = toExpr(value);
  return elementwise('stopGradient', x.type, [x]);
}

/** A call of a function that lowering expands into primitives. */
export const call = (op: FunctionOp, ...args: Value[]): Expr => real(op, ...args);

function shift(op: Op, x: Expr, amount: number): Expr {
  const most = x.type === 'int' ? 31 : 63;
  if (!Number.isInteger(amount) || amount < 0 || amount > most) {
    throw new InputError(`${op}: the amount must be a whole number in [0, ${most}], got ${amount}.`);
  }
  return elementwise(op, x.type, [x], amount);
}

/** Operations on the 32 bits of an int or the IEEE 754 encoding of a real. Right shifts bring in zeros. */
export const bits = {
  and: (a: Value, b: Value): Expr => numeric('bitAnd', a, b),
  or: (a: Value, b: Value): Expr => numeric('bitOr', a, b),
  xor: (a: Value, b: Value): Expr => numeric('bitXor', a, b),
  /** Adds the encodings of two reals as integers. */
  add: (a: Value, b: Value): Expr => real('bitAdd', a, b),
  shiftLeft: (x: Expr, amount: number): Expr => shift('shiftLeft', x, amount),
  shiftRight: (x: Expr, amount: number): Expr => shift('shiftRight', x, amount),
  rotateLeft: (x: Expr, amount: number): Expr => shift('rotateLeft', toInt(x), amount),
};
