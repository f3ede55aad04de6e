// The statements that add to a kernel's sums.
import type { Expr } from '../graph/node.js';
import { literal } from './emitter.js';
import type { Frame } from './frame.js';
import type { Operand } from './program.js';

function addTo({ context: { emit, sums } }: Frame, position: Operand, value: Operand): void {
  const active = emit.apply('active', 'bool');
  emit.store(sums, position, emit.apply('select', 'real', active, value, literal(0, 'real')));
}

/** Adds each element of `values` to the sum at `positionOf` its number. */
export function emitSum(frame: Frame, values: Expr, positionOf: (k: Operand) => Operand): void {
  frame.context.emit.repeat(values.length || 1, (k) => addTo(frame, positionOf(k), frame.element(values, k)));
}

export function emitOuterSum(frame: Frame, node: Expr): void {
  const { emit, machine } = frame.context;
  const [, start, ...factors] = node.args;
  // With one element on a side, either order gives the same matrix; the longer side should fill the lanes.
  const [left, right] = factors[1].length === 1 ? factors.toReversed() : factors;
  const position = frame.scalar(start);
  if (machine.outerSums && !position.varying)
    return emit.outerSum(position, frame.inTile(left), frame.inTile(right));
  emit.repeat(left.length, (i) => {
    const [first, factor] = [emit.offset(position, i, right.length), frame.element(left, i)];
    emit.repeat(right.length, (j) =>
      addTo(frame, emit.offset(first, j), emit.apply('mul', 'real', factor, frame.element(right, j))),
    );
  });
}
