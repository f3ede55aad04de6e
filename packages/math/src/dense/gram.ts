import * as k from '@kolmo/kernel';
import type { Expr, Kernel } from '@kolmo/kernel';
import { Block, copyBlock } from './block.js';
import { cached } from './kernels.js';
import { addProduct, pieceOf, SMALL_WORK } from './product.js';
import { borrow, giveBack } from './scratch.js';
import type { Steps } from './steps.js';

/** A matrix with so few columns, and so many rows, has its rows shared among lanes and threads. */
const [NARROW, TALL] = [64, 1024];
/** How many rows of such a matrix make one row of its kernel. */
const SAMPLES = 48;
const CALL_VALUES = 2 ** 19;

const pairsIn = (columns: number): number => Math.ceil(columns / 2);
/** One cache line more than the samples need keeps the rows from competing for one place in the cache. */
const lengthFor = (capacity: number): number => SAMPLES * capacity + 8;

/** Sums the lower triangle of the Gram matrix as 2 by 2 blocks, in the order of reading. */
const tallKernel = (capacity: number): Kernel =>
  cached(`gram ${capacity}`, 'sums', () => {
    const [x, size] = [k.column('x', lengthFor(capacity)), k.intParameter('size', { max: capacity })];
    const most = pairsIn(capacity);
    const byColumn = k.loop({
      count: SAMPLES,
      state: k.unset(SAMPLES * capacity),
      step: (before, s) =>
        k.loop({
          count: size,
          state: before,
          step: (copy, j) =>
            k.scatter(copy, k.add(k.mul(j, SAMPLES), s), k.gather(x, k.add(k.mul(s, size), j))),
        }),
    });
    const pairAt = (pair: Expr, s: Expr): Expr[] =>
      [0, SAMPLES].map((shift) => k.gather(byColumn, k.add(k.add(k.mul(pair, 2 * SAMPLES), s), shift)));
    const blockAt = (i: Expr, j: Expr): readonly Expr[] =>
      k.loop({
        count: SAMPLES,
        state: [0, 0, 0, 0] as number[],
        step: (totals, s) =>
          pairAt(i, s).flatMap((a, row) =>
            pairAt(j, s).map((b, column) => k.add(totals[2 * row + column], k.mul(a, b))),
          ),
      });
    return k.loop({
      count: k.intParameter('pairs', { max: most }),
      state: k.unset(2 * most * (most + 1)),
      step: (above, i) =>
        k.loop({
          count: k.add(i, 1),
          state: above,
          step: (y, j) => {
            const start = k.add(k.mul(k.mul(i, 2), k.add(i, 1)), k.mul(j, 4));
            return blockAt(i, j).reduce((vector, total, n) => k.scatter(vector, k.add(start, n), total), y);
          },
        }),
    });
  });

function* addTallGram(c: Block, x: Block): Steps {
  const size = x.columns;
  const capacity = 8 * Math.ceil(size / 8);
  const length = lengthFor(capacity);
  const height = pieceOf(Math.ceil(x.rows / SAMPLES), CALL_VALUES / length);
  const panels = [borrow(height * length), borrow(height * length)];
  for (let top = 0; top < x.rows;) {
    const [packed] = panels.reverse();
    let rows = 0;
    for (; rows < height && top < x.rows; rows++, top += SAMPLES) {
      const [samples, start] = [x.part(top, 0, SAMPLES, size), rows * length];
      copyBlock(samples, new Block(packed, samples.rows, size, start));
      packed.fill(0, start + samples.rows * size, start + SAMPLES * size);
    }
    const call = {
      rows,
      parameters: { size, pairs: pairsIn(size) },
      columns: { x: packed.subarray(0, rows * length) },
    };
    yield {
      kernel: () => tallKernel(capacity),
      call,
      use({ sums }) {
        for (let i = 0; i < size; i++) {
          const start = 2 * (i >> 1) * ((i >> 1) + 1) + 2 * (i & 1);
          for (let j = 0; j <= i; j++) c.data[i * size + j] += sums.y[start + 4 * (j >> 1) + (j & 1)];
        }
      },
    };
  }
  yield 'wait';
  giveBack(...panels);
}

/** Rows that are mirrored together, so that the cache lines they touch get reused. */
const MIRRORED_ROWS = 32;

/** Copies the lower triangle of a whole square matrix onto the upper one. */
export function mirror({ data, rows: size, down, across }: Block): void {
  for (let top = 0; top < size; top += MIRRORED_ROWS) {
    const end = Math.min(top + MIRRORED_ROWS, size);
    for (let j = 0; j < end; j++) {
      for (let i = Math.max(top, j + 1); i < end; i++)
        data[j * down + i * across] = data[i * down + j * across];
    }
  }
}

/** Writes `x'x` to `c`, a whole matrix of zeros. */
export function* gramOf(x: Block, c: Block): Steps {
  const isTall = x.columns <= NARROW && x.rows >= TALL && x.rows * x.columns ** 2 > SMALL_WORK;
  yield* isTall ? addTallGram(c, x) : addProduct(c, x.transposed(), x, 1, true);
  mirror(c);
}
