// A kernel's inputs. Two nodes with one name are the same input.
import { InputError } from '../errors.js';
import { toInt } from './arithmetic.js';
import { SCALAR, type Expr, type Value } from './node.js';
import { checkLength } from './vectors.js';

function input(op: 'parameter' | 'column', name: string, length?: number): Expr {
  return { op, type: 'real', length: length === undefined ? SCALAR : checkLength(length), args: [], name };
}

/** A number or vector shared by all rows. Changing its value never recompiles. */
export const parameter = (name: string, length?: number): Expr => input('parameter', name, length);

/** A number or vector that differs from row to row. */
export const column = (name: string, length?: number): Expr => input('column', name, length);

/**
 * A whole number shared by all rows. With `max` it must lie in [0, max], which lets a loop that it counts
 * size its memory at compile time; reverse derivatives need that.
 */
export function intParameter(name: string, { max }: { max?: number } = {}): Expr {
  if (max !== undefined && !(max >= 0 && (max | 0) === max)) {
    throw new InputError(`${name}: max must be a whole number in [0, ${2 ** 31 - 1}], got ${max}.`, {
      field: name,
    });
  }
  return { op: 'parameter', type: 'int', length: SCALAR, args: [], name, value: max };
}

/** An element of a parameter array of any length. A position outside it reads the last element. */
export function lookup(name: string, position: Value): Expr {
  const at = toInt(position);
  return { op: 'lookup', type: 'real', length: at.length, args: [at], name };
}

/** The number of the row, counted from the call's `firstRow`. */
export const row = (): Expr => ({ op: 'row', type: 'int', length: SCALAR, args: [] });
