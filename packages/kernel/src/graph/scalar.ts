import type { Precision, PrimitiveOp, ValueType } from './node.js';

/** Booleans are 0 and 1. A shift's amount is its second argument. */
export type ScalarFunction = (a: number, b: number, c: number) => number;

function roundHalfToEven(x: number): number {
  const nearest = Math.round(x);
  return nearest - x === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest;
}

const general: Partial<Record<PrimitiveOp, ScalarFunction>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  neg: (a) => -a,
  abs: Math.abs,
  sqrt: Math.sqrt,
  floor: Math.floor,
  round: roundHalfToEven,
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  lt: (a, b) => +(a < b),
  le: (a, b) => +(a <= b),
  eq: (a, b) => +(a === b),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  not: (a) => 1 - a,
  select: (a, b, c) => (a ? b : c),
  toReal: (a) => a,
};

const integer: Partial<Record<PrimitiveOp, ScalarFunction>> = {
  add: (a, b) => (a + b) | 0,
  sub: (a, b) => (a - b) | 0,
  mul: Math.imul,
  neg: (a) => -a | 0,
  toInt: (a) => a | 0,
  bitAnd: (a, b) => a & b,
  bitOr: (a, b) => a | b,
  bitXor: (a, b) => a ^ b,
  shiftLeft: (a, b) => a << b,
  shiftRight: (a, b) => (a >>> b) | 0,
  rotateLeft: (a, b) => (a << b) | (a >>> (32 - b)),
};

/** What an operation with a result of this type means. Bit operations on reals need `bitFunction`. */
export function scalarFunction(op: PrimitiveOp, type: ValueType): ScalarFunction | undefined {
  return (type === 'int' ? integer[op] : undefined) ?? general[op];
}

/** A bit operation on the IEEE 754 encoding of reals. */
export function bitFunction(op: PrimitiveOp, precision: Precision): ScalarFunction {
  const isShift = op === 'shiftLeft' || op === 'shiftRight';
  if (precision === 'float32') {
    const reals = new Float32Array(2);
    const words = new Int32Array(reals.buffer);
    const apply = integer[op === 'bitAdd' ? 'add' : op]!;
    return (a, b) => {
      reals[0] = a;
      reals[1] = b;
      words[0] = apply(words[0], isShift ? b : words[1], 0);
      return reals[0];
    };
  }
  const reals = new Float64Array(2);
  const words = new BigUint64Array(reals.buffer);
  return (a, b) => {
    reals[0] = a;
    reals[1] = b;
    if (op === 'bitAnd') words[0] &= words[1];
    else if (op === 'bitOr') words[0] |= words[1];
    else if (op === 'bitXor') words[0] ^= words[1];
    else if (op === 'bitAdd') words[0] += words[1];
    else if (op === 'shiftLeft') words[0] <<= BigInt(b);
    else words[0] >>= BigInt(b);
    return reals[0];
  };
}
