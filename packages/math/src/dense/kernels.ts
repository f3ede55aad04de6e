// A kernel's row is one row of the left matrix; the right matrix is a parameter, cut into bands of columns.
// Loop counts are inputs, so a kernel serves every shape up to its capacity.
import * as k from '@kolmo/kernel';
import type { Device, Expr, Kernel } from '@kolmo/kernel';
import type { Block } from './block.js';

/** Columns in a band: their sums stay in registers. */
export const BAND = 4;

/** Odd multiples of a cache line, so that rows laid end to end do not compete for one place in the cache. */
const CAPACITIES = [8, 24, 72, 136, 264, 520, 1032];

export const capacityFor = (size: number): number => CAPACITIES.find((capacity) => capacity >= size)!;
export const bandsIn = (columns: number): number => Math.ceil(columns / BAND);

/** Band after band, each `capacity` rows of `BAND` entries. The last band repeats its last column. */
export function packBands(block: Block, capacity: number, packed: Float64Array): Float64Array {
  const { data, rows, columns, start, down, across } = block;
  for (let left = 0; left < columns; left += BAND) {
    const last = columns - 1 - left;
    const [b, c, d] = [1, 2, 3].map((j) => Math.min(j, last) * across);
    for (let i = 0, p = start + left * across, q = left * capacity; i < rows; i++, p += down, q += BAND) {
      packed[q] = data[p];
      packed[q + 1] = data[p + b];
      packed[q + 2] = data[p + c];
      packed[q + 3] = data[p + d];
    }
  }
  return packed;
}

const kernels = new Map<string, Kernel>();

export function cached(key: string, build: () => k.KernelFormulas<string, string>): Kernel {
  if (!kernels.has(key)) kernels.set(key, k.defineKernel(build()));
  return kernels.get(key)!;
}

/** The start of a column, moved to working memory, where neighbouring rows lie side by side. */
export const gathered = (x: Expr, count: k.Value): Expr =>
  k.loop({ count, state: k.unset(x.length), step: (copy, i) => k.scatter(copy, i, k.gather(x, i)) });

/** Reads row `i` of `count` neighbouring bands of a packed matrix, from column `first` on. */
function bandsFrom(matrix: Expr, capacity: number, first: Expr, count: number): (i: Expr) => Expr[] {
  const shifts = Array.from({ length: count * BAND }, (_, j) => (j - (j % BAND)) * capacity + (j % BAND));
  return (i) => {
    const start = k.add(k.mul(first, capacity), k.mul(i, BAND));
    return shifts.map((shift) => k.gather(matrix, k.add(start, shift)));
  };
}

function innerProducts(x: Expr, entries: (i: Expr) => Expr[], count: Expr): readonly Expr[] {
  return k.loop({
    count,
    state: entries(count).map(() => 0),
    step: (totals, i) => entries(i).map((entry, j) => k.add(totals[j], k.mul(entry, k.gather(x, i)))),
  });
}

const withRun = (y: Expr, first: Expr, values: readonly Expr[]): Expr =>
  values.reduce((vector, value, j) => k.scatter(vector, k.add(first, j), value), y);

/** `y = x matrix`, over the first `depth` entries of `x` and the first `bands` bands. */
export function productKernel(inner: number, outer: number, { features }: Device): Kernel {
  // AVX-512 has registers for the sums of two bands. Each sum keeps its order, and so its bits.
  const together = features.includes('avx512f') ? 2 : 1;
  return cached(`product ${inner} ${outer} ${together}`, () => {
    const depth = k.intParameter('depth', { max: inner });
    const bands = k.intParameter('bands', { max: outer / BAND });
    const matrix = k.parameter('matrix', inner * outer);
    const x = gathered(k.column('x', inner), depth);
    const product = k.loop({
      count: together === 2 ? k.bits.shiftRight(k.add(bands, 1), 1) : bands,
      state: k.unset(outer),
      step: (y, pass) => {
        const first = k.mul(pass, together * BAND);
        return withRun(y, first, innerProducts(x, bandsFrom(matrix, inner, first, together), depth));
      },
    });
    return { outputs: { y: product } };
  });
}

/** The `y` with `y matrix = x`, for an upper triangular matrix, by substitution. */
export const solveKernel = (capacity: number): Kernel =>
  cached(`solve ${capacity}`, () => {
    const [x, matrix] = [k.column('x', capacity), k.parameter('matrix', capacity ** 2)];
    const solution = k.loop({
      count: k.intParameter('bands', { max: capacity / BAND }),
      state: k.unset(capacity),
      step: (y, band) => {
        const first = k.mul(band, BAND);
        const entries = bandsFrom(matrix, capacity, first, 1);
        const known = innerProducts(y, entries, first);
        const rest = known.map((total, j) => k.sub(k.gather(x, k.add(first, j)), total));
        for (let i = 0; i < BAND; i++) {
          const row = entries(k.add(first, i));
          rest[i] = k.div(rest[i], row[i]);
          for (let j = i + 1; j < BAND; j++) rest[j] = k.sub(rest[j], k.mul(rest[i], row[j]));
        }
        return withRun(y, first, rest);
      },
    });
    return { outputs: { y: solution } };
  });
