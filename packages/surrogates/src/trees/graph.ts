import {
  add,
  atan2,
  gather,
  gt,
  loop,
  stack,
  stopGradient,
  sub,
  toInt,
  toReal,
  type Expr,
} from '@kolmo/kernel';
import type { SurrogateKind, Weight } from '../graph.js';
import type { FittedModel } from '../model.js';
import { ensembleOf, treeAt } from './ensemble.js';
import { boostingModel, forestModel, sumOf } from './evaluator.js';
import { addInLanes } from './lanes.js';

export const boostingKind: SurrogateKind = {
  ...boostingModel,
  evaluator: (model) => sumOf(ensembleOf(model), addInLanes),
  formula,
};
export const forestKind: SurrogateKind = { ...forestModel, formula };

/** Each tree is walked for as many steps as it is deep. A leaf is its own left child, and never goes right. */
function formula(model: FittedModel, weight: Weight): (x: readonly Expr[]) => Expr {
  const ensemble = ensembleOf(model);
  const { offset, edges, starts, tests, children, values } = ensemble;
  const lefts = new Float64Array(values.length);
  const depths = new Float64Array(starts.length - 1).map((_, tree) => {
    const own = treeAt(ensemble, tree).children;
    const levels = new Int32Array(own.length);
    own.forEach((left, node) => {
      lefts[starts[tree] + node] = starts[tree] + (left || node);
      if (left) levels[left] = levels[left + 1] = levels[node] + 1;
    });
    return levels.reduce((deepest, level) => Math.max(deepest, level));
  });
  const perNode = (key: string, of: (node: number) => number): Expr =>
    weight(
      key,
      values.map((_, node) => of(node)),
    );
  const input = perNode('inputs', (node) => tests[node] >> 8);
  const threshold = perNode('thresholds', (node) => (children[node] ? edges[tests[node]] : Infinity));
  const [left, value] = [weight('lefts', lefts), weight('values', values)];
  const [root, depth] = [weight('roots', Float64Array.from(starts)), weight('depths', depths)];
  const start = weight('offset', offset);

  return (x) => {
    const point = stack(x);
    const leafOf = (tree: Expr): Expr =>
      loop({
        count: toInt(gather(depth, tree)),
        state: gather(root, tree),
        step: (node) =>
          add(gather(left, node), toReal(gt(gather(point, gather(input, node)), gather(threshold, node)))),
      });
    const total = loop({
      count: depths.length,
      state: start,
      step: (sum, tree) => add(sum, gather(value, leafOf(tree))),
    });
    return add(total, withoutDerivative(x));
  };
}

/** Zero, with a derivative of NaN. Differentiating the trees alone would give 0, and pass it off as a Greek. */
function withoutDerivative(x: readonly Expr[]): Expr {
  const zero = x.map((input) => sub(input, stopGradient(input))).reduce((a, b) => add(a, b));
  return atan2(zero, zero);
}
