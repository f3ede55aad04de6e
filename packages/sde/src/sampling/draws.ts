import { stepsOf, type TimeGrid } from '../grid.js';
import type { NoiseUse } from '../noise.js';
import type { Process } from '../process.js';

/** When each draw of a walk ends, in years from today. */
export function drawTimes({ exact }: Process, grid: TimeGrid, use: NoiseUse): readonly number[] {
  return exact || use === 'dates' ? grid.dates : Array.from(stepsOf(grid), ([, end]) => end);
}

/** The share of the whole time that each draw covers. One that takes no time is still a normal, so gets a little. */
export function drawShares(times: readonly number[]): number[] {
  const horizon = times[times.length - 1] || 1;
  return times.map((time, k) => Math.max((time - (times[k - 1] ?? 0)) / horizon, 1e-3 / times.length));
}

/** How many normals each draw holds, for each use that the scheme has. */
export function drawSizes({ dynamics }: Process): [use: NoiseUse, count: number][] {
  const sizes: [NoiseUse, number][] = [
    ['steps', dynamics.factors],
    ['dates', dynamics.dateFactors],
  ];
  return sizes.filter(([, count]) => count > 0);
}
