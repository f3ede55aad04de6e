// Both routines halve their matrix, so that nearly all the work is in large products.
import { Block, copyBlock } from './block.js';
import { BAND, bandsIn, capacityFor, packBands, solveKernel } from './kernels.js';
import { applyProduct, CALL_VALUES, pieceOf, SMALL_WORK, stridedDot } from './product.js';
import { borrow, giveBack } from './scratch.js';
import type { Steps } from './steps.js';

/** The largest triangles that are solved by one kernel, and factored by plain loops. */
const [KERNEL_SIZE, PLAIN_SIZE] = [264, 64];
/** Few enough that copying one panel overlaps with solving another. */
const PANEL_ROWS = 512;

/** Overwrites the first `count` entries of row `i` of `x` with the `y` that has `y lower' = x`. */
export function substitute(x: Block, i: number, lower: Block, count: number): void {
  const [{ data, across }, p] = [x, x.start + i * x.down];
  for (let j = 0, q = lower.start; j < count; j++, q += lower.down) {
    const known = stridedDot(data, p, across, lower.data, q, lower.across, j);
    data[p + j * across] = (data[p + j * across] - known) / lower.data[q + j * lower.across];
  }
}

/** The transpose of a lower triangle, read from its far corner so that it is a lower triangle again. */
export const fromFarCorner = (lower: Block): Block => lower.mirrored().transposed().mirrored();

/** Zeroes what is above the diagonal of a whole square matrix. */
export function clearUpper({ data, rows }: Block): void {
  for (let i = 0; i < rows; i++) data.fill(0, i * rows + i + 1, (i + 1) * rows);
}

/** Overwrites each row of `x` with the `y` that has `y lower' = x`. It ignores entries above the diagonal. */
export function* solveRows(x: Block, lower: Block): Steps {
  const { rows, columns: size } = x;
  if (size > KERNEL_SIZE) {
    const half = BAND * bandsIn(size / 2);
    const [first, second] = [x.part(0, 0, rows, half), x.part(0, half, rows, size)];
    yield* solveRows(first, lower.part(0, 0, half, half));
    yield* applyProduct(second, first, lower.part(half, 0, size, half).transposed(), 'subtract');
    return yield* solveRows(second, lower.part(half, half, size, size));
  }
  if (rows < BAND || rows * size * size <= 2 * SMALL_WORK) {
    for (let i = 0; i < rows; i++) substitute(x, i, lower, size);
    return;
  }
  const capacity = capacityFor(size);
  const matrix = packBands(lower.transposed(), capacity, borrow(capacity ** 2));
  const height = pieceOf(rows, Math.min(PANEL_ROWS, CALL_VALUES / capacity));
  const panels = [borrow(height * capacity), borrow(height * capacity)];
  for (let top = 0; top < rows; top += height) {
    const [panel, [packed]] = [x.part(top, 0, height, size), panels.reverse()];
    copyBlock(panel, new Block(packed, panel.rows, capacity));
    const call = {
      rows: panel.rows,
      parameters: { matrix, bands: bandsIn(size) },
      columns: { x: packed.subarray(0, panel.rows * capacity) },
    };
    yield {
      kernel: () => solveKernel(capacity),
      call,
      use: ({ outputs }) => copyBlock(new Block(outputs.y, panel.rows, size, 0, capacity), panel),
    };
  }
  yield 'wait';
  giveBack(matrix, ...panels);
}

/** A diagonal entry that came out too small, before its square root was taken. */
export interface FailedPivot {
  readonly index: number;
  readonly value: number;
}

/** As `factorLower`, by plain loops. With `raise`, a pivot below `least` becomes `least` and nothing fails. */
export function factorPlainly(a: Block, least: number, raise: boolean = false): FailedPivot | undefined {
  const { data, across } = a;
  for (let index = 0, p = a.start; index < a.rows; index++, p += a.down) {
    substitute(a, index, a, index);
    const value = data[p + index * across] - stridedDot(data, p, across, data, p, across, index);
    if (!raise && !(value > least && value < Infinity)) return { index, value };
    data[p + index * across] = Math.sqrt(Math.max(value, least));
  }
  return undefined;
}

/** Overwrites the lower triangle with its Cholesky factor, up to the first pivot that is not above `least`. */
export function* factorLower(a: Block, least: number): Steps<FailedPivot | undefined> {
  const size = a.rows;
  if (size <= PLAIN_SIZE) return factorPlainly(a, least);
  const half = BAND * bandsIn(size / 2);
  const [head, below, tail] = [
    a.part(0, 0, half, half),
    a.part(half, 0, size, half),
    a.part(half, half, size, size),
  ];
  const early = yield* factorLower(head, least);
  if (early) return early;
  yield* solveRows(below, head);
  yield* applyProduct(tail, below, below.transposed(), 'subtract', true);
  const late = yield* factorLower(tail, least);
  return late && { ...late, index: half + late.index };
}
