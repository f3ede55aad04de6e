// Unit cubes centred on the integer points of a ball that grows with time. One is always centred on x0.
import { logGamma } from '@kolmo/math';
import type { Forward } from '../forward.js';
import { BULK, gaussianRadius, type Frame } from './frame.js';

/** Plain data. Lists run over the dates 0 to `steps`, and lengths are in cubes. */
export interface Layout {
  readonly steps: number;
  /** The state is `centres[date]` + `axes` × position. */
  readonly axes: readonly number[];
  readonly centres: readonly (readonly number[])[];
  /** Of the ball that holds the cubes' centres. */
  readonly radii: readonly number[];
  /** Of the smaller ball in which the solution answers, clear of the boundary's error. */
  readonly trusted: readonly number[];
}

export interface Cubes {
  /** Nearest first, so that each date's cubes are a prefix of the next date's. */
  readonly centres: Float64Array;
  readonly counts: readonly number[];
  /** The place in that order of each integer point of the box from −`half` to `half`, or the total if it has none. */
  readonly ranks: Float64Array;
  readonly half: number;
}

/** In few dimensions, it costs little to solve this many deviations around x0. */
const FREE_REACH = [2, 2, 1];
/** The normal quantile of 95% of the paths. */
const AMONG = 1.645;

/** `edge` is in deviations of the last date's state. The tail that is cut off falls as the steps rise. */
export function layoutOf(frame: Frame, { dimension, horizon }: Forward, steps: number, edge: number): Layout {
  const times = Array.from({ length: steps + 1 }, (_, date) => (horizon * date) / steps);
  // A point among the paths from x0 needs no more room. The date before it must hold it.
  const among = gaussianRadius(dimension, AMONG);
  const reach = frame.wanted
    .map(({ t, distance }) => distance - among * frame.spread(Math.max(t - horizon / steps, 0)))
    .reduce((a, b) => Math.max(a, b), FREE_REACH[dimension - 1] ?? 0);
  const ball = (quantile: number, margin: number, push = 0): number[] => {
    const radius = gaussianRadius(dimension, quantile);
    return times.map((t) => (reach + radius * frame.spread(t) + (push * t) / horizon) / edge + margin);
  };
  const tail = Math.max(BULK, 1.5 + 0.45 * Math.log2(steps));
  return {
    steps,
    axes: [...frame.axes].map((entry) => entry * edge),
    centres: times.map((t) => frame.centre(t)),
    // The tail has room for a push of one deviation.
    radii: ball(tail, 0.75, Math.max(frame.push - 1, 0)),
    trusted: ball(BULK, 0.5),
  };
}

/** About how many cubes all dates have together, and how large the table of ranks is, without listing them. */
export function sizeOf({ radii, centres, steps }: Layout): { cubes: number; box: number } {
  const dimension = centres[0].length;
  const unitBall = Math.exp((dimension / 2) * Math.log(Math.PI) - logGamma(dimension / 2 + 1));
  return {
    cubes: radii
      .slice(0, steps)
      .reduce((total, radius) => total + Math.max(unitBall * radius ** dimension, 1), 0),
    box: (2 * Math.floor(radii[steps - 1]) + 1) ** dimension,
  };
}

/** The place of an integer point in the table of ranks. */
export const boxIndex = (centre: readonly number[], half: number): number =>
  centre.reduce((index, k) => index * (2 * half + 1) + k + half, 0);

export function cubesOf({ radii, centres, steps }: Layout): Cubes {
  const dimension = centres[0].length;
  const largest = radii[steps - 1];
  const half = Math.floor(largest);
  const found: { centre: number[]; square: number }[] = [];
  const extend = (centre: number[], square: number): void => {
    if (square > largest ** 2) return;
    if (centre.length === dimension) found.push({ centre, square });
    else for (let k = -half; k <= half; k++) extend([...centre, k], square + k * k);
  };
  extend([], 0);
  found.sort((a, b) => a.square - b.square);

  const ranks = new Float64Array((2 * half + 1) ** dimension).fill(found.length);
  found.forEach(({ centre }, rank) => (ranks[boxIndex(centre, half)] = rank));
  let count = 0;
  const counts = radii.slice(0, steps).map((radius) => {
    while (count < found.length && found[count].square <= radius ** 2) count++;
    return count;
  });
  return { centres: Float64Array.from(found.flatMap(({ centre }) => centre)), counts, ranks, half };
}

/** The centre of the cube that holds a position, or of a near one if none does. */
export function nearestCube(position: readonly number[], radius: number): number[] {
  const centre = position.map(Math.round);
  const square = centre.reduce((total, k) => total + k * k, 0);
  // Pulling in the coordinate that gains most keeps as close as the ball allows.
  for (let left = square; left > radius ** 2;) {
    const costs = centre.map((k, i) => (k === 0 ? Infinity : Math.abs(position[i] - k + Math.sign(k))));
    const i = costs.indexOf(Math.min(...costs));
    left -= 2 * Math.abs(centre[i]) - 1;
    centre[i] -= Math.sign(centre[i]);
  }
  return centre;
}
