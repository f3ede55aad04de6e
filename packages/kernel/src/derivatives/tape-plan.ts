// Which of a step's values the backward step reads from a tape, and which it computes again.
import { isFunction, loopParts, SCALAR, type Expr } from '../graph/node.js';
import type { Scopes } from '../graph/scopes.js';
import { postorder } from '../graph/walk.js';
import { minimumCut, Vertex } from './min-cut.js';

/** Costs of one element, in multiplications. Taping is a store and a load that miss the first cache. */
const COST = { tape: 6, division: 5, function: 40, loop: 1e9 };

export const widthOf = (nodes: readonly Expr[]): number =>
  nodes.reduce((n, { length }) => n + (length || 1), 0);

function computeCost(node: Expr): number {
  const { op, args } = node;
  if (op === 'loop') return COST.loop;
  if (op === 'result' || op === 'broadcast' || op === 'stopGradient') return 0;
  const each = isFunction(op) ? COST.function : op === 'div' || op === 'sqrt' ? COST.division : 1;
  const reduces = node.length === SCALAR ? op !== 'gather' : op === 'matVec' || op === 'vecMat';
  return each * widthOf([reduces && args.length > 0 ? args[0] : node]);
}

export class TapePlanner {
  /** The values that the forward step could compute, from the first to those that the backward step reads. */
  readonly #candidates: readonly Expr[];
  readonly #needed: readonly Expr[];
  readonly #perRow = new Set<Expr>();

  /** `backward` are formulas of the nodes of `loop`. `perRow` are the original nodes that differ between rows. */
  constructor(
    loop: Expr,
    backward: readonly Expr[],
    private readonly scopes: Scopes,
    perRow: ReadonlySet<Expr>,
  ) {
    const { nodes, captures } = scopes.bodyOf(loop);
    const known = new Set([...nodes, ...captures]);
    const inside = (node: Expr): boolean => scopes.openIndices(node).includes(loopParts(loop).index);
    const inputsOf = (node: Expr): readonly Expr[] =>
      known.has(node) && !inside(node) ? [] : scopes.inputsOf(node);
    const reached = postorder(backward, inputsOf);
    for (const node of reached) {
      const inputs = inputsOf(node);
      const isPure =
        node.op === 'constant' || node.op === 'iota' || (inputs.length > 0 && node.op !== 'loop');
      if (isPure && inputs.every((input) => known.has(input))) known.add(node);
      if (perRow.has(node) || inputs.some((input) => this.#perRow.has(input))) this.#perRow.add(node);
    }
    const isCandidate = (node: Expr): boolean => known.has(node) && inside(node);
    this.#candidates = reached.filter(isCandidate);
    this.#needed = postorder(backward, (node) => (known.has(node) ? [] : inputsOf(node))).filter(isCandidate);
  }

  /** The cheapest values to keep, if those in `free` cost nothing: a cut between states and needed values. */
  kept(free: ReadonlySet<Expr> = new Set()): Expr[] {
    const places = new Map<Expr, { wanted: Vertex; computed: Vertex }>();
    for (const node of this.#candidates) {
      const perRow = this.#perRow.has(node);
      const computed = new Vertex(node.op === 'state' ? Infinity : perRow ? computeCost(node) : 0);
      const wanted = new Vertex();
      const taping = node.op === 'loop' ? Infinity : widthOf([node]) * (perRow ? COST.tape : 1);
      wanted.connect(computed, free.has(node) ? 0 : taping);
      for (const input of this.scopes.inputsOf(node)) {
        if (places.has(input)) computed.connect(places.get(input)!.wanted, Infinity);
      }
      places.set(node, { wanted, computed });
    }
    const side = minimumCut(this.#needed.map((node) => places.get(node)!.wanted));
    const isKept = (node: Expr): boolean => places.has(node) && !side.has(places.get(node)!.computed);
    const reads = (node: Expr): readonly Expr[] =>
      places.has(node) && !isKept(node) ? this.scopes.inputsOf(node) : [];
    return postorder(this.#needed, reads).filter(isKept);
  }
}
