import { fold } from './fold.js';
import type { Expr } from './node.js';

type ChildrenOf = (node: Expr) => readonly Expr[];

const argsOf: ChildrenOf = (node) => node.args;

/**
 * Visits the nodes that `roots` reach and that are not `done`, each after its children. A visit must make its node done.
 * Iterative, so depth is no limit.
 */
export function visitNew(
  roots: readonly Expr[],
  done: { has(node: Expr): boolean },
  visit: (node: Expr) => void,
  childrenOf: ChildrenOf = argsOf,
): void {
  const waiting = roots.toReversed();
  // The nodes whose children are being visited, and how many others waited when each began.
  const open: Expr[] = [];
  const heights: number[] = [];
  while (waiting.length > 0 || open.length > 0) {
    if (open.length > 0 && heights[open.length - 1] === waiting.length) {
      heights.pop();
      visit(open.pop()!);
      continue;
    }
    const node = waiting.pop()!;
    if (done.has(node)) continue;
    open.push(node);
    heights.push(waiting.length);
    const children = childrenOf(node);
    for (let k = children.length - 1; k >= 0; k--) waiting.push(children[k]);
  }
}

/** Every node that `roots` reach, each after its children. */
export function postorder(roots: readonly Expr[], childrenOf: ChildrenOf = argsOf): Expr[] {
  const order: Expr[] = [];
  // Marked on the way down, since some callers' children lead in a circle.
  const seen = new Set<Expr>();
  const enter: ChildrenOf = (node) => {
    seen.add(node);
    return childrenOf(node);
  };
  visitNew(roots, seen, (node) => order.push(node), enter);
  return order;
}

/** `node` on other arguments of the same types and lengths. */
export function withArgs(node: Expr, args: readonly Expr[]): Expr {
  if (args.every((arg, k) => arg === node.args[k])) return node;
  // Spreading is slow on nodes of so many shapes.
  const { op, type, length, value, name } = node;
  return fold({ op, type, length, args, value, name });
}

/** Rebuilds a graph from its leaves up, leaving `kept` alone. `replace` sees each node on its rebuilt arguments. */
export function rewrite(
  roots: readonly Expr[],
  replace: (node: Expr, original: Expr) => Expr,
  kept: readonly Expr[] = [],
): Expr[] {
  const rebuilt = new Map(kept.map((node) => [node, node]));
  const find = (node: Expr): Expr => rebuilt.get(node)!;
  visitNew(roots, rebuilt, (node) => rebuilt.set(node, replace(withArgs(node, node.args.map(find)), node)));
  return roots.map(find);
}

/** The loops among `nodes`, by index. Rewriting a graph can leave several with the same one. */
export function loopsByIndex(nodes: readonly Expr[]): Map<Expr, Expr[]> {
  const loops = new Map<Expr, Expr[]>();
  for (const node of nodes) {
    if (node.op === 'loop') loops.set(node.args[0], [...(loops.get(node.args[0]) ?? []), node]);
  }
  return loops;
}
