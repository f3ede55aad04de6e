// Greeks on the grid. Each moves one input on two fine meshes, which stay as they are, so that their
// errors cancel in the difference.
import { shiftRate } from '@kolmo/market';
import { payoffAt, type Problem } from './problem.js';
import { extrapolate, type Refinement } from './refine.js';
import { solve } from './solve.js';
import { eventsOf, SAME_TIME, timesAt } from './time-mesh.js';

/** The problem with an input moved, or nothing if that would leave the input's range. */
export type Move = (shift: number) => Problem | undefined;

const RATE_SHIFT = 1e-4;
const RELATIVE_SHIFT = 1e-3;
/** Larger, for a second difference. */
const SURFACE_SHIFT = 5e-3;

function valuesOn(grid: Refinement, problem: Problem, times = grid.times): Record<'price' | 'delta', number> {
  const [coarse, fine] = [grid.greekLevel - 1, grid.greekLevel].map((k) =>
    solve(problem, grid.spots, k, timesAt(times, k)),
  );
  return { price: extrapolate(coarse.price, fine.price), delta: extrapolate(coarse.delta, fine.delta) };
}

/** One-sided at the end of the input's range. `size` is that of the input. */
export function slopeOf(grid: Refinement, move: Move, size: number): number {
  const shift = RELATIVE_SHIFT * Math.max(Math.abs(size), 0.01);
  const [down, up] = [move(-shift), move(shift)];
  const sides = Number(down !== undefined) + Number(up !== undefined);
  return (
    (valuesOn(grid, up ?? grid.problem).price - valuesOn(grid, down ?? grid.problem).price) / (sides * shift)
  );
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
  const moving = new Set(eventsOf(grid.problem).filter((time) => time > SAME_TIME * expiry));
  const stretched = grid.times.filter(({ start, end }) => moving.has(start) !== moving.has(end));
  const step = RELATIVE_SHIFT * Math.min(...stretched.map(({ start, end }) => end - start));
  const after = (passed: number): number => {
    const retime = (time: number): number => (moving.has(time) ? time - passed : time);
    const moved: Problem = {
      ...grid.problem,
      expiry: retime(expiry),
      exercise: exercise === 'any time' ? exercise : exercise.map(retime),
      dividends: dividends.map(({ time, amount }) => ({ time: retime(time), amount })),
    };
    const times = grid.times.map(({ start, end, steps, towards }) => ({
      start: retime(start),
      end: retime(end),
      steps,
      ...(towards !== undefined && { towards: retime(towards) }),
    }));
    return valuesOn(grid, moved, times).price;
  };
  // One-sided, because a forward rate or a volatility may jump just after a date.
  const [coarse, fine] = grid.estimate().levels.slice(grid.greekLevel - 1);
  const now = extrapolate(coarse.price, fine.price);
  return (4 * (after(step) - now) - (after(2 * step) - now)) / (2 * step);
}

/** Delta and gamma when the volatility, as `volatilityAt` gives it, moves along with the spot. */
export function spotGreeksOf(
  grid: Refinement,
  volatilityAt: (spot: number) => Problem['volatility'],
): Record<'delta' | 'gamma', number> {
  const { problem } = grid;
  const { delta, gamma } = grid.estimate();
  const shift = SURFACE_SHIFT * problem.spot;
  const [down, here, up] = [-shift, 0, shift].map((by) =>
    valuesOn(grid, { ...problem, volatility: volatilityAt(problem.spot + by) }),
  );
  return {
    delta: delta + (up.price - down.price) / (2 * shift),
    gamma: gamma + (up.delta - down.delta) / shift + (up.price - 2 * here.price + down.price) / shift ** 2,
  };
}

/** The payoff's slope, which is the delta at expiry. */
export function deltaAtExpiry(problem: Problem): number {
  const shift = 1e-7 * problem.spot;
  return (payoffAt(problem, problem.spot + shift) - payoffAt(problem, problem.spot - shift)) / (2 * shift);
}
