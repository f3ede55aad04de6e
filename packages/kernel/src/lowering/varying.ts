import { loopParts, type Expr } from '../graph/node.js';
import { loopsByIndex, postorder } from '../graph/walk.js';

/** The nodes whose value can differ between rows. A loop's state varies if it starts or becomes varying. */
export function varyingNodes(roots: readonly Expr[]): Set<Expr> {
  const nodes = postorder(roots);
  const loopsOf = loopsByIndex(nodes);
  const sourcesOf = (node: Expr): readonly Expr[] => {
    if (node.op !== 'state' && node.op !== 'result') return node.args;
    const index = node.op === 'state' ? node.args[0] : node.args[0].args[0];
    const loops = loopsOf.get(index)!.map(loopParts);
    return loops.flatMap(({ initial, next }) => [initial[node.value!], next[node.value!]]);
  };
  const varying = new Set(nodes.filter(({ op }) => op === 'column' || op === 'row'));
  for (let before = -1; varying.size > before;) {
    before = varying.size;
    for (const node of nodes) {
      if (!varying.has(node) && sourcesOf(node).some((source) => varying.has(source))) varying.add(node);
    }
  }
  return varying;
}
