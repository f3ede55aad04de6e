// Greeks on the grid. Each moves one input on the two finest meshes, which stay as they are, so that their
// errors cancel in the difference.
import { shiftRate } from '@kolmo/market';
import { payoffAt, type Problem } from './problem.js';
import { extrapolate, type Refinement } from './refine.js';
import { solve } from './solve.js';
import { eventsOf, timesAt } from './time-mesh.js';

/** The problem with an input moved, or nothing if that would leave the input's range. */
export type Move = (shift: number) => Problem | undefined;

const RATE_SHIFT = 1e-4;
const RELATIVE_SHIFT = 1e-3;

function priceOn(
  { spots, times, level }: Refinement,
  problem: Problem,
  retime = (time: number) => time,
): number {
  const at = (k: number): number => solve(problem, spots, k, timesAt(times, k).map(retime)).price;
  return extrapolate(at(level - 1), at(level));
}

/** One-sided at the end of the input's range. `size` is that of the input. */
export function slopeOf(grid: Refinement, move: Move, size: number): number {
  const shift = RELATIVE_SHIFT * Math.max(Math.abs(size), 0.01);
  const [down, up] = [move(-shift), move(shift)];
  const sides = Number(down !== undefined) + Number(up !== undefined);
  return (priceOn(grid, up ?? grid.problem) - priceOn(grid, down ?? grid.problem)) / (sides * shift);
}

/** For a parallel shift of the curve. */
export const curveSlopeOf = (grid: Refinement, curve: 'rate' | 'dividendYield'): number =>
  slopeOf(
    grid,
    (shift) => ({ ...grid.problem, [curve]: shiftRate(grid.problem[curve], shift) }),
    RATE_SHIFT / RELATIVE_SHIFT,
  );

/** Expiry, exercise dates and dividends all draw nearer. */
export function thetaOf(grid: Refinement): number {
  const { expiry, exercise, dividends } = grid.problem;
  // A date that is all but here stays where it is: moving by less would leave only rounding.
  const events = eventsOf(grid.problem);
  const next = events.findIndex((time) => time > 1e-7 * expiry);
  const [start, first] = [events[next - 1] ?? 0, events[next]];
  const step = RELATIVE_SHIFT * (first - start);
  const after = (passed: number): number => {
    const retime = (time: number): number =>
      time - passed * Math.min(Math.max(time - start, 0) / (first - start), 1);
    const moved: Problem = {
      ...grid.problem,
      expiry: retime(expiry),
      exercise: exercise === 'any time' ? exercise : exercise.map(retime),
      dividends: dividends.map(({ time, amount }) => ({ time: retime(time), amount })),
    };
    return priceOn(grid, moved, retime);
  };
  return (after(step) - after(-step)) / (2 * step);
}

/** The payoff's slope, which is the delta at expiry. */
export function deltaAtExpiry(problem: Problem): number {
  const shift = 1e-7 * problem.spot;
  return (payoffAt(problem, problem.spot + shift) - payoffAt(problem, problem.spot - shift)) / (2 * shift);
}
