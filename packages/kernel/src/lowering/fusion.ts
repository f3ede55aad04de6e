// Vector operations of one length share one loop, so that their intermediate values stay in registers.
import { isPrimitive, SCALAR, type Expr } from '../graph/node.js';
import { literal, type Region } from './emitter.js';
import type { Frame } from './frame.js';
import type { Operand, Variable } from './program.js';
import { sliceStart } from './slices.js';

const reductions = {
  sum: { op: 'add', start: 0 },
  largest: { op: 'max', start: -Infinity },
  smallest: { op: 'min', start: Infinity },
} as const;

const isReduction = (op: string): op is keyof typeof reductions => Object.hasOwn(reductions, op);
export const isScatter = ({ op }: Expr): boolean => op === 'scatter' || op === 'scatterAdd';

/** Whether element k of the node is computed in step k of a loop. */
export const isMap = ({ op }: Expr): boolean => isPrimitive(op) || op === 'gather' || op === 'lookup';

/** The length of the loop that computes a node, or `SCALAR` if it cannot join one. */
export function stepsOf(node: Expr): number {
  if (isReduction(node.op)) return node.args[0].length;
  return isScatter(node) ? node.args[1].length : isMap(node) ? node.length : SCALAR;
}

/** The vector that a node reads or writes at arbitrary positions, and that must therefore be complete. */
export const indexedVector = (node: Expr): Expr | undefined =>
  node.op === 'gather' || isScatter(node) ? node.args[0] : undefined;

const hasIndependentSteps = (node: Expr): boolean =>
  isScatter(node) ? sliceStart(node.args[0], node.args[1]) !== undefined : isMap(node);

function destination(frame: Frame, node: Expr, group: ReadonlySet<Expr>): Region {
  const { emit, varying } = frame.context;
  const region = frame.preferred.get(node);
  // A shared value read back from varying memory would count as varying.
  if (region?.buffer.varying === varying.has(node)) {
    const holder = frame.holder(region);
    const readsInStep = (reader: Expr): boolean => group.has(reader) && indexedVector(reader) !== holder;
    const isFree = !holder || (!frame.isRoot(holder) && frame.readers(holder).every(readsInStep));
    if (isFree && !group.has(holder!)) return region;
  }
  return emit.allocate(node.type, node.length, varying.has(node));
}

/** Emits nodes whose arguments are ready or come earlier in the group. A lone scalar scatter counts as one. */
export function emitGroup(frame: Frame, nodes: readonly Expr[]): void {
  const { emit, varying } = frame.context;
  const group = new Set(nodes);
  const regions = new Map<Expr, Region>();
  const totals = new Map<Expr, Variable>();
  const overwritten = new Map<Expr, Expr | undefined>();
  for (const node of nodes) {
    if (isReduction(node.op)) {
      totals.set(node, emit.variable('real', varying.has(node), true));
      emit.assign(totals.get(node)!, literal(reductions[node.op].start, 'real'));
    } else if (isScatter(node)) {
      regions.set(node, frame.own(frame.writable(node.args[0], node, varying.has(node)), node));
    } else if (frame.isRoot(node) || frame.readers(node).some((reader) => !group.has(reader))) {
      const region = destination(frame, node, group);
      overwritten.set(node, frame.holder(region));
      regions.set(node, frame.own(region, node));
    }
  }

  const step = (k: Operand): void => {
    const known = new Map<Expr, Operand>();
    const read = (arg: Expr): Operand => frame.element(arg, k, known);
    for (const node of nodes) {
      const region = regions.get(node);
      if (isReduction(node.op)) {
        const total = totals.get(node)!;
        emit.assign(total, emit.apply(reductions[node.op].op, 'real', total, read(node.args[0])));
      } else if (isScatter(node)) {
        const [vector, positions, values] = node.args;
        const at = frame.within(vector, positions, read(positions));
        const value = read(values);
        const stored =
          node.op === 'scatter' ? value : emit.apply('add', node.type, emit.load(region!, at), value);
        emit.store(region!, at, stored);
      } else {
        known.set(node, frame.compute(node, k, known));
        // Later nodes of the group may want the element that this store replaces.
        const old = overwritten.get(node);
        if (old && frame.readers(old).length > 0) read(old);
        if (region) emit.store(region, k, known.get(node)!);
      }
    }
  };
  emit.repeat(stepsOf(nodes[0]) || 1, step, nodes.every(hasIndependentSteps));
  for (const node of nodes) frame.bind(node, totals.get(node) ?? regions.get(node) ?? 'virtual');
}
