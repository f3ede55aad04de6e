// WebAssembly text for operations on a group of four rows. Four integers or float32s are one vector and four
// float64s two. Shared reals and conditions are one vector of equal lanes; shared integers are plain i32s.
import type { Precision, ValueType } from '../graph/node.js';
import {
  isLiteral,
  isScalar,
  sizeOf,
  type Assignment,
  type Literal,
  type Operand,
} from '../lowering/program.js';
import { WasmLocals } from './wasm-locals.js';

export const GROUP = 4;

/** The 32-bit words `a`..`d` of the eight in two vectors. */
export function shuffle(words: readonly number[], first: string, second: string): string {
  const bytes = words.flatMap((word) => [0, 1, 2, 3].map((byte) => 4 * word + byte));
  return `(i8x16.shuffle ${bytes.join(' ')} ${first} ${second})`;
}

export const upperHalf = (vector: string): string => shuffle([2, 3, 0, 1], vector, vector);
export const lowerHalves = (first: string, second: string): string => shuffle([0, 1, 4, 5], first, second);

export class WasmValues {
  readonly #precision: Precision;
  readonly wide: boolean;
  /** The shapes of a vector of reals, and of integers as wide as they are. */
  readonly real: string;
  readonly #bits: string;
  /** Words of the constants, which the runtime puts at address 0. */
  readonly constants: number[] = [];
  readonly #addresses = new Map<string, number>();
  readonly #constantsInMemory: boolean;
  readonly locals: WasmLocals = new WasmLocals((x) =>
    this.parts(x).map(() => (isScalar(x) ? 'i32' : 'v128')),
  );

  constructor(precision: Precision, constantsInMemory: boolean) {
    this.#precision = precision;
    this.#constantsInMemory = constantsInMemory;
    this.wide = precision === 'float64';
    [this.real, this.#bits] = this.wide ? ['f64x2', 'i64x2'] : ['f32x4', 'i32x4'];
  }

  size(type: ValueType): 4 | 8 {
    return sizeOf(type, this.#precision);
  }

  parts({ type, varying }: Operand): number[] {
    return varying && this.size(type) === 8 ? [0, 1] : [0];
  }

  #constant({ type, value }: Literal): string {
    const words = new Int32Array(4).fill(type === 'bool' ? -value : value);
    if (type === 'real') new (this.wide ? Float64Array : Float32Array)(words.buffer).fill(value);
    const text = words.join(' ');
    if (!this.#constantsInMemory || text === '0 0 0 0') return `(v128.const i32x4 ${text})`;
    if (!this.#addresses.has(text)) this.#addresses.set(text, 4 * this.constants.push(...words) - 16);
    return `(v128.load offset=${this.#addresses.get(text)} (i32.const 0))`;
  }

  scalar(x: Operand): string {
    return isLiteral(x) ? `(i32.const ${x.value})` : `(local.get ${this.locals.name(x, 0)})`;
  }

  vector(x: Operand, part: number): string {
    if (isLiteral(x)) return this.#constant(x);
    if (isScalar(x)) return `(i32x4.splat ${this.scalar(x)})`;
    return `(local.get ${this.locals.name(x, Math.min(part, this.parts(x).length - 1))})`;
  }

  /** One part of a condition, from its four 32-bit lanes. */
  #widen(mask: string, part: number): string {
    return this.wide ? `(i64x2.extend_${part ? 'high' : 'low'}_i32x4_s ${mask})` : mask;
  }

  #scalarOperation({ op, args }: Assignment): string {
    const [a, b, c] = args.map((arg) => (isScalar(arg) ? this.scalar(arg) : this.vector(arg, 0)));
    const comparison = { min: 'lt_s', max: 'gt_s', clamp: 'lt_u' }[op as string];
    if (comparison) return `(select ${a} ${b} (i32.${comparison} ${a} ${b}))`;
    if (op === 'neg') return `(i32.sub (i32.const 0) ${a})`;
    if (op === 'select') return `(select ${b} ${c} (i32x4.extract_lane 0 ${a}))`;
    if (op === 'toInt')
      return `(i32.trunc_sat_${this.real.slice(0, 3)}_s (${this.real}.extract_lane 0 ${a}))`;
    if (op === 'move') return a;
    return `(i32.${integerNames[op] ?? op} ${a} ${b})`;
  }

  /** One part of the value of an assignment. */
  operation(statement: Assignment, part: number): string {
    const { op, args, target } = statement;
    if (isScalar(target)) return this.#scalarOperation(statement);
    const isShift = op === 'shiftLeft' || op === 'shiftRight' || op === 'rotateLeft';
    const [a, b, c] = args.map((arg, k) => (isShift && k === 1 ? this.scalar(arg) : this.vector(arg, part)));
    const onIntegers = args.at(-1)?.type === 'int' && (!isShift || target.type === 'int');
    const [shape, bits] = onIntegers ? ['i32x4', 'i32x4'] : [this.real, this.#bits];
    const lanes = '(i32x4.add (i32x4.splat (local.get $lane)) (v128.const i32x4 0 1 2 3))';
    switch (op) {
      case 'move':
        return a;
      case 'row':
        return `(i32x4.add ${lanes} (i32x4.splat (i32.add (local.get $firstRow) (local.get $tileStart))))`;
      case 'active':
        return this.#widen(`(i32x4.lt_s ${lanes} (i32x4.splat (local.get $active)))`, part);
      case 'lt':
      case 'le':
      case 'eq':
        if (!onIntegers) return `(${shape}.${op} ${a} ${b})`;
        return this.#widen(`(i32x4.${op}${op === 'eq' ? '' : '_s'} ${a} ${b})`, part);
      case 'min':
      case 'max':
        return `(${shape}.${onIntegers ? `${op}_s` : `p${op}`} ${a} ${b})`;
      case 'clamp':
        return `(i32x4.min_u ${a} ${b})`;
      case 'round':
        return `(${shape}.nearest ${a})`;
      case 'not':
        return `(v128.not ${a})`;
      case 'and':
      case 'or':
      case 'bitAnd':
      case 'bitOr':
      case 'bitXor':
        return `(v128.${integerNames[op] ?? op} ${a} ${b})`;
      case 'bitAdd':
      case 'shiftLeft':
      case 'shiftRight':
        return `(${bits}.${integerNames[op]} ${a} ${b})`;
      case 'rotateLeft':
        return `(v128.or (i32x4.shl ${a} ${b}) (i32x4.shr_u ${a} (i32.const ${32 - (args[1] as Literal).value})))`;
      case 'select': {
        const mask = onIntegers && this.wide ? shuffle([0, 2, 4, 6], a, this.vector(args[0], 1)) : a;
        const isZero = (x: Operand): boolean => isLiteral(x) && Object.is(x.value, 0);
        if (isZero(args[2])) return `(v128.and ${b} ${mask})`;
        return isZero(args[1]) ? `(v128.andnot ${c} ${mask})` : `(v128.bitselect ${b} ${c} ${mask})`;
      }
      case 'toReal':
        return this.wide
          ? `(f64x2.convert_low_i32x4_s ${part ? upperHalf(a) : a})`
          : `(f32x4.convert_i32x4_s ${a})`;
      case 'toInt': {
        if (!this.wide) return `(i32x4.trunc_sat_f32x4_s ${a})`;
        const [low, high] = [0, 1].map((k) => `(i32x4.trunc_sat_f64x2_s_zero ${this.vector(args[0], k)})`);
        return lowerHalves(low, high);
      }
      default:
        return `(${shape}.${op} ${a} ${b ?? ''})`;
    }
  }
}

const integerNames: Record<string, string | undefined> = {
  bitAnd: 'and',
  bitOr: 'or',
  bitXor: 'xor',
  bitAdd: 'add',
  shiftLeft: 'shl',
  shiftRight: 'shr_u',
  rotateLeft: 'rotl',
};
