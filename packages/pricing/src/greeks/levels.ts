import { totalOf } from '../monte-carlo/level.js';
import { during } from '../monte-carlo/plan.js';
import type { Prepared } from '../monte-carlo/request.js';
import type { GreekChoice } from './names.js';
import { type SampledGreeks, sampleWithGreeks } from './simulated.js';

/** Joins the numbers at each place in trees of one shape. */
export function joined<Tree>(trees: readonly Tree[], join: (...numbers: number[]) => number): Tree {
  const [first] = trees;
  if (typeof first === 'number') return join(...(trees as readonly number[])) as Tree;
  const at = (key: string | number): unknown =>
    joined(
      trees.map((tree) => (tree as Record<string, unknown>)[key]),
      join,
    );
  if (Array.isArray(first)) return first.map((_, k) => at(k)) as Tree;
  return Object.fromEntries(Object.keys(first as object).map((key) => [key, at(key)])) as Tree;
}

/** The Greeks of all levels added up, each on the rows of its price. All take the bumps of the first. */
export async function greeksOf(
  { levels, controlVariates, options }: Prepared,
  choice: GreekChoice,
): Promise<SampledGreeks> {
  const parts: SampledGreeks[] = [];
  for (const [k, { level, rows }] of levels.entries()) {
    const progress = during(options, k / levels.length, (k + 1) / levels.length);
    // A level that has its price needs no controls again.
    const sampling = { rows, controlVariates: controlVariates && level.rows === 0 };
    parts.push(await sampleWithGreeks(level.plan, sampling, choice, progress, parts[0]?.worth));
  }
  return {
    ...parts[0],
    prices: totalOf(parts),
    greeks: joined(
      parts.map(({ greeks }) => greeks),
      (...all) => all.reduce((a, b) => a + b),
    ),
    greekErrors: joined(
      parts.map(({ greekErrors }) => greekErrors),
      Math.hypot,
    ),
  };
}
