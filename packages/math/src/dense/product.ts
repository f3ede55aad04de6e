import type { Device, Kernel } from '@kolmo/kernel';
import { addBlock, Block, copyBlock } from './block.js';
import { BAND, bandsIn, capacityFor, packBands, productKernel } from './kernels.js';
import { borrow, giveBack } from './scratch.js';
import type { Steps } from './steps.js';

/** Up to this many multiplications, plain loops finish before a kernel could be called. */
export const SMALL_WORK: number = 2 ** 15;
/** The most numbers that go into or come out of one call. */
export const CALL_VALUES: number = 2 ** 20;
/** The largest block of the right matrix in one call. */
const [MAX_DEPTH, MAX_WIDTH] = [1032, 520];
/** A triangle is covered by strips this wide: narrower ones would copy more, wider ones compute more. */
const TRIANGLE_STRIP = 136;
const ENOUGH_ROWS = 128;

/** The size of the fewest equal pieces of `size` that are at most `most`, in whole bands. */
export const pieceOf = (size: number, most: number): number => BAND * bandsIn(size / Math.ceil(size / most));

/** The sum of `count` products of entries that lie `step` and `stride` apart. */
export function stridedDot(
  x: Float64Array,
  p: number,
  step: number,
  y: Float64Array,
  q: number,
  stride: number,
  count: number,
): number {
  let even = 0;
  let odd = 0;
  for (; count > 1; count -= 2, p += 2 * step, q += 2 * stride) {
    even += x[p] * y[q];
    odd += x[p + step] * y[q + stride];
  }
  return count > 0 ? even + odd + x[p] * y[q] : even + odd;
}

/** Sums are taken in runs this long, so that entries read down a column are still cached for the next one. */
const RUN = 128;

function addPlainProduct(c: Block, a: Block, b: Block, sign: number, lower: boolean): void {
  const run = Math.abs(a.across) === 1 && Math.abs(b.down) === 1 ? a.columns : RUN;
  for (let k = 0; k < a.columns; k += run) {
    const count = Math.min(run, a.columns - k);
    for (let i = 0; i < c.rows; i++) {
      const p = a.start + i * a.down + k * a.across;
      for (let j = 0, end = lower ? i + 1 : c.columns; j < end; j++) {
        const q = b.start + k * b.down + j * b.across;
        c.data[c.start + i * c.down + j * c.across] +=
          sign * stridedDot(a.data, p, a.across, b.data, q, b.down, count);
      }
    }
  }
}

/** A `c` of zeros is best `set`: reading fresh memory before writing it costs a second page fault. */
type Mode = 'set' | 'subtract';

/** Sets a `c` of zeros to `a b`, or subtracts that. With `lower`, `c` is square and what lands above its diagonal is arbitrary. */
export function* applyProduct(c: Block, a: Block, b: Block, mode: Mode, lower: boolean = false): Steps {
  const sign = mode === 'set' ? 1 : -1;
  const [{ rows, columns }, depth] = [c, a.columns];
  // A kernel copies each entry a few times, which a product that uses it only a few times cannot repay.
  if (rows * columns * depth <= SMALL_WORK || Math.min(rows, columns, depth) < BAND)
    return addPlainProduct(c, a, b, sign, lower);
  // Rows are what lanes and threads share. Given enough of them, copying is fastest along the memory.
  const liesByColumns = !lower && Math.abs(c.across) > 1 && Math.abs(c.down) === 1;
  if (liesByColumns ? columns >= ENOUGH_ROWS || 8 * rows < columns : 8 * rows < columns && rows < ENOUGH_ROWS)
    return yield* applyProduct(c.transposed(), b.transposed(), a.transposed(), mode);

  const length = pieceOf(depth, MAX_DEPTH);
  const width = pieceOf(columns, lower && columns < 4 * MAX_WIDTH ? TRIANGLE_STRIP : MAX_WIDTH);
  const [inner, outer] = [capacityFor(length), capacityFor(width)];
  const height = pieceOf(rows, CALL_VALUES / Math.max(inner, outer));
  const kernel = (device: Device): Kernel => productKernel(inner, outer, device);
  const matrix = borrow(inner * outer);
  // A call may still be reading one panel while the next is copied.
  const panels = Array.from({ length: height < rows || length < depth ? 2 : 1 }, () =>
    borrow(height * inner),
  );

  for (let top = 0; top < rows; top += height) {
    for (let k = 0; k < depth; k += length) {
      const [panel, [x]] = [a.part(top, k, height, length), panels.reverse()];
      copyBlock(panel, new Block(x, panel.rows, inner));
      for (let left = 0; left < (lower ? top + panel.rows : columns); left += width) {
        const skipped = lower ? Math.max(left - top, 0) : 0;
        const target = c.part(top + skipped, left, panel.rows - skipped, width);
        packBands(b.part(k, left, length, width), inner, matrix);
        const call = {
          rows: target.rows,
          parameters: { matrix, depth: panel.columns, bands: bandsIn(target.columns) },
          columns: { x: x.subarray(skipped * inner, panel.rows * inner) },
        };
        yield {
          kernel,
          call,
          use({ outputs }) {
            const part = new Block(outputs.y, target.rows, target.columns, 0, outer);
            if (mode === 'set' && k === 0) copyBlock(part, target);
            else addBlock(part, target, sign);
          },
        };
      }
    }
  }
  yield 'wait';
  giveBack(matrix, ...panels);
}
