import { InputError } from '@kolmo/kernel/errors';
import * as z from 'zod';
import { LIMITS } from './limits.js';

/** Observation dates, in years from today, and the number of equal steps that lead to each. */
export interface TimeGrid {
  readonly dates: readonly number[];
  readonly steps: readonly number[];
  /** With cash dividends: which of the market's ex-dates each date is, counted from 1, or else 0. */
  readonly exDates?: readonly number[] | undefined;
  /** With cash dividends: whether each date is there for its dividend alone. */
  readonly isAdded?: readonly boolean[] | undefined;
}

export const observedDates = ({ dates, isAdded }: TimeGrid): readonly number[] =>
  isAdded ? dates.filter((_, i) => !isAdded[i]) : dates;

export const timeSchema = z.number().nonnegative().max(LIMITS.horizon);

export const timesSchema = z
  .array(timeSchema)
  .min(1)
  .max(LIMITS.steps)
  .superRefine((times, context) => {
    const index = times.findIndex((time, i) => i > 0 && time <= times[i - 1]);
    if (index < 0) return;
    const message = `must be later than the time before it (${times[index - 1]}), got ${times[index]}`;
    context.addIssue({ code: 'custom', path: [index], message });
  });

/** `count` equally spaced times after today, the last at `horizon`. */
export const evenTimes = (horizon: number, count: number): number[] =>
  Array.from({ length: count }, (_, k) => horizon * ((k + 1) / count));

export const stepCount = ({ steps }: TimeGrid): number => steps.reduce((total, count) => total + count, 0);

/** Shares `steps` among the intervals by length, rounding up. Stretching all the dates changes no count. */
export function timeGrid(dates: readonly number[], steps: number): TimeGrid {
  const horizon = dates[dates.length - 1];
  const counts = dates.map((date, i) => {
    const share = horizon > 0 ? (date - (dates[i - 1] ?? 0)) / horizon : 0;
    return Math.max(Math.ceil(steps * share - 1e-6), 1);
  });
  return { dates, steps: counts };
}

/** The same steps, with the path observed after each. */
export function everyStepObserved({ dates, steps, exDates }: TimeGrid): TimeGrid {
  const ends = dates.flatMap((date, i) => {
    const start = dates[i - 1] ?? 0;
    return [
      ...evenTimes(date - start, steps[i])
        .slice(0, -1)
        .map((time) => start + time),
      date,
    ];
  });
  return {
    dates: ends,
    steps: ends.map(() => 1),
    ...(exDates && {
      exDates: exDates.flatMap((exDate, i) => [...Array<number>(steps[i] - 1).fill(0), exDate]),
      isAdded: ends.map(() => false),
    }),
  };
}

/** Each step's start and end, in order. */
export function* stepsOf({ dates, steps }: TimeGrid): Generator<[start: number, end: number]> {
  for (const [i, date] of dates.entries()) {
    const start = dates[i - 1] ?? 0;
    const dt = (date - start) / steps[i];
    for (let k = 0; k < steps[i]; k++) yield [start + k * dt, start + (k + 1) * dt];
  }
}

/** The tables that `walk` reads. */
export function gridValues(grid: TimeGrid, longestStep: number): Record<string, number | readonly number[]> {
  const { dates, steps } = grid;
  const starts = [0, ...dates];
  const lengths = dates.map((date, i) => (date - starts[i]) / steps[i]);
  if (lengths.some((dt) => dt > longestStep)) {
    const fewest = Math.ceil(dates[dates.length - 1] / longestStep);
    const message = `steps must be at least ${fewest} for this model and scheme, got ${stepCount(grid)}.`;
    throw new InputError(message, { field: 'steps' });
  }
  let taken = 0;
  return {
    'grid.dates': dates.length,
    'grid.times': starts,
    'grid.dt': lengths,
    'grid.steps': steps,
    'grid.firstStep': steps.map((count) => (taken += count) - count),
  };
}
