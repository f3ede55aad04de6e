// Matrix products on a tile of rows, as WebAssembly functions: one for each shape, with its sums in registers.
import { paddedLength, type OuterSum, type Product } from '../lowering/program.js';
import { control, f64, f64x2, i32, local, v128 } from './wasm-binary.js';
import type { Code, LocalType, WasmFunction } from './wasm-binary.js';
import { ACTIVE, increase } from './wasm-locals.js';
import { upperHalf, type WasmValues } from './wasm-values.js';

/** A block of this many rows by this many vectors, with its operands, fills sixteen registers. */
const [ROWS, VECTORS] = [4, 2];

/** A function's parameters are three addresses and the active rows. Then come counters, pointers and vectors. */
const [A, B, C, COUNT] = [0, 1, 2, 3];
const [I, J, P, Q, END, TO, SUMS] = [4, 5, 6, 7, 8, 9, 10];
const FACTORS = SUMS + ROWS * VECTORS;
const ENTRY = FACTORS + VECTORS;

/** C = A B. Each entry of A is spread over the lanes, and B is read along its rows. Strides are in bytes. */
interface Shape {
  readonly height: number;
  readonly down: number;
  readonly across: number;
  readonly strideOfB: number;
  readonly strideOfC: number;
  /** Puts the first `count` lanes of `sum` at an offset from `TO`. */
  readonly write: (sum: Code, offset: number, count: number) => Code;
  /** Bytes in an entry of C. */
  readonly entry: number;
}

const { get, set } = local;
const range = (count: number): number[] => Array.from({ length: count }, (_, k) => k);
const each = (count: number, code: (k: number) => Code): Code => range(count).map(code).join('');
const times = (index: number, factor: number): Code => i32.mul(get(index), i32.const(factor));
const ZEROS = v128.const([0, 0, 0, 0]);

/** Runs `body` at least once, and until `counter` has gone from 0 to `end`. */
const counted = (counter: number, step: number, end: Code, body: Code): Code =>
  set(counter, i32.const(0)) +
  control.loop(body + increase(counter, step) + control.br_if(0, i32.lt_s(get(counter), end)));

/** Covers `count` in pieces of `size`, and then the rest. */
function pieces(counter: number, count: number, size: number, piece: (size: number) => Code): Code {
  const whole = count - (count % size);
  const loop = whole > 0 ? counted(counter, size, i32.const(whole), piece(size)) : set(counter, i32.const(0));
  return loop + (whole < count ? piece(count - whole) : '');
}

function addPair(pair: Code, offset: number, count: number): Code {
  const to = get(TO);
  return count > 1
    ? v128.store(to, offset, f64x2.add(v128.load(to, offset), pair))
    : f64.store(to, offset, f64.add(f64.load(to, offset), f64x2.extract_lane(pair, 0)));
}

export class WasmProducts {
  readonly #numbers = new Map<Code, number>();
  readonly #size: 4 | 8;
  readonly #lanes: number;

  constructor(
    private readonly values: WasmValues,
    private readonly tile: number,
    private readonly relaxed: boolean,
  ) {
    this.#size = values.size('real');
    this.#lanes = 16 / this.#size;
  }

  /** They must come first in the module. */
  get functions(): WasmFunction[] {
    const locals = range(ENTRY - COUNT).map((k): LocalType => (I + k < SUMS ? 'i32' : 'v128'));
    return [...this.#numbers.keys()].map((body) => ({ locals, body }));
  }

  #call(body: Code, a: Code, b: Code, c: Code): Code {
    if (!this.#numbers.has(body)) this.#numbers.set(body, this.#numbers.size);
    return control.call(this.#numbers.get(body)!, a + b + c + get(ACTIVE));
  }

  /** `rows` rows of C from `I` on, by `columns` columns from `J` on. */
  #block(shape: Shape, depth: Code, rows: number, columns: number): Code {
    const { real } = this.values;
    const vectors = Math.ceil(columns / this.#lanes);
    const eachSum = (code: (sum: number, i: number, v: number) => Code): Code =>
      each(rows, (i) => each(vectors, (v) => code(SUMS + i * vectors + v, i, v)));
    const addProduct = (sum: number, i: number, v: number): Code => {
      const entry =
        v > 0 ? get(ENTRY) : local.tee(ENTRY, v128.load_splat[this.#size](get(P), i * shape.down));
      const factor = get(FACTORS + v);
      return this.relaxed
        ? set(sum, real.relaxed_madd(entry, factor, get(sum)))
        : set(sum, real.add(get(sum), real.mul(entry, factor)));
    };
    const write = (sum: number, i: number, v: number): Code => {
      const first = v * this.#lanes;
      return shape.write(get(sum), i * shape.strideOfC + first * shape.entry, columns - first);
    };
    return (
      eachSum((sum) => set(sum, ZEROS)) +
      set(P, i32.add(get(A), times(I, shape.down))) +
      set(Q, i32.add(get(B), times(J, this.#size))) +
      set(END, i32.add(get(Q), i32.mul(depth, i32.const(shape.strideOfB)))) +
      control.loop(
        each(vectors, (v) => set(FACTORS + v, v128.load(get(Q), 16 * v))) +
          eachSum(addProduct) +
          increase(P, shape.across) +
          increase(Q, shape.strideOfB) +
          control.br_if(0, i32.ne(get(Q), get(END))),
      ) +
      set(TO, i32.add(i32.add(get(C), times(I, shape.strideOfC)), times(J, shape.entry))) +
      eachSum(write)
    );
  }

  /** The arguments are the addresses of the matrix, the vector and the result. */
  product({ vector, result, down, across }: Product, ...addresses: [Code, Code, Code]): Code {
    const size = this.#size;
    const shape: Shape = {
      height: result.length,
      down: down * size,
      across: across * size,
      strideOfB: this.tile * size,
      strideOfC: this.tile * size,
      entry: size,
      write: (sum, offset) => v128.store(get(TO), offset, sum),
    };
    const columns = Math.min(VECTORS * this.#lanes, this.tile);
    const band = (rows: number): Code =>
      counted(J, columns, get(COUNT), this.#block(shape, i32.const(vector.length), rows, columns));
    return this.#call(pieces(I, shape.height, ROWS, band), ...addresses);
  }

  /** Copies the vector at `A` to `B`, where each row's elements are neighbours. */
  #transposition(length: number): Code {
    const [size, lanes, stride] = [this.#size, this.#lanes, paddedLength(length)];
    const zip = (first: Code, second: Code, half: number): Code => {
      const words = (lanes === 4 ? [0, 4, 1, 5] : [0, 1, 4, 5]).map((word) => word + 2 * half);
      return v128.shuffle(words, first, second);
    };
    const zipped = (vectors: readonly Code[]): Code[] =>
      vectors.map((_, k) => zip(vectors[k >> 1], vectors[(k >> 1) + lanes / 2], k & 1));
    const address = (base: number, major: number, by: number, minor: number): Code =>
      i32.add(get(base), i32.mul(i32.add(times(major, by), get(minor)), i32.const(size)));
    const square = (elements: number): Code => {
      const loaded = range(lanes).map((k) => (k < elements ? get(SUMS + k) : ZEROS));
      const rows = lanes === 4 ? zipped(zipped(loaded)) : zipped(loaded);
      const body =
        set(P, address(A, I, this.tile, J)) +
        set(Q, address(B, J, stride, I)) +
        each(elements, (k) => set(SUMS + k, v128.load(get(P), k * this.tile * size))) +
        each(lanes, (k) => v128.store(get(Q), k * stride * size, rows[k]));
      return counted(J, lanes, get(COUNT), body);
    };
    return pieces(I, length, lanes, square);
  }

  outerSum(statement: OuterSum, left: Code, right: Code, transposed: Code, sums: Code): Code {
    const [size, width] = [this.#size, statement.right.length];
    const addFloat32s = (sum: Code, offset: number, count: number): Code =>
      each(count > 2 ? 2 : 1, (k) =>
        addPair(f64x2.promote_low_f32x4(k ? upperHalf(sum) : sum), offset + 16 * k, count - 2 * k),
      );
    const shape: Shape = {
      height: statement.left.length,
      down: this.tile * size,
      across: size,
      strideOfB: paddedLength(width) * size,
      strideOfC: 8 * width,
      entry: 8,
      write: this.values.wide ? addPair : addFloat32s,
    };
    const band = (rows: number): Code =>
      pieces(J, width, VECTORS * this.#lanes, (columns) => this.#block(shape, get(COUNT), rows, columns));
    return (
      this.#call(this.#transposition(width), right, transposed, i32.const(0)) +
      this.#call(pieces(I, shape.height, ROWS, band), left, transposed, sums)
    );
  }
}
