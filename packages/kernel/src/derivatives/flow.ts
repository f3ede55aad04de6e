import { indexOf, loopParts, type Expr, type Op } from '../graph/node.js';
import { loopsByIndex, postorder } from '../graph/walk.js';

export type Edges = (node: Expr) => readonly Expr[];

const isFlat = (op: Op): boolean => op === 'floor' || op === 'round' || op === 'stopGradient';

/** Which values reach which others, around loops too. */
export class Flow {
  readonly nodes: readonly Expr[];
  readonly #loops: ReadonlyMap<Expr, readonly Expr[]>;

  constructor(roots: readonly Expr[]) {
    this.nodes = postorder(roots);
    this.#loops = loopsByIndex(this.nodes);
  }

  /** None for a loop that is still being built around these nodes. */
  loopsOf(index: Expr): readonly Expr[] {
    return this.#loops.get(index) ?? [];
  }

  /** The nodes that the value of `node` is made from. */
  readonly sources: Edges = (node) => {
    if (node.op !== 'state' && node.op !== 'result') return node.args;
    return (node.op === 'state' ? this.loopsOf(node.args[0]) : node.args).flatMap((loop) => {
      const { count, initial, next } = loopParts(loop);
      return [count, initial[node.value!], next[node.value!]];
    });
  };

  /** The sources that a derivative passes through. */
  readonly smoothSources: Edges = (node) =>
    node.type === 'real' && !isFlat(node.op) ? this.sources(node).filter(({ type }) => type === 'real') : [];

  /** The seeds and whatever they reach. */
  downstream(isSeed: (node: Expr) => boolean, edges: Edges): Set<Expr> {
    const users = new Map<Expr, Expr[]>(this.nodes.map((node) => [node, []]));
    for (const node of this.nodes) for (const source of edges(node)) users.get(source)!.push(node);
    return new Set(postorder(this.nodes.filter(isSeed), (node) => users.get(node)!));
  }

  /** The nodes on a differentiable path from a seed to one of `outputs`. */
  active(outputs: readonly Expr[], isSeed: (node: Expr) => boolean): Expr[] {
    const varied = this.downstream(isSeed, this.smoothSources);
    return postorder(outputs, this.smoothSources).filter((node) => varied.has(node));
  }
}

/** The nodes that carry a derivative, and the slots of each loop that do. */
export class Activity {
  readonly #nodes = new Set<Expr>();
  readonly #slots = new Map<Expr, Set<number>>();

  constructor(nodes: readonly Expr[]) {
    this.include(nodes);
  }

  include(nodes: readonly Expr[]): void {
    for (const node of nodes) {
      this.#nodes.add(node);
      if (node.op !== 'state' && node.op !== 'result') continue;
      this.#slots.set(indexOf(node), (this.#slots.get(indexOf(node)) ?? new Set<number>()).add(node.value!));
    }
  }

  has(node: Expr): boolean {
    return this.#nodes.has(node);
  }

  slotsOf(loop: Expr): number[] {
    return [...(this.#slots.get(loop.args[0]) ?? [])];
  }
}
