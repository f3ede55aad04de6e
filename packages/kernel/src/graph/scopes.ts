// A loop's body is not stored: it is whatever depends on the loop's index. That hoists the rest for free.
import { loopParts, type Expr } from './node.js';
import { postorder } from './walk.js';

export interface Body {
  /** The nodes computed in every step, in order: index, states and inner loops, but no inner body. */
  readonly nodes: readonly Expr[];
  /** The outer nodes that the body reads. */
  readonly captures: readonly Expr[];
}

/** Answers which loop each node belongs to, remembering what it has worked out. */
export class Scopes {
  readonly #open = new Map<Expr, readonly Expr[]>();
  readonly #bodies = new Map<Expr, Body>();

  /** The indices of the loops that must surround `root`. */
  openIndices(root: Expr): readonly Expr[] {
    const open = this.#open;
    if (open.has(root)) return open.get(root)!;
    for (const node of postorder([root], ({ args }) => args.filter((arg) => !open.has(arg)))) {
      const indices = new Set(node.args.flatMap((arg) => open.get(arg)!));
      if (node.op === 'index') indices.add(node);
      if (node.op === 'loop') indices.delete(node.args[0]);
      open.set(node, [...indices]);
    }
    return open.get(root)!;
  }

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
