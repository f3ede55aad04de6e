import { heldOutDesign } from '../designs.js';
import { axesOf, byName, type Axis, type Columns, type Domain } from '../domain.js';
import { designPoints, type Design } from '../space-filling.js';
import { ProgramRunner, type Program } from './program.js';

export const DEFAULT_POINTS = 1024;

/** The point of the domain where one formula is least or greatest, as far as moving one input at a time finds it. */
function extreme(axes: readonly Axis[], value: (x: Float64Array) => number): Float64Array {
  let best = Float64Array.from(axes, ({ min, max }) => (min + max) / 2);
  for (const [i, { min, max }] of [...axes.entries(), ...axes.entries()]) {
    for (const end of [min, max]) {
      const moved = best.with(i, end);
      if (value(moved) > value(best) && value(moved) < Infinity) best = moved;
    }
  }
  return best;
}

/**
 * Formulas reach their extremes in the domain's corners, which no sequence of points comes near. So a design that is
 * left to the learner gives some of its points to the extremes, the corners and the edges.
 */
export async function reachingDesign(
  domain: Domain,
  program: Program,
  given: Partial<Design>,
  seed: number,
): Promise<Partial<Design>> {
  const { count = DEFAULT_POINTS, replicates, ...rest } = given;
  const design = { density: 'edges', seed, ...rest, count } as const;
  if (given.type || given.states) return { ...design, replicates };
  const spread = await designPoints(domain, design);
  const axes = axesOf(domain);
  const runner = new ProgramRunner(program);
  const extremes = program.results.flatMap((_, k) =>
    [1, -1].map((sign) => extreme(axes, (x) => sign * runner.values(x)[k])),
  );
  // Another seed than the validation's, whose points on the edges must stay fresh.
  const border: Columns = heldOutDesign(domain, { count: Math.ceil(count / 4), seed: design.seed + 1 });
  const columns = Object.values(border);
  const outermost = [
    ...extremes,
    ...Array.from(columns[0], (_, row) => Float64Array.from(columns, (column) => column[row])),
  ].filter((x) => runner.values(x).every(Number.isFinite));
  const added = [...new Map(outermost.map((x) => [x.join(), x])).values()].slice(0, count >> 2);
  const states = byName(Object.keys(domain), (i) =>
    spread[axes[i].name].map((x, row) => added[row - (count - added.length)]?.[i] ?? x),
  );
  return { states, count, replicates };
}
