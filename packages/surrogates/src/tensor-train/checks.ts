// Points at which a train is measured. Errors peak in narrow parts of the boundary, which random points seldom
// reach, so the worst of them climb to nearby points that are worse still.
import { indices } from '../statistics.js';
import type { Key } from './bond.js';
import { GRID_POINTS } from './nodes.js';

/** The chance that a coordinate is at an end of its range, by turns. */
const END_SHARES = [0, 0.75, 0, 0.5];

type Draw = (bound: number) => number;

/** The grid's first two points are its ends. */
const randomNode = (endShare: number, draw: Draw): number =>
  draw(draw(100) < 100 * endShare ? 2 : GRID_POINTS);

export function randomPoints(count: number, inputs: number, draw: Draw): Key[] {
  return Array.from({ length: count }, (_, row) =>
    String.fromCharCode(
      ...Array.from({ length: inputs }, () => randomNode(END_SHARES[row % END_SHARES.length], draw)),
    ),
  );
}

export interface Peak {
  readonly point: Key;
  readonly error: number;
}

/** The `count` distinct points with the largest errors, worst first. */
export function worstOf(points: readonly Key[], errors: Float64Array, count: number): Peak[] {
  const least = errors.toSorted().at(-Math.min(4 * count, errors.length))!;
  const rows = indices(points.length)
    .filter((row) => errors[row] >= least)
    .sort((a, b) => errors[b] - errors[a]);
  const distinct = new Map(Array.from(rows, (row) => [points[row], errors[row]]));
  return Array.from(distinct, ([point, error]) => ({ point, error })).slice(0, count);
}

/** In each step, every peak tries two changes of each input alone, and takes the one with the largest error. */
export async function climbed(
  starts: readonly Peak[],
  steps: number,
  errorsAt: (points: readonly Key[]) => Promise<Float64Array> | Float64Array,
  draw: Draw,
): Promise<Peak[]> {
  const peaks = [...starts];
  const tries = 2 * peaks[0].point.length;
  for (let step = 0; step < steps; step++) {
    const points = peaks.flatMap(({ point }) =>
      Array.from({ length: tries }, (_, at) => {
        const node = String.fromCharCode(randomNode(at % 2, draw));
        return point.slice(0, at >> 1) + node + point.slice((at >> 1) + 1);
      }),
    );
    (await errorsAt(points)).forEach((error, at) => {
      const owner = Math.floor(at / tries);
      if (error > peaks[owner].error) peaks[owner] = { point: points[at], error };
    });
  }
  return peaks.sort((a, b) => b.error - a.error);
}
