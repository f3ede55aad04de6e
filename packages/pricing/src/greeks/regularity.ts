import { add, discontinuities, floor, rewrite, type Expr } from '@kolmo/kernel';
import { structureCache } from '@kolmo/sde/engine';
import { pathValue } from '../monte-carlo/path-value.js';
import { keyOf, type Plan } from '../monte-carlo/plan.js';

/**
 * How a path's value depends on an input. Only where it is `smooth`, which allows kinks, is the mean of its
 * derivative sure to be the derivative of its mean. It `jumps` through a comparison or a rounding. It is
 * `steep` through a root, whose slope has no bound near zero: that of a variance, or of 1 - rho².
 */
export type Regularity = 'smooth' | 'steep' | 'jumps';

const classifiers = /* @__PURE__ */ structureCache<(input: Expr) => Regularity>();

function classifier(plan: Plan): (input: Expr) => Regularity {
  // Roots are marked with a rounding, so that one search finds both.
  const marks = new Set<Expr>();
  const marked = rewrite([pathValue(plan).value], (node) => {
    if (node.op !== 'sqrt' && node.op !== 'pow') return node;
    const mark = floor(node.args[0]);
    marks.add(mark);
    return add(node, mark);
  });
  const known = new Map<string | undefined, Regularity>();
  return (input) => {
    if (!known.has(input.name)) {
      const found = discontinuities(marked, input);
      const jumps = found.some((node) => !marks.has(node));
      known.set(input.name, jumps ? 'jumps' : found.length > 0 ? 'steep' : 'smooth');
    }
    return known.get(input.name)!;
  };
}

/** A bridge with no variance touches a level or does not, though its formula has no comparison. */
const hasBareCrossing = ({ contract, process, grid }: Plan): boolean =>
  contract.fixings === 'continuous' && (!process.diffuses || !!grid.exDates?.at(-1));

export function regularityOf(plan: Plan, input: Expr): Regularity {
  if (hasBareCrossing(plan)) return 'jumps';
  return classifiers(keyOf(plan), () => classifier(plan))(input);
}
