import type { Block } from './block.js';
import { addProduct } from './product.js';
import type { Steps } from './steps.js';

/** Rows that are mirrored together, so that the cache lines they touch get reused. */
const MIRRORED_ROWS = 32;

function mirror(data: Float64Array, size: number): void {
  for (let top = 0; top < size; top += MIRRORED_ROWS) {
    const end = Math.min(top + MIRRORED_ROWS, size);
    for (let j = 0; j < end; j++) {
      for (let i = Math.max(top, j + 1); i < end; i++) data[j * size + i] = data[i * size + j];
    }
  }
}

/** Writes `x'x` to `c`, a whole matrix of zeros. */
export function* gramOf(x: Block, c: Block): Steps {
  yield* addProduct(c, x.transposed(), x, 1, true);
  mirror(c.data, c.rows);
}
