// Chooses an input's warp from the function's values along a few lines parallel to that axis.
import { AxisScale, type Warp } from '../chebyshev/scale.js';
import type { Axis } from '../domain.js';
import { chebyshevSum, expansions } from './nodes.js';

/** In half-ranges from the middle of the axis. A bend outside the range acts as a shifted logarithm. */
const PLACES = [-1.5, -1.2, -1, -0.75, -0.5, -0.35, -0.2, -0.1, 0, 0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.2, 1.5];
const WIDTHS = [0.05, 0.12, 0.25, 0.5];
/** A less familiar warp must cost at most this share of the best so far. */
const CLEAR_GAIN = 0.93;

/** The warp in which `lines`, each a Chebyshev series in the unwarped input, take the fewest digits to state. */
export function bestWarp(axis: Axis, lines: readonly Float64Array[], tolerance: number): Warp {
  const plain = new AxisScale(axis, 'linear');
  const count = Math.max(17, lines[0].length);
  const digits = (warp: Warp): number => {
    const scale = new AxisScale(axis, warp);
    const warped = lines.map((line) => (u: number) => chebyshevSum(line, plain.toUnit(scale.fromUnit(u))));
    const series = expansions(warped, count);
    return series[0].reduce(
      (sum, _, k) => sum + Math.log1p(Math.max(...series.map((line) => Math.abs(line[k]))) / tolerance),
      0,
    );
  };
  const half = (axis.max - axis.min) / 2;
  const bends = PLACES.flatMap((place) =>
    WIDTHS.map((width) => ({ around: axis.min + half * (1 + place), width: half * width })),
  );
  // Over a range this narrow a logarithm is a straight line, with rounding error of its own.
  const named: Warp[] = axis.min > 0 && axis.max > 1.01 * axis.min ? ['sqrt', 'log'] : [];
  let best = { warp: 'linear' as Warp, cost: digits('linear') };
  for (const family of [named, bends]) {
    const [rival] = family.map((warp) => ({ warp, cost: digits(warp) })).sort((a, b) => a.cost - b.cost);
    if (rival?.cost < CLEAR_GAIN * best.cost) best = rival;
  }
  return best.warp;
}
