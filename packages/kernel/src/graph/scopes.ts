// A loop's body is not stored: it is whatever depends on the loop's index. That hoists the rest for free.
import { loopParts, type Expr } from './node.js';
import { postorder, visitNew } from './walk.js';

export interface Body {
  /** The nodes computed in every step, in order: index, states and inner loops, but no inner body. */
  readonly nodes: readonly Expr[];
  /** The outer nodes that the body reads. */
  readonly captures: readonly Expr[];
}

const NONE: readonly Expr[] = [];

function union(a: readonly Expr[], b: readonly Expr[]): readonly Expr[] {
  if (a.length === 0) return b;
  return a === b || b.every((x) => a.includes(x)) ? a : [...new Set([...a, ...b])];
}

/** Answers which loop each node belongs to, remembering what it has worked out. */
export class Scopes {
  readonly #open = new Map<Expr, readonly Expr[]>();
  readonly #bodies = new Map<Expr, Body>();

  /** The indices of the loops that must surround `root`. */
  openIndices(root: Expr): readonly Expr[] {
    if (!this.#open.has(root)) visitNew([root], this.#open, this.#findOpen);
    return this.#open.get(root)!;
  }

  /** Most nodes share the list of one of their arguments. */
  readonly #findOpen = (node: Expr): void => {
    let indices: readonly Expr[] = NONE;
    for (const arg of node.args) indices = union(indices, this.#open.get(arg)!);
    if (node.op === 'index') indices = [...indices, node];
    if (node.op === 'loop') indices = indices.filter((index) => index !== node.args[0]);
    this.#open.set(node, indices);
  };

  /** What must be known before `node` can be computed. For a loop that includes its captures. */
  inputsOf(node: Expr): readonly Expr[] {
    if (node.op === 'index') return [];
    if (node.op !== 'loop') return node.args;
    const { count, initial } = loopParts(node);
    return [count, ...initial, ...this.bodyOf(node).captures];
  }

  /** The nodes outside all loop bodies that `roots` need, in order. */
  outermost(roots: readonly Expr[]): Expr[] {
    return postorder(roots, (node) => this.inputsOf(node));
  }

  bodyOf(loop: Expr): Body {
    let body = this.#bodies.get(loop);
    if (!body) {
      const { index, guard, next } = loopParts(loop);
      const inside = (node: Expr): boolean => this.openIndices(node).includes(index);
      const reached = postorder([guard, ...next], (node) => (inside(node) ? this.inputsOf(node) : []));
      body = { nodes: reached.filter(inside), captures: reached.filter((node) => !inside(node)) };
      this.#bodies.set(loop, body);
    }
    return body;
  }
}
