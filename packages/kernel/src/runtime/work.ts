// A count of operations, from the graph and its parameters alone: never from a clock, so that plans repeat.
import { isConstant, isFunction, isPrimitive, loopParts, type Expr } from '../graph/node.js';
import { rangeOf } from '../graph/range.js';
import { scalarFunction } from '../graph/scalar.js';
import type { Scopes } from '../graph/scopes.js';
import type { Kernel } from '../kernel.js';

export type Parameters = Readonly<Record<string, number | ArrayLike<number> | undefined>>;

const FUNCTION_WORK = 30;
/** Assumed where a count is unknown, and of a loop that can stop early and has a fixed count as its last resort. */
const TYPICAL_STEPS = 8;

/** What a count typically is: a loop's index stands for its middle, and an element for its array's mean. */
function typical(node: Expr, parameters: Parameters, depth = 0): number {
  const of = (arg: Expr): number => typical(arg, parameters, depth + 1);
  if (depth > 8) return NaN;
  if (node.op === 'constant') return node.value!;
  if (node.op === 'index') return Math.floor(of(node.args[0]) / 2);
  if (node.op === 'gather') return of(node.args[0]);
  if (node.op === 'parameter' || node.op === 'lookup') {
    const given = parameters[node.name!] ?? NaN;
    return typeof given === 'number' ? given : Array.from(given).reduce((a, b) => a + b, 0) / given.length;
  }
  const [a, b = node.value!, c] = node.args.map(of);
  const apply = isPrimitive(node.op) ? scalarFunction(node.op, 'real') : undefined;
  return node.op === 'toInt' ? a : (apply?.(a, b, c) ?? NaN);
}

function workOf({ op, args, length }: Expr): number {
  if (op === 'matVec' || op === 'vecMat') return 2 * args[0].length;
  if (op === 'outer') return length;
  if (op === 'sum' || op === 'largest' || op === 'smallest') return args[0].length;
  if (op === 'scatter' || op === 'scatterAdd') return args[1].length || 1;
  if (isFunction(op)) return FUNCTION_WORK * (length || 1);
  return isPrimitive(op) || op === 'gather' || op === 'column' ? length || 1 : 0;
}

/** About how many operations a compiler has to translate. */
export const codeSizeOf = ({ nodes }: Kernel): number =>
  nodes.reduce((total, { op }) => total + (isFunction(op) ? FUNCTION_WORK : op === 'constant' ? 0 : 1), 0);

/** The operations that `nodes` take on one row, given the parameters. */
export function workModel(
  nodes: readonly Expr[],
  scopes: Scopes,
  overhead: number = 1,
): (parameters: Parameters) => number {
  const fixed = nodes.reduce((total, node) => total + workOf(node), overhead);
  const loops = nodes
    .filter(({ op }) => op === 'loop')
    .map((loop) => ({ ...loopParts(loop), body: workModel(scopes.bodyOf(loop).nodes, scopes) }));
  return (parameters) =>
    loops.reduce((total, { count, guard, body }) => {
      const estimate = typical(count, parameters);
      const steps = Number.isFinite(estimate)
        ? Math.max(estimate, 0)
        : Math.min(rangeOf(count)[1], TYPICAL_STEPS);
      // A count given at run time is a horizon, and a tile goes on until its last row has stopped.
      const untilStopped = isConstant(count) ? Math.min(steps, TYPICAL_STEPS) : steps;
      return total + (isConstant(guard, 1) ? steps : untilStopped) * body(parameters);
    }, fixed);
}
