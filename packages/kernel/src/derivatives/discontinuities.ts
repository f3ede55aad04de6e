import { lt } from '../graph/arithmetic.js';
import { isConstant, type Expr, type Op } from '../graph/node.js';
import { postorder } from '../graph/walk.js';
import { Flow } from './flow.js';
import { Inputs } from './inputs.js';
import { flatten, type Tree } from '../graph/trees.js';

const jumps: readonly Op[] = ['lt', 'le', 'eq', 'floor', 'round', 'toInt'];

/** How far the patterns below look into a formula. */
const DEPTH = 6;

/** Whether two formulas are written alike, apart from the order of a difference, and so vanish together. */
function vanishTogether(a: Expr, b: Expr, depth = DEPTH): boolean {
  if (a === b) return true;
  const isAlike =
    a.op === b.op && a.value === b.value && a.name === b.name && a.args.length === b.args.length;
  if (!isAlike || depth === 0 || a.op === 'index') return false;
  const match = (args: readonly Expr[]): boolean =>
    args.every((arg, k) => vanishTogether(arg, b.args[k], depth - 1));
  return match(a.args) || (a.op === 'sub' && match(a.args.toReversed()));
}

function factorsOf(node: Expr, depth = DEPTH): Expr[] {
  const isProduct = depth > 0 && (node.op === 'mul' || node.op === 'neg');
  return isProduct ? node.args.flatMap((arg) => factorsOf(arg, depth - 1)) : [node];
}

/** The `x` of `abs(x)`, `max(x, 0)` or `min(x, 0)`. */
function kinkOf({ op, args }: Expr): Expr | undefined {
  if (op === 'abs') return args[0];
  const isClipped = (op === 'max' || op === 'min') && args.some((arg) => isConstant(arg, 0));
  return isClipped ? args.find((arg) => !isConstant(arg, 0)) : undefined;
}

/** A quotient such as `abs(x) / x` is a step with no comparison in it. This gives the comparison. */
function withStepShown(node: Expr): Expr {
  if (node.op !== 'div') return node;
  const [above, below] = node.args.map((arg) => factorsOf(arg));
  const cancelled = (kinked: Expr[], others: Expr[]): Expr | undefined =>
    kinked.map(kinkOf).find((x) => x && others.some((other) => vanishTogether(x, kinkOf(other) ?? other)));
  const x = cancelled(above, below) ?? cancelled(below, above);
  return x ? lt(x, 0) : node;
}

/**
 * The comparisons and roundings that move with `inputs` and feed `outputs`, except through `stopGradient`.
 * Derivatives see each as flat, so unless this is empty their mean over paths may miss the effect of a jump.
 */
export function discontinuities(outputs: Tree, inputs: Tree): Expr[] {
  const roots = flatten(outputs);
  const flow = new Flow(roots);
  const given = new Inputs(flatten(inputs), flow);
  const varied = flow.downstream((node) => given.match(node) !== undefined, flow.smoothSources);
  const used = postorder(roots, (node) => (node.op === 'stopGradient' ? [] : flow.sources(node)));
  return used
    .map(withStepShown)
    .filter(({ op, args }) => jumps.includes(op) && args.some((arg) => varied.has(arg)));
}
