// Matrix products on a tile of rows, as WebAssembly functions: one for each shape, with its sums in registers.
import { paddedLength, type OuterSum, type Product } from '../lowering/program.js';
import { shuffle, upperHalf, type WasmValues } from './wasm-values.js';

/** A block of this many rows by this many vectors, with its operands, fills sixteen registers. */
const [ROWS, VECTORS] = [4, 2];

/** C = A B. Each entry of A is spread over the lanes, and B is read along its rows. Strides are in bytes. */
interface Shape {
  readonly height: number;
  readonly down: number;
  readonly across: number;
  readonly strideOfB: number;
  readonly strideOfC: number;
  /** Puts the first `count` lanes of `sum` at an offset from `$to`. */
  readonly write: (sum: string, offset: number, count: number) => string;
  /** Bytes in an entry of C. */
  readonly entry: number;
}

const range = (count: number): number[] => Array.from({ length: count }, (_, k) => k);
const each = (count: number, text: (k: number) => string): string => range(count).map(text).join('\n');
const get = (local: string): string => `(local.get $${local})`;
const plus = (local: string, amount: number): string => `(i32.add ${get(local)} (i32.const ${amount}))`;
const advance = (local: string, amount: number): string => `(local.set $${local} ${plus(local, amount)})`;

/** Runs `body` at least once, and until `local` has gone from 0 to `end`. */
const counted = (local: string, step: number, end: string, body: string): string => `
  (local.set $${local} (i32.const 0))
  (loop $${local}s ${body} ${advance(local, step)} (br_if $${local}s (i32.lt_s ${get(local)} ${end})))`;

export class WasmProducts {
  readonly #names = new Map<string, string>();
  readonly #size: number;
  readonly #lanes: number;

  constructor(
    private readonly values: WasmValues,
    private readonly tile: number,
    private readonly relaxed: boolean,
  ) {
    this.#size = values.size('real');
    this.#lanes = 16 / this.#size;
  }

  get functions(): string {
    const parameters = ['a', 'b', 'c', 'active'].map((name) => `(param $${name} i32)`).join('');
    const locals = [
      ...['i', 'j', 'p', 'q', 'end', 'to'].map((name) => `(local $${name} i32)`),
      ...range(ROWS * VECTORS).map((k) => `(local $s${k} v128)`),
      ...range(VECTORS + 1).map((k) => `(local $x${k} v128)`),
    ].join('');
    return [...this.#names]
      .map(([body, name]) => `(func ${name} ${parameters} ${locals} ${body})`)
      .join('\n');
  }

  #call(body: string, a: string, b: string, c: string): string {
    if (!this.#names.has(body)) this.#names.set(body, `$product${this.#names.size}`);
    return `(call ${this.#names.get(body)} ${a} ${b} ${c} ${get('active')})`;
  }

  /** `rows` rows of C from `$i` on, by `columns` columns from `$j` on. */
  #block(shape: Shape, depth: string, rows: number, columns: number): string {
    const { real } = this.values;
    const vectors = Math.ceil(columns / this.#lanes);
    const at = (base: string, ...terms: [local: string, stride: number][]): string =>
      terms.reduce(
        (sum, [local, by]) => `(i32.add ${sum} (i32.mul ${get(local)} (i32.const ${by})))`,
        get(base),
      );
    const eachSum = (text: (sum: string, i: number, v: number) => string): string =>
      each(rows, (i) => each(vectors, (v) => text(`s${i * vectors + v}`, i, v)));
    const addProduct = (sum: string, i: number, v: number): string => {
      const load = `(v128.load${8 * this.#size}_splat offset=${i * shape.down} ${get('p')})`;
      const factors = `${v === 0 ? `(local.tee $x${VECTORS} ${load})` : get(`x${VECTORS}`)} ${get(`x${v}`)}`;
      return this.relaxed
        ? `(local.set $${sum} (${real}.relaxed_madd ${factors} ${get(sum)}))`
        : `(local.set $${sum} (${real}.add ${get(sum)} (${real}.mul ${factors})))`;
    };
    return `
      ${eachSum((sum) => `(local.set $${sum} (v128.const i32x4 0 0 0 0))`)}
      (local.set $p ${at('a', ['i', shape.down])})
      (local.set $q ${at('b', ['j', this.#size])})
      (local.set $end (i32.add ${get('q')} (i32.mul ${depth} (i32.const ${shape.strideOfB}))))
      (loop $steps
        ${each(vectors, (v) => `(local.set $x${v} (v128.load offset=${16 * v} ${get('q')}))`)}
        ${eachSum(addProduct)}
        ${advance('p', shape.across)} ${advance('q', shape.strideOfB)}
        (br_if $steps (i32.ne ${get('q')} ${get('end')})))
      (local.set $to ${at('c', ['i', shape.strideOfC], ['j', shape.entry])})
      ${eachSum((sum, i, v) => {
        const first = v * this.#lanes;
        return shape.write(get(sum), i * shape.strideOfC + first * shape.entry, columns - first);
      })}`;
  }

  /** Covers `count` in pieces of `size`, counted by `local`, and then the rest. */
  #pieces(local: string, count: number, size: number, piece: (size: number) => string): string {
    const whole = count - (count % size);
    return `${whole > 0 ? counted(local, size, `(i32.const ${whole})`, piece(size)) : `(local.set $${local} (i32.const 0))`}
      ${whole < count ? piece(count - whole) : ''}`;
  }

  /** The arguments are the addresses of the matrix, the vector and the result. */
  product({ vector, result, down, across }: Product, ...addresses: [string, string, string]): string {
    const size = this.#size;
    const shape: Shape = {
      height: result.length,
      down: down * size,
      across: across * size,
      strideOfB: this.tile * size,
      strideOfC: this.tile * size,
      entry: size,
      write: (sum, offset) => `(v128.store offset=${offset} ${get('to')} ${sum})`,
    };
    const columns = Math.min(VECTORS * this.#lanes, this.tile);
    const band = (rows: number): string =>
      counted('j', columns, get('active'), this.#block(shape, `(i32.const ${vector.length})`, rows, columns));
    return this.#call(this.#pieces('i', shape.height, ROWS, band), ...addresses);
  }

  /** Copies the vector at `$a` to `$b`, where each row's elements are neighbours. */
  #transposition(length: number): string {
    const [size, lanes, stride] = [this.#size, this.#lanes, paddedLength(length)];
    const zip = (first: string, second: string, half: number): string => {
      const words = lanes === 4 ? [0, 4, 1, 5] : [0, 1, 4, 5];
      return shuffle(
        words.map((word) => word + 2 * half),
        first,
        second,
      );
    };
    const zipped = (vectors: readonly string[]): string[] =>
      vectors.map((_, k) => zip(vectors[k >> 1], vectors[(k >> 1) + lanes / 2], k & 1));
    const square = (elements: number): string => {
      const loaded = range(lanes).map((k) => (k < elements ? get(`s${k}`) : '(v128.const i32x4 0 0 0 0)'));
      const rows = lanes === 4 ? zipped(zipped(loaded)) : zipped(loaded);
      const address = (base: string, major: string, by: number, minor: string): string =>
        `(i32.add ${get(base)} (i32.mul (i32.add (i32.mul ${get(major)} (i32.const ${by})) ${get(minor)}) (i32.const ${size})))`;
      return counted(
        'j',
        lanes,
        get('active'),
        `
        (local.set $p ${address('a', 'i', this.tile, 'j')}) (local.set $q ${address('b', 'j', stride, 'i')})
        ${each(elements, (k) => `(local.set $s${k} (v128.load offset=${k * this.tile * size} ${get('p')}))`)}
        ${each(lanes, (k) => `(v128.store offset=${k * stride * size} ${get('q')} ${rows[k]})`)}`,
      );
    };
    return this.#pieces('i', length, lanes, square);
  }

  outerSum(statement: OuterSum, left: string, right: string, transposed: string, sums: string): string {
    const [size, width] = [this.#size, statement.right.length];
    const addPair = (pair: string, offset: number, count: number): string => {
      const place = `offset=${offset} ${get('to')}`;
      return count > 1
        ? `(v128.store ${place} (f64x2.add (v128.load ${place}) ${pair}))`
        : `(f64.store ${place} (f64.add (f64.load ${place}) (f64x2.extract_lane 0 ${pair})))`;
    };
    const shape: Shape = {
      height: statement.left.length,
      down: this.tile * size,
      across: size,
      strideOfB: paddedLength(width) * size,
      strideOfC: 8 * width,
      entry: 8,
      write: (sum, offset, count) =>
        this.values.wide
          ? addPair(sum, offset, count)
          : each(count > 2 ? 2 : 1, (k) =>
              addPair(
                `(f64x2.promote_low_f32x4 ${k ? upperHalf(sum) : sum})`,
                offset + 16 * k,
                count - 2 * k,
              ),
            ),
    };
    const band = (rows: number): string =>
      this.#pieces('j', width, VECTORS * this.#lanes, (columns) =>
        this.#block(shape, get('active'), rows, columns),
      );
    return `${this.#call(this.#transposition(width), right, transposed, '(i32.const 0)')}
      ${this.#call(this.#pieces('i', shape.height, ROWS, band), left, transposed, sums)}`;
  }
}
