import * as k from '@kolmo/kernel';
import type { Kernel } from '@kolmo/kernel';
import { addBlock, Block, copyBlock } from './block.js';
import { cached, gathered } from './kernels.js';
import { applyProduct, CALL_VALUES, pieceOf, SMALL_WORK } from './product.js';
import { borrow, giveBack } from './scratch.js';
import type { Steps } from './steps.js';

/** A matrix with so few columns, and so many rows, has its rows shared among lanes and threads. */
const [NARROW, TALL] = [64, 1024];
/** A call that needs no copy can be long enough to repay threads. */
const PACKED_VALUES = 2 ** 23;
/** The lower triangle is summed in strips of this many of its rows. */
const STRIP = 16;

/** Each strip's first row, and the first row after it. */
const stripsOf = (size: number): [top: number, end: number][] =>
  Array.from({ length: Math.ceil(size / STRIP) }, (_, n) => [n * STRIP, Math.min((n + 1) * STRIP, size)]);

const tallKernel = (size: number): Kernel =>
  cached(`gram ${size}`, () => {
    const x = gathered(k.column('x', size), size);
    const strips = stripsOf(size).map(([top, end]) =>
      k.outer(k.slice(x, top, end - top), k.slice(x, 0, end)),
    );
    return { sums: Object.fromEntries(strips.entries()) };
  });

function* addTallGram(c: Block, x: Block): Steps {
  const size = x.columns;
  // Rows that lie end to end are read where they are.
  const isPacked = x.across === 1 && x.down === size;
  const height = pieceOf(x.rows, (isPacked ? PACKED_VALUES : CALL_VALUES) / size);
  const panels = isPacked ? [] : [borrow(height * size), borrow(height * size)];
  for (let top = 0; top < x.rows; top += height) {
    const panel = x.part(top, 0, height, size);
    const packed = isPacked ? panel : new Block(panels.reverse()[0], panel.rows, size);
    if (!isPacked) copyBlock(panel, packed);
    const columns = { x: packed.data.subarray(packed.start, packed.start + panel.rows * size) };
    yield {
      kernel: () => tallKernel(size),
      call: { rows: panel.rows, columns },
      use: ({ sums }) =>
        stripsOf(size).forEach(([first, end], n) =>
          addBlock(new Block(sums[n], end - first, end), c.part(first, 0, end - first, end), 1),
        ),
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
  yield* isTall ? addTallGram(c, x) : applyProduct(c, x.transposed(), x, 'set', true);
  mirror(c);
}
