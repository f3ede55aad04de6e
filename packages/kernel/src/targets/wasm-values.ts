// WebAssembly for operations on a group of four rows. Four integers or float32s are one vector and four
// float64s two. Shared reals and conditions are one vector of equal lanes; shared integers are plain i32s.
import type { Precision, ValueType } from '../graph/node.js';
import { isLiteral, isScalar, partsOf, sizeOf } from '../lowering/program.js';
import type { Assignment, Instruction, Literal, Operand } from '../lowering/program.js';
import { control, f32x4, f64x2, i32, i32x4, i64x2, local, v128 } from './wasm-binary.js';
import type { Code, Operation } from './wasm-binary.js';
import { ACTIVE, FIRST_ROW, LANE, TILE_START, WasmLocals } from './wasm-locals.js';

export const GROUP = 4;

export const upperHalf = (vector: Code): Code => v128.shuffle([2, 3, 0, 1], vector, vector);
export const lowerHalves = (first: Code, second: Code): Code => v128.shuffle([0, 1, 4, 5], first, second);

const rowsInTile = (): Code => i32x4.add(i32x4.splat(local.get(LANE)), v128.const([0, 1, 2, 3]));
const isZero = (x: Operand): boolean => isLiteral(x) && Object.is(x.value, 0);

/** The instructions that need nothing but their operands. */
type Table = Partial<Record<Instruction, Operation>>;

const move: Operation = (a) => a;
const firstIf =
  (test: Operation): Operation =>
  (a, b) =>
    control.select(a, b, test(a, b));

// oxfmt-ignore
const onScalars: Table = {
  move, add: i32.add, sub: i32.sub, mul: i32.mul, neg: (a) => i32.sub(i32.const(0), a),
  min: firstIf(i32.lt_s), max: firstIf(i32.gt_s), clamp: firstIf(i32.lt_u),
  select: (a, b, c) => control.select(b!, c, i32x4.extract_lane(a, 0)),
  bitAnd: i32.and, bitOr: i32.or, bitXor: i32.xor, shiftLeft: i32.shl, shiftRight: i32.shr_u, rotateLeft: i32.rotl,
};

// oxfmt-ignore
const onBits = (bits: typeof i32x4 | typeof i64x2): Table => ({
  move, not: v128.not, and: v128.and, or: v128.or, bitAnd: v128.and, bitOr: v128.or, bitXor: v128.xor,
  bitAdd: bits.add, shiftLeft: bits.shl, shiftRight: bits.shr_u,
});

// oxfmt-ignore
const onIntegers: Table = {
  ...i32x4, ...onBits(i32x4), lt: i32x4.lt_s, le: i32x4.le_s, min: i32x4.min_s, max: i32x4.max_s, clamp: i32x4.min_u,
};

export class WasmValues {
  readonly #precision: Precision;
  readonly wide: boolean;
  readonly real: typeof f64x2 | typeof f32x4;
  readonly #onReals: Table;
  /** Words of the constants, which the runtime puts at address 0. */
  readonly constants: number[] = [];
  readonly #literals = { real: new Map<unknown, Code>(), int: new Map<unknown, Code>() };
  readonly #constantsInMemory: boolean;
  readonly locals: WasmLocals = new WasmLocals((x) =>
    isScalar(x) ? ['i32'] : this.parts(x).length > 1 ? ['v128', 'v128'] : ['v128'],
  );

  constructor(precision: Precision, constantsInMemory: boolean) {
    this.#precision = precision;
    this.#constantsInMemory = constantsInMemory;
    this.wide = precision === 'float64';
    const real = (this.real = this.wide ? f64x2 : f32x4);
    const bits = onBits(this.wide ? i64x2 : i32x4);
    this.#onReals = { ...real, ...bits, min: real.pmin, max: real.pmax, round: real.nearest };
  }

  size(type: ValueType): 4 | 8 {
    return sizeOf(type, this.#precision);
  }

  parts(x: Operand): readonly number[] {
    return partsOf(x, this.#precision);
  }

  #constant({ type, value }: Literal): Code {
    const known = this.#literals[type === 'real' ? 'real' : 'int'];
    const word = type === 'bool' ? -value : value;
    // A map takes the two zeros for one key.
    const key = Object.is(word, -0) ? '-0' : word;
    let code = known.get(key);
    if (code) return code;
    const words = new Int32Array(4).fill(word);
    if (type === 'real') new (this.wide ? Float64Array : Float32Array)(words.buffer).fill(value);
    code =
      this.#constantsInMemory && words.some(Boolean)
        ? v128.load(i32.const(0), 4 * this.constants.push(...words) - 16)
        : v128.const(words);
    known.set(key, code);
    return code;
  }

  scalar(x: Operand): Code {
    return isLiteral(x) ? i32.const(x.value) : local.get(this.locals.of(x, 0));
  }

  vector(x: Operand, part: number): Code {
    if (isLiteral(x)) return this.#constant(x);
    return isScalar(x) ? i32x4.splat(this.scalar(x)) : local.get(this.locals.of(x, part));
  }

  /** One part of a condition, from its four 32-bit lanes. */
  #widen(mask: Code, part: number): Code {
    return this.wide ? (part ? i64x2.extend_high_i32x4_s : i64x2.extend_low_i32x4_s)(mask) : mask;
  }

  #scalarOperation({ op, args }: Assignment): Code {
    const [a, b, c] = args.map((arg) => (isScalar(arg) ? this.scalar(arg) : this.vector(arg, 0)));
    if (op !== 'toInt') return onScalars[op]!(a, b, c);
    return (this.wide ? i32.trunc_sat_f64_s : i32.trunc_sat_f32_s)(this.real.extract_lane(a, 0));
  }

  /** One part of the value of an assignment. */
  operation(statement: Assignment, part: number): Code {
    const { op, args, target } = statement;
    if (isScalar(target)) return this.#scalarOperation(statement);
    if (op === 'row')
      return i32x4.add(rowsInTile(), i32x4.splat(i32.add(local.get(FIRST_ROW), local.get(TILE_START))));
    if (op === 'active') return this.#widen(i32x4.lt_s(rowsInTile(), i32x4.splat(local.get(ACTIVE))), part);
    const table = target.type === 'int' ? onIntegers : this.#onReals;
    const a = this.vector(args[0], part);
    switch (op) {
      case 'shiftLeft':
      case 'shiftRight':
        return table[op]!(a, this.scalar(args[1]));
      case 'rotateLeft': {
        const { value } = args[1] as Literal;
        return v128.or(i32x4.shl(a, i32.const(value)), i32x4.shr_u(a, i32.const(32 - value)));
      }
      case 'select': {
        const narrows = target.type === 'int' && this.wide;
        const mask = narrows ? v128.shuffle([0, 2, 4, 6], a, this.vector(args[0], 1)) : a;
        const [b, c] = [this.vector(args[1], part), this.vector(args[2], part)];
        if (isZero(args[2])) return v128.and(b, mask);
        return isZero(args[1]) ? v128.andnot(c, mask) : v128.bitselect(b, c, mask);
      }
      case 'toReal':
        return this.wide ? f64x2.convert_low_i32x4_s(part ? upperHalf(a) : a) : f32x4.convert_i32x4_s(a);
      case 'toInt': {
        if (!this.wide) return i32x4.trunc_sat_f32x4_s(a);
        const truncate = i32x4.trunc_sat_f64x2_s_zero;
        return lowerHalves(truncate(a), truncate(this.vector(args[0], 1)));
      }
      default: {
        const b = args.length > 1 ? this.vector(args[1], part) : '';
        const comparesIntegers = target.type === 'bool' && args[0].type === 'int';
        return comparesIntegers ? this.#widen(onIntegers[op]!(a, b), part) : table[op]!(a, b);
      }
    }
  }
}
