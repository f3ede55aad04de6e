import { InputError } from '../errors.js';
import { toExpr } from './arithmetic.js';
import { isExpr, type Expr, type Value } from './node.js';

/** Formulas or numbers, nested in records and arrays. */
export type Tree = Value | readonly Tree[] | { readonly [key: string]: Tree };

/** The same nesting with `Leaf` at every leaf. */
export type Mapped<T, Leaf = Expr> = T extends Value ? Leaf : { readonly [K in keyof T]: Mapped<T[K], Leaf> };

const isLeaf = (tree: unknown): boolean => typeof tree !== 'object' || tree === null || isExpr(tree);

/** The leaves of `tree` in the order of those of `shape`, whatever order its own keys have. */
export function flatten(tree: unknown, shape: unknown = tree, path: readonly string[] = []): Expr[] {
  if (!isLeaf(shape)) {
    const branches = tree as Record<string, unknown> | undefined;
    return Object.entries(shape as object).flatMap(([key, part]) =>
      flatten(branches?.[key], part, [...path, key]),
    );
  }
  if (tree === undefined && path.length > 0)
    throw new InputError(`A formula for "${path.join('.')}" is missing.`);
  return [toExpr(tree as Value)];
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
