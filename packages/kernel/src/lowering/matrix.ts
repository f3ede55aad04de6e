import type { Expr } from '../graph/node.js';
import { literal, type Region } from './emitter.js';
import type { Frame } from './frame.js';
import type { Operand } from './program.js';

/** Matrices up to this size are unrolled whole. Larger ones go in bands whose sums stay in registers. */
const UNROLLED = 12;

/** `matVec` or `vecMat` in bands of rows, so that each element of the vector loaded serves several products. */
export function emitMatVec(frame: Frame, node: Expr, result: Region): void {
  const { emit, varying, machine } = frame.context;
  const [matrix, vector, offset] = node.args;
  const origin = offset ? frame.scalar(offset) : literal(0);
  const [height, width] = [node.length, vector.length];
  const [transposed, triangular] = [node.op === 'vecMat', node.value === 1];
  const [down, across] = transposed ? [1, height] : [width, 1];
  const isSmall = Math.max(height, width) <= UNROLLED;
  // A sum takes two registers in float64, and its operands need as many again.
  const side = isSmall ? height : (machine.vectorRegisters ?? 16) / 4;

  const entries = frame.find(matrix) as Region | 'virtual';
  const isShared = entries !== 'virtual' && !entries.buffer.varying && !origin.varying;
  const isTaken =
    isShared &&
    (machine.vectorRegisters || (machine.parameterProducts && entries.buffer.space === 'parameter'));
  if (isTaken && varying.has(vector) && !triangular && !isSmall) {
    const first = { ...entries, position: origin };
    return emit.product({ matrix: first, down, across, vector: frame.inTile(vector), result: result.buffer });
  }

  // Every band reads the whole vector, and a column's rows lie too far apart to do that quickly.
  const home = frame.find(vector) as Region | 'virtual';
  const isSlow = !isSmall && home !== 'virtual' && home.buffer.space === 'column';
  const copy = isSlow && frame.copy(vector, emit.allocate('real', width, true));
  const element = (k: Operand): Operand => (copy ? emit.load(copy, k) : frame.element(vector, k));
  const product = (corner: Operand, shift: number, x: Operand): Operand =>
    emit.apply('mul', 'real', frame.shifted(matrix, corner, shift), x);

  /** The sums of `size` rows over `columns` columns, written out. Of a triangle it takes the diagonal block. */
  function unrolled(
    corner: Operand,
    start: Operand,
    size: number,
    columns: number,
    use: (total: Operand, i: number) => void,
  ): void {
    const x: Operand[] = [];
    for (let i = 0; i < size; i++) {
      let total: Operand | undefined;
      for (let k = 0; k < columns; k++) {
        if (triangular && (transposed ? k < i : k > i)) continue;
        const term = product(corner, i * down + k * across, (x[k] ??= element(emit.offset(start, k))));
        total = total ? emit.apply('add', 'real', total, term) : term;
      }
      use(total!, i);
    }
  }

  function band(top: Operand, size: number): void {
    const edge = emit.offset(origin, top, down);
    const store = (total: Operand, i: number): void =>
      emit.store({ ...result, offset: result.offset + i }, top, total);
    if (isSmall) return unrolled(edge, literal(0), size, width, store);

    const totals = Array.from({ length: size }, () => emit.variable('real', varying.has(node), true));
    if (triangular)
      unrolled(emit.offset(edge, top, across), top, size, size, (total, i) => emit.assign(totals[i], total));
    else for (const total of totals) emit.assign(total, literal(0, 'real'));
    const first = triangular && transposed ? emit.offset(top, size) : 0;
    emit.repeat(triangular && !transposed ? top : emit.offset(width, first, -1), (step) => {
      const k = emit.offset(first, step);
      const [corner, x] = [emit.offset(edge, k, across), element(k)];
      totals.forEach((total, i) =>
        emit.assign(total, emit.apply('add', 'real', total, product(corner, i * down, x))),
      );
    });
    totals.forEach(store);
  }

  const whole = Math.floor(height / side);
  emit.forEach(whole, (number) => band(emit.offset(0, number, side), side));
  if (height % side > 0) band(literal(whole * side), height % side);
}
