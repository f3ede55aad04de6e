// The dates on which a problem's paths are looked at.
import { InputError } from '@kolmo/kernel/errors';
import { gridIn, type KernelValues, type Process, type TimeGrid } from '@kolmo/sde/engine';
import type { DecisionProblem } from '../problem.js';

export const MOST_DATES = 5000;
/** Dates that differ by this share differ by rounding alone. */
const SAME_DATE = 1e-12;
const EULER_STEPS_A_YEAR = 252;

/** Enough for the scheme's bias to be small beside the default standard error. */
export function defaultSteps(process: Process, horizon: number): number {
  const plenty = 4 * process.coarsestSteps(horizon);
  return process.scheme === 'qe' ? plenty : Math.max(plenty, Math.ceil(EULER_STEPS_A_YEAR * horizon));
}

function checkTimes(times: readonly number[]): void {
  if (times.length < 1 || times.length > MOST_DATES) {
    const message = `There must be between 1 and ${MOST_DATES} decision dates, got ${times.length}.`;
    throw new InputError(message, { field: 'times' });
  }
  const bad = times.findIndex(
    (time, k) => !(Number.isFinite(time) && time >= 0 && time > (times[k - 1] ?? -1)),
  );
  if (bad >= 0) {
    throw new InputError(`times must rise from 0 or later, got ${times[bad]} at position ${bad}.`, {
      field: 'times',
    });
  }
}

/** The simulation's grid, which also holds the memory's dates and ex-dates, and the tables that index it. */
export function datesOf(
  { process, times, memory, steps }: DecisionProblem,
  elapsed: (time: number) => number = () => 0,
): {
  grid: TimeGrid;
  values: KernelValues;
} {
  checkTimes(times);
  const horizon = times[times.length - 1];
  const others = memory?.times ?? [];
  const observed: number[] = [];
  let taken = 0;
  const positions = times.map((time) => {
    for (; others[taken] <= time * (1 + SAME_DATE); taken++) {
      if (others[taken] < time * (1 - SAME_DATE)) observed.push(others[taken]);
    }
    return observed.push(time) - 1;
  });
  const grid = gridIn(
    process.market,
    observed,
    process.exact ? 1 : (steps ?? defaultSteps(process, horizon)),
  );
  const inGrid = [...grid.dates.keys()].filter((k) => !grid.isAdded?.[k]);
  const moved = (time: number): number => time - elapsed(time);
  return {
    grid: { ...grid, dates: grid.dates.map(moved) },
    values: {
      'chain.dates': times.length,
      'chain.times': Float64Array.from(times, moved),
      'chain.observed': Float64Array.from(positions),
      // Where each decision date's stretch of the grid starts, and where the last one ends.
      'chain.starts': Float64Array.of(0, ...positions.map((position) => inGrid[position] + 1)),
    },
  };
}
