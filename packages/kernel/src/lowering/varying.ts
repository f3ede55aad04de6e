import { indexOf, loopParts, type Expr } from '../graph/node.js';
import type { Scopes } from '../graph/scopes.js';
import { loopsByIndex, postorder } from '../graph/walk.js';

/** The nodes whose value can differ between rows. A loop's state varies if it starts or becomes varying. */
export function varyingNodes(roots: readonly Expr[]): Set<Expr> {
  const nodes = postorder(roots);
  const loopsOf = loopsByIndex(nodes);
  const sourcesOf = (node: Expr): readonly Expr[] => {
    if (node.op !== 'state' && node.op !== 'result') return node.args;
    const loops = loopsOf.get(indexOf(node))!.map(loopParts);
    return loops.flatMap(({ initial, next }) => [initial[node.value!], next[node.value!]]);
  };
  const readers = new Map(nodes.map((node) => [node, [] as Expr[]]));
  for (const node of nodes) for (const source of sourcesOf(node)) readers.get(source)?.push(node);
  const varying = new Set(nodes.filter(({ op }) => op === 'column' || op === 'row'));
  // A set's iterator also visits what is added on the way.
  for (const node of varying) for (const reader of readers.get(node)!) varying.add(reader);
  return varying;
}

/** The nodes outside all loop bodies, in order: those computed once for a block of rows, and the others. */
export function splitByRow(
  roots: readonly Expr[],
  varying: ReadonlySet<Expr>,
  scopes: Scopes,
): { once: Expr[]; perRow: Expr[] } {
  const nodes = scopes.outermost(roots);
  const perRow = new Set<Expr>();
  for (const node of nodes) {
    if (varying.has(node) || scopes.inputsOf(node).some((input) => perRow.has(input))) perRow.add(node);
  }
  return { once: nodes.filter((node) => !perRow.has(node)), perRow: [...perRow] };
}
