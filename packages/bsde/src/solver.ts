// What every method is given, and what it gives back.
import { InputError, type RunOptions, type Runtime } from '@kolmo/kernel';
import { quote } from '@kolmo/kernel/messages';
import type { Equation } from './equation.js';
import type { Coordinates } from './forward.js';

export interface Point {
  readonly t: number;
  readonly x: readonly number[];
}

export interface Task {
  readonly equation: Equation;
  /** Where values are wanted. The first is x0 at time 0. */
  readonly points: readonly Point[];
  /** The lowest and highest corner of a box that a solution must cover from time 0. */
  readonly domain: readonly (readonly number[])[] | undefined;
  readonly seed: number;
  readonly options: RunOptions;
}

export interface Estimate {
  readonly value: number;
  readonly z: readonly number[];
  /** The estimated distance from `value` to the true one, from all the sources that the method can see. */
  readonly error: number;
  /** Likewise for `z`, as a Euclidean length. */
  readonly zError: number;
  /** The part of the error that is sampling noise, where the method measures it apart. */
  readonly standardError?: number;
}

/** One stage on the way to Y0: a finer grid, or a deeper iterate. */
export interface Stage {
  /** The number of time steps, or the depth. */
  readonly level: number;
  readonly value: number;
  readonly error: number;
  /** Cubes over all dates, or samples. */
  readonly size: number;
}

/** Y and Z as functions. They refuse a point where `contains` is false. */
export interface BsdeSolution {
  readonly dimension: number;
  readonly horizon: number;
  /** Of `y` along the paths, for a method with networks. */
  readonly rmse?: number;
  contains(t: number, x: Coordinates): boolean;
  y(t: number, x: Coordinates): number;
  z(t: number, x: Coordinates): number[];
  /** Evenly spread points along one coordinate, within what it contains at `t`. For plots. */
  pointsAlong(t: number, coordinate: number, count: number): number[][];
  toBytes(): Uint8Array;
  /** Writes the model file atomically. Needs Node. */
  save(path: string): Promise<void>;
}

export interface Outcome<Settings> {
  /** One for each of the task's points. */
  readonly estimates: readonly Estimate[];
  /** The settings as they were used. */
  readonly method: Settings;
  /** The error that the method aimed for. */
  readonly tolerance: number;
  readonly convergence: readonly Stage[];
  /** For methods on cubes: how many there were over all dates, and how many fits were rejected and set to zero. */
  readonly cubes?: { readonly total: number; readonly truncated: number };
  readonly warnings: readonly string[];
  readonly solution?: BsdeSolution;
  readonly runtime: Runtime;
}

/** The size against which errors are judged. Y0 and Z0 may vanish by symmetry, so the terminal value's size counts too. */
export const scaleOf = (
  { value, z }: Pick<Estimate, 'value' | 'z'>,
  horizon: number,
  terminal: number,
): number => Math.max(Math.abs(value), Math.hypot(...z) * Math.sqrt(horizon), terminal / 10);

export const distance = (a: readonly number[], b: readonly number[]): number =>
  Math.hypot(...a.map((x, i) => x - b[i]));

/** Steps that double up to `finest`. */
export function ladderTo(finest: number, most: number): number[] {
  const ladder = [finest];
  while (ladder.length < most && ladder[0] > (ladder.length < 2 ? 1 : 2))
    ladder.unshift(Math.ceil(ladder[0] / 2));
  return ladder;
}

export function notCovered(t: number, x: Coordinates, horizon: number): never {
  const advice = `Times run from 0 to ${horizon}. To cover more points, give them as domain or evaluateAt.`;
  const shown = typeof x === 'object' && x.length > 8 ? `${x.slice(0, 8).join()},…` : String(x);
  throw new InputError(`The solution does not cover t = ${quote(t)}, x = ${shown}. ${advice}`);
}

/** What a solution gives at a point, unless it is not finite. */
export function finiteAt<Found extends { value: number; z: readonly number[] }>(found: Found): Found {
  if (Number.isFinite(found.value) && found.z.every(Number.isFinite)) return found;
  throw new InputError(NOT_FINITE);
}

export const NOT_FINITE =
  'The solution is not finite. Look in the formulas for a root or logarithm of a negative number, or a division by ' +
  'zero: a solver visits points far from x0, so write sqrt(max(x, 0)) for sqrt(x). A driver that grows fast in y or z ' +
  'may need limits, as in min(y, 10), or more steps.';
