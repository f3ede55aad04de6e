import { isPrimitive, type ValueType } from '../graph/node.js';
import { scalarFunction } from '../graph/scalar.js';
import { isLiteral, paddedLength } from './program.js';
import type { Buffer, Instruction, Literal, Operand, Product, Statement, Variable } from './program.js';

export const literal = (value: number, type: ValueType = 'int'): Literal => ({ value, type, varying: false });

const operand = (x: Operand | number): Operand => (typeof x === 'number' ? literal(x) : x);

/** A vector in memory. */
export interface Region {
  readonly buffer: Buffer;
  readonly offset: number;
}

/** Writes statements, one after another. */
export class Emitter {
  readonly variables: Variable[] = [];
  readonly scratch: Buffer[] = [];
  #statements: Statement[] = [];
  readonly #transposed = new Map<number, Buffer>();

  /** The statements that `write` emits, kept apart from those around them. */
  block(write: () => void): Statement[] {
    const outer = this.#statements;
    const inner: Statement[] = (this.#statements = []);
    write();
    this.#statements = outer;
    return inner;
  }

  variable(type: ValueType, varying: boolean, mutable: boolean): Variable {
    const variable = { id: this.variables.length, type, varying, mutable };
    this.variables.push(variable);
    return variable;
  }

  allocate(type: ValueType, length: number, varying: boolean): Region {
    const buffer: Buffer = { space: 'scratch', id: this.scratch.length, type, length, varying };
    this.scratch.push(buffer);
    return { buffer, offset: 0 };
  }

  apply(op: Instruction, type: ValueType, ...args: Operand[]): Operand {
    if (type === 'int' && isPrimitive(op) && args.every(isLiteral)) {
      const [a, b, c] = args.map((arg) => arg.value);
      return literal(scalarFunction(op, type)!(a, b, c));
    }
    if (type === 'real' && (op === 'min' || op === 'max')) return this.#extreme(op, args[0], args[1]);
    return this.#set(op, type, args);
  }

  #set(op: Instruction, type: ValueType, args: Operand[]): Variable {
    const varying = op === 'row' || op === 'active' || args.some((arg) => arg.varying);
    const target = this.variable(type, varying, false);
    this.#statements.push({ kind: 'set', target, op, args });
    return target;
  }

  /** The instruction passes on a NaN from its first argument only; a formula's must from either. */
  #extreme(op: 'min' | 'max', a: Operand, b: Operand): Operand {
    const isNumber = (x: Operand): boolean => isLiteral(x) && !Number.isNaN(x.value);
    if (isNumber(b)) return this.#set(op, 'real', [a, b]);
    if (isNumber(a)) return this.#set(op, 'real', [b, a]);
    return this.apply('select', 'real', this.apply('eq', 'bool', b, b), this.#set(op, 'real', [a, b]), b);
  }

  /** The integer `base + step * count`. */
  offset(base: Operand | number, step: Operand | number, count = 1): Operand {
    const start = operand(base);
    const distance = count === 1 ? operand(step) : this.apply('mul', 'int', operand(step), literal(count));
    if (isLiteral(start) && start.value === 0) return distance;
    return isLiteral(distance) && distance.value === 0 ? start : this.apply('add', 'int', start, distance);
  }

  assign(target: Variable, value: Operand): void {
    if (target !== value) this.#statements.push({ kind: 'set', target, op: 'move', args: [value] });
  }

  load({ buffer, offset }: Region, at: Operand | number, type = buffer.type): Variable {
    const position = operand(at);
    const target = this.variable(type, buffer.varying || position.varying, false);
    this.#statements.push({ kind: 'load', target, buffer, offset, position });
    return target;
  }

  store({ buffer, offset }: Region, at: Operand | number, value: Operand): void {
    this.#statements.push({ kind: 'store', buffer, offset, position: operand(at), value });
  }

  product(parts: Omit<Product, 'kind'>): void {
    this.#statements.push({ kind: 'product', ...parts });
  }

  outerSum(position: Operand, left: Buffer, right: Buffer): void {
    const length = paddedLength(right.length);
    const transposed = this.#transposed.get(length) ?? this.allocate('real', length, true).buffer;
    this.#transposed.set(length, transposed);
    this.#statements.push({ kind: 'outerSum', position, left, right, transposed });
  }

  /** A loop that `exitUnless` may leave. */
  loop(count: Operand, write: (index: Variable) => void, independent = false): void {
    const index = this.variable('int', false, true);
    const body = this.block(() => write(index));
    this.#statements.push({ kind: 'for', index, count, body, independent });
  }

  /** A loop, unless the count is known to be 0 or 1. */
  repeat(times: Operand | number, write: (index: Operand) => void, independent = false): void {
    const count = operand(times);
    if (!isLiteral(count) || count.value > 1) this.loop(count, write, independent);
    else if (count.value === 1) write(literal(0));
  }

  /** As `repeat`, for steps that do not depend on each other. */
  forEach(times: number, write: (index: Operand) => void): void {
    this.repeat(times, write, true);
  }

  exitUnless(condition: Operand): void {
    this.#statements.push({ kind: 'exitUnless', condition });
  }
}
