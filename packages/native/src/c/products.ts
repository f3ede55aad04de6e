// Matrix products on a tile of rows, in C: one function for each shape, with its sums in registers.
import { paddedLength, type OuterSum, type Product } from '@kolmo/kernel/target';

/** The lanes of two vectors' first or second halves, in turn. */
const zip = (width: number, half: number): string =>
  Array.from({ length: width }, (_, k) => (half * width) / 2 + (k >> 1) + (k & 1) * width).join(', ');

const routines = (width: number): string => `
#define UNROLLED(i, count) _Pragma("GCC unroll 32") for (int i = 0; i < (count); i++)

/* A block of A B, with each entry of A spread over the lanes. It is stored in c, or else added to sums. */
INLINE void block(int rows, int columns, int depth, const real *a, int64_t down, int64_t across,
                  const real *b, int64_t strideOfB, int adds, void *c, int64_t strideOfC) {
  const int vectors = (columns + WIDTH - 1) / WIDTH;
  Real s[12][4];
  UNROLLED(i, rows) UNROLLED(v, vectors) s[i][v] = (Real){0};
  if (adds) UNROLLED(i, rows) UNROLLED(line, (columns + 7) / 8) __builtin_prefetch((double *)c + i * strideOfC + 8 * line, 1);
  do {
    Real x[4];
    UNROLLED(v, vectors) x[v] = ((const Real *)b)[v];
    UNROLLED(i, rows) UNROLLED(v, vectors) s[i][v] += a[i * down] * x[v];
    a += across, b += strideOfB;
  } while (--depth);
  UNROLLED(i, rows) UNROLLED(v, vectors) {
    const int64_t at = i * strideOfC + v * WIDTH;
    if (adds) addRows((double *)c + at, columns - v * WIDTH, s[i][v]);
    else *(Real *)((real *)c + at) = s[i][v];
  }
}

/* Copies a tile of vectors so that each row's elements are neighbours, with zeros after the last. */
static __attribute__((noinline)) void transpose(const real *from, int length, real *to, int64_t stride, int active) {
  for (int64_t first = 0; first < length; first += WIDTH)
    for (int64_t lane = 0; lane < active; lane += WIDTH) {
      Real x[WIDTH], y[WIDTH];
      UNROLLED(k, WIDTH) x[k] = first + k < length ? *(const Real *)(from + (first + k) * TILE + lane) : (Real){0};
      UNROLLED(pass, ${Math.log2(width)}) {
        UNROLLED(k, WIDTH / 2) {
          y[2 * k] = __builtin_shufflevector(x[k], x[k + WIDTH / 2], ${zip(width, 0)});
          y[2 * k + 1] = __builtin_shufflevector(x[k], x[k + WIDTH / 2], ${zip(width, 1)});
        }
        UNROLLED(k, WIDTH) x[k] = y[k];
      }
      UNROLLED(k, WIDTH) *(Real *)(to + (lane + k) * stride + first) = x[k];
    }
}
`;

/** Covers `count` in pieces of `size`, counted by `name`, and then the rest. */
function pieces(name: string, count: number, size: number, piece: (size: number) => string): string {
  const whole = count - (count % size);
  const loop = whole > 0 ? `for (; ${name} < ${whole}; ${name} += ${size}) ${piece(size)}` : '';
  return `{ int64_t ${name} = 0; ${loop} ${whole < count ? piece(count - whole) : ''} }`;
}

export class CProducts {
  readonly #names = new Map<string, string>();
  /** The most columns in a block, and the registers for its sums. */
  readonly #columns: number;
  readonly #registers: number;

  /** `width` is the number of reals in a vector. */
  constructor(
    private readonly width: number,
    private readonly tile: number,
    vectorBytes: number,
  ) {
    [this.#columns, this.#registers] = vectorBytes === 64 ? [4 * width, 24] : [2 * width, 12];
  }

  get functions(): string {
    const functions = [...this.#names].map(
      ([body, name]) =>
        `static __attribute__((noinline)) void ${name}(const real *a, const real *b, void *c, int active) ${body}`,
    );
    return functions.length > 0 ? [routines(this.width), ...functions].join('\n') : '';
  }

  #call(body: string, ...pointers: string[]): string {
    if (!this.#names.has(body)) this.#names.set(body, `product${this.#names.size}`);
    return `${this.#names.get(body)}(${pointers.join(', ')}, active);`;
  }

  #bands(height: number, columns: number, block: (rows: number) => string): string {
    return pieces('i', height, Math.min(12, this.#registers / Math.ceil(columns / this.width)), block);
  }

  /** The arguments point to the matrix, the vector and the result. */
  product({ vector, result, down, across }: Product, ...pointers: [string, string, string]): string {
    const columns = Math.min(this.#columns, this.tile);
    const block = (rows: number): string =>
      `block(${rows}, ${columns}, ${vector.length}, a + i * ${down}, ${down}, ${across}, b + j, TILE, 0, (real *)c + i * TILE + j, TILE);`;
    const body = `{ for (int64_t j = 0; j < active; j += ${columns}) ${this.#bands(result.length, columns, block)} }`;
    return this.#call(body, ...pointers);
  }

  outerSum(statement: OuterSum, left: string, right: string, transposed: string, sums: string): string {
    const [height, width] = [statement.left.length, statement.right.length];
    const stride = paddedLength(width);
    const body = pieces('j', width, this.#columns, (columns) =>
      this.#bands(
        height,
        columns,
        (rows) =>
          `block(${rows}, ${columns}, active, a + i * TILE, TILE, 1, b + j, ${stride}, 1, (double *)c + i * ${width} + j, ${width});`,
      ),
    );
    return `transpose(${right}, ${width}, ${transposed}, ${stride}, active); ${this.#call(body, left, transposed, sums)}`;
  }
}
