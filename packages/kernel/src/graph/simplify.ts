import { hasNoTwin, indexOf, keyOf, loopParts, type Expr } from './node.js';
import { loopsByIndex, postorder, rewrite } from './walk.js';

const commutative: ReadonlySet<string> = /* @__PURE__ */ new Set(['add', 'mul', 'eq', 'and', 'or']);

/** Makes equal nodes one node. */
function shareCommon(roots: readonly Expr[]): Expr[] {
  const ids = new Map<Expr, number>();
  const known = new Map<string, Expr>();
  const isShared = (node: Expr): boolean => ids.has(node);
  const idOf = (node: Expr): number => ids.get(node)!;
  const share = (node: Expr): Expr => {
    if (ids.has(node)) return node;
    // Folding can bring in an argument that this pass has not met.
    if (!node.args.every(isShared)) node = { ...node, args: node.args.map(share) };
    const args = node.args.map(idOf);
    if (args[0] > args[1] && commutative.has(node.op)) args.reverse();
    const key = keyOf(node, args);
    const twin = hasNoTwin(node) ? undefined : known.get(key);
    if (twin) return twin;
    known.set(key, node);
    ids.set(node, ids.size);
    return node;
  };
  return rewrite(roots, share);
}

/** For each loop index, the slots that some root depends on, in rising order. */
function liveSlots(roots: readonly Expr[], loopsOf: ReadonlyMap<Expr, Expr[]>): Map<Expr, number[]> {
  const live = new Map([...loopsOf.keys()].map((index) => [index, new Set<number>()]));
  postorder(roots, (node) => {
    if (node.op === 'loop') return node.args.slice(0, 2);
    if (node.op !== 'state' && node.op !== 'result') return node.args;
    const index = indexOf(node);
    const slot = node.value!;
    live.get(index)?.add(slot);
    const loops = (loopsOf.get(index) ?? []).map(loopParts);
    return [node.args[0], ...loops.flatMap(({ initial, next }) => [initial[slot], next[slot]])];
  });
  return new Map([...live].map(([index, slots]) => [index, [...slots].toSorted((a, b) => a - b)]));
}

function dropDeadStates(roots: readonly Expr[]): readonly Expr[] {
  const loopsOf = loopsByIndex(postorder(roots));
  if (loopsOf.size === 0) return roots;
  const live = liveSlots(roots, loopsOf);
  const isWhole = (loop: Expr): boolean => live.get(loop.args[0])!.length === loopParts(loop).next.length;
  if ([...loopsOf.values()].flat().every(isWhole)) return roots;
  return rewrite(roots, (node, original) => {
    if (original.op === 'state' || original.op === 'result') {
      const slots = live.get(indexOf(original));
      return slots ? { ...node, value: slots.indexOf(node.value!) } : node;
    }
    if (original.op !== 'loop') return node;
    const { index, guard, initial, next } = loopParts(node);
    const slots = live.get(original.args[0])!;
    return { ...node, args: [index, guard, ...slots.map((k) => initial[k]), ...slots.map((k) => next[k])] };
  });
}

/** Folds constants, removes common subexpressions and drops loop states that nothing reads. */
export function simplify(roots: readonly Expr[]): Expr[] {
  return shareCommon(dropDeadStates(roots));
}
