// A slice of a parameter is read where it lies: a layer's weights are never copied out of a network's.
import { add, toInt } from '../graph/arithmetic.js';
import { SCALAR, type Expr } from '../graph/node.js';
import { isWithin, rangeOf } from '../graph/range.js';
import { gather, iota } from '../graph/vectors.js';
import { rewrite } from '../graph/walk.js';

/** Offsets are added to `iota` a few at a time; a longer chain is taken for arbitrary positions. */
const MAX_OFFSETS = 8;

/** The first of `positions`, if they are consecutive and surely inside `vector`. */
export function sliceStart(vector: Expr, positions: Expr): Expr | undefined {
  if (!isWithin(vector, rangeOf(positions))) return undefined;
  if (positions.length === SCALAR) return positions;
  let [start, rest] = [toInt(0), positions];
  for (let k = 0; k < MAX_OFFSETS && rest.op === 'add'; k++) {
    const [offset, others] = rest.args[0].length === SCALAR ? rest.args : rest.args.toReversed();
    if (offset.length !== SCALAR) return undefined;
    [start, rest] = [add(start, offset), others];
  }
  return rest.op === 'iota' ? start : undefined;
}

/** The parameter that `node` is, or is a slice of, and where in it `node` starts. */
function viewOf(node: Expr): [whole: Expr, start: Expr] | undefined {
  if (node.op === 'parameter') return [node, toInt(0)];
  const [whole, positions] = node.args;
  const start = node.op === 'gather' && whole.op === 'parameter' && sliceStart(whole, positions);
  return start ? [whole, start] : undefined;
}

/**
 * Gives `matVec` and `vecMat` on a slice the whole parameter, and the slice's start as a third argument.
 * Parameters arrive as float64: with `narrows` they are copied once, where a product would convert them at every use.
 */
export function withViews(roots: readonly Expr[], narrows: boolean): Expr[] {
  return rewrite(roots, (node) => {
    const [first, second] = node.args;
    if (node.op === 'gather' && first.op === 'gather' && isWithin(first, rangeOf(second))) {
      const view = viewOf(first);
      return view ? gather(view[0], add(view[1], second)) : node;
    }
    const view = node.op === 'matVec' || node.op === 'vecMat' ? viewOf(first) : undefined;
    if (!view) return node;
    const [whole, start] = view;
    return { ...node, args: [narrows ? gather(whole, iota(whole.length)) : whole, second, start] };
  });
}
