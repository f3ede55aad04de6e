// The inverse from a Cholesky factor, in a third of the work of solving for the identity.
import { Block } from './block.js';
import { mirror } from './gram.js';
import { applyProduct, pieceOf } from './product.js';
import type { Steps } from './steps.js';
import { solveRows } from './triangular.js';

const PANEL = 264;

/** Writes the inverse of `lower lower'` to `inverse`, a whole matrix of zeros. */
export function* inverseOf(lower: Block, inverse: Block): Steps {
  const size = lower.rows;
  const width = pieceOf(size, PANEL);
  // upper = inverse of lower', a panel of columns at a time. Rows below the panel stay zero.
  const upper = new Block(new Float64Array(size * size), size, size);
  for (let i = 0; i < size; i++) upper.data[i * size + i] = 1;
  for (let left = 0; left < size; left += width) {
    const end = Math.min(left + width, size);
    const panel = upper.part(0, left, end, width);
    yield* solveRows(panel, lower.part(left, left, width, width));
    if (end < size)
      yield* applyProduct(
        upper.part(0, end, end, size),
        panel,
        lower.part(end, left, size, width).transposed(),
        'subtract',
      );
  }
  // The upper triangle of upper upper', by strips of its rows, which are zero left of their diagonal.
  for (let top = 0; top < size; top += width) {
    const end = Math.min(top + width, size);
    const [strip, above] = [upper.part(top, top, width, size), upper.part(0, top, end, size)];
    yield* applyProduct(inverse.part(0, top, end, width), above, strip.transposed(), 'set');
  }
  mirror(inverse.transposed());
}
