// Vectors have a length fixed at compile time, and cost the same number of nodes at any length.
import { InputError } from '../errors.js';
import { add, commonLength, convert, div, mul, toExpr, toInt, toReal } from './arithmetic.js';
import { fold } from './fold.js';
import { isConstant, SCALAR, type Expr, type Value, type ValueType } from './node.js';

export const MAX_VECTOR_LENGTH = 2 ** 24;

export function checkLength(length: number): number {
  if (Number.isInteger(length) && length >= 1 && length <= MAX_VECTOR_LENGTH) return length;
  throw new InputError(
    `A vector's length must be a whole number in [1, ${MAX_VECTOR_LENGTH}], got ${length}.`,
  );
}

/** The integers 0 to length - 1. */
export const iota = (length: number): Expr => ({
  op: 'iota',
  type: 'int',
  length: checkLength(length),
  args: [],
});

/** Storage to fill with `scatter`. Reading an element before writing it gives an arbitrary value. */
export function unset(length: number, type: ValueType = 'real'): Expr {
  return { op: 'unset', type, length: checkLength(length), args: [] };
}

/** Repeats a scalar. A value that has this length already is returned as it is. */
export function broadcast(value: Value, length: number): Expr {
  const x = toExpr(value);
  if (x.length === length) return x;
  if (x.length !== SCALAR)
    throw new InputError(`Expected a length of ${length || 1}, got ${x.length} values.`);
  return { op: 'broadcast', type: x.type, length: checkLength(length), args: [x] };
}

/** A short vector from its elements. Long data belongs in a `parameter`. */
export function stack(elements: readonly Value[]): Expr {
  const given = elements.map(toExpr);
  if (given.some((x) => x.length !== SCALAR)) throw new InputError('stack: every element must be a scalar.');
  const length = checkLength(given.length);
  const args = given.every((x) => x.type === given[0].type) ? given : given.map(toReal);
  return { op: 'stack', type: args[0].type, length, args };
}

function positionsIn(vector: Expr, positions: Value): Expr {
  if (vector.length === SCALAR) throw new InputError('Only a vector can be indexed, and this is one number.');
  const at = toInt(positions);
  if (isConstant(at) && at.value! >>> 0 >= vector.length) {
    throw new InputError(
      `Index ${at.value} is outside a vector of length ${vector.length}; indices start at 0.`,
    );
  }
  return at;
}

/**
 * The element or elements at `positions`. To keep memory safe, a computed position outside the vector
 * means its last element. Positions that are the same on all rows are much the fastest.
 */
export function gather(vector: Expr, positions: Value): Expr {
  const at = positionsIn(vector, positions);
  return fold({ op: 'gather', type: vector.type, length: at.length, args: [vector, at] });
}

export const slice = (vector: Expr, start: Value, length: number): Expr =>
  gather(vector, add(toInt(start), iota(length)));

function update(op: 'scatter' | 'scatterAdd', vector: Expr, positions: Value, values: Value): Expr {
  const at = positionsIn(vector, positions);
  const given = convert(values, vector.type);
  const length = commonLength(op, [at, given]);
  const args = [vector, broadcast(at, length), broadcast(given, length)];
  return { op, type: vector.type, length: vector.length, args };
}

/** `vector` with `values` at `positions`, which must differ. In place when nothing needs the old vector. */
export const scatter = (vector: Expr, positions: Value, values: Value): Expr =>
  update('scatter', vector, positions, values);

/** `vector` with `values` added at `positions`, which may repeat. In place as `scatter` is. */
export const scatterAdd = (vector: Expr, positions: Value, values: Value): Expr =>
  update('scatterAdd', vector, positions, values);

function reduce(op: 'sum' | 'largest' | 'smallest', values: Value): Expr {
  const x = toReal(values);
  return x.length === SCALAR ? x : { op, type: 'real', length: SCALAR, args: [x] };
}

export const sum = (x: Value): Expr => reduce('sum', x);
export const largest = (x: Value): Expr => reduce('largest', x);
export const smallest = (x: Value): Expr => reduce('smallest', x);
export const mean = (x: Value): Expr => div(sum(x), toExpr(x).length || 1);
export const dot = (a: Value, b: Value): Expr => sum(mul(a, b));

export interface MatVecOptions {
  readonly transposed?: boolean;
  /** The stored matrix is square, and its entries above the diagonal count as zero. */
  readonly lower?: boolean;
}

/** The product of a matrix, stored row by row in one vector, with a vector. */
export function matVec(matrix: Expr, vector: Expr, { transposed, lower }: MatVecOptions = {}): Expr {
  const length = matrix.length / vector.length;
  if (!Number.isInteger(length) || length < 1 || (lower && length !== vector.length)) {
    throw new InputError(`matVec: ${matrix.length} matrix entries do not fit a vector of ${vector.length}.`);
  }
  const args = [toReal(matrix), toReal(vector)];
  return { op: transposed ? 'vecMat' : 'matVec', type: 'real', length, args, value: lower ? 1 : 0 };
}

/** A vector's elements one by one, or a scalar alone. */
export const elementsOf = (value: Expr): Expr[] =>
  value.length ? Array.from({ length: value.length }, (_, k) => gather(value, k)) : [value];
