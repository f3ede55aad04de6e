import type { Expr } from '../graph/node.js';
import type { Emitter } from './emitter.js';
import type { Operand } from './program.js';
import type { Region } from './emitter.js';

/** Matrices up to this size are one unrolled block; larger ones are cut into blocks of `BLOCK`. */
const UNROLLED = 12;
const BLOCK = 8;

interface Span {
  readonly start: Operand | number;
  readonly size: number;
}

/** `matVec` or `vecMat` in square blocks, so that each element loaded serves several products. */
export function emitMatVec(
  emit: Emitter,
  node: Expr,
  matrix: (position: Operand) => Operand,
  vector: (position: Operand) => Operand,
  result: Region,
): void {
  const [height, width] = [node.length, node.args[1].length];
  const transposed = node.op === 'vecMat';
  const [down, across] = transposed ? [1, height] : [width, 1];
  const side = Math.max(height, width) <= UNROLLED ? UNROLLED : BLOCK;

  function block(rows: Span, columns: Span, role: 'first' | 'diagonal' | 'later'): void {
    const corner = emit.offset(emit.offset(0, rows.start, down), columns.start, across);
    const x: Operand[] = [];
    for (let i = 0; i < rows.size; i++) {
      const at = emit.offset(rows.start, i);
      let total: Operand | undefined = role === 'later' ? emit.load(result, at) : undefined;
      for (let k = 0; k < columns.size; k++) {
        if (role === 'diagonal' && (transposed ? k < i : k > i)) continue;
        x[k] ??= vector(emit.offset(columns.start, k));
        const product = emit.apply('mul', 'real', matrix(emit.offset(corner, i * down + k * across)), x[k]);
        total = total ? emit.apply('add', 'real', total, product) : product;
      }
      emit.store(result, at, total!);
    }
  }

  /** Adds `count` whole blocks from column `start` on, and with `toEdge` the narrower last one. */
  function addBlocks(rows: Span, start: Operand | number, count: Operand | number, toEdge: boolean): void {
    emit.repeat(count, (k) => block(rows, { start: emit.offset(start, k, side), size: side }, 'later'));
    const rest = width % side;
    if (toEdge && rest > 0) block(rows, { start: width - rest, size: rest }, 'later');
  }

  const wholeAcross = Math.floor(width / side);
  function band(number: Operand | number, size: number): void {
    const rows = { start: emit.offset(0, number, side), size };
    if (!node.value) {
      block(rows, { start: 0, size: Math.min(side, width) }, 'first');
      addBlocks(rows, side, wholeAcross - 1, width > side);
      return;
    }
    block(rows, rows, 'diagonal');
    if (!transposed) addBlocks(rows, 0, number, false);
    else
      addBlocks(rows, emit.offset(rows.start, side), emit.offset(wholeAcross - 1, number, -1), size === side);
  }

  const wholeDown = Math.floor(height / side);
  emit.repeat(wholeDown, (number) => band(number, side));
  if (height % side > 0) band(wholeDown, height % side);
}
