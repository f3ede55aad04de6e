// A few calls that say what kind of function the pricer is, before any learner is paid for.
import { rootMeanSquare } from '@kolmo/math/mean';
import { coefficientsOf } from '../chebyshev/coefficients.js';
import { AxisScale } from '../chebyshev/scale.js';
import { chebyshevPoints } from '@kolmo/math';
import { byName } from '../domain.js';
import { designPoints } from '../space-filling.js';
import type { Labeller } from './labeller.js';
import type { NamedWarp } from './search.js';

/** So short a step that a function without noise is straight along it. */
const STEP = 1e-7;

export interface Noise {
  /** The standard deviation of what differs from one call to the next. */
  readonly independent: number;
  /** The typical standard error that the pricer reports, if any. */
  readonly reported: number | undefined;
  /** Of the labels. */
  readonly range: number;
  readonly size: number;
}

export async function probeNoise(labeller: Labeller, count: number, seed: number): Promise<Noise> {
  const points = await designPoints(labeller.domain, {
    type: 'latin-hypercube',
    density: 'edges',
    count,
    seed,
  });
  const { values, standardErrors } = await labeller.label(points);
  const near = await labeller.label(labeller.nudged(points, STEP));
  const far = await labeller.label(labeller.nudged(points, 2 * STEP));
  const bends = values.map((value, row) => value - 2 * near.values[row] + far.values[row]);
  return {
    independent: rootMeanSquare(bends) / Math.sqrt(6),
    reported: standardErrors && rootMeanSquare(standardErrors),
    range: Math.max(...values) - Math.min(...values),
    size: Math.max(...values.map(Math.abs)),
  };
}

export interface Shape {
  readonly warps: Readonly<Record<string, NamedWarp>>;
  /** Whether Chebyshev coefficients fall fast along every input, as they do without kinks and jumps. */
  readonly isSmooth: boolean;
}

const [LINES, NODES] = [2, 17];
export const shapeLabels = (inputs: number): number => 3 * LINES * NODES * inputs;
/** Of the labels' range. At 17 nodes a kink leaves some 1e-2 in the last coefficients. */
const SMOOTH_TAIL = 1e-3;

export async function probeShape(labeller: Labeller, range: number, seed: number): Promise<Shape> {
  const { axes, domain } = labeller;
  const names = Object.keys(domain);
  const anchors = await designPoints(domain, { type: 'latin-hypercube', count: LINES, seed });
  const nodes = chebyshevPoints(NODES);
  const tailAlong = async (input: number, warp: NamedWarp): Promise<number> => {
    const scale = new AxisScale(axes[input], warp);
    const lines = byName(names, (i) =>
      new Float64Array(LINES * NODES).map((_, row) =>
        i === input ? scale.fromUnit(nodes[row % NODES]) : anchors[names[i]][Math.floor(row / NODES)],
      ),
    );
    const { values } = await labeller.label(lines);
    let tail = 0;
    for (let first = 0; first < values.length; first += NODES) {
      const coefficients = coefficientsOf(values.subarray(first, first + NODES), [NODES]);
      tail += coefficients.subarray(-4).reduce((sum, value) => sum + Math.abs(value), 0) / LINES;
    }
    return tail;
  };

  const warps: Record<string, NamedWarp> = {};
  let worst = 0;
  for (const [i, { name, min, max }] of axes.entries()) {
    let [best, least] = ['linear' as NamedWarp, await tailAlong(i, 'linear')];
    // A square root that starts at 0 has no finite slope there.
    for (const warp of min > 0 && max > 3 * min && least > 1e-12 * range ? (['sqrt', 'log'] as const) : []) {
      const tail = await tailAlong(i, warp);
      if (tail < least / 3) [best, least] = [warp, tail];
    }
    warps[name] = best;
    worst = Math.max(worst, least);
  }
  return { warps, isSmooth: worst <= SMOOTH_TAIL * range };
}
