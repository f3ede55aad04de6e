import { add, div, ge, lt, mul, sub, toInt } from './arithmetic.js';
import type { Expr } from './node.js';
import { checkLength, gather, iota } from './vectors.js';

/** The matrix of `left[i] * right[j]`, row by row. It stays whole so that its sum over rows can be one product. */
export function outer(left: Expr, right: Expr): Expr {
  return { op: 'outer', type: 'real', length: checkLength(left.length * right.length), args: [left, right] };
}

/** The row and column of each entry of a row-major matrix. */
export function entryPositions(entries: number, columns: number): [row: Expr, column: Expr] {
  const entry = iota(entries);
  // In float32 the quotient can be off by one.
  const guess = toInt(div(entry, columns));
  const rest = sub(entry, mul(guess, columns));
  const row = sub(add(guess, toInt(ge(rest, columns))), toInt(lt(rest, 0)));
  return [row, sub(entry, mul(row, columns))];
}

/** An outer product as element-wise operations. */
export function expandOuter({ args: [left, right], length }: Expr): Expr {
  const [row, column] = entryPositions(length, right.length);
  return mul(gather(left, row), gather(right, column));
}
