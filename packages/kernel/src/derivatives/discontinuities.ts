import type { Expr, Op } from '../graph/node.js';
import { postorder } from '../graph/walk.js';
import { Flow } from './flow.js';
import { Inputs } from './inputs.js';
import { flatten, type Tree } from '../graph/trees.js';

const jumps: readonly Op[] = ['lt', 'le', 'eq', 'floor', 'round', 'toInt'];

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
  return used.filter(({ op, args }) => jumps.includes(op) && args.some((arg) => varied.has(arg)));
}
