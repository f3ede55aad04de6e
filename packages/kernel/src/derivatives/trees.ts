import { toExpr } from '../graph/arithmetic.js';
import type { Mapped } from '../graph/loop.js';
import { isExpr, type Expr, type Value } from '../graph/node.js';

const isLeaf = (tree: unknown): boolean => typeof tree !== 'object' || tree === null || isExpr(tree);

/** The leaves of `tree`, in the order of those of `shape`. */
export function flatten(tree: unknown, shape: unknown = tree): Expr[] {
  if (isLeaf(shape)) return [toExpr(tree as Value)];
  const branches = tree as Record<string, unknown> | undefined;
  return Object.entries(shape as object).flatMap(([key, part]) => flatten(branches?.[key], part));
}

export function shapedLike<T>(shape: T, leaves: readonly Expr[]): Mapped<T> {
  let position = 0;
  const build = (part: unknown): unknown => {
    if (isLeaf(part)) return leaves[position++];
    if (Array.isArray(part)) return part.map(build);
    return Object.fromEntries(Object.entries(part as object).map(([key, child]) => [key, build(child)]));
  };
  return build(shape) as Mapped<T>;
}
