import { fold } from './fold.js';
import type { Expr } from './node.js';

/** Every node that `roots` reach, each after its children. Iterative, so depth is no limit. */
export function postorder(
  roots: readonly Expr[],
  childrenOf: (node: Expr) => readonly Expr[] = (node) => node.args,
): Expr[] {
  const order: Expr[] = [];
  const seen = new Set<Expr>();
  const stack: { node?: Expr; children: readonly Expr[]; next: number }[] = [{ children: roots, next: 0 }];
  while (stack.length > 0) {
    const top = stack[stack.length - 1];
    if (top.next === top.children.length) {
      stack.pop();
      if (top.node) order.push(top.node);
      continue;
    }
    const node = top.children[top.next++];
    if (seen.has(node)) continue;
    seen.add(node);
    stack.push({ node, children: childrenOf(node), next: 0 });
  }
  return order;
}

/** `node` on other arguments of the same types and lengths. */
export function withArgs(node: Expr, args: readonly Expr[]): Expr {
  return args.every((arg, k) => arg === node.args[k]) ? node : fold({ ...node, args });
}

/** Rebuilds a graph from its leaves up, leaving `kept` alone. `replace` sees each node on its rebuilt arguments. */
export function rewrite(
  roots: readonly Expr[],
  replace: (node: Expr, original: Expr) => Expr,
  kept: readonly Expr[] = [],
): Expr[] {
  const rebuilt = new Map(kept.map((node) => [node, node]));
  const find = (node: Expr): Expr => rebuilt.get(node)!;
  for (const node of postorder(roots, (parent) => (rebuilt.has(parent) ? [] : parent.args))) {
    if (!rebuilt.has(node)) rebuilt.set(node, replace(withArgs(node, node.args.map(find)), node));
  }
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
