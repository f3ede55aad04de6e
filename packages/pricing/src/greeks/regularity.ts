import { add, column, discontinuities, floor, rewrite, type Expr } from '@kolmo/kernel';
import { structureCache, type NoiseSource } from '@kolmo/sde/engine';
import { pathValue } from '../monte-carlo/path-value.js';
import { keyOf, type Plan } from '../monte-carlo/plan.js';

/**
 * How a path's value depends on an input. Only where it is `smooth`, which allows kinks, is the mean of its
 * derivative the derivative of its mean with a finite variance. It `jumps` through a comparison or a rounding.
 * It is `steep` through a root of something random, whose slope has no bound near zero.
 */
export type Regularity = 'smooth' | 'steep' | 'jumps';

const classifiers = /* @__PURE__ */ structureCache<(input: Expr) => Regularity>();

function classifier(plan: Plan): (input: Expr) => Regularity {
  const draws: Expr[] = [];
  const noise: NoiseSource = (count, use) => {
    const normals = column(use, count);
    draws.push(normals);
    return { initial: {}, draw: () => ({ normals, state: {} }) };
  };
  // Roots are marked with a rounding, so that one search finds both.
  const marks = new Set<Expr>();
  const marked = rewrite([pathValue(plan, { noise }).value], (node) => {
    if (node.op !== 'sqrt' && node.op !== 'pow') return node;
    const mark = floor(node.args[0]);
    marks.add(mark);
    return add(node, mark);
  });
  const random = new Set(discontinuities(marked, draws));
  const known = new Map<string | undefined, Regularity>();
  return (input) => {
    if (!known.has(input.name)) {
      const found = discontinuities(marked, input);
      const steep = found.some((node) => random.has(node)) ? 'steep' : 'smooth';
      known.set(input.name, found.some((node) => !marks.has(node)) ? 'jumps' : steep);
    }
    return known.get(input.name)!;
  };
}

export function regularityOf(plan: Plan, input: Expr): Regularity {
  return classifiers(keyOf(plan), () => classifier(plan))(input);
}
