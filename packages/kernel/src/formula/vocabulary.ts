// Everything that a formula may use. Maps, so that `constructor` is as unknown as any other word.
import { concat, cumsum, prod, sort } from '../algebra.js';
import { InputError } from '../errors.js';
import * as scalar from '../graph/arithmetic.js';
import * as functions from '../graph/functions.js';
import { isConstant, SCALAR, type Expr } from '../graph/node.js';
import { rangeOf } from '../graph/range.js';
import { broadcast, dot, gather, largest, matVec, mean, smallest, sum } from '../graph/vectors.js';

type Operation = (...args: Expr[]) => Expr;

export interface BuiltIn {
  readonly apply: Operation;
  /** Absent if it takes one or more arguments. */
  readonly arity?: number;
}

const { abs, and, eq, floor, ge, gt, le, lt, max, min, ne, round, select, sqrt, sub, toReal } = scalar;

const asVector = (x: Expr): Expr => broadcast(x, x.length || 1);

// oxfmt-ignore
export const comparisons: ReadonlyMap<string, Operation> = /* @__PURE__ */ new Map([
  ['<', lt], ['<=', le], ['>', gt], ['>=', ge], ['==', eq], ['!=', ne], ['===', eq], ['!==', ne],
]);

// oxfmt-ignore
export const binaryOperators: ReadonlyMap<string, Operation> = /* @__PURE__ */ new Map<string, Operation>([
  ['+', scalar.add], ['-', sub], ['*', scalar.mul], ['/', scalar.div], ['^', functions.pow],
  ['&&', and], ['||', scalar.or],
]);

export const unaryOperators: ReadonlyMap<string, Operation> = /* @__PURE__ */ new Map<string, Operation>([
  ['-', scalar.neg],
  ['+', (x) => x],
  ['!', scalar.not],
]);

function listBuiltIns(): Map<string, BuiltIn> {
  // oxfmt-ignore
  const fixed: Record<string, Operation> = {
    ...functions,
    abs, sqrt, floor, round, sum, mean, prod, sort, cumsum, dot,
    sign: (x) => select(gt(x, 0), 1, select(lt(x, 0), -1, x)),
    matVec: (matrix, x) => matVec(asVector(matrix), asVector(x)),
    vecMat: (x, matrix) => matVec(asVector(matrix), asVector(x), { transposed: true }),
  };
  return new Map<string, BuiltIn>([
    ...Object.entries(fixed).map(([name, apply]) => [name, { apply, arity: apply.length }] as const),
    ['max', { apply: (first, ...rest) => (rest.length > 0 ? max(first, ...rest) : largest(first)) }],
    ['min', { apply: (first, ...rest) => (rest.length > 0 ? min(first, ...rest) : smallest(first)) }],
    ['concat', { apply: concat }],
  ]);
}

export const builtIns: ReadonlyMap<string, BuiltIn> = /* @__PURE__ */ listBuiltIns();

/** Names from other languages that no spelling check would connect with ours. */
// oxfmt-ignore
export const synonyms: ReadonlyMap<string, string> = /* @__PURE__ */ new Map([
  ['ln', 'log'], ['maximum', 'max'], ['minimum', 'min'], ['power', 'pow'], ['product', 'prod'],
  ['avg', 'mean'], ['average', 'mean'], ['N', 'normalCdf'], ['Phi', 'normalCdf'], ['normcdf', 'normalCdf'],
  ['arctan', 'atan'], ['norminv', 'normalQuantile'],
]);

/** `x[i]`: NaN where `i` is not a position in `x`. A number counts as a vector of one. */
export function element(x: Expr, index: Expr): Expr {
  const last = (x.length || 1) - 1;
  if (isConstant(index) && !(Number.isInteger(index.value) && index.value! >= 0 && index.value! <= last)) {
    throw new InputError(`The index must be a whole number from 0 to ${last}, got ${index.value}.`);
  }
  const pick = (at: Expr): Expr => (x.length === SCALAR ? broadcast(x, at.length) : gather(x, at));
  const [low, high] = rangeOf(index);
  if (isConstant(index) || (index.type === 'int' && low >= 0 && high <= last)) return pick(index);
  const inRange = and(ge(index, 0), le(index, last));
  const isValid = index.type === 'int' ? inRange : and(inRange, eq(floor(index), index));
  return select(isValid, toReal(pick(select(isValid, index, 0))), NaN);
}
