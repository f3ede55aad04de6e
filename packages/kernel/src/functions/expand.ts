import type { Expr, FunctionOp, Precision } from '../graph/node.js';

/** A function in terms of primitives and of other functions, which lowering expands in turn. */
export function expandFunction(op: FunctionOp, args: readonly Expr[], precision: Precision): Expr {
  throw new Error(`No expansion of ${op} with ${args.length} arguments in ${precision}.`);
}
